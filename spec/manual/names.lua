--- Finds the public names by looking at the library itself. Gives their values, by name.
local luar = require "luar"
local shell = require "spec.support.shell"
local toolkit = require "luar.ui"

--- Members of public objects that only the library should use.
local INTERNAL = [[
  scene:item scene:node scene:put scene:settings scene:free_slot scene:take_motions app:viewport ui:points
  water:strike floater:new floater:step rain:new rain:step body:new draft:new draft:edits
  boxels.begins levels.FLAGS levels.find levels.with_extension tictactoe.other tictactoe.skills
  stages.camera stages.first_yaw stage:shape stage:collider stage:depth
  bodies.EYE bodies.HEIGHT bodies.RADIUS bodies.eye bodies.place bodies.step
  walker:EYE walker:HEIGHT walker:RADIUS walker:eye walker:place walker:new
]]

local MODULES = {
  luar = "luar", chess = "luar.chess", piece = "luar.chess.piece", boxels = "luar.boxels",
  levels = "luar.level", stages = "luar.level.stage", bodies = "luar.level.body",
  tictactoe = "luar.tictactoe", toolkit = "luar.ui",
}

--- One of each kind of object that a script can get hold of.
local function specimens()
  local scene, water, fluid = luar.scene(), luar.water{ size = 16 }, luar.fluid()
  local node = scene:add(luar.sphere())
  local cast = luar.pipeline(luar.pipeline.stages()){ width = 1, height = 1 }
  local stage = require("luar.level.stage").new(require("luar.level").new())
  local app = luar.app{ scene = scene }
  local driver <close> = app:headless()
  return {
    model = luar.load_model("spec/api/scenes/tile.gltf"),
    scene = scene, node = node, shape = luar.box(), light = luar.light.sun(),
    vec3 = luar.vec3(), transform = luar.transform.identity(),
    grid = luar.grid{ size = 2, values = luar.noise.perlin },
    water = water, floater = water:float(node), rain = water:rain(scene),
    fluid = fluid, body = fluid:body{ position = { 0, 0, 0 }, radius = 1 },
    rays = cast.rays, hits = cast.hits, bitmap = cast.bitmap,
    app = app, driver = driver, ui = toolkit.new(), frame = toolkit.frame(1, 1), cells = toolkit.cells(1, 1),
    stage = stage, walker = require("luar.level.body").new(stage, { 0, 0, 0 }),
    draft = setmetatable({}, require "luar.editor.draft"),
  }
end

--- A guarded object has a table of its fields between it and its methods.
local function methods_of(object)
  local class = debug.getmetatable(object)
  if type(class.__index) ~= "table" then return class end
  return getmetatable(class.__index) and methods_of(class.__index) or class.__index
end

local names = {}

local function note(prefix, members)
  for key, value in pairs(members) do
    if not key:find("^__") then names[prefix .. key] = value end
  end
end

for name, module in pairs(MODULES) do note(name .. ".", require(module)) end
for name, member in pairs(luar) do
  if type(member) == "table" then
    note("luar." .. name .. ".", member)
    if not getmetatable(member) then names["luar." .. name] = nil end -- it cannot be called
  end
end
for name, object in pairs(specimens()) do note(name .. ":", methods_of(object)) end
note("image:", require("luar.core").image_methods)
for name in shell.read("lua/luar/testing/init.lua"):gmatch("([%w_]+) = { judge") do
  names["assert." .. name] = true
end
for name in shell.read("src/luar.h"):gsub("\ntypedef", "\n "):gmatch("\n%a[%w_ ]*[ *](lua%w*_[%w_]+)%(") do
  names[name] = true
end
for name in INTERNAL:gmatch("%S+") do names[name] = nil end

return names
