local Picture = require "luar.app.picture"
local assert = require "luassert"
local core = require "luar.core"
local luar = require "luar"

local material = luar.material
local WIDTH, HEIGHT = 123, 70

local function glowing(color) return material.emissive{ color = color } end

--- Slanted lines, each thinner than a pixel of a picture of half the size.
local function stripes(p) return (1.5 * p.x + 0.45 * p.y) % 1 < 0.2 and 0.6 or 0.1 end

--- What a picture needs of an app.
local function app_of(options, ...)
  local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 8 } }, sky = 0.1, render = options }
  local nodes = {}
  for i, shape in ipairs{ ... } do nodes[i] = scene:add(shape) end
  return { scene = scene, mode = "whitted" }, table.unpack(nodes)
end

local function board() return luar.box{ size = { 6, 4, 0.1 }, material = glowing(stripes) } end

--- Draws frames at half size, with a step before each.
local function play(app, frames, step, picture)
  picture = picture or Picture.new(WIDTH, HEIGHT, WIDTH / HEIGHT, function() return 0 end)
  for i = 1, frames do
    if step then step(i) end
    picture:draw(app, 1, 0.5)
    picture:expose()
  end
  return picture
end

local function rendered(app, width, height, samples)
  local frame, camera = core.frame(WIDTH, HEIGHT), app.scene.camera
  app.scene.camera = app.camera or camera
  core.blit(frame, app.scene:render{ size = { width, height }, mode = app.mode, samples = samples }, 1, {})
  app.scene.camera = camera
  return frame
end

--- The root mean square and the greatest difference, in levels of red.
local function difference(a, b, left, right)
  local sum, worst, count = 0, 0, 0
  for y = 0, HEIGHT - 1 do
    for x = left or 0, right or WIDTH - 1 do
      local off = math.abs((a:get(x, y) >> 16) - (b:get(x, y) >> 16))
      sum, worst, count = sum + off * off, math.max(worst, off), count + 1
    end
  end
  return math.sqrt(sum / count), worst
end

--- Its error, over that of a picture of half the size that is stretched.
local function error_ratio(picture, app)
  local truth = rendered(app, WIDTH, HEIGHT, 64)
  return difference(picture.frame, truth) / difference(rendered(app, 62, 35, 1), truth)
end

