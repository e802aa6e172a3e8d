--- A huge curved shape, seen from close by, is as accurate as a plane.
local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material, transform, vec3 = luar.material, luar.transform, luar.vec3
local TILT = transform.translate(0.3, 0.7, -0.2) * transform.rotate(37, { 1, 2, 3 })
local PLACINGS = { transform.scale(1), TILT, transform.scale(1e-3), transform.translate(4e5, 1e6, 0) }

-- So many faces that boxes and cones become single primitives. They lie underground.
local crowd = {}
for i = 1, 200 do crowd[i] = luar.box{ center = { i, -50, 0 }, size = 0.5 } end

local function ball(r)
  return luar.sphere{ center = { 0, -r, 0 }, radius = r }
end

local function lying_cylinder(length, radius)
  return luar.cylinder{ from = { -length, -radius, 0 }, to = { 2 * length, -radius, 0 }, radius = radius }
end

local function cone(r)
  return luar.cone{ from = { 0, -r, -r }, to = { 0, -r, r }, radius = 2 * r }:rotate(-45, { 1, 0, 0 })
end

-- Each has a size of about r, and is level at the origin.
local GROUNDS = {
  sphere = ball,
  ["moved sphere"] = function(r) return luar.sphere():scale(r):translate(0, -r, 0) end,
  ["carved sphere"] = function(r) return ball(r) - luar.sphere{ center = { 0, 0, 5 } } end,
  hollow = function(r) return luar.plane{ point = { 0, 1, 0 } } - ball(r):translate(0, 2 * r, 0) end,
  ["flat ellipsoid"] = function(r) return luar.sphere():scale(r, 2, r):translate(0, -2, 0) end,
  cylinder = function(r) return lying_cylinder(3 * r, r) end,
  ["long pipe"] = function(r) return lying_cylinder(r, 2) end,
  ["cylinder's cap"] = function(r) return luar.cylinder{ from = { 0, -r, 0 }, to = vec3(), radius = r } end,
  cone = cone,
  torus = function(r) return luar.torus{ center = { r, -r / 3, 0 }, major = r, minor = r / 3 } end,
  ["carved torus"] = function(r)
    local ring = luar.torus{ major = r, minor = r / 2 }:rotate(90, { 1, 0, 0 })
    return ring:translate(0, -1.5 * r, 0) - luar.sphere{ center = { 0, 0, 5 } }
  end,
  box = function(r) return luar.box{ center = { 0, -r / 2, 0 }, size = r } end,
  ["box in a crowd"] = function(r)
    return luar.group{ luar.box{ center = { 0, -r / 2, 0 }, size = r }, luar.group(crowd) }
  end,
  ["cone in a crowd"] = function(r) return luar.group{ cone(r), luar.group(crowd) } end,
  ["bulk sphere"] = function(r)
    return luar.spheres{ centers = { 0, 0, 0 }, radius = r }:translate(0, -r, 0)
  end,
  ["bulk sphere among many"] = function(r)
    local centers, radii = { 0, -r, 0 }, { r }
    for i = 1, 2000 do
      table.move({ i / 10, 0.1, 3 }, 1, 3, #centers + 1, centers)
      radii[i + 1] = 0.04
    end
    return luar.spheres{ centers = centers, radii = radii }
  end,
}

--- Of a step 0.5 high, under a sun that rises 1 in 2: so it should be 1.
local function shadow_length(ground, by)
  local function turned(x, y, z) return by * vec3(x, y, z) - by * vec3() end
  local contents = {
    ground:transform(by),
    luar.box{ center = { -1, 0.25, 0 }, size = { 2, 0.5, 4 } }:transform(by),
    luar.light.sun{ direction = turned(-1, 0.5, 0) },
    camera = luar.camera{ eye = by * vec3(1, 5, 0), target = by * vec3(1, 0, 0), up = turned(0, 0, -1),
                          orthographic = true, height = turned(0.01, 0, 0):length() },
  }
  local dark = 0
  for _, _, color in pictures.pixels(pictures.draw(contents, { size = { 200, 1 } })) do
    if color.x == 0 then dark = dark + 1 end
  end
  return dark / 100
end

describe("a shadow is as long as on a plane", function()
  for name, ground in pairs(GROUNDS) do
    it("on a huge " .. name, function()
      for _, size in ipairs{ 1e4, 1e5, 1e6 } do
        for i, by in ipairs(PLACINGS) do
          local length = shadow_length(ground(size), by)
          assert.is_near(1, length, 0.011, ("size %g, placing %d"):format(size, i)) -- a pixel
        end
      end
    end)
  end
end)

describe("huge ground", function()
  it("does not shadow itself, near or far", function()
    for name, ground in pairs(GROUNDS) do
      for _, height in ipairs{ 1, 1e3, 3e5 } do
        local eye = TILT * vec3(0, height, 0)
        local contents = {
          ground(1e6):transform(TILT),
          luar.light.point{ position = eye, falloff = { 1, 0 } },
          camera = luar.camera{ eye = eye, target = TILT * vec3(0.4 * height, 0, -height), fov = 70 },
        }
        local lit, dark = pictures.draw(contents), 0
        for x, y, color in pictures.pixels(pictures.draw(contents, { mode = "flat" })) do
          if color.x > 0 and lit:get(x, y) == 0 then dark = dark + 1 end
        end
        assert.is_true(dark <= 1, ("%s from %g: %d dark pixels"):format(name, height, dark))
      end
    end
  end)

  it("stops a ray that begins just above it", function()
    for name, ground in pairs(GROUNDS) do
      local hit = pictures.scene{ ground(1e6) }:raycast({ 0, 1e-3, 0 }, { 0, -1, 0 })
      assert.is_near(1e-3, hit.distance, 1e-8, name)
    end
  end)

  it("lights a wall with bounced rays as a plane does", function()
    local function glow(ground)
      local wall = luar.quad{ corner = { -1, 0, 0 }, u = { 2, 0, 0 }, v = { 0, 0.2, 0 } }:with(props.GREY)
      local camera = pictures.meter({ 0, 0.1, 1 }, { 0, 0.1, 0 })
      return pictures.radiance({ ground:with(props.GREY), wall, props.NOON, camera = camera },
                               { mode = "path", samples = 1024 })
    end
    for _, name in ipairs{ "sphere", "bulk sphere among many" } do
      pictures.expect(glow(luar.plane()), glow(GROUNDS[name](1e6)), 0.03, name)
    end
  end)

  it("keeps its colour among bulk spheres", function()
    local spheres = luar.spheres{ centers = { 0, 1, 5, 0, -1e6, 0 }, radii = { 1, 1e6 },
                                  colors = { 1, 0, 0, 0, 1, 0 }, material = material.matte() }
    local contents = { spheres, props.NOON, camera = pictures.meter({ 0, 3, 1 }, { 0, 0, 0 }) }
    pictures.expect({ 0, 1, 0 }, pictures.radiance(contents))
  end)
end)
