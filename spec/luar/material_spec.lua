local expect = require "spec.support.expect"
local luar = require "luar"

--- What a face-on view of the shape shows under a white sky.
local function seen(shape, mode)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 5 } }, sky = 1 }
  scene:add(shape)
  return { scene:render{ size = { 1, 1 }, samples = 1, mode = mode }:get(0, 0) }
end

describe("luar.material", function()
  local material = luar.material

  it("has gold and silver that agree with their measured indices", function()
    local function reflectance(n, k)
      return ((n - 1) * (n - 1) + k * k) / ((n + 1) * (n + 1) + k * k)
    end
    -- Johnson and Christy (1972) at 617, 549 and 451 nm. Three wavelengths only approximate a whole spectrum.
    local gold = reflectance(luar.vec3(0.21, 0.43, 1.38), luar.vec3(3.272, 2.455, 1.914))
    local silver = reflectance(luar.vec3(0.06, 0.06, 0.04), luar.vec3(4.152, 3.586, 2.657))
    expect.vector(gold, seen(luar.box{ material = material.gold() }, "whitted"), 0.1)
    expect.vector(silver, seen(luar.box{ material = material.silver() }, "whitted"), 0.1)
  end)

  it("emits color times intensity", function()
    local lamp = material.emissive{ color = { 1, 0.5, 0 }, intensity = 4 }
    expect.vector({ 4, 2, 0 }, seen(luar.box{ material = lamp }, "whitted"), 1e-5)
  end)

  it("refuses a colour from 0 to 255, but for a lamp", function()
    expect.blame(function() material.matte{ color = { 255, 0, 0 } } end, "from 0 to 255 as '#rrggbb'")
    expect.blame(function() material.tile{ color = { 255, 0, 0 } } end, "from 0 to 255 as '#rrggbb'")
    expect.blame(function() luar.spheres{ centers = { 0, 0, 0 }, colors = { 9, 0, 0 } } end, "not to 255")
    local lamp = material.emissive{ color = { 255, 0, 0 } }
    expect.vector({ 255, 0, 0 }, seen(luar.box{ material = lamp }, "whitted"), 1e-3)
  end)

  it("lets any kind emit", function()
    local glowing = material.matte{ color = 0, emission = { 0, 2, 0 } }
    expect.vector({ 0, 2, 0 }, seen(luar.box{ material = glowing }, "whitted"), 1e-5)
  end)

  it("shows a shape's own colours unless it has a colour itself", function()
    local dots = luar.spheres{ centers = { { 0, 0, 0 } }, colors = { "#00f" } }
    expect.vector({ 0, 0, 1 }, seen(dots:with(material.matte()), "flat"), 1e-5)
    expect.vector({ 1, 0, 0 }, seen(dots:with(material.matte{ color = "#f00" }), "flat"), 1e-5)
  end)
end)
