local pages = require "spec.manual.pages"

local REFERENCE = pages.text["docs/commands.md"]
local OPTION = "%f[%w-]%-%-%a[%w-]*"

--- Those of sbatch and GNU parallel. The benchmark's, in docs/performance.md, are passed over too.
local OTHER_PROGRAMS_OPTIONS = { ["--partition"] = true, ["--jobs"] = true, ["--sshlogin"] = true }
--- These hand their options on.
local WRAPPERS = { run = true, test = true }

local function options_of(command)
  local options = {}
  for _, option in ipairs(command._options) do options[option._aliases[#option._aliases]] = true end
  return options
end

local parser, commands = require("luar.cli.parser")(), {}
local any_option = options_of(parser)
for _, command in ipairs(parser._commands) do
  commands[command._name] = options_of(command)
  for option in pairs(commands[command._name]) do any_option[option] = true end
end

--- A page's command lines that have options, up to a pipe or a comment, and its spans of code.
local function snippets(text)
  local found = {}
  for line in text:gmatch("\n *([%w/]*luar [^\n|#]+)") do
    found[#found + 1] = line:find(" %-%-?%a") and line or nil
  end
  for span in text:gsub("```.-```", ""):gmatch("`([^`]+)`") do found[#found + 1] = span end
  return found
end

describe("the manual", function()
  it("lists every command with every one of its options", function()
    local faults, rendering = {}, REFERENCE:match("\n## luar render\n(.-)\n## ")
    for name, options in pairs(commands) do
      local row = REFERENCE:match("\n| %[`luar " .. name .. "[^\n]*")
      local entry = row and (row:find("`luar render") and row .. rendering or row)
      for option in (entry or ""):gmatch(OPTION) do options[option] = options[option] and "listed" end
      for option, state in pairs(options) do
        local is_covered = state == "listed" or entry and option == "--help"
        if not is_covered then faults[#faults + 1] = ("luar %s %s"):format(name, option) end
      end
    end
    pages.expect_none(faults)
  end)

  it("names no command or option that does not exist", function()
    local faults = {}
    for page, text in pairs(pages.text) do
      for _, snippet in ipairs(page == "docs/performance.md" and {} or snippets(text)) do
        local name = snippet:gsub("^build/", ""):match("^luar (%l+)%f[%s\0]")
        local known = name and commands[name] or snippet:find("^%-%-") and any_option
        if name and name ~= "help" and not known then faults[#faults + 1] = page .. ": luar " .. name end
        for option in (known and not WRAPPERS[name] and snippet or ""):gmatch(OPTION) do
          local is_foreign = not name and OTHER_PROGRAMS_OPTIONS[snippet:match(OPTION)]
          if not known[option] and not is_foreign then faults[#faults + 1] = page .. ": " .. snippet end
        end
      end
    end
    pages.expect_none(faults)
  end)
end)
