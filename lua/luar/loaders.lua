--- Opens files by their extension.
local check = require "luar.check"
local core = require "luar.core"
local scene = require "luar.scene"
local sources = require "luar.sources"

--- Each module has `scene(path)`, `shape(path)` or both, and is loaded when first needed.
local LOADERS = {
  lua = "luar.scene_file",
  nff = "luar.formats.nff",
  obj = "luar.formats.obj",
  csv = "luar.formats.points",
  tsv = "luar.formats.points",
  gltf = "luar.formats.imported",
  glb = "luar.formats.imported",
  ply = "luar.formats.ply",
  stl = "luar.formats.stl",
  boxels = "luar.boxels",
  lvl = "luar.level",
}

--- Whether a file begins as a list of boxes would. One that cannot be opened will be reported as that.
local function seems_boxels(path)
  local file <close> = io.open(path, "rb")
  local start = file and file:read(1024)
  return not start or require("luar.boxels").begins(start)
end

--- Boxel files go by any name. Assimp has some forty formats more.
local function guess_loader(path, extension)
  if extension == "" or extension == "txt" or seems_boxels(path) then return "luar.boxels" end
  if core.can_import("." .. extension) then return "luar.formats.imported" end
  local extensions = table.concat(check.sorted_keys(LOADERS), ", .")
  check.raise("%s: not a kind of file that luar reads (.%s, or what else Assimp reads)", path, extensions)
end

local function find_loader(what, path)
  path = core.resolve(path, what)
  sources.note(path)
  local extension = (path:match("%.([^./]+)$") or ""):lower()
  return require(LOADERS[extension] or guess_loader(path, extension)), path
end

local loaders = {}

--- A model file as a shape.
---@param path string
---@return luar.Shape
function loaders.load_shape(path)
  local loader, resolved = find_loader("luar.load", path)
  if not loader.shape then check.raise("luar.load: %s is a whole scene: use luar.load_scene", path) end
  return loader.shape(resolved)
end

--- Whatever `luar render` opens. A lone shape is put in a scene of its own.
---@param path string
---@return luar.Scene
function loaders.load_scene(path)
  local loader, resolved = find_loader("luar.load_scene", path)
  if not loader.scene then return require("luar.showcase")(loader.shape(resolved)) end
  local loaded = loader.scene(resolved)
  if scene.read(loaded) then return loaded end
  local around = scene.new()
  around:add(loaded)
  return around
end

return loaders
