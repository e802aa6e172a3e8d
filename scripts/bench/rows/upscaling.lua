--- How near a moving picture of 1280×720 comes to an anti-aliased one, when a frame has a sixtieth of a
--- second on each of two cores. Temporal upscaling is set beside stretching a smaller picture.
local Orbit = require "luar.viewers.orbit"
local Picture = require "luar.app.picture"
local core = require "luar.core"
local harness = require "harness"
local luar = require "luar"
local render = require "luar.render"
local render_options = require "luar.render.options"

local WIDTH, HEIGHT, STEP, CORES = 1280, 720, 1 / 60, 2
local FRAMES, WARM_UP, JUDGED_EVERY = 60, 15, 15
local SUPERSAMPLING, SIGMA, REACH = 3, 0.42, 3 -- the pixel filter's sigma in pixels, and its reach in samples
local SPACING = 11 -- of the pixels that are compared

-- Each of these gives a scene, and a function that takes a step and gives the camera.

--- As fast as the arrow keys do.
local function orbit_chess()
  local scene = luar.load_scene("scenes/chess.lua")
  local options = render_options.complete({}, scene.options) --[[@as luar.LiveOptions]]
  local orbit = Orbit.new(render.viewport(scene, scene:settings(), options), scene.camera)
  return scene, function()
    orbit:turn(90 * STEP, 0)
    return orbit.camera
  end
end

--- Runs forwards, weaving from side to side.
local function walk(path)
  local walker, time = require("luar.viewers.level")(path).walker, 0
  return walker.stage.scene, function()
    time = time + STEP
    walker:turn(60 * math.cos(3 * time) * STEP, 0)
    local yaw = math.rad(walker.yaw)
    walker.body:step(STEP, luar.vec3(math.sin(yaw), 0, math.cos(yaw)), false)
    walker.stage.scene:step(STEP)
    return walker:camera()
  end
end

local function play_tictactoe()
  local settings = require("luar.tictactoe.settings").read()
  settings.Game.Volume = 0
  math.randomseed(1)
  local game = require("luar.tictactoe.app")(settings).game
  for _ = 1, 6 / STEP // 1 do game:step(STEP) end
  return game.stage.scene, function()
    game:step(STEP)
    return game.view:camera(WIDTH / HEIGHT)
  end
end

local SCENES = {
  { name = "chess", work = "Sharpness, orbiting", make = orbit_chess, target = 2 },
  { name = "range", work = "Sharpness, walking", make = walk, target = 2 },
  { name = "garden", work = "Sharpness, walking", make = walk, path = "assets/levels/garden.lvl",
    target = 2 },
  { name = "tictactoe", work = "Sharpness, tic-tac-toe", make = play_tictactoe, target = 1.43 },
}

--- Fills a frame with a picture whose sides are `scale` times the screen's.
local function draw(frame, app, rays, scale, more)
  local size = { math.ceil(WIDTH * scale), math.ceil(HEIGHT * scale) }
  local options = render_options.complete({ mode = app.mode, samples = rays, size = size }, app.scene.options)
  ---@cast options luar.LiveOptions
  options.shape, options.quiet = { WIDTH, HEIGHT }, true
  options.hurried, options.into = more.hurried, more.image
  more.image = render.draw(app.scene, app.scene:settings(app.camera), options)
  core.blit(frame, more.image, 1, options)
  return frame
end

local function new_methods(app)
  local picture = Picture.new(WIDTH, HEIGHT, WIDTH / HEIGHT)
  local frame, kept = core.frame(WIDTH, HEIGHT), { hurried = true }
  local function stretch(rays, scale) return draw(frame, app, rays, scale, kept) end
  local function upscale(rays, scale)
    picture:draw(app, rays, scale)
    return picture:expose()
  end
  local function new_method(name, draw_frame)
    return { name = name, draw = draw_frame, density = 0.2, seconds = 0, scales = 0, squares = 0, others = 0 }
  end
  return { new_method("stretched", stretch), new_method("upscaled", upscale) }
end

--- Draws a frame, and changes the rays for each pixel towards those that fit the time.
local function draw_in_time(method, is_counted)
  local density, start = method.density, os.clock()
  local scale = math.min(math.sqrt(density), 1)
  method.frame = method.draw(math.max(math.floor(density), 1), scale)
  local seconds = os.clock() - start
  method.density = density * (CORES * STEP / seconds) ^ 0.5
  if is_counted then method.seconds, method.scales = method.seconds + seconds, method.scales + scale end
