--- `luar merge` of numbered pictures into a video.
local Bar = require "luar.cli.progress"
local Video = require "luar.animation.video"
local core = require "luar.core"
local frames = require "luar.cli.frames"
local image = require "luar.image"
local outputs = require "luar.cli.outputs"
local timing = require "luar.animation.timing"

local video = {}

function video.declare(parser)
  frames.declare_timing(parser, "fps", "For a video: frames a second (30).")
  parser:flag("--once", "For a GIF: play once, and do not repeat.")
end

local function fail(format, ...)
  error(format:format(...), 0)
end

--- A frame's number is the last one in its file's name.
local function put_in_order(paths)
  local list = {}
  for i, path in ipairs(paths) do
    local digits = path:gsub("%.%w+$", ""):match("(%d+)[^%d/]*$")
    list[i] = { path = path, number = tonumber(digits) or fail("%s has no frame number in its name", path) }
  end
  table.sort(list, function(a, b) return a.number < b.number or a.number == b.number and a.path < b.path end)
  for i = 2, #list do
    local before, after = list[i - 1], list[i]
    local gap = after.number - before.number
    if gap == 0 then fail("frame %s is there twice: %s and %s", after.number, before.path, after.path) end
    if gap == 2 then fail("frame %s is missing, after %s", before.number + 1, before.path) end
    if gap > 2 then
      fail("frames %s to %s are missing, after %s", before.number + 1, after.number - 1, before.path)
    end
  end
  return list
end

--- Reading each picture here finds a damaged one, which ffmpeg would pass over.
local function gather(list, made, keep_going)
  local size
  for i, frame in ipairs(list) do
    local picture, problem = image.read(frame.path)
    if not picture then return fail("cannot read %s: %s", frame.path, problem) end
    local own = ("%dx%d"):format(picture.width, picture.height)
    size = size or own
    if own ~= size then fail("%s is %s, but %s is %s", frame.path, own, list[1].path, size) end
    picture:save(made:scratch_path(i))
    if not keep_going(i / (#list + 1)) then return false end
  end
  return true
end

---@param paths string[]
---@param arguments table
---@param host luar.Host
function video.run(paths, arguments, host)
  outputs.check_not_given(arguments.output, paths)
  local list = put_in_order(paths)
  local bar <close> = host.on_terminal and Bar.new(io.stderr, core.clock) or nil
  local function keep_going(done)
    if bar and done then bar:show(done) end
    return not host.interrupted()
  end
  local options = { fps = timing.of{ fps = arguments.fps }.fps, once = arguments.once }
  options.keep_going = keep_going
  local made <close> = Video.new(arguments.output, options)
  host.defer_interrupt()
  made:check_encoder()
  local is_made = gather(list, made, keep_going) and made:encode(made.scratch, 1, #list)
  if not is_made then fail("%s", host.interrupted()) end
end

return video
