--- PLY meshes and clouds of points, with the texture that a comment may name.
local core = require "luar.core"
local files = require "luar.files"
local new_texture_cache = require "luar.formats.texture_cache"
local surface = require "luar.formats.surface"

local ply = {}

---@param path string
---@return luar.Shape
function ply.shape(path)
  local model, texture = core.read_ply(path)
  if not texture then return model end
  local map = { name = texture, folder = files.folder_of(path), where = path }
  return surface.apply_materials(model, { { maps = { color = map } } }, new_texture_cache())
end

return ply
