--- A chart of the presets, in the order of the manual's table.
local luar = require "luar"
local material, pattern, vec3 = luar.material, luar.pattern, luar.vec3

local ROWS = {
  { "oak", "walnut", "maple", "pine", "mahogany", "marble", "granite", "slate" },
  { "sandstone", "concrete", "jade", "gold", "silver", "brass", "copper", "chrome" },
  { "brushed_steel", "hammered_copper", "cast_iron", "rust", "porcelain", "celadon", "terracotta", "velvet" },
  { "satin", "linen", "denim", "carbon_fiber", "leather", "paper", "cork", "rubber" },
  { "wax", "car_paint", "diamond", "ruby", "emerald", "sapphire", "pearl", "soap_bubble" },
}
local IS_CUT = { diamond = true, ruby = true, emerald = true, sapphire = true }

--- A round brilliant, lying on its side. Each ring of facets has a count, a slope, a distance and a turn.
local function brilliant()
  local stone = luar.box{ center = { 0, -0.66, 0 }, size = { 3, 2, 3 } }
  local rings = { { 8, 34, 0.6, 0 }, { 16, 43, 0.71, 0.5 }, { 8, 21, 0.5, 0.5 }, { 16, 139, 0.67, 0.5 } }
  for _, ring in ipairs(rings) do
    local count, slope, distance, turn = ring[1], math.rad(ring[2]), ring[3], ring[4]
    for i = 1, count do
      local angle = 2 * math.pi * (i + turn) / count
      local normal = vec3(math.cos(angle), 0, math.sin(angle)) * math.sin(slope) + vec3(0, math.cos(slope), 0)
      stone = stone & luar.plane{ point = normal * distance, normal = normal }
    end
  end
  return stone:rotate(41, { 1, 0, 0 }):rotate(22, { 0, 1, 0 }):translate(0, 0.68, 0)
end

local ink = material.matte{ color = 0.95 }

--- A name on the floor, drawn taller to make up for the slant of the view.
local function label(name)
  local text = luar.text{ text = name, size = 0.26, depth = 0.004, align = "center", material = ink }
  return text:scale(1, 1.4, 1):rotate(-90, { 1, 0, 0 }):translate(0, 0, 1.1)
end

--- A dim studio, brighter overhead.
local room = pattern.ramp{ { 0, 0.06 }, { 0.4, 0.2 }, { 0.9, 0.55 } }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 90, 90 }, target = { 0, 0.8, 0.45 }, fov = 6.4 },
  sky = function(direction) return room(direction.y) end,
  render = { tone_map = "filmic" },
}
for row, names in ipairs(ROWS) do
  for column, name in ipairs(names) do
    local look = material[name]()
    local ball = luar.sphere{ material = look }:rotate(65, { 0, 1, 0 }):rotate(-40, { 1, 0, 0.3 })
    local shape = IS_CUT[name] and brilliant():with(look) or ball:translate(0, 1, 0)
    scene:add(luar.group{ shape, label(name) }:translate(2.45 * (column - 4.5), 0, 3.8 * (row - 3)))
  end
end
scene:add(luar.plane{ material = material.matte{ color = "#6a6d73" } })
scene:add(luar.light.area{ position = { -26, 30, 26 }, size = { 18, 24 }, intensity = 5800 })
scene:add(luar.light.area{ position = { 36, 22, -14 }, size = { 8, 26 }, intensity = 2300 })
return scene
