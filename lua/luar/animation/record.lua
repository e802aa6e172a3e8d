--- `scene:record`: draws a run of frames to numbered pictures or a video.
local Sequence = require "luar.animation.sequence"
local Store = require "luar.animation.frame_store"
local Video = require "luar.animation.video"
local check = require "luar.check"
local core = require "luar.core"
local finally = require "luar.finally"
local render_options = require "luar.render.options"
local tables = require "luar.tables"
local timing = require "luar.animation.timing"

---@class luar.RecordOptions: luar.RenderOptions
---@field frames? integer[] the first and the last; left out, all
---@field resume? boolean keep the frames of an earlier run that are whole and current
---@field on_frame? fun(frame: integer, path: string, report: luar.RenderReport) called when one is saved

---@class luar.RecordReport
---@field frames integer how many were drawn
---@field stopped boolean by `progress`, so that frames are missing and there is no video

--- What a command adds to a recording.
---@class luar.RecordCommand
---@field job luar.Job
---@field on_saved fun(report: luar.RenderReport, write_seconds: number)
---@field on_stale? fun(path: string, difference: string) a whole frame cannot be kept
---@field on_held fun(folder: string) the run has ended early, with finished frames that are still drafts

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
  options.progress, options.frame = nil, nil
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

local function keep_going(run)
  run.stopped = run.stopped or run.progress(run.done) == false
  return not run.stopped
end

local function publish(run, frame)
  if run.backs_up then run.store:back_up_unknown(frame) end
  run.store:publish(frame)
end

--- A later step of the scene may yet read the file that a frame replaces, so that waits for the last step.
local function publish_or_hold(run, frame)
  local may_be_read = run.sequence.inputs and run.sequence.scene.update and run.store:is_occupied(frame)
  if may_be_read then table.insert(run.held, frame) else publish(run, frame) end
end

--- Gives true if an earlier run has left this frame, published or as a draft.
local function reuse(run, frame)
  local store, sequence = run.store, run.sequence
  local is_current, difference = sequence:is_current(store, store:published(frame), frame)
  if is_current then
    store:remove_draft(frame)
  elseif sequence:is_current(store, store:draft(frame), frame) then
    is_current = true
    publish_or_hold(run, frame)
  elseif difference and run.command.on_stale then
    run.command.on_stale(store:published(frame)[1], difference)
  end
  return is_current
end

--- Gives nil if it was stopped. Passes are quick, so only a time limit stops them.
local function draw_pass(sequence, frame, pass)
  local image, report = sequence:draw(frame, render_options.for_pass(sequence.options, pass))
  return not report.stopped and image or nil
end

--- Gives the report, unless it was stopped.
local function draw_draft(run, frame)
  local sequence, draft = run.sequence, run.store:draft(frame)
  local options, effort = sequence.options, { threads = sequence.options.threads, isa = sequence.options.isa }
  run.store:make_folder()
  local image, report = sequence:draw(frame, tables.merged(options, {
    quiet = run.has_warned,
    encode_to = render_options.can_encode_tiles(options, draft[1]) and draft[1] or nil,
    progress = function(done)
      run.done = math.min((run.drawn + done) / run.to_draw, 0.999)
      return keep_going(run)
    end,
  }))
  run.has_warned = run.has_warned or report.warning ~= nil
  if report.stopped then return nil end
  local layers = {}
  for _, pass in ipairs(sequence.layers) do
    layers[pass] = draw_pass(sequence, frame, pass)
    if not layers[pass] then return nil end
  end
  local start = core.clock()
  run.store:make_folder() -- again, as another task removes it if it stops with nothing saved
  image:save(draft[1], tables.merged(effort, { layers = layers }))
  if run.command.on_saved then run.command.on_saved(report, core.clock() - start) end
  for i, pass in ipairs(run.store.passes) do
    local pass_image = draw_pass(sequence, frame, pass)
    if not pass_image then return nil end
    pass_image:save(draft[i + 1], effort)
  end
  run.store:write_recipe(draft, sequence:recipe(frame))
  return report
end

--- Gives false if it was stopped.
local function draw(run, frame)
  local report = draw_draft(run, frame)
  if not report then return false end
  run.drawn = run.drawn + 1
  publish_or_hold(run, frame)
  if run.on_frame then
    local published, fields = run.store:published(frame), run.sequence:recipe(frame)
    run.on_frame(frame, published[1], report)
    run.store:write_recipe(published, fields) -- it may have changed the picture
  end
  return true
end

--- Gives whether every frame is published.
local function draw_frames(run, first, last)
  run.drawn, run.to_draw, run.held = 0, last - first + 1, {}
  local _ <close> = finally(function()
    if run.held[1] then run.command.on_held(run.store.folder) end
  end)
  for frame = first, last do
    if run.stopped then return false end
    if run.resume and reuse(run, frame) then
      run.to_draw = run.to_draw - 1
      keep_going(run)
    elseif not draw(run, frame) then
      return false
    end
  end
  if run.held[1] then run.command.job:look_ahead() end
  for _, frame in ipairs(run.held) do publish(run, frame) end
  run.held = {}
  return true
end

---@param scene luar.Scene
---@param path string
---@param given? luar.RecordOptions
---@param command? luar.RecordCommand
---@return luar.RecordReport
local function record(scene, path, given, command)
  local run, options = read_options(scene, given)
  local times = timing.of(scene.animation)
  local first, last = choose_range(run.frames, times.count)
  local video <close> = Video.is_video(path) and Video.new(path, {
    fps = times.fps, once = times.loop == false, keep_going = function() return keep_going(run) end,
  }) or nil
  local job = command and command.job
  local sequence = Sequence.new(scene, job and job.options or options, job)
  local store <close> = Store.new(video and Video.frame_pattern(path) or path, sequence.passes)
  run.sequence, run.store, run.command = sequence, store, command or {}
  run.backs_up = run.resume or video -- only a plain run over numbered pictures is asked to replace them
  core.check_image_path(store:published(first)[1])
  if job then job:guard_frames(store, first, last) end
  if video then video:check_encoder() end

  local finished = draw_frames(run, first, last)
  if video then finished = finished and not run.stopped and video:encode(video.folder, first, last) end
  if video and finished then store:discard(first, last) end
  if finished then run.progress(1) end
  return { frames = run.drawn, stopped = not finished }
end

return record
