--- `luar merge`: joins shards into the picture that one render would have drawn.
local Video = require "luar.animation.video"
local join = require "luar.cli.shard.join"
local outputs = require "luar.cli.outputs"
local video = require "luar.cli.video"

local command = { summary = "Join the shards of a picture, or numbered pictures into a video." }

function command.declare(parser)
  parser:argument("files", "Every shard that 'luar render --shard I/N' wrote, or every frame, in any order.")
    :args("+"):argname("FILE")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr or .exr, with passes beside it; .gif or .mp4 "
    .. "(a.png for a.1-of-3.shard)."):argname("OUT")
  parser:flag("--layers", "Put the shards' passes within OUT, an .exr, as named layers.")
  video.declare(parser)
end

local function choose_output(arguments)
  local name = arguments.files[1]:match("([^/]+)%.%d+%-of%-%d+%.shard$")
  return arguments.output or name and name .. ".png"
end

function command.find_fault(arguments)
  if not choose_output(arguments) then return "name the picture or the video with -o" end
  return outputs.find_layers_fault(arguments)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local output = choose_output(arguments)
  if Video.is_video(output) then return video.run(arguments.files, arguments, host) end
  join(arguments.files, output, arguments.layers)
end

return command
