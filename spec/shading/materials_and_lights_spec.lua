--- Every material, as receiver and as occluder, under every kind of light, in each lit mode.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material, light = luar.material, luar.light
local HEIGHT, VIEW = 8, math.rad(30)
local BULB = math.pi * HEIGHT ^ 2

local function glow(share_of_view) return material.emissive{ intensity = 1 / share_of_view } end

--- Each makes a white matte floor show 1 at the origin. All but the sky are straight above it.
local LIGHTS = {
  { "a point", light.point{ position = { 0, HEIGHT, 0 }, intensity = BULB }, is_delta = true },
  { "a spot", light.spot{ position = { 0, HEIGHT, 0 }, angle = 90, intensity = BULB }, is_delta = true },
  { "a sun", props.NOON, is_delta = true },
  { "a wide sun", light.sun{ direction = { 0, 1, 0 }, angle = 10, intensity = math.pi } },
  { "a glowing ball", luar.sphere{ center = { 0, HEIGHT, 0 }, radius = 0.8, material = glow(0.01) } },
  { "a glowing panel", props.square(1.4, HEIGHT, glow(physics.view_of_square(1.4, HEIGHT))) },
  { "the sky", sky = 1 },
}

local MODES = {
  { "whitted", mode = "whitted" },
  { "whitted without caustics", mode = "whitted", caustics = false },
  { "path", mode = "path" },
  { "path without caustics", mode = "path", caustics = false },
}

local function lambert(_, hit, lamp)
  return lamp.color * (0.5 / math.pi * math.max(hit.normal:dot(lamp.direction), 0))
end

local function pane(angle) return physics.slab(angle, 1.5) end
local function evenly(share) return function() return share end end

--- `lit` is what it shows under a small light. Without one, the lights and modes must agree with each other.
--- `sky` is what it shows under the sky, where that differs, and `glow` is its own radiance.
--- `passes(angle)` is its transmittance: 0 if left out, and left to agreement if false.
local MATERIALS = {
  { "matte", material.matte{ color = 0.5 }, lit = 0.5 },
  { "bumped matte", material.matte{ color = 0.5, bump = function(p) return 1e-4 * p.x end }, lit = 0.5 },
  { "half-opaque matte", material.matte{ opacity = 0.5 }, lit = 0.25, sky = 0.75, passes = evenly(0.5) },
  { "glowing matte", material.matte{ color = 0.5, emission = 0.25 }, lit = 0.5, glow = 0.25 },
  { "emissive", material.emissive{ intensity = 0.25 }, lit = 0, glow = 0.25 },
  { "custom", material.custom{ shade = lambert }, lit = 0.5 },
  { "a shadow catcher", material.shadow_catcher(), lit = 0.5 },
  { "tile", material.tile{ size = 0.1, grout = 0.01 } },
  { "plastic", material.plastic{ color = 1, roughness = 0.4 }, sky = 1 },
  { "polished plastic", material.plastic{ color = 1, specular = 0.04, roughness = 0 },
    lit = 1 - physics.fresnel(VIEW, 1, 1.5), sky = 1 },
  { "metallic plastic", material.plastic{ color = 1, metallic = 0.5, roughness = 0.4 }, sky = 1 },
  { "metal", material.metal(), lit = 0, sky = 1 },
  { "rough metal", material.metal{ roughness = 0.4 }, sky = 1 },
  { "a mirror", material.mirror{ color = 0.8 }, lit = 0, sky = 0.8 },
  { "a pane of glass", material.glass(), lit = 0, sky = 1, passes = pane },
  { "a slab of glass", material.glass(), is_solid = true, lit = 0, sky = 1, passes = pane },
  { "a slab of thin glass", material.glass{ thin = true, ior = 1 }, is_solid = true, lit = 0, sky = 1,
    passes = evenly(1) },
  { "frosted glass", material.glass{ roughness = 0.2 }, sky = 1, passes = pane, blurs = true },
  { "invisible glass", material.glass{ opacity = 0 }, is_solid = true, lit = 0, sky = 1, passes = evenly(1) },
  { "phong", material.phong{ color = 0.5 }, lit = 0.5 },
  { "clear phong", material.phong{ color = 0, transmission = 0.6, ior = 1 }, lit = 0, sky = 0.6,
    passes = evenly(0.6) },
  { "refracting phong", material.phong{ color = 0, transmission = 0.6, ior = 1.01 }, lit = 0, sky = 0.6,
    passes = evenly(0.6), bends = true },
  { "principled", material.principled{ color = 1, roughness = 0.4 }, sky = 1 },
  { "Lambertian principled", material.principled{ specular = 0 }, lit = 0.8 },
  { "lacquer", material.principled{ color = 1, coat = 1 }, lit = 1 - physics.fresnel(VIEW, 1, 1.5), sky = 1 },
  { "brushed metal", material.principled{ color = 1, metallic = 1, roughness = 0.4,
    anisotropy = 0.3 }, sky = 1 },
  { "cloth", material.principled{ color = 1, specular = 0, sheen = 1 }, sky = 1 },
  { "a coated pane", material.principled{ transmission = 1, roughness = 0, coat = 1 }, lit = 0, sky = 1,
    passes = pane },
  { "a bubble", material.principled{ transmission = 1, roughness = 0, ior = 1, film = 300 }, lit = 0, sky = 1,
    passes = false },
  { "a mix with a cut-out", material.mix(material.matte(), material.matte{ opacity = 0 }, 0.5), lit = 0.25,
    sky = 0.75, passes = evenly(0.5), samples = 2048 },
  { "a mix with a lamp", material.mix(material.matte(), material.emissive(), 0.25), lit = 0.375,
    glow = 0.25, samples = 2048 },
  { "shoji", material.shoji{ size = 0.08 }, passes = false },
}

