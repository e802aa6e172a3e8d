--- `luar export`: writes the solids of a file as one closed mesh.
local Inputs = require "luar.provenance.inputs"
local check = require "luar.check"
local core = require "luar.core"
local export = require "luar.export"
local loaders = require "luar.loaders"
local options = require "luar.cli.options"
local outputs = require "luar.cli.outputs"
local param = require "luar.param"
local read_threads = require("luar.render.options").schema.threads
local triangles = require "luar.export.triangles"

local MAX_LISTED = 5 -- of the objects that are left out

local command = { summary = "Export a solid as a closed mesh, to print or to use elsewhere." }

function command.declare(parser)
  parser:argument("file", "A Lua file that returns a shape or a scene, or any other that 'render' opens.")
  parser:option("-o --output", "An .stl, .obj, .ply or .glb (FILE's name with .stl)."):argname("OUT")
  options.declare_checked(parser, "--tolerance", "X",
    "How far the mesh may be from the surface: in millimetres with --height, and else in the scene's units.",
    check.positive)
  options.declare_checked(parser, "--height", "MM", "Make it so many millimetres tall.", check.positive)
  parser:option("--up", "Which axis is up in the output: y as in luar (the default), or z for a slicer.")
    :argname("AXIS"):convert(string.lower):choices{ "y", "z" }
  options.declare_parameters(parser)
  options.declare_checked(parser, "--threads", "N", "How many threads to use (all cores).", read_threads)
end

--- The scene's shapes as one, without floors and the like, unless those are all that it has.
local function gather_solids(scene, file)
  if rawget(scene, "made_from") == "material" then check.raise("%s returns a material, not a shape", file) end
  local shapes, scenery, names, labels = {}, {}, {}, {}
  for slot = 1, scene.world:count() do
    local shape = scene.world:get(slot)
    if shape then
      local kind = core.name_scenery(shape)
      names[shape] = scene.world:count() > 1 and "object " .. slot or "the shape"
      table.insert(kind and scenery or shapes, shape)
      if kind then labels[#scenery] = ("%s (%s)"):format(names[shape], kind) end
    end
  end
  if not shapes[1] then shapes, scenery = scenery, {} end
  if not shapes[1] then check.raise("%s: the scene has no shape", file) end
  for _, shape in ipairs(shapes) do export.check_solid(file, names[shape], shape) end
  if scenery[1] then
    local listed = table.concat(labels, ", ", 1, math.min(#scenery, MAX_LISTED))
    warn(("left out as scenery: %s%s"):format(listed, #scenery > MAX_LISTED and ", and more" or ""))
  end
  return core.group(shapes)
end

local function height_of(mesh)
  local min, max = triangles.bounds(mesh.positions)
  return max[2] - min[2]
end

--- Bounds may be loose, so it takes a mesh to say what a millimetre is.
local function make_mesh(solid, format, arguments, progress)
  local settings = { tolerance = arguments.tolerance, progress = progress }
  if arguments.tolerance and arguments.height then
    local first = export.mesh(arguments.file, solid, require "luar.export.stl", {})
    settings.tolerance = arguments.tolerance * height_of(first) / arguments.height
  end
  return export.mesh(arguments.file, solid, format, settings)
end

local function to_float(number)
  return (string.unpack("f", string.pack("f", number)))
end

local function scale_and_turn(mesh, scale, is_z_up)
  local p = mesh.positions
  for i = 1, #p, 3 do
    local x, y, z = to_float(scale * p[i]), to_float(scale * p[i + 1]), to_float(scale * p[i + 2])
    p[i], p[i + 1], p[i + 2] = x, is_z_up and 0 - z or y, is_z_up and y or z
  end
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local format, paths = export.prepare("-o", arguments.output or outputs.default(arguments.file, ".stl"))
  local inputs, sheet = Inputs.new(arguments.file), { typed = arguments.set, chosen = {}, declared = {} }
  local scene = inputs:track(param.apply, sheet, loaders.load_scene, arguments.file)
  for i = #paths, 1, -1 do inputs:guard(paths[i]) end
  local solid = inputs:track(gather_solids, scene, arguments.file)

  local bar <close> = host.on_terminal and require("luar.cli.progress").new(io.stderr, core.clock) or nil
  local mesh = inputs:track(make_mesh, solid, format, arguments, bar and function(done) bar:show(done) end)
  local scale = arguments.height and arguments.height * (format.millimetre or 1) / height_of(mesh) or 1
  scale_and_turn(mesh, scale, arguments.up == "z")
  export.write(mesh, format, paths)
end

return command
