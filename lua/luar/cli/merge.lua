--- `luar merge`: joins shards into the picture that one render would have drawn.
local Video = require "luar.animation.video"
local join = require "luar.cli.shard.join"
local video = require "luar.cli.video"

local command = { summary = "Join the shards of a picture, or numbered pictures into a video." }

function command.declare(parser)
  parser:argument("files", "Every shard that 'luar render --shard I/N' wrote, or every frame, in any order.")
    :args("+"):argname("FILE")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr or .exr, with passes beside it; .gif or .mp4.")
    :argname("OUT"):count(1)
  video.declare(parser)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  if Video.is_video(arguments.output) then return video.run(arguments.files, arguments, host) end
  join(arguments.files, arguments.output)
end

return command
