--- Rounding must not show: no acne, no speckle, and no scale at which a scene looks different.
local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local draw, material, transform, vec3 = pictures.draw, luar.material, luar.transform, luar.vec3
local TILT = transform.translate(0.3, 0.7, -0.2) * transform.rotate(37, { 1, 2, 3 })

local function moved(contents, by, eye, width)
  local result = { sky = contents.sky, camera = pictures.meter(by * vec3(eye), by * vec3(), width) }
  for i, item in ipairs(contents) do result[i] = item:transform(by) end
  return result
end

describe("no primitive shadows itself", function()
  local function lit_from_eye(shape, distance, scale)
    local side = vec3(1, 2, 3):unit()
    local fov = math.deg(2 * math.atan(1.2 / distance))
    local contents = { shape:scale(scale), camera = luar.camera{ eye = side * (distance * scale), fov = fov },
                       luar.light.point{ position = side * (distance * scale), falloff = { 1, 0 } } }
    local lit = draw(contents, { size = { 64, 64 } })
    local flat = draw(contents, { size = { 64, 64 }, mode = "flat" })
    local dark = 0
    for x, y, color in pictures.pixels(flat) do
      if color.x > 0 and lit:get(x, y) == 0 then dark = dark + 1 end
    end
    return dark
  end

  for name, shape in pairs(props.PRIMITIVES) do
    it("when it is a " .. name, function()
      for _, scale in ipairs{ 1, 1e-4, 1e4 } do assert.is_true(lit_from_eye(shape, 4, scale) <= 1, scale) end
      assert.is_true(lit_from_eye(shape:transform(TILT), 1000, 1) <= 4, "from afar")
    end)
  end

  it("when it is a floor out to the horizon, under a low sun", function()
    local sun = luar.light.sun{ direction = props.leaning(1.55), intensity = math.pi }
    local floors = { props.FLOOR, props.slab(-1, 0, nil, 1e6), props.square(1e6, 0), props.grid(1e6, 0, 8) }
    for _, floor in ipairs(floors) do
      local camera = luar.camera{ eye = { 0, 1, 0 }, target = { 3, 0, 4 }, fov = 22 }
      pictures.expect_everywhere(0.5 * math.cos(1.55), draw{ floor, sun, camera = camera })
    end
  end)
end)

describe("a scene looks the same", function()
  local PLACINGS = {
    ["scaled by 1e-4"] = transform.scale(1e-4),
    ["scaled by 1e4"] = transform.scale(1e4),
    ["moved 1e6 away"] = transform.translate(1e6, -1e6, 1e6),
  }
  for name, placing in pairs(PLACINGS) do
    it(name .. ", in whitted mode", function()
      local options = { size = { 64, 64 } }
      local usual, placed = draw(props.still_life(), options), draw(props.still_life(placing), options)
      pictures.expect_alike(usual, placed, 0.01, 4)
    end)

    it(name .. ", in path mode", function()
      local options = { mode = "path", samples = 32 }
      local usual, placed = draw(props.still_life(), options), draw(props.still_life(placing), options)
      pictures.expect(pictures.mean(usual), pictures.mean(placed), 0.005)
      pictures.expect_alike(usual, placed, 0.03, 20)
    end)
  end
end)

describe("a tiny ball keeps its shadow on a huge floor", function()
  local FLOORS = {
    box = props.slab(-1, 0, nil, 2e4),
    quad = props.square(2e4, 0),
    mesh = props.grid(2e4, 0, 7),
    disc = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 0, 0 }, radius = 1e4 },
    globe = luar.sphere{ center = { 0, -1e3, 0 }, radius = 1e3 },
  }
  for name, floor in pairs(FLOORS) do
    it("that is a " .. name, function()
      local function on(ground)
        return draw{ ground, luar.sphere{ center = { 0, 0.01, 0 }, radius = 0.01 },
                     luar.light.sun{ direction = { 1, 1, 0 } },
                     camera = luar.camera{ eye = { 0, 0.06, 0.06 } } }
      end
      pictures.expect_alike(on(props.FLOOR), on(floor), 0.01, 12)
    end)
  end
