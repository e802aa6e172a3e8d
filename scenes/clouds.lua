-- Clouds over the sea at sunset, in kilometres. Their shapes are two functions of noise.
local luar = require "luar"

local material, noise, smoothstep = luar.material, luar.noise, luar.pattern.smoothstep

--- Ragged heaps, which rise from a flat base.
local function cumulus(p)
  local weather = noise.perlin(0.6 * p.x + 3.3, 0.4, 0.55 * p.z)
  local billows = 0.6 * noise.turbulence(p * 2, 5, 2.1, 0.7)
  local height = p.y - 1.3
  return 8 * smoothstep(0.6, 0.7, weather + billows - math.max(0.8 * height, -4 * height))
end

--- Streaks of ice, far above.
local function cirrus(p)
  local streaks = noise.fbm({ 0.05 * p.x + 0.03 * p.z, 0.5, 0.2 * p.z - 0.1 * p.x }, 6, 2.2, 0.62)
  return 0.9 * smoothstep(0, 0.8, streaks)
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 0.12, 1.5 }, target = { 0, 1.65, -10 }, fov = 30 },
  sky = luar.daylight{ elevation = 1.5, azimuth = -9 },
  render = { tone_map = "filmic", exposure = -0.4, bloom = 0.02 },
}
-- A grid is quicker to sample than five octaves of noise, and has tighter bounds.
local low, high = { -10, 1, -20 }, { 10, 2.6, -4 }
local heaps = luar.grid{ size = { 800, 72, 512 }, bounds = { low, high }, values = cumulus }
local water = material.volume{ density = heaps, anisotropy = 0.7 }
local ice = material.volume{ density = cirrus, anisotropy = 0.6 }
scene:add(luar.box{ center = { 0, 1.8, -12 }, size = { 20, 1.6, 16 }, material = water })
scene:add(luar.box{ center = { 0, 8, -60 }, size = { 140, 0.3, 100 }, material = ice })

local function waves(p) return 0.003 * noise.fbm({ p.x * 9, 0, p.z * 22 }, 4) end
local sea = material.principled{ color = "#0c2838", ior = 1.33, roughness = 0.1, bump = waves }
scene:add(luar.plane{ material = sea })
return scene
