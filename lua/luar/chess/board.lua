--- The board: 64 squares inside a border. Its top is at y = 0, and a1 is at x = -3.5, z = 3.5.
local check = require "luar.check"
local luar = require "luar"

local vec3, wood = luar.vec3, luar.pattern.wood

local HALF_WIDTH, THICKNESS, BEVEL = 4.62, 0.32, 0.07
local VENEER, INLAY = 0.02, 0.05

--- Cuts each square from a different part of the log.
local function veneer(grain)
  return function(p)
    local cut = luar.noise.hash(p.x, 0.5, p.z)
    return grain(vec3(p.x % 1 + 3 * cut - 1.5, 0.4 + cut, p.z + 9 * cut))
  end
end

local maple = veneer(wood{ light = "#e2d0ae", dark = "#c9a878", size = 1.3 })
local walnut = veneer(wood{ light = "#916039", dark = "#462816", size = 1.1 })
local rosewood = wood{ light = "#603524", dark = "#2b170f", size = 0.8 }

local function across(grain)
  return function(p) return grain(vec3(p.z, p.y, p.x)) end
end

--- Four lengths of wood, mitred at the corners.
local function mitred(p)
  local x, z = math.abs(p.x), math.abs(p.z)
  return rosewood(vec3(math.max(x, z) - 4, p.y + 0.6, x > z and p.z or p.x))
end

local function varnished(color)
  return luar.material.principled{ color = color, coat = 1, coat_roughness = 0.21 }
end

local DEFAULTS = {
  light = varnished(maple),
  dark = varnished(across(walnut)),
  border = varnished(mitred),
  inlay = luar.material.principled{ color = "#e6c67c", metallic = 0.5 },
}

local function plate(width, thickness)
  return luar.box{ center = { 0, -thickness / 2, 0 }, size = { width, thickness, width } }
end

local function squares(light, dark)
  local tiles = {}
  for file = 1, 8 do
    for rank = 1, 8 do
      local tile = plate(1, VENEER):translate(file - 4.5, 0, 4.5 - rank)
      tiles[#tiles + 1] = tile:with((file + rank) % 2 == 0 and dark or light)
    end
  end
  return luar.group(tiles)
end

local function frame()
  local shape = plate(2 * HALF_WIDTH, THICKNESS)
  local bevel = luar.plane{ point = { HALF_WIDTH - BEVEL, 0, 0 }, normal = { 1, 1, 0 } }
  for quarter = 1, 4 do shape = shape & bevel:rotate(90 * quarter, { 0, 1, 0 }) end
  return shape
end

---@type fun(options?: table<"light"|"dark"|"border"|"inlay"|"material", luar.Material>): luar.Shape
return check.public(function(options)
  local schema = { material = check.material }
  for part in pairs(DEFAULTS) do schema[part] = check.material end
  options = check.fields("chess.board", options, schema)
  local function material(part) return options[part] or options.material or DEFAULTS[part] end
  local field, inlaid = plate(8, VENEER), plate(8 + 2 * INLAY, VENEER)
  return (frame() - inlaid):with(material "border") | (inlaid - field):with(material "inlay")
    | squares(material "light", material "dark")
end)