end)

describe("coincident faces", function()
  local PLACINGS = { transform.scale(1), TILT, TILT * transform.scale(1000) }

  it("leave open a hole that is exactly as deep as its block", function()
    local drill = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 }, radius = 0.6 }
    local block = luar.box{ size = { 2, 2, 2 }, material = material.matte{ color = 0 } } - drill
    for i, by in ipairs(PLACINGS) do
      local contents = moved({ block, sky = 1 }, by, { 0.1, 5, 0.1 }, i == 3 and 600 or 0.6)
      pictures.expect_everywhere(1, draw(contents))
    end
  end)

  it("show the later of two that are opaque", function()
    local label = props.square(4, 0, material.matte{ color = { 1, 0, 0 } })
    for _, wall in ipairs{ props.FLOOR, props.slab(-1, 0), props.grid(9, 0, 6) } do
      for _, by in ipairs(PLACINGS) do
        pictures.expect_everywhere({ 1, 0, 0 }, draw(moved({ wall, label, props.NOON }, by, { 3, 4, 1 }, 1)))
        pictures.expect_everywhere(0.5, draw(moved({ label, wall, props.NOON }, by, { 3, 4, 1 }, 1)))
      end
    end
  end)

  describe("show no speckle under glass that stands", function()
    local glass = material.glass{}
    local BLOCKS = {
      props.slab(0, 1, glass, 8),
      luar.cylinder{ from = { 0, 0, 0 }, to = { 0, 1, 0 }, radius = 4, material = glass },
      luar.lathe{ profile = { { 4, 0 }, { 4.5, 0.5 }, { 4, 1 } }, material = glass },
    }
    local FLOORS = { plane = props.FLOOR, box = props.slab(-1, 0), quad = props.square(20, 0),
                     mesh = props.grid(20, 0, 6) }
    local shown = 0.5 * (1 - physics.fresnel(0, 1, 1.5)) * (1 - physics.fresnel(math.atan(0.75), 1, 1.5))
    for name, floor in pairs(FLOORS) do
      it("on a " .. name, function()
        for _, block in ipairs(BLOCKS) do
          for _, by in ipairs(PLACINGS) do
            for _, contents in ipairs{ { floor, block, props.NOON }, { block, floor, props.NOON } } do
              local image = draw(moved(contents, by, { 3, 4, 0 }, 1), { size = { 16, 16 } })
              pictures.expect_everywhere(shown, image)
            end
          end
        end
      end)
    end
  end)

  it("show no speckle where two glasses touch", function()
    local upper, lower = props.slab(0, 1, material.glass{}, 8), props.slab(-1, 0, material.glass{}, 6)
    for _, by in ipairs(PLACINGS) do
      local contents = moved({ upper, lower, sky = 1 }, by, { 3, 4, 0 }, 1)
      local once = physics.fresnel(math.atan(0.75), 1, 1.5)
      pictures.expect_everywhere(once + (1 - once) ^ 2, draw(contents, { depth = 3, size = { 16, 16 } }))
    end
  end)
end)

describe("a coarse smooth mesh, lit from the side,", function()
  for _, mode in ipairs{ "whitted", "path" } do
    it("darkens as gradually as a sphere, in " .. mode .. " mode", function()
      local function lit(shape)
        local sun = luar.light.sun{ direction = { 1, 0.2, 0.1 }, intensity = 2 * math.pi }
        local camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 1.1)
        return draw({ shape, sun, camera = camera }, { mode = mode, samples = 16, depth = 1 })
      end
      local smooth = lit(props.geodesic(true))
      for x, y, color in pictures.pixels(lit(luar.sphere{})) do
        assert.is_near(color.x, smooth:get(x, y), 0.05)
      end
    end)
  end
end)
