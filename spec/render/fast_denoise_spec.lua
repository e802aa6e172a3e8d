local assert = require "luassert"
local luar = require "luar"

local material = luar.material
local WIDTH, HEIGHT = 75, 50

--- A chequered floor under a ball and a lamp, with a mirror behind.
local function room()
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 3, 6 } }, sky = 0.5 }
  local function chequer(p) return 0.2 + 0.6 * ((math.floor(p.x * 2) + math.floor(p.z * 2)) % 2) end
  scene:add(luar.plane{ point = { 0, -1, 0 }, material = material.matte{ color = chequer } })
  scene:add(luar.sphere{ material = material.matte{ color = "#c04020" } })
  scene:add(luar.box{ center = { 0, 0, -2 }, size = { 9, 4, 0.1 }, material = material.mirror() })
  scene:add(luar.light.point{ position = { 3, 5, 2 }, radius = 2, intensity = 40 })
  return scene
end

local function draw(scene, options)
  options.size, options.caustics = options.size or { WIDTH, HEIGHT }, false
  return (scene:render(options))
end

local function mean_of(value)
  local sum = 0
  for i = 0, WIDTH * HEIGHT - 1 do sum = sum + value(i % WIDTH, i // WIDTH) end
  return sum / (WIDTH * HEIGHT)
end

local function squared_error(image, truth)
  return mean_of(function(x, y) return (image:get(x, y) - truth:get(x, y)) ^ 2 end)
end

describe("the fast denoiser", function()
  local scene = room()
  local truth = draw(scene, { samples = 256, seed = 1 })

  for _, isa in ipairs(luar.isas()) do
    it("brings a few samples much closer to many, and keeps each channel's mean, on " .. isa, function()
      local noisy = draw(scene, { samples = 2, isa = isa })
      local clean = draw(scene, { samples = 2, isa = isa, denoise = "fast" })
      assert.is_true(squared_error(clean, truth) < squared_error(noisy, truth) / 2)
      for channel = 1, 3 do
        local function gain(x, y)
          return select(channel, clean:get(x, y)) - select(channel, noisy:get(x, y))
        end
        assert.is_near(0, mean_of(gain), 1e-5) -- only rounding
      end
    end)
  end

  it("does no harm to a picture that has converged, in the mirror or outside it", function()
    local plain, clean = draw(scene, { samples = 64 }), draw(scene, { samples = 64, denoise = "fast" })
    assert.is_true(squared_error(clean, truth) < 1.2 * squared_error(plain, truth))
  end)

  it("keeps a texture that is as fine as the noise, seen in a mirror", function()
    local wall = luar.scene{ sky = 1 }
    wall.camera = luar.camera{ eye = { 0, 0, 1 }, orthographic = true, height = 1 }
    local function speckle(p)
      return 0.1 + 0.8 * luar.noise.hash(luar.vec3(p.x * 25 // 1, p.y * 25 // 1, 0))
    end
    wall:add(luar.box{ size = { 2, 2, 0.1 }, material = material.mirror() })
    wall:add(luar.box{ center = { 0, 0, 2 }, size = { 2, 2, 0.1 } }:with(material.matte{ color = speckle }))
    local many = draw(wall, { samples = 128, seed = 1 })
    local mean = mean_of(function(x, y) return (many:get(x, y)) end)
    local variance = mean_of(function(x, y) return (many:get(x, y) - mean) ^ 2 end)
    -- Blurring it away would leave all of its variance as error.
    assert.is_true(squared_error(draw(wall, { samples = 4, denoise = "fast" }), many) < variance / 10)
  end)

  it("prints no copies of a glint that is far above white on what is around it", function()
    local night = luar.scene{ camera = luar.camera{ eye = { 0, 0, 9 } }, sky = 0.01 }
    night:add(luar.sphere{ radius = 0.5, material = material.metal{ roughness = 0.05 } })
    night:add(luar.light.point{ position = { 0, 9, -9 }, intensity = 1e6 })
    local image = draw(night, { samples = 8, denoise = "fast" })
    for y = 0, 12 do
      for x = 0, WIDTH - 1 do assert.is_near(0.01, image:get(x, y), 1e-3) end -- the ball begins at row 21
    end
  end)

  it("gives the same bytes on any number of threads", function()
    local function on(threads)
      return draw(scene, { size = { 330, 210 }, samples = 1, denoise = "fast", threads = threads }):pixels()
    end
    assert.is_true(on(1) == on(3))
  end)

  it("leaves alpha, and puts no colour where there is none", function()
    local ball = luar.scene{ sky = 1 }
    ball:add(luar.sphere{ material = material.matte{ color = 0.5 } })
    local plain = draw(ball, { samples = 4, transparent = true })
    local clean = draw(ball, { samples = 4, transparent = true, denoise = "fast" })
    assert.are.equal(0, mean_of(function(x, y)
      return math.abs(select(4, plain:get(x, y)) - select(4, clean:get(x, y)))
    end))
    assert.are.same({ 0, 0, 0, 0 }, { clean:get(0, 0) })
  end)

  it("takes pictures of any shape", function()
    for _, size in ipairs{ { 1, 1 }, { 1, 40 }, { 33, 2 } } do
      assert.is_near(0.25, draw(luar.scene{ sky = 0.25 }, { size = size, denoise = "fast" }):get(0, 0), 1e-6)
    end
  end)

  it("names what it can be", function()
    assert.error_matches(function() draw(scene, { denoise = "quick" }) end, 'true, false or "fast"')
  end)
end)
