--- `luar render` of an animation.
local Job = require "luar.cli.job"
local Video = require "luar.animation.video"
local core = require "luar.core"
local declare_checked = require("luar.cli.options").declare_checked
local frame_names = require "luar.animation.frame_names"
local outputs = require "luar.cli.outputs"
local render_options = require "luar.render.options"
local timing = require "luar.animation.timing"

local frames = {}

--- One frame is { N }, a range { A, B }, and all of them {}. B may be left out to mean the last.
local function parse_frames(text)
  if text:lower() == "all" then return {} end
  local read = render_options.schema.frame
  local first, dash, last = text:match("^%s*(%d+)%s*(%-?)%s*(%d*)%s*$")
  local range = { first and read(tonumber(first)), is_run = dash == "-" }
  if last ~= "" then range[2] = range.is_run and read(tonumber(last)) or 0 end
  if range[1] and (range[2] or math.huge) >= range[1] then return range end
  return nil, ("--frames takes N, A-B, A- or all, counting from 1, got '%s'"):format(text)
end

--- Declares `--fps` or `--length`.
---@param name "fps"|"length"
---@param help string
function frames.declare_timing(parser, name, help)
  declare_checked(parser, "--" .. name, name == "fps" and "N" or "SECONDS", help, timing.schema[name])
end

function frames.declare(parser)
  parser:option("--frames", "Frames of the animation: N, A-B or all. Several are numbered, as in a.0001.png, "
    .. "or where OUT has ####."):argname("A-B"):convert(parse_frames)
  frames.declare_timing(parser, "fps", "Frames a second, in place of the scene's (30).")
  frames.declare_timing(parser, "length", "The animation's length, in place of the scene's.")
  parser:flag("--turntable", "Film a model turning once round, or a camera circling its target (FILE.mp4).")
  parser:flag("--count-frames", "Only print the number of frames, their rate, and repeat or once.")
end

--- A turntable is asked for in order to see it turn, so it is a video unless frames are named.
---@param arguments table
---@return string
function frames.output(arguments)
  local turns = arguments.turntable and not arguments.frames
  return arguments.output or outputs.default(arguments.file, turns and ".mp4" or nil)
end

--- One frame for a file that is named in full is just a picture.
---@param arguments table
---@return boolean
function frames.are_wanted(arguments)
  local range, output = arguments.frames, arguments.output
  if arguments.count_frames or Video.is_video(frames.output(arguments)) then return true end
  return range ~= nil and (range.is_run or not range[1] or not output or frame_names.is_pattern(output))
end

local function print_count(scene)
  local times = timing.of(scene.animation)
  if not times.count then return print(0) end
  print(("%d %.9g %s"):format(times.count, times.fps, times.loop == false and "once" or "repeat"))
end

--- The first and the last frame.
---@param range? table from `--frames`
---@param scene luar.Scene
---@return integer[]
function frames.choose_range(range, scene)
  range = range or {}
  if range[2] or range[1] and not range.is_run then return { range[1], range[2] or range[1] } end
  local first, count = range[1] or 1, scene:frame_count()
  if count then return { first, math.max(count, first) } end
  error("the scene has no length: give it animation = { length = SECONDS }, or use --length, --frames A-B, "
    .. "or --turntable for a model", 0)
end

--- Draws frames, with a progress bar and messages.
---@param job luar.Job
---@param arguments { resume: boolean?, stats: boolean?, quiet: boolean? }
---@param output string
---@param range integer[]
function frames.record(job, arguments, output, range)
  local bar <close> = job:progress_bar()
  local options, command = { frames = range, resume = arguments.resume }, { job = job }
  local function say(report, line)
    if bar then bar:erase() end
    report(line)
  end
  function options.progress(done)
    if done > 0 then job.host.defer_interrupt() end
    if bar then bar:show(done) end
    return not job.host.interrupted()
  end
  function command.on_saved(report, write_seconds)
    if arguments.stats then say(print, job:format_stats(report, write_seconds)) end
    job.load_seconds = 0
  end
  function command.on_stale(path, difference)
    local line = ("%s is drawn again, as is any other that differs: %s"):format(path, difference)
    if not arguments.quiet then say(warn, line) end
    command.on_stale = nil
  end
  function command.on_held(folder)
    say(warn, "older frames are replaced only when the run is complete, so the new ones are in " .. folder)
  end
  if require("luar.animation.record")(job.scene, output, options, command).stopped then
    local next_step = arguments.resume and "another run" or "--resume"
    error(job:stop_reason() .. "; finished frames are kept, and " .. next_step .. " goes on from them", 0)
  end
end

---@param output string
---@param passes string[]
function frames.check_output(output, passes)
  local is_video = Video.is_video(output)
  if is_video and passes[1] then error("--passes needs numbered pictures, and not a video", 0) end
  if is_video then core.check_output_path(output) else core.check_image_path(frame_names.of(output, 1)) end
end

---@param arguments table
---@param host luar.Host
function frames.run(arguments, host)
  if arguments.count_frames then return print_count(Job.load(arguments, host).scene) end
  local output = frames.output(arguments)
  frames.check_output(output, arguments.passes or {})
  local job = Job.load(arguments, host)
  if Video.is_video(output) then job.inputs:guard(output) end
  frames.record(job, arguments, output, frames.choose_range(arguments.frames, job.scene))
end

return frames
