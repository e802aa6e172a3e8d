--- An animation as tasks, each of which draws a run of frames.
local Parts = require "luar.cli.farm.parts"
local Sequence = require "luar.animation.sequence"
local Store = require "luar.animation.frame_store"
local Video = require "luar.animation.video"
local core = require "luar.core"
local files = require "luar.files"
local frames = require "luar.cli.frames"
local timing = require "luar.animation.timing"

local function make_video(job, parts, output, first, last)
  local times, paths = timing.of(job.scene.animation), {}
  for frame = first, last do paths[#paths + 1] = parts:published(frame)[1] end
  local arguments = { output = output, fps = times.fps, once = times.loop == false }
  require("luar.cli.video").run(paths, arguments, job.host)
end

--- The copies get their recipes too, so `luar render --resume` keeps them.
local function copy_frames(parts, result, first, last)
  result:make_folder()
  for frame = first, last do
    local part, draft = parts:published(frame), result:draft(frame)
    for i, path in ipairs(part) do core.copy_file(path, draft[i]) end
    core.copy_file(part.recipe, draft.recipe)
    result:back_up_unknown(frame)
    result:publish(frame)
  end
end

---@param job luar.Job
---@param arguments table
---@param output string
---@return luar.Work
return function(job, arguments, output)
  frames.check_output(output, job.passes)
  local first, last = table.unpack(frames.choose_range(arguments.frames, job.scene))
  local result = not Video.is_video(output) and Store.new(output, job.pass_files)
  if result then job:guard_frames(result, first, last) else job.inputs:guard(output) end

  local parts = Parts.of(output, job, { frame = "any" }) -- so that frames are kept when others are asked for
  local pattern = parts:frame_pattern(result and files.extension_of(output) or "png")
  local store, sequence = Store.new(pattern, job.pass_files), Sequence.new(job.scene, job.options, job)

  local function range_of(task)
    local count = last - first + 1
    return first + (task - 1) * count // arguments.tasks, first + task * count // arguments.tasks - 1
  end

  local work = { parts = parts }
  function work.is_done(task)
    local from, to = range_of(task)
    for frame = from, to do
      if not sequence:is_current(store, store:published(frame), frame) then return false end
    end
    return true
  end
  function work.run(task)
    local from, to = range_of(task)
    if from > to then return end
    parts:make_folder()
    frames.record(job, { resume = true, quiet = true }, pattern, { from, to })
  end
  function work.join()
    if result then return copy_frames(store, result, first, last) end
    make_video(job, store, output, first, last)
  end
  return work
end
