--- Opens files by their extension.
local check = require "luar.check"
local core = require "luar.core"
local scene = require "luar.scene"

--- Each module has `scene(path)`, `shape(path)` or both, and is loaded when first needed.
local LOADERS = {
  lua = "luar.scene_file",
  nff = "luar.formats.nff",
}

local function find_loader(what, path)
  path = core.resolve(path, what)
  local module = LOADERS[(path:match("%.([^./]+)$") or ""):lower()]
  if not module then
    local extensions = table.concat(check.sorted_keys(LOADERS), ", .")
    check.raise("%s: not a kind of file that luar reads (.%s)", path, extensions)
  end
  return require(module), path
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
  local loaded = (loader.scene or loader.shape)(resolved)
  if scene.read(loaded) then return loaded end
  local around = scene.new()
  around:add(loaded)
  return around
end

return loaders
