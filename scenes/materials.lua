--- A chart of materials: patterns in front, then surfaces that functions shape, then the plain kinds.
local luar = require "luar"
local material, noise, pattern = luar.material, luar.noise, luar.pattern

local function polished(color)
  return material.plastic{ color = color, shininess = 900 }
end

local function hammered(p)
  return 0.06 * noise.worley(p * 4) ^ 2
end

local land = pattern.ramp{
  { -0.5, "#0b2a5c" }, { 0.04, "#2b7fae" }, { 0.04, "#d8c891" },
  { 0.12, "#4d8438" }, { 0.4, "#6f5b3a" }, { 0.6, "#ffffff" },
}
local heat = pattern.ramp{ { 0, { 7, 3, 0.5 } }, { 0.03, { 2, 0.2, 0.01 } }, { 0.11, 0 } }

local function cracks(p)
  local nearest, second = noise.cells(p * 2.4 + 0.25 * noise.fbm(p * 4, 3))
  return second - nearest
end

local rows = {
  {
    polished(pattern.marble{ size = 0.6 }),
    polished(pattern.wood()),
    polished(pattern.granite()),
    polished(pattern.marble{ color = "#0f2e24", vein = "#cfe3d4", size = 0.6 }),
  },
  {
    material.metal{ color = "#f0b290", roughness = 0.08, bump = hammered },
    polished(function(p) return land(noise.fbm(p * 1.2 + 5, 6)) end),
    material.matte{
      color = 0.03,
      emission = function(p) return heat(cracks(p)) end,
      bump = function(p)
        return 0.05 * pattern.smoothstep(0, 0.3, cracks(p)) + 0.008 * noise.fbm(p * 14, 3)
      end,
    },
    polished(pattern.checker{ even = "#f2ede2", odd = "#b5271f", size = 0.45 }),
  },
  {
    material.matte{ color = "#c8703f" },
    material.gold{ roughness = 0.15 },
    material.glass{ absorption = { 0.5, 0.12, 0.08 } },
    material.silver(),
  },
}

--- A room with a bright ceiling, which gives the metal and the glass something to show.
local room = pattern.ramp{ { 0, "#4a505c" }, { 0.55, "#9a9ea8" }, { 0.6, 1.1 } }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 17, 22 }, target = { 0, 0.85, 0.25 }, fov = 16.8 },
  sky = function(direction) return room(direction.y) end,
  render = { tone_map = "filmic" },
}
for row, materials in ipairs(rows) do
  for column, look in ipairs(materials) do
    local ball = luar.sphere{ material = look }:rotate(35, { 1, 1, 0 })
    scene:add(ball:translate(3.1 * (column - 2.5), 1, 3.6 * (2 - row)))
  end
end
scene:add(luar.plane{ material = material.matte{ color = "#4a5568" } })
scene:add(luar.light.sun{
  direction = { -1, 1, 0.8 }, color = "#fff0dc", intensity = 3.6, angle = 18, visible = false,
})
return scene
