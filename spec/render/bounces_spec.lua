local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local expect, material, vec3 = pictures.expect, luar.material, luar.vec3

describe("in a hollow sphere", function()
  local albedo = vec3(0.8, 0.5, 0.2)
  local room = luar.sphere{ radius = 2, material = material.matte{ color = albedo } }

  local function wall(depth, ...)
    local contents = { camera = pictures.meter({ 0, 0, 1.5 }, { 0, 0, 2 }), ... }
    return pictures.radiance(contents, { mode = "path", samples = 512, depth = depth })
  end

  it("each depth adds one more term of the geometric series", function()
    local sum, term = vec3(), albedo
    for depth = 1, 4 do
      sum, term = sum + term, term * albedo
      expect(sum, wall(depth, room, luar.light.point{ intensity = 4 * math.pi }), 0.005)
    end
  end)

  it("a lamp's light adds up to albedo / (1 - albedo), wherever the lamp is", function()
    local series = albedo / (vec3(1, 1, 1) - albedo)
    expect(series, wall(100, room, luar.light.point{ intensity = 4 * math.pi }), 0.01)
    -- Only the first bounce is uneven.
    local aside = luar.light.point{ position = { 0, 0, -1 }, intensity = 4 * math.pi }
    expect(albedo * (4 / 9) + albedo * series, wall(100, room, aside), 0.015)
  end)

  it("a glowing ball takes back its share of each bounce", function()
    local ball, share = luar.sphere{ material = material.emissive{} }, 1 / 4
    expect(albedo * share / (vec3(1, 1, 1) - albedo * (1 - share)), wall(100, room, ball), 0.01)
  end)

  it("walls that glow and reflect show emission / (1 - albedo)", function()
    local glowing = material.matte{ color = 0.5, emission = 1 }
    expect(2, wall(100, room:with(glowing)), 0.01)
    expect(2, wall(100, luar.box{ size = { 4, 4, 4 }, material = glowing }), 0.02)
    expect(2, wall(100, props.geodesic():scale(2):with(glowing)), 0.02)
  end)
end)

describe("in whitted mode, depth", function()
  it("counts the surfaces that are seen between two mirrors", function()
    local mirror = material.mirror{ color = 0.5, emission = 1 }
    local contents = { props.slab(-2, -1, mirror), props.slab(1, 2, mirror),
                       camera = pictures.meter({ 0, 0, 0 }, { 0, 1, 0 }) }
    for depth = 1, 5 do expect(2 - 2 * 0.5 ^ depth, pictures.radiance(contents, { depth = depth })) end
  end)
end)

describe("a sky", function()
  local function floor_under(sky)
    local contents = { props.FLOOR, sky = sky, camera = pictures.meter({ 0, 0.5, 0 }, { 0, 0, 0 }) }
    return pictures.draw(contents, { mode = "path", samples = 256, size = { 4, 4 } })
  end

  it("lights a floor by the cosine law", function()
    expect(0.5 * 0.5, pictures.mean(floor_under(function(d) return d.y ^ 2 end)), 0.01)
  end)

  it("lights it as cleanly by a sun half a degree wide, at any height", function()
    for _, angle in ipairs{ 0, 0.1, 0.6, 1.4 } do
      local towards, edge = props.leaning(angle), 2 * math.sin(math.rad(0.25) / 2)
      local radiance = 1 / edge ^ 2 -- the disc's solid angle is pi edge^2
      local function sky(d) return (d - towards):length() < edge and radiance or 0.1 end
      local floor, lit = floor_under(sky), 0.5 * (math.cos(angle) + 0.1)
      expect(lit, pictures.mean(floor), 0.015, angle)
      pictures.expect_everywhere(lit, floor, 0.08)
    end
  end)
end)
