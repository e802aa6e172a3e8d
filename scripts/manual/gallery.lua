--- Draws the manual's pictures as PNG files.
--- Usage: luar run scripts/manual/gallery.lua FOLDER [NAME...]
local core = require "luar.core"
local examples = require "examples"
local files = require "luar.files"
local luar = require "luar"
local pictures = require "pictures"
local tables = require "luar.tables"
local view = require "luar.viewers.scene"

local NOISE = 0.005 -- well under the default, since grain also makes a JPEG large

local folder, names = arg[1], { table.unpack(arg, 2) }

local function examples_of(page)
  return examples(assert(files.read("docs/" .. page .. ".md")))
end

--- Gives its path.
local function save_example(example)
  local path = folder .. "/" .. example.name
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(example.code))
  return path
end

--- They save the picture themselves. It is laid over white, as on paper.
local function run_examples(page, name)
  local program = files.quote(assert(core.real_path((os.getenv("LUAR_BUILD") or "build") .. "/luar")))
  for _, example in ipairs(examples_of(page)) do
    save_example(example)
    assert(os.execute(("cd %s && %s run %s"):format(files.quote(folder), program, example.name)))
  end
  local saved = luar.image(("%s/%s.png"):format(folder, name))
  return saved:filter(function(color, pixel) return luar.pattern.mix(1, color, pixel.alpha), 1 end)
end

local function screenshot(file, size)
  local driver <close> = view(file):headless{ size = size, real_time = true }
  driver:frames(2):click(size[1] // 2, size[2] * 2 // 3):settle()
  local screen = driver:screen() --[[@as luar.Frame]]
  return screen:image()
end

local function draw(picture, name)
  if picture.page then return run_examples(picture.page, name) end
  local file = picture.file or save_example(examples_of("tutorial")[picture.step])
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
  draw(picture, name):save(("%s/%s.png"):format(folder, name))
end
