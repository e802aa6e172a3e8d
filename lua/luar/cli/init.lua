--- The command line. The host calls this with its arguments, and exits with the status that comes back.
local blame = require "luar.blame"
local core = require "luar.core"
local make_parser = require "luar.cli.parser"
local time_limit = require "luar.time_limit"

local DONE, FAILED, WRONG_USAGE = 0, 1, 2

---@class luar.Host
---@field words string[] the command line, with the program at 0
---@field on_terminal boolean whether standard error is a terminal
---@field limit_memory fun(bytes: integer) for the rest of the run
---@field restrict_scenes fun() likewise; see luar.sandbox
---@field defer_interrupt fun() from now on the first Ctrl+C raises no error, and a second quits at once
---@field interrupted fun(): string|false why to stop: "interrupted" after one, or else another signal's cause

--- argparse would take the value in `--exposure -1` for another option.
local function join_negative_values(words)
  for i = #words, 2, -1 do
    if words[i]:find("^%-[%d.xyzXYZ]") and words[i - 1]:find("^%-%-[^=]+$") then
      words[i - 1] = words[i - 1] .. "=" .. table.remove(words, i)
    end
  end
  return words
end

--- Gives a bare --denoise its method, so that a file's name may follow it.
local function spell_out_denoise(words)
  for i, word in ipairs(words) do
    if word == "--" then break end
    local has_method = words[i + 1] == "fast" or words[i + 1] == "oidn"
    if word == "--denoise" and not has_method then words[i] = "--denoise=oidn" end
  end
  return words
end

--- What was probably meant, where argparse has no suggestion.
local function advise(fault, words)
  if fault == "too many arguments" and words[1] == "render" then
    return fault .. ": it takes one file, and the picture's name follows -o"
  end
  if fault:find("^unknown command") and words[1]:find("%.%w+$") and not fault:find("\n") then
    return fault .. ": put 'render' or 'view' before a file"
  end
  return fault
end

--- Gives the command's module and its arguments, or else nil and what is wrong.
local function parse(words)
  if words[1] == "help" then words = { words[2] or "--help", "--help" } end
  local parser = make_parser(words[1])
  if not words[1] then return nil, "name a command\n\n" .. parser:get_help() end
  local command = package.loaded["luar.cli." .. words[1]]
  local wants_help = words[2] == "-h" or words[2] == "--help"
  local own_count = not wants_help and command and command.own_word_count or #words
  local own_words = table.move(words, 1, own_count, 1, {})
  local parsed, result = parser:pparse(spell_out_denoise(join_negative_values(own_words)))
  if parsed then command = require("luar.cli." .. result.command) end
  local fault = not parsed and result or command.find_fault and command.find_fault(result)
  if not fault then return command, result end
  return nil, ("%s\nSee 'luar %s--help'."):format(advise(fault, words), command and words[1] .. " " or "")
end

local function run(command, arguments, host)
  if arguments.memory then host.limit_memory(arguments.memory) end
  if arguments.threads then core.set_default_threads(arguments) end
  if arguments.trust == false then host.restrict_scenes() end
  local _ <close> = arguments.time and time_limit.start(arguments.time)
  command.run(arguments, host)
end

---@param host luar.Host
---@return integer status
---@return string? message
return function(host)
  local parsed, command, arguments = pcall(parse, host.words)
  if not parsed then return FAILED, (tostring(command):gsub("\n.*", "")) end -- argparse adds a traceback
  if not command then return WRONG_USAGE, arguments end
  math.randomseed(0) -- so that a scene is the same every time
  local finished, message = xpcall(run, blame, command, arguments, host)
  if finished then return DONE end
  return FAILED, message
end
