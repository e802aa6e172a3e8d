--- Prints the manual page luar(1), from the command line's own definitions.
--- Usage: luar run scripts/package/manual_page.lua > luar.1
local luar = require "luar"

local parser = require("luar.cli.parser")()

local DESCRIPTION = "Scenes are ordinary Lua 5.4 programs that return a scene or a shape. They run with the "
  .. "rights that lua would give them. Progress and messages go to standard error."

local ENVIRONMENT = {
  { "LUAR_ISA", "avx512, avx2 or baseline: the instruction set to use." },
  { "LUAR_OIDN", "The path of Open Image Denoise's library, if the system would not find it." },
  { "LUA_PATH, LUA_CPATH", "Where require looks, after the folder of the scene or script." },
}

local FILES = {
  { "bin/luar-slurm", "Submits a picture or an animation to Slurm. It has a --help of its own." },
  { "share/luar/README.md", "The first page of the full manual." },
  { "share/luar/scenes", "Example scenes." },
  { "share/lua/5.4/luar", "The library for stock Lua, with type definitions for editors." },
}

local function escape(text)
  return (text:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("%s*\n%s*", " "):gsub("^[.']", "\\&%0"))
end

local function bold(text) return "\\fB" .. escape(text) .. "\\fR" end
local function italic(text) return "\\fI" .. escape(text) .. "\\fR" end

local function write_item(head, text)
  print(".TP\n" .. head .. "\n" .. escape(text))
end

local function write_options(command)
  for _, option in ipairs(command._options) do
    local head, placeholders = bold(table.concat(option._aliases, ", ")), option:_get_argument_list()
    if placeholders[1] then head = head .. " " .. italic(table.concat(placeholders, " ")) end
    local is_listed = not option._hidden and (command == parser or option._name ~= "-h")
    if is_listed then write_item(head, option:_get_description()) end
  end
end

local function synopsis(command)
  local words = { bold("luar " .. command._name) }
  if command._options[2] then words[2] = italic("[options]") end
  for _, argument in ipairs(command._arguments) do
    words[#words + 1] = italic((argument:_get_usage():gsub("[<>]", "")))
  end
  return table.concat(words, " ")
end

local function write_command(command)
  print(".SS luar " .. command._name .. "\n" .. escape(command._description))
  for _, argument in ipairs(command._arguments) do
    write_item(italic(argument._name), argument:_get_description())
  end
  write_options(command)
  if command._epilog then print(".PP\n" .. escape(command._epilog)) end
end

print(('.TH LUAR 1 "" "luar %s" "User Commands"'):format(luar.version))
print(".SH NAME\nluar \\- " .. escape(parser._description:gsub("^%u", string.lower):gsub("%.$", "")))
print(".SH SYNOPSIS\n.nf")
for _, command in ipairs(parser._commands) do print(synopsis(command)) end
print(".fi\n.SH DESCRIPTION\n" .. escape(DESCRIPTION))
write_options(parser)
print(".SH COMMANDS")
for _, command in ipairs(parser._commands) do write_command(command) end
print(".SH EXIT STATUS\n" .. escape(parser._epilog:gsub("^Exit status: ", "")))
print(".SH ENVIRONMENT")
for _, variable in ipairs(ENVIRONMENT) do write_item(bold(variable[1]), variable[2]) end
print(".SH FILES\nUnder the prefix where luar was installed:")
for _, file in ipairs(FILES) do write_item(italic(file[1]), file[2]) end
print(".SH SEE ALSO\n.BR lua (1)")
