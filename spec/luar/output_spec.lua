local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

--- Saves the image, and gives a function from a pixel's place to its three bytes.
local function saved(image, options)
  local folder <close> = shell.folder()
  image:save(folder.path .. "/a.ppm", options)
  local bytes = folder:read("a.ppm"):sub(-3 * image.width * image.height)
  return function(x, y)
    local first = 3 * (y * image.width + x) + 1
    return { bytes:byte(first, first + 2) }
  end
end

describe("the filmic tone map", function()
  local function shown(color)
    local options = { size = { 1, 1 }, mode = "flat", tone_map = "filmic" }
    return saved((luar.scene{ sky = color }:render(options)))(0, 0)
  end

  it("keeps black and mid grey", function()
    assert.are.same({ 0, 0, 0 }, shown(0))
    assert.are.same({ 118, 118, 118 }, shown(0.18))
  end)

  it("keeps each stop apart, up to sixteen times white", function()
    local last = 0
    for stop = -7, 4 do
      local level = shown(2 ^ stop)[1]
      assert.is_true(level > last and level < 255)
      last = level
    end
  end)

  it("keeps a dim colour pure, and takes a blinding one to white", function()
    assert.are.same({ 0, 0 }, { table.unpack(shown{ 0.2, 0, 0 }, 2) })
    assert.are.same({ 255, 255, 255 }, shown{ 1e4, 0, 0 })
    assert.are.same({ 255, 255, 255 }, shown{ 1e30, 0, 0 })
  end)

  it("treats every pixel of a large picture alike, and can be overridden when saving", function()
    local image = luar.scene{ sky = 0.09 }:render{ size = { 61, 47 }, tone_map = "filmic", exposure = 1 }
    local pixel = saved(image)
    for i = 0, 61 * 47 - 1 do assert(pixel(i % 61, i // 61)[2] == 118) end
    assert.are.equal(221, saved(image, { tone_map = "none", exposure = 3 })(0, 0)[1]) -- linear 0.72
    expect.blame(function() image:save("a.png", { exposur = 1 }) end, "did you mean 'exposure'?")
  end)
end)

describe("a pass", function()
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 5 }, orthographic = true, height = 1 } }
  scene:add(luar.light.sun())
  local orange = luar.material.plastic{ color = "#ff8000" }
  local far = scene:add(luar.box{ center = { -1, 0, -2 }, material = orange })
  local near = scene:add(luar.box())

  local function pass(name)
    return (scene:render{ size = { 3, 1 }, pass = name, filter = "box", exposure = 2, tone_map = "filmic" })
  end

  it("of depth holds distances, and shows near as light", function()
    local image = pass("depth")
    expect.vector({ 6.5, 4.5, 0 }, { image:get(0, 0), image:get(1, 0), (image:get(2, 0)) }, 1e-4)
    local pixel = saved(image)
    assert.are.same({ 51, 255, 0 }, { pixel(0, 0)[1], pixel(1, 0)[1], pixel(2, 0)[1] })
  end)

  it("of normals is saved as a normal map", function()
    expect.vector({ 0, 0, 1 }, { pass("normal"):get(1, 0) }, 1e-5)
    expect.vector({ 127.5, 127.5, 255 }, saved(pass("normal"))(1, 0), 1)
  end)

  it("of albedo is not tone mapped", function()
    assert.are.same({ 255, 128, 0 }, saved(pass("albedo"))(0, 0))
  end)

  it("of objects holds the nodes' numbers, and shows them apart", function()
    local image = pass("object")
    local numbers = { image:get(0, 0), image:get(1, 0), (image:get(2, 0)) }
    assert.are.same({ far:number(), near:number(), 0 }, numbers)
    local pixel = saved(image)
    assert.is_true(luar.vec3(pixel(0, 0)):sub(pixel(1, 0)):length() > 60)
    assert.are.same({ 0, 0, 0 }, pixel(2, 0))
  end)
end)

local function ball_on(floor)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 3, 6 }, target = { 0, 0.5, 0 } }, sky = 1 }
  scene:add(luar.plane{ material = floor })
  scene:add(luar.sphere{ center = { 0, 1, 0 } })
  return scene
end

describe("a shadow catcher", function()
  it("leaves only its shadows in a transparent picture", function()
    local scene = luar.scene{ camera = luar.camera{ eye = { 0, 9, 0 }, orthographic = true, height = 1 } }
    scene:add(luar.plane{ material = luar.material.shadow_catcher{} })
    scene:add(luar.box{ center = { -10.5, 10, 0 }, size = { 1, 0.01, 2 } })
    scene:add(luar.light.sun{ direction = { -1, 1, 0 } })
    for _, mode in ipairs{ "whitted", "path" } do
      local image = scene:render{ size = { 2, 1 }, transparent = true, filter = "box", mode = mode }
      assert.is_near(1, select(4, image:get(0, 0)), 0.03)
      assert.is_near(0, select(4, image:get(1, 0)), 0.03)
      assert.is_near(0, image:get(0, 0), 0.01)
    end
  end)
end)

describe("sampling", function()
  local function rays(options)
    options.size = { 8, 8 }
    return select(2, ball_on():render(options)).rays.eye
  end

  it("does more for less noise, and goes on to its cap when there is time", function()
    assert.is_true(rays{ noise = 0.05 } < rays{ noise = 0.005 })
    assert.is_true(rays{ time = 600 } > rays{})
  end)
end)

describe("denoising", function()
  if (os.getenv("LUAR_OIDN") or "") == "" and not pcall(require("luar.core").check_denoiser) then
    return pending("needs Open Image Denoise")
  end

  it("brings a few samples much closer to many", function()
    local scene, size = ball_on(), { 64, 48 }
    local truth = scene:render{ size = size, samples = 512 }
    local function squared_error(options)
      local image, sum = scene:render(options), 0
      for i = 0, 64 * 48 - 1 do sum = sum + (image:get(i % 64, i // 64) - truth:get(i % 64, i // 64)) ^ 2 end
      return sum
    end
    local noisy = squared_error{ size = size, samples = 2 }
    assert.is_true(squared_error{ size = size, samples = 2, denoise = true } < noisy / 2)
  end)
end)
