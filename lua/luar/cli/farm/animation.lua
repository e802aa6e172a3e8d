--- An animation as tasks, each of which draws a run of frames.
local Parts = require "luar.cli.farm.parts"
local Video = require "luar.animation.video"
local core = require "luar.core"
local files = require "luar.files"
local frame_names = require "luar.animation.frame_names"
local frames = require "luar.cli.frames"
local outputs = require "luar.cli.outputs"
local recipe = require "luar.cli.shard.recipe"
local timing = require "luar.animation.timing"

local function copy(from, to)
  local bytes, problem = files.read(from)
  if not bytes then error(("cannot read %s: %s"):format(from, problem), 0) end
  core.write_file(to, bytes)
end

--- A machine that loses power may leave a new file empty.
local function has_bytes(path)
  local file <close> = io.open(path, "rb")
  return file and file:read(0)
end

local function make_video(paths, output, job)
  local times = timing.of(job.scene.animation)
  local arguments = { output = output, fps = times.fps, once = times.loop == false }
  require("luar.cli.video").run(paths, arguments, job.host)
end

---@param job luar.Job
---@param arguments table
---@param output string
---@return luar.Work
return function(job, arguments, output)
  local passes, is_video = arguments.passes or {}, Video.is_video(output)
  frames.check_output(output, passes)
  local first, last = table.unpack(frames.choose_range(job, arguments, output))
  local fields = recipe.of(job, arguments)
  fields.frame = nil -- so that frames are kept when others are asked for
  local parts = Parts.of(output, fields)
  local pattern = parts:path("######" .. (is_video and ".png" or output:match("%.[^.]*$")))

  local function range_of(task)
    local count = last - first + 1
    return first + (task - 1) * count // arguments.tasks, first + task * count // arguments.tasks - 1
  end
  local function is_drawn(frame)
    local path = frame_names.of(pattern, frame)
    for _, pass in ipairs(passes) do
      if not has_bytes(outputs.of_pass(path, pass)) then return false end
    end
    return has_bytes(path)
  end

  local work = { parts = parts }
  function work.is_done(task)
    local from, to = range_of(task)
    for frame = from, to do
      if not is_drawn(frame) then return false end
    end
    return true
  end
  function work.run(task)
    local from, to = range_of(task)
    for frame = from, to do
      if not is_drawn(frame) then os.remove(frame_names.of(pattern, frame)) end
    end
    frames.record(job, { resume = true, passes = passes }, pattern, { from, to })
  end
  function work.join()
    local paths = {}
    for frame = first, last do paths[#paths + 1] = frame_names.of(pattern, frame) end
    if is_video then return make_video(paths, output, job) end
    for i, path in ipairs(paths) do
      local name = frame_names.of(output, first + i - 1)
      copy(path, name)
      for _, pass in ipairs(passes) do copy(outputs.of_pass(path, pass), outputs.of_pass(name, pass)) end
    end
  end
  return work
end