describe("temporal upscaling", function()
  for _, isa in ipairs(luar.isas()) do
    it("gathers detail while the camera moves, on " .. isa, function()
      local app = app_of({ isa = isa }, board())
      local picture = play(app, 20, function(i)
        app.camera = luar.camera{ eye = { 0.13 * i, 0.05 * i, 8 } }
      end)
      assert.is_true(error_ratio(picture, app) < 0.6)
    end)
  end

  it("does so in a parallel view, far from the origin", function()
    local app = app_of({}, board():translate(1e7, 0, 0))
    local picture = play(app, 20, function(i)
      local x = 1e7 + 0.11 * (i - 15)
      app.camera = luar.camera{ eye = { x, 0, 8 }, target = { x, 0, 0 }, orthographic = true, height = 5.8 }
    end)
    assert.is_true(error_ratio(picture, app) < 0.6)
  end)

  it("follows a node that moves and turns", function()
    local app, node = app_of({}, board():translate(-2, 0, 0))
    local picture = play(app, 20, function() node:rotate(1, { 0, 0, 1 }):translate(0.13, 0, 0) end)
    assert.is_true(error_ratio(picture, app) < 0.65)
  end)

  it("follows what a flat mirror shows", function()
    local mirror = luar.box{ center = { 0, 0, 7 }, size = { 40, 40, 0.1 }, material = material.mirror() }
    local app = app_of({}, mirror, board():translate(0, 0, 14))
    local picture = play(app, 20, function(i)
      app.camera = luar.camera{ eye = { 0.13 * (i - 15), 0, 8 }, target = { 0.13 * (i - 15), 0, 0 } }
    end)
    assert.is_true(error_ratio(picture, app) < 0.6)
  end)

  it("leaves no ghost of a node, its shadow or its reflection", function()
    local floor = luar.plane{ point = { 0, -1, 0 } }:with(material.plastic{ roughness = 0 })
    local app, ball = app_of({}, luar.sphere{ center = { -3, 0, 0 } }, floor, luar.light.sun())
    local picture = play(app, 10)
    ball:translate(6, 0, 0)
    play(app, 2, nil, picture)
    local fresh = play(app, 12)
    assert.is_true(difference(picture.frame, fresh.frame, 0, WIDTH // 2) < 3) -- what is left is the horizon
  end)

  it("leaves none against a busy background either, in a mirror or out of it", function()
    local function busy(p) return luar.vec3(0, 1, 1) * luar.noise.hash(p * 99) end
    local wall = luar.box{ center = { 0, 0, -1 }, size = { 30, 30, 0.1 }, material = glowing(busy) }
    local mirror = luar.box{ center = { 0, 0, 9 }, size = { 30, 30, 0.1 }, material = material.mirror() }
    for _, ahead in ipairs{ 0, 9 } do
      local shape = luar.box{ size = { 0.5, 9, 0.1 }, material = glowing{ 0.1, 0.3, 0.3 } }
      local app, rod = app_of({}, shape, wall, mirror)
      app.camera = luar.camera{ eye = { 0, 0, 8 }, target = { 0, 0, ahead } }
      local picture = play(app, 8, function(i) rod:place(luar.transform.translate(i - 8, 0, 0)) end)
      play(app, 1, function() rod:translate(20, 0, 0) end, picture)
      local red = 0
      for y = 0, HEIGHT - 1 do red = red + (picture.frame:get(WIDTH // 2, y) >> 16) / HEIGHT end
      assert.is_true(red < 20) -- only the rod has any, at a level of 89
    end
  end)

  it("shows a new colour in the very next frame", function()
    local app = app_of({})
    local picture = play(app, 10)
    app.scene.sky = { 0, 1, 0 }
    assert.are.equal(0x00ff00, play(app, 1, nil, picture).frame:get(50, 30))
  end)

  it("holds a view that stands still steady", function()
    local app = app_of({}, board())
    local picture, before = play(app, 30), core.frame(WIDTH, HEIGHT)
    core.blit(before, picture.frame:image(), 1, {})
    -- The stripes are 114 levels apart.
    assert.is_true(difference(before, play(app, 1, nil, picture).frame) < 3)
  end)

  it("gives the same bytes on any number of threads, and when it is shown again", function()
    local function on(threads)
      local app = app_of({ threads = threads }, board())
      local function step(i) app.camera = luar.camera{ eye = { 0.2 * i, 0, 8 } } end
      local picture = play(app, 3, step, Picture.new(500, 400, 1.25))
      local pixels = picture.frame:image():pixels()
      picture.frame:clear()
      assert.is_true(pixels == picture:expose():image():pixels())
      return pixels
    end
    assert.is_true(on(1) == on(4))
  end)

  it("takes screens of any shape, and a scale that keeps changing", function()
    for _, size in ipairs{ { 1, 1 }, { 2, 37 }, { 49, 3 } } do
      local app, picture = app_of({}), Picture.new(size[1], size[2], 1)
      app.scene.sky = { 1, 0, 1 }
      for i, scale in ipairs{ 0.22, 1, 0.9, 0.5, 1 } do
        app.camera = luar.camera{ eye = { i * i, 0, 8 - 3 * i } }
        picture:draw(app, i == 5 and 2 or 1, scale)
        assert.are.equal(0xff00ff, picture:expose():get(size[1] - 1, size[2] - 1))
      end
    end
  end)
end)

describe("a picture at rest", function()
  local function rest(picture, app, samples)
    while picture:can_improve(app) and picture.samples < (samples or math.huge) do
      picture:improve(app, function() return true end)
    end
    return picture:expose()
  end

  local function ball_on_floor()
    local floor = luar.plane{ point = { 0, -1, 0 } }
    local lamp = luar.light.point{ position = { 3, 5, 2 }, radius = 2, intensity = 60 }
    local app, ball = app_of({}, luar.sphere(), floor, lamp)
    app.scene.sky = 0.4
    return app, ball
  end

  it("owes nothing to how the view got there", function()
    for _, mode in ipairs{ "whitted", "path" } do
      local app, ball = ball_on_floor()
      app.mode, app.scene.options.samples = mode, 4
      local moved = play(app, 4, function(i) ball:place(luar.transform.translate(4 - i, 0, 0)) end)
      assert.is_true(rest(moved, app):image():pixels() == rest(play(app, 1), app):image():pixels())
    end
  end)

  it("is denoised in path mode, at rest and moving, until it has converged", function()
    local app = ball_on_floor()
    app.mode = "path"
    local truth = rendered(app, WIDTH, HEIGHT, 256)
    local noise = difference(rendered(app, WIDTH, HEIGHT, 1), truth)
    local picture = play(app, 8)
    assert.is_true(difference(picture.frame, truth) < noise / 2)
    noise = difference(rendered(app, WIDTH, HEIGHT, 4), truth)
    assert.is_true(difference(rest(picture, app, 4), truth) < 0.75 * noise)
    assert.is_true(difference(rest(picture, app), truth) < 1.5)
    assert.are.equal(256, picture.samples)
  end)
end)

describe("what path mode has learned", function()
  it("serves later pictures with no more training, until it is forgotten", function()
    local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 1 } } }
    scene:add(luar.box{ size = 4 })
    scene:add(luar.light.point{ position = { 0, 1, 0 } })
    local options = require("luar.render.options").complete({ size = { 32, 32 }, samples = 1 }, {})
    local function bounces()
      return select(2, require("luar.render").draw(scene, scene:settings(), options)).rays.reflect
    end
    local untrained = bounces()
    options.learning, options.planned_samples = core.learning(), 256
    local training = bounces()
    assert.is_true(bounces() < untrained / 2) -- paths end in the cache
    assert.is_true(training > 10 * untrained)
    options.learning:forget()
    assert.are.equal(training, bounces())
  end)
end)
