--- The command line. The host calls this with its arguments, and exits with the status that comes back.
local argparse = require "argparse"
local check = require "luar.check"
local core = require "luar.core"

local DONE, FAILED, WRONG_USAGE = 0, 1, 2

--- Each is a module in this folder, with `summary`, `declare(parser)` and `run(arguments, host)`.
local COMMANDS = { "render", "run" }

---@class luar.Host
---@field words string[] the command line, with the program at 0
---@field on_terminal boolean whether standard error is a terminal

--- What ends a command early without being a failure of the user's script.
local Exit = {}

local function exit(status, message)
  error(setmetatable({ status = status, message = message }, Exit))
end

local function print_and_exit(text)
  print(text)
  exit(DONE)
end

local function add_help(parser)
  parser:add_help(false):flag("-h --help", "Show this help."):action(function() print_and_exit(parser:get_help()) end)
end

local function make_parser()
  local parser = argparse("luar", "A ray tracer driven by Lua.")
    :epilog("Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted.")
    :command_target("command"):help_max_width(100):usage_max_width(100)
  add_help(parser)
  parser:flag("--version", "Show the version."):action(function() print_and_exit("luar " .. core.version) end)
  for _, name in ipairs(COMMANDS) do
    local command = require("luar.cli." .. name)
    local own_parser = parser:command(name):summary(command.summary):description(command.summary)
    command.declare(own_parser)
    add_help(own_parser)
  end
  return parser
end

local function run(host)
  local parser = make_parser()
  if not host.words[1] then exit(WRONG_USAGE, "name a command\n\n" .. parser:get_help()) end
  local command = package.loaded["luar.cli." .. host.words[1]]
  local own_words = table.move(host.words, 1, command and command.own_word_count or #host.words, 1, {})
  local parsed, arguments = parser:pparse(own_words)
  if not parsed then
    local help = command and ("luar %s --help"):format(host.words[1]) or "luar --help"
    exit(WRONG_USAGE, ("%s\nSee '%s'."):format(arguments, help))
  end
  math.randomseed(0) -- so that a scene is the same every time
  require("luar.cli." .. arguments.command).run(arguments, host)
end

local function describe(problem)
  local metatable = getmetatable(problem)
  local is_text = type(problem) == "string" or type(problem) == "number"
  if is_text or type(metatable) == "table" and metatable.__tostring then return tostring(problem) end
  return ("a %s was raised as an error"):format(type(problem))
end

--- Makes sure that the message begins with a line of the user's, if one was running.
local function blame(problem)
  if getmetatable(problem) == Exit then return problem end
  local message, line = describe(problem), core.users_line()
  local without_ours, ours = message:gsub("^%[luar%]/[^:]*:%d+: ", "")
  if ours > 0 and line ~= "" then message = without_ours end
  if not message:find("^[^\n]-:%d+: ") then message = line .. message end
  return { status = FAILED, message = message }
end

---@param words string[]
---@param on_terminal boolean
---@return integer status
---@return string? message
return function(words, on_terminal)
  local finished, ending = xpcall(run, blame, { words = words, on_terminal = on_terminal })
  if finished then return DONE end
  if check.table(ending) then return ending.status, ending.message end
  return FAILED, tostring(ending) -- with no memory left, Lua calls no handler
end
