--- A picture as tasks, each of which draws one shard.
local Parts = require "luar.cli.farm.parts"
local core = require "luar.core"
local denoise = require "luar.render.denoise"
local join = require "luar.cli.shard.join"
local plan_shards = require "luar.cli.shard.plan"

---@param job luar.Job
---@param arguments table
---@param output string
---@return luar.Work
return function(job, arguments, output)
  local count, plan = arguments.tasks, plan_shards(job)
  core.check_image_path(output)
  job:guard_picture(output)
  denoise.check(job.options)
  local parts = Parts.of(output, job, { tasks = tostring(count) })
  local function path_of(task) return parts:path(task .. ".shard") end

  local work = { parts = parts }
  function work.is_done(task) return plan:is_drawn(path_of(task), task, count) end
  function work.run(task)
    if work.is_done(task) then return end
    job.inputs:guard(path_of(task))
    parts:make_folder()
    plan:draw(path_of(task), task, count)
  end
  function work.join()
    local paths = {}
    for task = 1, count do paths[task] = path_of(task) end
    join(paths, output, job.has_layers)
  end
  return work
end
