--- `scene:record`: draws a run of frames to numbered pictures or a video.
local Player = require "luar.animation.player"
local Video = require "luar.animation.video"
local check = require "luar.check"
local core = require "luar.core"
local frame_names = require "luar.animation.frame_names"
local read_image = require("luar.image").read
local render_options = require "luar.render.options"
local tables = require "luar.tables"
local timing = require "luar.animation.timing"

---@class luar.RecordOptions: luar.RenderOptions
---@field frames? integer[] the first and the last; left out, all
---@field resume? boolean keep the frames that an earlier run has written
---@field on_frame? fun(frame: integer, path: string, report: luar.RenderReport) called when one is saved

---@class luar.RecordReport
---@field frames integer how many were drawn
---@field stopped boolean by `progress`, so that frames are missing and there is no video

local read_frame = render_options.schema.frame

local function read_range(range)
  if type(range) == "table" and #range == 2 then
    local first, last = read_frame(range[1]), read_frame(range[2])
    if first and last and first <= last then return { first, last } end
  end
  return nil, "a first and a last frame, counted from 1"
end

local OWN = { frames = read_range, resume = check.boolean, on_frame = check.callback }
local SCHEMA = tables.merged(render_options.schema, OWN)
SCHEMA.frame = nil

--- Gives the options of the run, and those of each frame.
local function read_options(scene, given)
  local run, options = {}, check.fields("scene:record", given, SCHEMA)
  for name in pairs(OWN) do run[name], options[name] = options[name], nil end
  options = render_options.complete(options, scene.options)
  run.progress, run.done = options.progress or function() end, 0
  return run, options
end

local function choose_range(range, count)
  if not (range or count) then
    check.raise("the scene has no length: give it animation = { length = SECONDS }, or name the frames")
  end
  local first, last = table.unpack(range or { 1, count })
  timing.check_frame(last, count)
  return first, last
end

--- ffmpeg would stretch frames of two sizes to fit, and say nothing.
local function check_kept_size(path, size)
  local kept = read_image(path)
  if not kept or kept.width == size[1] and kept.height == size[2] then return end
  check.raise("cannot resume at %dx%d, since %s is %dx%d", size[1], size[2], path, kept.width, kept.height)
end

local function list_work(first, last, path_of, resume, size)
  local work, kept = {}, nil
  for frame = first, last do
    local path = path_of(frame)
    if resume and core.file_stamp(path) ~= "" then kept = path else work[#work + 1] = frame end
  end
  if kept then check_kept_size(kept, size) end
  return work
end

local function carry_on(run)
  run.stopped = run.stopped or run.progress(run.done) == false
  return not run.stopped
end

--- A frame that is cut short is not saved, so every picture that exists is finished.
local function draw_frames(scene, run, options, work, path_of)
  local effort = { threads = options.threads, isa = options.isa }
  for i, frame in ipairs(work) do
    options.frame = frame
    function options.progress(done)
      run.done = math.min((i - 1 + done) / #work, 0.999)
      return carry_on(run)
    end
    options.print_to = render_options.can_print(options, path_of(frame)) and path_of(frame) or nil
    local image, report = Player.of(scene, options.threads):draw(options)
    options.quiet = options.quiet or report.warning ~= nil -- once is enough
    if report.stopped then return i - 1 end
    image:save(path_of(frame), effort)
    if run.on_frame then run.on_frame(frame, path_of(frame), report) end
    if run.stopped then return i end
  end
  return #work
end

---@param scene luar.Scene
---@param path string
---@param given? luar.RecordOptions
---@return luar.RecordReport
local function record(scene, path, given)
  local run, options = read_options(scene, given)
  local times = timing.of(scene.animation)
  local first, last = choose_range(run.frames, times.count)
  local video <close> = Video.is_video(path) and Video.new(path, {
    fps = times.fps, once = times.loop == false, carry_on = function() return carry_on(run) end,
  }) or nil
  local function path_of(frame) return video and video:frame_path(frame) or frame_names.of(path, frame) end
  core.check_image_path(path_of(first))
  if video then video:rehearse() end
  if video and not run.resume then video:discard(first, last) end -- or a later resume would mix two runs

  local work = list_work(first, last, path_of, run.resume, options.size)
  local drawn = run.stopped and 0 or draw_frames(scene, run, options, work, path_of)
  local finished = drawn == #work and (not video or not run.stopped and video:finish(first, last))
  if finished then run.progress(1) end
  return { frames = drawn, stopped = not finished }
end

return record
