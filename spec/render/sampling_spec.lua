local luar = require "luar"
local physics = require "spec.support.physics"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local draw, expect, material = pictures.draw, pictures.expect, luar.material
local MODES = { "flat", "whitted", "path" }

--- Covers all that is left of x = `edge`, in the plane z = 0.
local function left_of(edge, surface)
  return luar.quad{ corner = { edge - 4, -3, 0 }, u = { 4, 0, 0 }, v = { 0, 6, 0 }, material = surface }
end

local function adaptively(contents, options)
  return pictures.scene(contents):render(pictures.with({ size = { 32, 32 } }, options))
end

--- The share of the default filter, which is a pixel wide at half its height, that lies left of an offset.
local function gaussian_share(offset)
  local function height(x) return 0.5 ^ (4 * x * x) end
  return physics.integral(height, -3, math.max(math.min(offset, 3), -3)) / physics.integral(height, -3, 3)
end

describe("a pixel", function()
  local camera = pictures.meter({ 0, 0, 1 }, { 0, 0, 0 }, 1)
  local red = material.emissive{ color = { 1, 0, 0 } }

  it("is the mean over its square, with the box filter", function()
    for _, mode in ipairs(MODES) do
      local options = { size = { 1, 1 }, mode = mode, samples = 100 }
      local image = draw({ left_of(-0.2, red), camera = camera }, options)
      expect({ 0.3, 0, 0 }, pictures.mean(image), 0.05)
    end
  end)

  it("is its centre when there is one sample", function()
    for edge, seen in pairs{ [-0.01] = 0, [0.01] = 1 } do
      assert.are.equal(seen, (draw({ left_of(edge, red), camera = camera }, { size = { 1, 1 } }):get(0, 0)))
    end
  end)

  it("is anti-aliased by default", function()
    for _, mode in ipairs(MODES) do
      local image = adaptively({ left_of(1 / 64, red), camera = camera }, { mode = mode })
      for x = 0, 31 do assert.is_near(gaussian_share(16 - x), (image:get(x, 7)), 0.07) end
    end
  end)

  it("fades a bright edge out along a Gaussian, and not in steps", function()
    local bright = material.emissive{ intensity = 20 }
    for _, edge in ipairs{ 0, 0.25, 0.5, 0.75 } do -- pixels from the middle of the one that is drawn
      local options = { size = { 1, 1 }, samples = 4096 }
      local image = adaptively({ left_of(-edge, bright), camera = camera }, options)
      expect(20 * gaussian_share(-edge), pictures.mean(image), 0.07) -- the filter ends at 1.5 pixels
    end
  end)

  it("keeps the sky out of a transparent edge", function()
    for _, mode in ipairs(MODES) do
      local options = { size = { 1, 1 }, mode = mode, samples = 64, transparent = true }
      local image = draw({ left_of(0, red), sky = { 0, 5, 0 }, camera = camera }, options)
      assert.are.same({ 1, 0, 0, 0.5 }, { image:get(0, 0) })
    end
  end)

  it("shows a veil and what is behind it in proportion", function()
    local veil = left_of(2, material.emissive{ color = { 1, 0, 0 }, opacity = 0.25 })
    for _, mode in ipairs(MODES) do
      local seen = pictures.radiance({ veil, sky = { 0, 1, 0 }, camera = camera }, { mode = mode })
      expect({ 0.25, 0.75, 0 }, seen)
      local image = draw({ veil, sky = 1, camera = camera }, { mode = mode, transparent = true })
      assert.are.same({ 1, 0, 0, 0.25 }, { image:get(0, 0) })
    end
  end)
end)

describe("a lens", function()
  --- How far an edge on the axis is smeared, in pixels: each adds 4 v (1 - v).
  local function blur(distance, mode)
    local fov = 2 * math.deg(math.atan(0.2))
    local camera = luar.camera{ eye = { 0, 0, distance }, fov = fov, aperture = 1, focus = 4 }
    local image = draw({ left_of(0, material.emissive{}), camera = camera }, { mode = mode, samples = 256 })
    local sum = 0
    for _, _, color in pictures.pixels(image) do sum = sum + color.x * (1 - color.x) / 32 end
    return sum
  end

  for _, mode in ipairs{ "whitted", "path" } do
    it("blurs by the circle of confusion, in " .. mode .. " mode", function()
      assert.is_near(0, blur(4, mode), 1e-3)
      local pixel = 2 * 0.2 * 4 / 32
      for _, distance in ipairs{ 2, 8 } do
        -- That sum is half the mean gap along x between two points of the circle: 256 r / (45 pi^2) of it.
        local radius = 0.5 * math.abs(1 - 4 / distance) / pixel
        expect(128 * radius / (45 * math.pi ^ 2), blur(distance, mode), 0.02)
      end
    end)
  end
end)

describe("adaptive sampling", function()
  local ball = luar.sphere{ center = { 0, 1, 0 } }
  local contents = { props.FLOOR, ball, props.square(2, 4, material.emissive{ intensity = 8 }), sky = 0.1,
                     camera = luar.camera{ eye = { 0, 3, 6 }, target = { 0, 0.8, 0 } } }

  for mode, noise in pairs{ whitted = 0.015, path = 0.012 } do -- the default targets
    it("is clean and unbiased for a share of the work, in " .. mode .. " mode", function()
      local image, report = adaptively(contents, { mode = mode })
      local converged = draw(contents, { mode = mode, samples = 1024, seed = 1 })
      local squares = 0
      for x, y, color in pictures.pixels(image) do
        squares = squares + (math.sqrt(color.x) - math.sqrt((converged:get(x, y)))) ^ 2
      end
      assert.is_true(math.sqrt(squares / 1024) < noise, math.sqrt(squares / 1024))
      expect(pictures.mean(converged), pictures.mean(image), 0.005)
      assert.is_true(report.rays.eye < 1024 * (mode == "path" and 512 or 32), report.rays.eye)
    end)
  end
end)

describe("the same scene and seed", function()
  local size = { 80, 70 } -- several tiles, some of them cut short

  it("give the same bytes on any number of threads", function()
    for _, options in ipairs{ { mode = "flat" }, { mode = "whitted" }, { mode = "whitted", samples = 1 },
                              { mode = "path", samples = 13 }, { mode = "path", noise = 0.05 } } do
      local function on(threads)
        return adaptively(props.still_life(), pictures.with(options, { size = size, threads = threads }))
      end
      pictures.expect_alike(on(1), on(7), 0)
    end
  end)

  it("give the same picture with every instruction set", function()
    for _, isa in ipairs(require("luar.core").isas()) do
      local function both(options)
        return draw(props.still_life(), pictures.with(options, { isa = "baseline" })),
               draw(props.still_life(), pictures.with(options, { isa = isa }))
      end
      local first, second = both{ size = size }
      pictures.expect_alike(first, second, 1e-3, 5)
      first, second = both{ mode = "path", samples = 64 }
      pictures.expect(pictures.mean(first), pictures.mean(second), 0.005)
      first, second = both{ mode = "path", samples = 16, caustics = false }
      pictures.expect_alike(first, second, 5e-3, 10)
    end
  end)
end)
