--- Faults that random scenes have shown, each with a value from physics.
local assert = require "luassert"
local luar = require "luar"

local M = luar.material

local function mean_of(scene, options)
  options.size = { 8, 8 }
  local image, sum = scene:render(options), 0
  for i = 0, 63 do sum = sum + image:get(i % 8, i // 8) end
  return sum / 64
end

describe("light", function()
  it("reaches the bottom of a deep white well under a white sky", function()
    local scene = luar.scene{ sky = 1, camera = { eye = { 0, 9, 0 }, fov = 5 } }
    local well = luar.box{ size = { 3, 8, 3 } } - luar.box{ min = { -1, 0, -1 }, max = { 1, 5, 1 } }
    scene:add(well:with(M.matte{ color = 1 }))
    assert.is_near(1, mean_of(scene, { samples = 256 }), 0.04)
  end)

  it("is not dimmed by a hidden solid that holds the camera", function()
    for _, material in ipairs{ M.glass{ absorption = 1 }, M.volume{ color = 0 } } do
      local scene = luar.scene{ sky = function(d) return 0.5 + 0.1 * d.x end, camera = { eye = { 0, 0, 1 } } }
      scene:add(luar.sphere{ radius = 9, material = material }:visibility{ camera = false })
      assert.is_near(0.5, mean_of(scene, { samples = 4 }), 1e-3)
    end
  end)

  it("is dimmed by smoke as Beer's law says, though a solid that no ray meets overlaps it", function()
    for _, material in ipairs{ M.glass(), M.volume{ density = 5 } } do
      local scene = luar.scene{ sky = 1, camera = { eye = { 0, 0, 9 }, fov = 1 } }
      scene:add(luar.box{ size = 1, material = M.volume{ color = 0, density = 1 } })
      local unseen = { camera = false, shadow = false, reflection = false }
      scene:add(luar.sphere{ radius = 2, material = material }:visibility(unseen))
      assert.is_near(math.exp(-1), mean_of(scene, { samples = 256 }), 0.01)
    end
  end)

  it("is scattered by smoke alike, whether or not a glowing ring is sampled as a lamp", function()
    local function seen(lamp)
      local scene = luar.scene{ sky = 0, camera = { eye = { 0, 5, 0.1 }, fov = 5 } }
      scene:add(luar.torus{ major = 0.6, minor = 0.2, material = M.emissive{ lamp = lamp } })
      scene:add(luar.box{ size = 3, material = M.volume{ density = 0.5 } })
      return mean_of(scene, { samples = 1024 })
    end
    assert.is_near(1, seen(true) / seen(false), 0.05)
  end)

  it("is conserved where glass that disperses overlaps other glass of its index", function()
    for _, roughness in ipairs{ 0, 0.2 } do
      local scene = luar.scene{ sky = 1, camera = { eye = { 0, 1, 6 }, fov = 30 } }
      scene:add(luar.sphere{ material = M.glass{ dispersion = 0.03 } })
      scene:add(luar.torus{ minor = 0.4, material = M.glass{ roughness = roughness } })
      assert.is_near(1, mean_of(scene, { samples = 256 }), 0.03)
    end
  end)

  it("reaches a volume by way of glass and mirrors, where photons are shot", function()
    -- The lamp is a shell all round, so whatever absorbs nothing shows its radiance.
    local scene = luar.scene{ camera = { eye = { 0, 0, 4 }, fov = 10 } }
    scene:add(luar.sphere{ radius = 20, material = M.emissive() })
    scene:add(luar.box{ size = 1.5, material = M.glass{ medium = M.volume{ density = 2 } } })
    scene:add(luar.quad{ corner = { -2, -1, -2 }, u = { 0, 0, 4 }, v = { 4, 0, 0 }, material = M.mirror() })
    assert.is_near(1, mean_of(scene, { samples = 256, exact = true }), 0.03)
    assert.is_near(1, mean_of(scene, { samples = 256 }), 0.05)
  end)
end)
