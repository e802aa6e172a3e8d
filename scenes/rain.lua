-- A shower passes over a lily pond at dusk.
--   luar render scenes/rain.lua -o rain.mp4
local luar = require "luar"

local material, noise, pattern, vec3 = luar.material, luar.noise, luar.pattern, luar.vec3

local LENGTH, UP = 10, vec3(0, 1, 0)
local PADS = { -- x, z and radius
  { -2.2, 1.5, 0.7 }, { -1, 2.35, 0.45 }, { -3.2, 0.1, 0.6 }, { 2.9, -1.7, 0.65 }, { 3.9, -0.7, 0.4 },
}
local SUN = vec3(0.25, 0.3, -1):unit()

-- Ripples show only by what they mirror, so the sky changes quickly with height.
local function sky(direction)
  local rise = math.max(direction.y, 0)
  local clear = pattern.mix({ 7, 3.1, 1.1 }, { 0.35, 0.75, 1.7 }, pattern.smoothstep(0.12, 0.5, rise))
  local glow = vec3(9, 5, 1.8) * math.max(direction:dot(SUN), 0) ^ 40
  local cloud = pattern.smoothstep(-0.15, 0.35, noise.fbm(direction / (rise + 0.3) * { 1.2, 1, 2.4 }, 3))
  return pattern.mix(clear + glow, { 0.3, 0.33, 0.55 }, 0.75 * cloud)
end

local pool = luar.water{ size = 768, swell = 0.004, speed = 1.1, damping = 0.8, caustics = false }
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 3, 7 }, target = { 0, 0, 0.4 }, fov = 30 },
  sky = sky,
  ambient = { 0.4, 0.45, 0.62 },
  animation = { length = LENGTH, fps = 30 },
  render = { mode = "whitted", tone_map = "filmic" },
}
scene:add(luar.light.sun{ direction = { -0.7, 0.6, 0.15 }, color = { 1, 0.78, 0.55 }, intensity = 2.4 })
scene:add(pool:shape{ absorption = { 1.2, 0.6, 0.6 } })
scene:add(luar.plane{ point = { 0, -1.2, 0 }, material = material.matte{ color = "#24403c" } })

local function veins(p)
  local rib = math.abs(math.sin(9 * math.atan(p.z, p.x)))
  local green = pattern.mix("#2c6324", "#6f9a2e", 0.5 + noise.perlin(p * 2.5))
  return pattern.mix("#93b353", green, pattern.smoothstep(0, 0.2, rib))
end
local notch = luar.plane{ normal = { -0.15, 0, 1 } } & luar.plane{ normal = { -0.15, 0, -1 } }
local pad = (luar.sphere():scale(1, 0.03, 1) - notch):with(material.plastic{ color = veins, specular = 0.03 })

local function lily()
  local function blush(p) return pattern.mix("#fff4e6", "#f2679f", 0.5 + p.x / 2) end
  local pink, yellow = material.plastic{ color = blush }, material.matte{ color = "#ffc21a" }
  local petal = (luar.sphere() - luar.sphere{ center = { 0, 0.5, 0 }, radius = 1.05 }):with(pink)
    :scale(0.27, 0.07, 0.095):translate(0.28, 0, 0)
  local parts = { luar.sphere{ center = { 0, 0.2, 0 }, radius = 0.09, material = yellow } }
  for ring, tilt in ipairs{ 10, 26, 42, 58 } do
    for i = 1, 11 - ring do
      local turn = (i + ring / 2) * 360 / (11 - ring)
      parts[#parts + 1] = petal:scale(1.2 - 0.12 * ring):rotate(tilt, { 0, 0, 1 }):rotate(turn, UP)
    end
  end
  return luar.group(parts):translate(0, 0.06, 0)
end

local function set_afloat(shape, x, z, radius)
  pool:float(scene:add(shape:translate(0, 0.02, 0)), { position = { x, 0, z }, radius = radius })
end
for i, at in ipairs(PADS) do set_afloat(pad:scale(at[3]):rotate(137 * i, UP), table.unpack(at)) end
set_afloat(lily(), -1.35, 0.75, 0.5)

local rain = pool:rain(scene, {
  area = 10, radius = 0.16, depth = 0.03, velocity = { 1.5, -14, 0 }, width = 0.005,
  material = material.emissive{ color = { 1.3, 1.2, 1.2 }, opacity = 0.5, lamp = false },
})

function scene.update(_, dt, time)
  rain.rate = 20 + 110 * math.sin(math.pi * pattern.clamp(time / LENGTH)) ^ 2
  pool:step(dt)
end

for _ = 1, 120 do scene.update(scene, 1 / 60, 0) end -- so that it is already raining
return scene
