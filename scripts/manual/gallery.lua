--- Draws the manual's pictures as PNG files.
--- Usage: luar run scripts/manual/gallery.lua FOLDER [NAME...]
local examples = require "examples"
local luar = require "luar"
local pictures = require "pictures"
local tables = require "luar.tables"
local view = require "luar.viewers.scene"

local NOISE = 0.005 -- well under the default, since grain also makes a JPEG large

local folder, names = arg[1], { table.unpack(arg, 2) }

--- Saves the tutorial's scene as it is after a step, and gives its path.
local function follow_tutorial(step)
  local page <close> = assert(io.open("docs/tutorial.md"))
  local example = examples(page:read("a"))[step]
  local path = folder .. "/" .. example.name
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(example.code))
  return path
end

local function screenshot(file, size)
  local driver <close> = view(file):headless{ size = size, real_time = true }
  driver:frames(2):click(size[1] // 2, size[2] * 2 // 3):settle()
  local screen = driver:screen() --[[@as luar.Frame]]
  return screen:image()
end

local function draw(picture)
  local file = picture.file or follow_tutorial(picture.step)
  if picture.in_viewer then return screenshot(file, picture.size) end
  local options = tables.merged({ noise = NOISE }, picture)
  options.file, options.step = nil, nil
  return luar.load_scene(file):render(options)
end

if not names[1] then
  for name in pairs(pictures) do names[#names + 1] = name end
  table.sort(names)
end
for _, name in ipairs(names) do
  local picture = pictures[name] or error("there is no picture named " .. name, 0)
  io.stdout:write("draw ", name, "\n"):flush()
  math.randomseed(0)
  draw(picture):save(("%s/%s.png"):format(folder, name))
end
