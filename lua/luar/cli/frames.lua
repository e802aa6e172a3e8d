--- `luar render` of an animation.
local Job = require "luar.cli.job"
local Video = require "luar.animation.video"
local core = require "luar.core"
local declare_checked = require("luar.cli.options").declare_checked
local frame_names = require "luar.animation.frame_names"
local outputs = require "luar.cli.outputs"
local render_options = require "luar.render.options"
local tables = require "luar.tables"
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

local function choose_range(range, scene)
  range = range or {}
  if range[2] or range[1] and not range.is_run then return { range[1], range[2] or range[1] } end
  local first, count = range[1] or 1, scene:frame_count()
  if count then return { first, math.max(count, first) } end
  error("the scene has no length: give it animation = { length = SECONDS }, or use --length, --frames A-B, "
    .. "or --turntable for a model", 0)
end

--- The passes of a frame. An interrupt waits for them, as `--resume` goes by the picture alone.
local function save_passes(job, passes, frame, path)
  for _, pass in ipairs(passes) do
    local options = render_options.for_pass(job.options, pass)
    options.frame = frame
    job.scene:render(options):save(outputs.of_pass(path, pass), { threads = options.threads })
  end
end

---@param job luar.Job
---@param arguments table
---@param output string
---@param range integer[]
function frames.record(job, arguments, output, range)
  local bar <close> = job:progress_bar()
  local options = tables.merged(job.options, { frames = range, resume = arguments.resume })
  options.frame = nil
  local drawn_at = 0
  function options.progress(done)
    if done > 0 then job.host.defer_interrupt() end
    drawn_at = core.clock()
    if bar then bar:show(done) end
    return not job.host.interrupted()
  end
  function options.on_frame(frame, path, report)
    if bar and arguments.stats then bar:erase() end
    if arguments.stats then print(job:format_stats(report, core.clock() - drawn_at)) end
    job.load_seconds = 0
    save_passes(job, arguments.passes or {}, frame, path)
  end
  if job.scene:record(output, options).stopped then
    local way_on = arguments.resume and "another run" or "--resume"
    local reason = job.host.interrupted() or "the time ran out"
    error(reason .. "; finished frames are kept, and " .. way_on .. " goes on from them", 0)
  end
end

---@param output string
---@param passes string[]
function frames.check_output(output, passes)
  local is_video = Video.is_video(output)
  if is_video and passes[1] then error("--passes needs numbered pictures, and not a video", 0) end
  if is_video then core.check_output_path(output) else core.check_image_path(frame_names.of(output, 1)) end
end

--- The first and the last frame, none of which may replace a file that the scene reads.
---@param job luar.Job
---@param arguments table
---@param output string
---@return integer[]
function frames.choose_range(job, arguments, output)
  local range, is_video = choose_range(arguments.frames, job.scene), Video.is_video(output)
  for frame = range[1], is_video and range[1] or range[2] do
    local path = is_video and output or frame_names.of(output, frame)
    outputs.spare_inputs(job.inputs, path, arguments.passes or {}, false)
  end
  return range
end

---@param arguments table
---@param host luar.Host
function frames.run(arguments, host)
  if arguments.count_frames then return print_count(Job.load(arguments, host).scene) end
  local output = frames.output(arguments)
  frames.check_output(output, arguments.passes or {})
  local job = Job.load(arguments, host)
  frames.record(job, arguments, output, frames.choose_range(job, arguments, output))
end

return frames
