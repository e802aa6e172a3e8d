--- Bulk spheres that overlap are one solid in booleans and as glass, as a group of spheres is.
local luar = require "luar"
local pictures = require "spec.support.pictures"

local material, vec3 = luar.material, luar.vec3

local function random_point(size)
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size
end

local function bulk_and_group(count)
  local centers, radii, members = {}, {}, {}
  for i = 1, count do
    local center = random_point(2)
    table.move({ center.x, center.y, center.z }, 1, 3, #centers + 1, centers)
    radii[i] = 0.2 + 0.4 * math.random()
    members[i] = luar.sphere{ center = center, radius = radii[i] }
  end
  return luar.spheres{ centers = centers, radii = radii }, luar.group(members)
end

describe("overlapping bulk spheres", function()
  before_each(function() math.randomseed(7) end)
  local block = luar.box{ center = { 0, -1, 0 }, size = { 4, 2, 4 } }
  local pair = luar.spheres{ centers = { -0.5, 0, 0, 0.5, 0, 0 }, radius = 0.8 }

  it("carve one hollow", function()
    local hit = pictures.scene{ block - pair }:raycast({ -1, -0.1, 0 }, { 1, 0, 0 })
    assert.is_near(1.5 + math.sqrt(0.8 ^ 2 - 0.1 ^ 2), hit.distance, 1e-9)
  end)

  for name, combine in pairs{
    ["a difference"] = function(shape) return block - shape end,
    ["an intersection"] = function(shape) return shape:scale(1, 2, 1) & block end,
    ["a union"] = function(shape) return shape | block:translate(9, 0, 0) end,
    ["a complement"] = function(shape) return ~shape end,
    ["a clipped shape, which keeps every face"] = function(shape) return shape:clip(block) end,
    ["no boolean, which keeps every face"] = function(shape) return shape end,
  } do
    it("have the faces of a group in " .. name, function()
      local bulk, group = bulk_and_group(30)
      local scene, reference = pictures.scene{ combine(bulk) }, pictures.scene{ combine(group) }
      for _ = 1, 300 do
        local from, direction = random_point(3), random_point(1)
        local hit, expected = scene:raycast(from, direction), reference:raycast(from, direction)
        assert.is_near(expected and expected.distance or -1, hit and hit.distance or -1, 1e-6)
      end
    end)
  end

  it("are one piece of glass", function()
    -- Head on, two faces each reflect 4%, and light that goes to and fro makes that (1 - r) / (1 + r).
    local glass = pair:with(material.glass{ ior = 1.5 })
    local lamp = luar.plane{ point = { 3, 0, 0 }, normal = { -1, 0, 0 } }:with(material.emissive())
    local contents = { glass, lamp, camera = pictures.meter({ -5, 0, 0 }, { 0, 0, 0 }) }
    pictures.expect(0.96 / 1.04, pictures.radiance(contents), 0.005)
  end)

  it("refract as a group does, along scattered rays too", function()
    local bulk, group = bulk_and_group(30)
    local function mean(shape)
      local glass = material.glass{ ior = 1.5, absorption = { 0.2, 0.6, 1 } }
      local contents = { shape:with(glass), sky = 1, camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 2) }
      return pictures.mean(pictures.draw(contents, { mode = "path", samples = 32, depth = 64 }))
    end
    pictures.expect(mean(group), mean(bulk), 0.02)
  end)
end)