end

local LINEAR, WEIGHTS = {}, {}
for i = -REACH, REACH do WEIGHTS[i] = math.exp(-(i / (SIGMA * SUPERSAMPLING)) ^ 2 / 2) end
for level = 0, 255 do LINEAR[level] = (level / 255) ^ 2.2 end

--- The level of each channel at a pixel, from a frame that has several samples along each of its sides.
local function filtered(large, x, y)
  local red, green, blue, total = 0, 0, 0, 0
  for down = -REACH, REACH do
    for across = -REACH, REACH do
      local weight = WEIGHTS[down] * WEIGHTS[across]
      local color = large:get(SUPERSAMPLING * x + 1 + across, SUPERSAMPLING * y + 1 + down)
      red, green = red + weight * LINEAR[color >> 16], green + weight * LINEAR[color >> 8 & 255]
      blue, total = blue + weight * LINEAR[color & 255], total + weight
    end
  end
  return 255 * (red / total) ^ (1 / 2.2), 255 * (green / total) ^ (1 / 2.2), 255 * (blue / total) ^ (1 / 2.2)
end

local function squared_difference(color, red, green, blue)
  return (((color >> 16) - red) ^ 2 + ((color >> 8 & 255) - green) ^ 2 + ((color & 255) - blue) ^ 2) / 3
end

--- Adds each method's squared differences from the two references. Returns how many pixels it compared.
local function judge(app, methods)
  local large = core.frame(SUPERSAMPLING * WIDTH, SUPERSAMPLING * HEIGHT)
  draw(large, app, 1, SUPERSAMPLING, { hurried = true })
  local rendered, count = draw(core.frame(WIDTH, HEIGHT), app, 16, 1, {}), 0
  for i = 0, (WIDTH - 2) * (HEIGHT - 2) - 1, SPACING do
    local x, y = i % (WIDTH - 2) + 1, i // (WIDTH - 2) + 1
    local other, red, green, blue = rendered:get(x, y), filtered(large, x, y)
    for _, method in ipairs(methods) do
      local color = method.frame:get(x, y)
      method.squares = method.squares + squared_difference(color, red, green, blue)
      method.others = method.others + squared_difference(color, other >> 16, other >> 8 & 255, other & 255)
    end
    count = count + 1
  end
  return count
end

--- Returns how many times nearer the upscaled picture is.
local function compare(scene, sheet)
  local made, step = scene.make(scene.path)
  local app, pixels = { scene = made, mode = "whitted" }, 0
  app.scene.options.threads = CORES
  local methods = new_methods(app)
  for number = 1, FRAMES do
    app.camera = step()
    app.scene:raycast(app.camera.eye, { 0, 1, 0 }) -- so that neither pays for what has moved
    for _, method in ipairs(methods) do draw_in_time(method, number > WARM_UP) end
    if number > WARM_UP and number % JUDGED_EVERY == 0 then pixels = pixels + judge(app, methods) end
  end
  for _, method in ipairs(methods) do
    sheet:line(scene.name .. ", " .. method.name, 1000 * method.seconds / CORES / (FRAMES - WARM_UP),
      100 * method.scales / (FRAMES - WARM_UP),
      math.sqrt(method.squares / pixels), math.sqrt(method.others / pixels))
    method.frame:image():save(harness.path(("%s-%s.png"):format(scene.name, method.name)))
  end
  return math.sqrt(methods[1].squares / methods[2].squares)
end

---@type bench.Row
return function(options, sheet)
  local verdicts = {}
  sheet:line("Moving pictures", "ms", "Sides, %", "From supersampled", "From a render")
  for _, scene in ipairs(options.pick(SCENES)) do
    if not verdicts[1] or verdicts[#verdicts].work ~= scene.work then
      verdicts[#verdicts + 1] = { work = scene.work, beside = "stretching", ratios = {}, each = scene.target }
    end
    table.insert(verdicts[#verdicts].ratios, compare(scene, sheet))
  end
  for _, verdict in ipairs(verdicts) do sheet:verdict(verdict) end
end
