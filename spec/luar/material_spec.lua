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

  it("has gold and silver near their published colours", function()
    -- Real-Time Rendering, 4th edition, table 9.2, integrates whole spectra; we sample three wavelengths.
    expect.vector({ 1, 0.782, 0.344 }, seen(luar.box{ material = material.gold() }, "whitted"), 0.1)
    expect.vector({ 0.972, 0.960, 0.915 }, seen(luar.box{ material = material.silver() }, "whitted"), 0.1)
  end)

  it("emits color times intensity", function()
    local lamp = material.emissive{ color = { 1, 0.5, 0 }, intensity = 4 }
    expect.vector({ 4, 2, 0 }, seen(luar.box{ material = lamp }, "whitted"), 1e-5)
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
