--- Frame rates while walking through levels, and the cost of editing a large one.
--- Usage: make bench BENCH="walk window|terminal|headless [LEVEL...]"
--- A window is 1280 x 720, as is the headless screen. For the terminal, make it 200 x 50 first.
local harness = require "harness"
local levels = require "luar.level"
local luar = require "luar"
local stages = require "luar.level.stage"
local walk = require "luar.viewers.level"

local SCREEN, SECONDS, WARM_UP_SECONDS = arg[1] or "headless", 4, 0.5

--- Runs forwards, weaving from side to side.
local function tour(path, rays)
  local app, times, scales = walk(path), {}, {}
  local update, start, last = assert(app.update), nil, nil
  app.rays = rays
  function app:update(dt)
    self.loop.input:follow({ type = "keydown", key = "w", scancode = "w" }, false)
    self.walker:turn(60 * math.cos(3 * self.time) * dt, 0)
    update(self, dt)
  end
  function app:overlay()
    local now = luar.clock()
    start = start or now + WARM_UP_SECONDS
    if now > start then times[#times + 1], scales[#scales + 1] = now - last, self.loop.picture.scale end
    if now > start + SECONDS then self:quit() end
    last = now
  end
  if SCREEN == "headless" then
    local driver = app:headless{ size = { 1280, 720 }, real_time = true }
    while not driver.loop.ended do driver:frames() end
  else
    app:run{ terminal = SCREEN == "terminal" }
  end
  local how = rays and "full resolution" or "under the budget"
  print(("%-16s %-16s %5.1f frames a second; median %5.1f ms, at %.0f%%")
    :format(app.title, how, #times / SECONDS, 1000 * harness.quantile(times, 0.5),
      100 * harness.quantile(scales, 0.5)))
end

local function timed(name, action)
  local start = luar.clock()
  local result = action()
  print(("%-34s %7.2f ms"):format(name, 1000 * (luar.clock() - start)))
  return result
end

--- Leaves a town of that many blocks in a file.
local function town(count, path)
  local level, side = levels.new(), math.ceil(math.sqrt(count))
  level.blocks[1] = levels.block{ shape = "plane", flags = levels.FLAGS.tile }
  level.lights[1] = { kind = "sun", position = { 1, 2, -1 }, color = { 1, 0.9, 0.8 }, intensity = 0.8 }
  for i = 2, count do
    local height = 0.2 + 2 * math.random()
    level.blocks[i] = levels.block{
      position = { 3 * (i % side - side // 2) + 1.5, height, 3 * (i // side - side // 2) },
      half = { 0.6, height, 0.6 }, yaw = math.random(), color = ("#%06x"):format(math.random(0, 0xffffff)),
    }
  end
  timed(count .. " blocks: write", function() levels.write(path, level) end)
  level = timed("  read", function() return levels.read(path) end)
  local stage = timed("  make a scene", function() return stages.new(level) end)
  stage.scene:raycast({ 0, 9, 0 }, { 0, -1, 0 })
  timed("  move a block, and pick", function()
    level.blocks[2].position[2] = 5
    stage:sync()
    stage.scene:raycast({ 0, 9, 0 }, { 0, -1, 0 })
  end)
end

local town_path = os.tmpname()
if not arg[2] then
  town(100000, town_path)
  town(10000, town_path)
end
for _, path in ipairs(arg[2] and { table.unpack(arg, 2) } or { "assets/levels/range.lvl", town_path }) do
  tour(path, 1)
  tour(path)
end
os.remove(town_path)
