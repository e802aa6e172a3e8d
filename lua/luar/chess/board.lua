--- The board: 64 squares inside a lettered border.
--- Its top is at y = 0, and a1 is at x = -3.5, z = 3.5.
local check = require "luar.check"
local luar = require "luar"

local vec3, wood = luar.vec3, luar.pattern.wood

local HALF_WIDTH, THICKNESS, BEVEL = 4.62, 0.32, 0.07
local VENEER, INLAY = 0.02, 0.05
local LETTER_SIZE, LETTER_PLACE = 0.3, 4.3 -- the em, and how far their middles are from the board's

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

--- It lies flush in the border, and shows as the later of two surfaces does. A boolean would be slower.
local function label(character)
  local letter = luar.text{ text = character, size = LETTER_SIZE, depth = VENEER, align = "center" }
  return letter:translate(0, -0.36 * LETTER_SIZE, -VENEER):rotate(-90, { 1, 0, 0 })
end

--- Each player reads the near edge and the left one the right way up.
local function ranks_and_files()
  local white, black = {}, {}
  for i = 1, 8 do
    local file, rank = label(("ABCDEFGH"):sub(i, i)), label(tostring(i))
    for labels, place in pairs{ [white] = i - 4.5, [black] = 4.5 - i } do
      table.insert(labels, file:translate(place, 0, LETTER_PLACE))
      table.insert(labels, rank:translate(-LETTER_PLACE, 0, -place))
    end
  end
  return luar.group{ luar.group(white), luar.group(black):rotate(180, { 0, 1, 0 }) }
end

---@type fun(options?: table<"light"|"dark"|"border"|"inlay"|"material", luar.Material>): luar.Shape
return check.public(function(options)
  local schema = { material = check.material }
  for part in pairs(DEFAULTS) do schema[part] = check.material end
  options = check.fields("chess.board", options, schema)
  local function material(part) return options[part] or options.material or DEFAULTS[part] end
  local field, inlaid = plate(8, VENEER), plate(8 + 2 * INLAY, VENEER)
  local board = (frame() - inlaid):with(material "border") | (inlaid - field):with(material "inlay")
    | squares(material "light", material "dark")
  return luar.group{ board, ranks_and_files():with(material "inlay") }
end)
