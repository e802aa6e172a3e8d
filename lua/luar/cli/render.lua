--- `luar render`: draws a file to a picture.
local core = require "luar.core"
local frames = require "luar.cli.frames"
local outputs = require "luar.cli.outputs"
local render_flags = require "luar.cli.render_flags"

local command = { summary = "Render a scene to a picture or an animation." }

local function parse_shard(text)
  local number, count = text:match("^%s*(%d+)%s*/%s*(%d+)%s*$")
  number, count = tonumber(number) or 0, tonumber(count) or 0
  if number >= 1 and number <= count and count <= core.limits.shards then return { number, count } end
  local format = "--shard takes I/N, with I from 1 to N and N at most %d, got '%s'"
  return nil, format:format(core.limits.shards, text)
end

function command.declare(parser)
  parser:argument("file", "A Lua scene, an NFF scene, a model (OBJ, glTF, STL, VOX...), boxels or a CSV.")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr, .exr, .gif or .mp4 (FILE's name with .png).")
    :argname("OUT")
  render_flags.declare(parser)
  parser:option("--shard", "Draw part I of N to a .shard file, for 'luar merge'."):argname("I/N")
    :convert(parse_shard)
  parser:flag("--resume", "Keep the frames or the shard of an earlier run, if they are whole and current.")
  frames.declare(parser)
  parser:flag("--stats", "Print times and ray counts as one line of JSON.")
  parser:epilog("LUAR_ISA=avx512|avx2|baseline chooses the instruction set. "
    .. "Ctrl+C saves the picture so far, beside any older one.")
end

function command.find_fault(arguments)
  local range = arguments.frames
  if arguments.shard and range and (range.is_run or not range[1]) then
    return "--shard is for one picture or one frame; 'luar farm' splits an animation"
  end
  if arguments.shard and arguments.layers then
    return "a shard holds its passes: give --layers to 'luar merge'"
  end
  return outputs.find_layers_fault(arguments, not arguments.passes)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  if arguments.shard then return require("luar.cli.shard").run(arguments, host) end
  if frames.are_wanted(arguments) then return frames.run(arguments, host) end
  require("luar.cli.picture").run(arguments, host)
end

return command
