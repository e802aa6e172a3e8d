-- Two bottles of scent on black lacquer, lit as a photographer would light them.
local luar = require "luar"

local M, noise, vec3 = luar.material, luar.noise, luar.vec3

-- The label's artwork is a scene too.
local function lettering(text, size, baseline)
  return luar.text{ text = text, size = size, align = "center" }:translate(0, baseline, 0)
end

local function border(side, line)
  return luar.box{ size = side } - luar.box{ size = { side - line, side - line, 9 } }
end

local function disc(x, y, radius, depth)
  return luar.cylinder{ from = { x, y, -depth }, to = { x, y, depth }, radius = radius }
end

local plate = luar.scene{ camera = { eye = { 0, 0, 9 }, orthographic = true, height = 1.5 }, sky = 0 }
plate:add(luar.group{
  disc(0, 0.33, 0.19, 1) - disc(0.075, 0.37, 0.165, 2),
  lettering("L U A R", 0.28, -0.19), lettering("EAU  DE  PARFUM", 0.105, -0.47),
  luar.box{ center = { 0, -0.3, 0 }, size = { 0.3, 0.007, 1 } },
  border(1.38, 0.028), border(1.31, 0.011),
  material = M.emissive(),
})
local artwork = plate:render{ size = { 1024, 1024 }, mode = "flat" }

local function foil(_, hit) return artwork:sample(4.2 * hit.uv.u - 1.6, hit.uv.v).x end
local function fibres(p) return 0.0007 * noise.perlin(60 * p) end
local paper = M.principled{ color = "#111a30", roughness = 0.55, specular = 0.5, bump = fibres }
local gold = M.principled{ color = "#f3cf8a", metallic = 1, roughness = 0.5, bump = fibres }
local label = luar.cylinder{ from = { 0, 0.62, 0 }, to = { 0, 2.12, 0 }, radius = 1.004, open = true }
  :clip(luar.plane{ point = { 0, 0, 0.736 }, normal = { 0, 0, -1 } }):with(M.mix(paper, gold, foil))

-- Brushing leaves rings round the cap, which stretch its highlights along it.
local function rings(p) return noise.fbm(vec3(1.2 * p.x, 70 * p.y, 1.2 * p.z), 3, 2, 0.8) end
local brushed = M.principled{
  color = function(p) return vec3(0.8, 0.62, 0.38) * (0.85 + 0.17 * rings(p)) end,
  roughness = function(p) return 0.46 + 0.11 * rings(p) end,
  metallic = 1, anisotropy = 0.7, anisotropy_angle = 90,
}

local function turned(material, radii_and_heights)
  local profile = {}
  for i = 1, #radii_and_heights, 2 do table.insert(profile, { table.unpack(radii_and_heights, i, i + 1) }) end
  return luar.lathe{ profile = profile, material = material }
end

-- Each later solid fills where they overlap: glass, the air in it, and the scent, which wets the wall.
local function bottle(absorption)
  return luar.group{
    turned(M.glass{ absorption = { 0.03, 0.015, 0.025 } },
      { 0.86, 0.002, 0.96, 0.045, 1, 0.16, 1, 2.45, 0.93, 2.72, 0.68, 2.92, 0.36, 3, 0.3, 3.08, 0.3, 3.3 }),
    turned(M.glass{ ior = 1 }, { 0.88, 2, 0.89, 2.42, 0.8, 2.68, 0.3, 2.89, 0.18, 3.05, 0.18, 3.2 }),
    turned(M.glass{ ior = 1.36, absorption = absorption },
      { 0, 0.38, 0.7, 0.32, 0.88, 0.5, 0.9, 2.46, 0.9, 2.46, 0.85, 2.425, 0.7, 2.41, 0, 2.41 }),
    turned(M.gold{ roughness = 0.08 }, { 0.38, 3.04, 0.41, 3.07, 0.41, 3.19, 0.38, 3.22 }),
    turned(brushed, { 0.5, 3.22, 0.53, 3.25, 0.53, 3.25, 0.53, 4.17, 0.53, 4.17, 0.49, 4.21 }),
    label,
  }
end

local function backlight(p)
  local spread = ((p.x - 0.9) / 4) ^ 2 + ((p.y - 1.5) / 3.4) ^ 2
  return vec3(0.8, 0.66, 0.52) / (1 + spread) ^ 3 + vec3(0.025, 0.045, 0.075) / (1 + spread / 6) ^ 2
end

local scene = luar.scene{
  camera = { eye = { 0, 3.1, 19 }, target = { -0.45, 1.8, 0 }, fov = 17.5, aperture = 0.45, focus = 18.2 },
  sky = 0.03,
  render = { tone_map = "filmic", bloom = 0.03 },
}
scene:add(bottle{ 0.03, 0.42, 1.6 }:rotate(-8, { 0, 1, 0 }):translate(0.6, 0, 0))
scene:add(bottle{ 0.1, 1.1, 0.9 }:scale(0.78):rotate(14, { 0, 1, 0 }):translate(-2.7, 0, -4.5))
local lacquer = M.principled{ color = 0.01, specular = 0, coat = 1, coat_roughness = 0.06 }
scene:add(luar.plane{ material = lacquer })
scene:add(luar.plane{
  point = { 0, 0, -14 }, normal = { 0, 0, 1 }, material = M.emissive{ color = backlight, lamp = false },
})

local function softbox(position, size, intensity, kelvins)
  scene:add(luar.light.area{
    position = position, target = { 0.6, 2, 0 }, size = size, intensity = intensity,
    color = luar.kelvin(kelvins),
  })
end
softbox({ -7, 4.8, 6 }, { 6, 9 }, 260, 5800) -- the key
softbox({ 8, 4.8, -2.5 }, { 2.5, 9 }, 70, 7000) -- a strip, for the right edge
softbox({ 7, 4, 9 }, { 6, 7 }, 50, 6000) -- a fill, for the foil to reflect
return scene
