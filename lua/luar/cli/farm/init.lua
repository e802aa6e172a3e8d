--- `luar farm`: a picture or an animation as numbered tasks, for some scheduler to run.
local Job = require "luar.cli.job"
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local frames = require "luar.cli.frames"
local options = require "luar.cli.options"
local outputs = require "luar.cli.outputs"
local render_flags = require "luar.cli.render_flags"

local TASKS = 16

--- One kind of work, cut into `arguments.tasks` tasks.
---@class luar.Work
---@field parts luar.Parts
---@field is_done fun(task: integer): boolean ask in rising order, as it may step the scene
---@field run fun(task: integer) does what is left of it
---@field join fun()

local command = { summary = "Split a render into tasks for Slurm or GNU parallel, and join them." }

local function declare_number(parser, flag, placeholder, help)
  return options.declare_checked(parser, flag, placeholder, help, check.integer(1, core.limits.shards))
end

function command.declare(parser)
  parser:argument("file", "Whatever 'luar render' takes.")
  parser:option("-o --output", "As for 'luar render'. The parts are kept in OUT.parts."):argname("OUT")
  declare_number(parser, "--tasks", "N", "How many tasks share the work."):default(tostring(TASKS))
  parser:mutex(
    parser:flag("--todo", "Print the numbers of the tasks whose parts are missing or stale, one a line."),
    declare_number(parser, "--task", "I", "Do one task, or what is left of it."),
    parser:flag("--join", "Make OUT from the parts."))
  render_flags.declare(parser)
  frames.declare(parser)
end

function command.find_fault(arguments)
  if not (arguments.todo or arguments.task or arguments.join) then return "give --todo, --task or --join" end
  if (arguments.task or 1) > arguments.tasks then
    return ("there is no task %d of %d"):format(arguments.task, arguments.tasks)
  end
  return outputs.find_layers_fault(arguments, not arguments.passes)
end

local function list_todo(work, count)
  local todo = {}
  for task = 1, count do
    if not work.is_done(task) then todo[#todo + 1] = task end
  end
  return todo
end

local function join(job, work, count)
  local todo = list_todo(work, count)
  if todo[1] then
    local format = todo[2] and "tasks %s of %d are still to do" or "task %s of %d is still to do"
    if work.parts:has_stale() then
      format = format .. "; some parts are of other options or an earlier scene"
    end
    error(format:format(require("luar.cli.shard.reading").format_runs(todo), count), 0)
  end
  job:look_ahead()
  work.join()
  work.parts:remove_stale()
end

local function load_work(arguments, host)
  local job = Job.load(arguments, host)
  local plan = require(frames.are_wanted(arguments) and "luar.cli.farm.animation" or "luar.cli.farm.picture")
  return plan(job, arguments, frames.output(arguments)), job
end

--- Standard output is for the numbers of the tasks, so what the scene prints goes to standard error.
local function find_todo(arguments, host)
  local saved = core.divert_output()
  local _ <close> = finally(function() core.restore_output(saved) end)
  return list_todo(load_work(arguments, host), arguments.tasks)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  if arguments.todo then
    for _, task in ipairs(find_todo(arguments, host)) do print(task) end
    return
  end
  local work, job = load_work(arguments, host)
  if arguments.join then join(job, work, arguments.tasks) else work.run(arguments.task) end
end

return command
