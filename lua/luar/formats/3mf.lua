--- 3MF models. C reads the package, and this puts its objects together.
local assembly = require "luar.formats.assembly"
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local material = require "luar.material"
local new_texture_cache = require "luar.formats.texture_cache"
local vec3 = require "luar.vec3"

local BUILD, MAX_DEPTH = 0, 100

--- For the parts of any mesh. The first has only the colours of its vertices.
local function materials_of(path, maps)
  local textures, surfaces = new_texture_cache(), {}
  local materials = { false } ---@type (luar.Material|false)[]
  for i, map in ipairs(maps) do
    map.where, map.folder, surfaces[i] = path, files.folder_of(path), { maps = { color = map } }
  end
  textures:preload(surfaces)
  for i, map in ipairs(maps) do
    local color = textures:color(map, vec3(1))
    materials[i + 1] = color and material.matte{ color = color } or false
  end
  return materials
end

---@param path string
---@return luar.Shape, string up
local function shape(path)
  local meshes, placements, maps = core.read_3mf(path)
  local materials, contents, made = materials_of(path, maps), assembly.by_field(placements, "parent"), {}
  local function pieces_of(object, depth)
    if depth > MAX_DEPTH then
      check.raise("%s: its components form a loop, or are more than %d deep", path, MAX_DEPTH)
    end
    local pieces = meshes[object] and core.dress(meshes[object], materials) or {}
    for _, placement in ipairs(contents[object] or {}) do
      local part = placement.object
      if made[part] == nil then made[part] = assembly.join(pieces_of(part, depth + 1)) or false end
      pieces[#pieces + 1] = made[part] and assembly.place(path, made[part], placement) or nil
    end
    return pieces
  end
  return assembly.whole(path, pieces_of(BUILD, 0)), "z"
end

return { shape = shape }