--- The mean of what the middle of a level surface shows.
local function shown(shapes, lamp, mode, samples)
  local contents = { sky = lamp.sky, camera = pictures.meter(props.leaning(VIEW), { 0, 0, 0 }, 0.4) }
  table.move(shapes, 1, #shapes, 1, contents)
  contents[#contents + 1] = lamp[2]
  return pictures.radiance(contents, { mode = mode.mode, caustics = mode.caustics, samples = samples }).y
end

local function sheet(case, height, width)
  if case.is_solid then return props.slab(height - 0.02, height, case[2], width) end
  return props.square(width, height, case[2])
end

--- `check(lamp, mode)` gives the right value, the actual one, and the error that is allowed.
local function cross(check)
  local wrong = {}
  for _, lamp in ipairs(LIGHTS) do
    for _, mode in ipairs(MODES) do
      local expected, actual, tolerance = check(lamp, mode)
      if math.abs(actual - expected) > tolerance or actual ~= actual then
        wrong[#wrong + 1] = ("%s, %s: expected %.4f, got %.4f"):format(lamp[1], mode[1], expected, actual)
      end
    end
  end
  assert(#wrong == 0, table.concat(wrong, "\n"))
end

local SUN, SKY, PATH = LIGHTS[3], LIGHTS[#LIGHTS], MODES[#MODES]

describe("under each light and in each mode, the right light leaves", function()
  for _, case in ipairs(MATERIALS) do
    it(case[1], function()
      local shapes, samples = { sheet(case, 0, 8):scale(1, -1, 1) }, case.samples or case.lit and 128 or 1024
      local lit = case.lit or shown(shapes, SUN, PATH, samples)
      local sky = case.sky or case.lit or shown(shapes, SKY, PATH, samples)
      cross(function(lamp, mode)
        local expected = (lamp.sky and sky or lit) + (case.glow or 0)
        local spread = case.lit and 0.01 or 0.06 -- a glossy lobe varies across a lamp
        local tail = mode.mode == "whitted" and 0.015 or 0.002 -- of whitted's widened highlights
        return expected, shown(shapes, lamp, mode, samples), spread * expected + tail
      end)
    end)
  end
end)

describe("under each light and in each mode, the right light passes", function()
  --- Only the middle is white, so that under 2% comes back to it from the sheet.
  local function patch(p) return math.max(math.abs(p.x), math.abs(p.z)) < 0.35 and 1 or 0 end
  local floor = luar.plane{ material = material.matte{ color = patch } }

  for _, case in ipairs(MATERIALS) do
    it(case[1], function()
      local width = case.glow and 6 or 60 -- a wide lamp would be noisy
      local shapes, covered = { floor, sheet(case, 3, width) }, physics.view_of_square(width, 3)
      local is_noisy = case.bends or case.blurs or case.glow or case.passes == false
      local samples = case.samples or is_noisy and 2048 or 128
      local passes = case.passes or evenly(case.passes == false and shown(shapes, SUN, PATH, samples) or 0)
      cross(function(lamp, mode)
        local expected = passes(0)
        if lamp.sky then -- whitted's ambient light has no shadows
          expected = mode.mode == "path" and math.max(physics.diffuse_mean(passes), 1 - covered) or 1
        elseif case.bends and lamp.is_delta and mode == PATH then
          expected = 0 -- only photons could bring it
        end
        expected = expected + (case.glow or 0) * covered
        return expected, shown(shapes, lamp, mode, samples), (is_noisy and 0.08 or 0.025) * expected + 0.005
      end)
    end)
  end
end)
