--- `luar render`: draws a file to a picture.
local render_flags = require "luar.cli.render_flags"

local command = { summary = "Render a scene to a picture file." }

function command.declare(parser)
  parser:argument("file", "A Lua scene, an NFF scene, a model (OBJ, glTF, PLY, STL...), boxels or a CSV.")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr or .exr (the file's name with .png, here).")
    :argname("OUT")
  render_flags.declare(parser)
  parser:flag("--stats", "Print times and ray counts as one line of JSON.")
  parser:epilog("LUAR_ISA=avx512|avx2|baseline chooses the instruction set. "
    .. "Ctrl+C saves the picture so far.")
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  require("luar.cli.picture").run(arguments, host)
end

return command
