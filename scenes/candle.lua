-- Candles. Each flame is a glowing volume with a lamp in it, whose light soaks into the wax.
local luar = require "luar"

local material, smoothstep, vec3 = luar.material, luar.pattern.smoothstep, luar.vec3
local wax = material.wax{ color = "#f8e6cc", size = 0.8 }
local soot = material.matte{ color = 0.02 }
local wick = luar.cylinder{ from = { 0, -0.1, 0 }, to = { 0.012, 0.14, 0 }, radius = 0.012, material = soot }

--- Soot glows in a teardrop one unit tall, above a blue cup of burning gas.
local function fire(p)
  local y = luar.pattern.clamp(p.y)
  local width = 0.001 + 0.4 * math.sqrt(y) * (1 - y) ^ 0.9
  local r = vec3(p.x - 0.06 * y * y, 0, p.z):length() / width
  local glow = smoothstep(1.05, 0.5, r) * smoothstep(0.1, 0.6, y + 0.15 * r)
  local gas = smoothstep(1.1, 0.95, r) * smoothstep(0.7, 0.95, r) * smoothstep(0.3, 0.05, y)
  return vec3(90, 36, 8) * glow ^ 2 + vec3(0.3, 0.9, 6) * gas
end
local flame = luar.cylinder{ radius = 0.22, material = material.volume{ density = 0, emission = fire } }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 2.6, 8 }, target = { 0, 0.88, 0 }, fov = 19, aperture = 0.16, focus = 8 },
  sky = { 0.006, 0.009, 0.018 },
  render = { tone_map = "filmic", bloom = 0.1 },
}

--- A pillar of wax with a molten well, and a rim that has sagged unevenly.
local function candle(x, z, radius, height)
  local function distance(p)
    local r = vec3(p.x, 0, p.z):length()
    local rim = height + 0.09 * luar.noise.perlin(2.2 * p.x + x, 0.5, 2.2 * p.z)
    local top = luar.pattern.mix(height - 0.17, rim, smoothstep(0.55 * radius, 0.92 * radius, r))
    return vec3(math.max(r - radius + 0.03, 0), math.max(0.5 * (p.y - top) + 0.03, 0), 0):length() - 0.03
  end
  local bounds = { { -radius - 0.01, 0.001, -radius - 0.01 }, { radius + 0.01, height + 0.1, radius + 0.01 } }
  scene:add(luar.sdf{ distance = distance, bounds = bounds, material = wax }:translate(x, 0, z))
  scene:add(luar.group{ wick, flame:scale(0.62) }:translate(x, height - 0.09, z))
  local position = { x, height + 0.17, z }
  scene:add(luar.light.point{ position = position, radius = 0.04, color = luar.kelvin(2400), intensity = 1 })
end
candle(-0.1, 0, 0.48, 1.35)
candle(-1.25, -0.3, 0.42, 0.85)
candle(1.05, 0.45, 0.45, 0.55)
candle(2.3, -4, 0.4, 0.7)
candle(-2.9, -5, 0.4, 0.45)

local walnut = luar.pattern.wood{ light = "#a87850", dark = "#5a3820", size = 2 }
local varnished = material.principled{ color = walnut, coat = 1, coat_roughness = 0.15 }
scene:add(luar.plane{ material = varnished }:rotate(70, { 0, 1, 0 }))
scene:add(luar.light.area{ position = { -5, 5, 1 }, size = 3, color = "#c8d8ff", intensity = 9 })
return scene
