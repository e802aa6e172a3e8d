--- Editing a level of many blocks: the time of a frame while flying, pointing, building and undoing.
--- Usage: make bench BENCH="editor [BLOCKS]"
local editor = require "luar.editor"
local harness = require "harness"
local levels = require "luar.level"
local luar = require "luar"

local BLOCKS, FRAMES = math.tointeger(arg[1]) or 10000, 120
local SCREENS = {
  { name = "200 x 50 cells", size = { 200, 50 }, cells = true },
  { name = "1280 x 720", size = { 1280, 720 } },
}

--- A town of turned towers on a floor.
local function write_town(path)
  local town, side = levels.new(), math.ceil(math.sqrt(BLOCKS))
  town.spawn, town.fog.range = { 0, 8, -10 }, 80
  town.blocks[1] = levels.block{ position = { 0, -0.5, 0 }, half = { 2 * side, 0.5, 2 * side } }
  for i = 1, BLOCKS - 1 do
    local height = 0.3 + 1.5 * math.random()
    town.blocks[i + 1] = levels.block{
      position = { 3 * (i % side - side / 2), height, 3 * (i // side - side / 2) },
      half = { 0.8, height, 0.8 },
      yaw = i % 4 * math.pi / 8, color = ("#%06x"):format(0x707070 + 0x100804 * (i % 8)),
    }
  end
  town.lights = {
    { kind = "sun", position = { 1, 2, -1 }, color = { 1, 1, 1 }, intensity = 0.7 },
    { kind = "point", position = { 0, 6, 5 }, color = { 1, 0.8, 0.5 }, intensity = 1 },
  }
  levels.write(path, town)
end

local function key(name, type)
  return { type = type or "keydown", key = name, scancode = name }
end

local function tasks(width, height)
  local function mouse(type, frame)
    local x, y = width * (0.6 + 0.25 * math.sin(frame)), height * (0.7 + 0.2 * math.cos(frame * 1.7))
    return { type = type, x = x, y = y, dx = 0, dy = 0, button = type ~= "move" and "left" or nil }
  end
  local function click(frame) return mouse("press", frame), mouse("release", frame) end
  local function tap(name) return key(name), key(name, "keyup") end
  return {
    { "flying", function(frame) return tap(frame % 2 == 0 and "left" or "a") end },
    { "moving the ghost", function(frame)
      if frame == 1 then return click(frame) end
      return mouse("move", frame)
    end },
    { "a box every other frame", click },
    { "undoing and redoing", function(frame)
      local down, up = tap(frame % 2 == 1 and "z" or "y")
      down.ctrl = true
      return down, up
    end },
  }
end

local function measure(path, screen)
  local start = luar.clock()
  local app = editor{ path = path, journals = path .. ".journals" }
  app.budget, app.model.settings.grid = screen.cells and 1 / 60 or 1 / 30, true
  local driver <close> = app:headless{ size = screen.size, cells = screen.cells, real_time = true }
  print(("%d blocks, %s: opened in %.2f s"):format(BLOCKS, screen.name, luar.clock() - start))
  for _, task in ipairs(tasks(table.unpack(screen.size))) do
    local times = {}
    for frame = 1, FRAMES do
      local shown = driver.backend.presented
      repeat until luar.clock() > start + 2 * app.step -- so that the input and its frame come in one tick
      start = luar.clock()
      driver:send(task[2](frame))
      repeat driver:frames() until driver.backend.presented > shown
      times[frame] = luar.clock() - start
    end
    print(("  %-24s %5.1f ms a frame, and %5.1f at the 95th percentile; %d rays at %.0f%%"):format(task[1],
      1000 * harness.quantile(times, 0.5), 1000 * harness.quantile(times, 0.95),
      driver.loop.picture.rays, 100 * driver.loop.picture.scale))
  end
  print(("  saved in %.2f s"):format(harness.seconds(function() app.model.document:save(path) end)))
end

local path = os.tmpname()
for _, screen in ipairs(SCREENS) do
  write_town(path)
  measure(path, screen)
end
os.remove(path)
os.remove(path .. ".journals")
