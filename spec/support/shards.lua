--- A scene for splitting, with something for every stage of a render to do.
local shell = require "spec.support.shell"

local shards = {}

local SCENE = [[
local luar = require "luar"
local material = luar.material
local floor = luar.param{ name = "floor", default = "matte", choices = { "matte", "shadow_catcher" } }
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 2, 5 }, target = { 0, 0.7, 0 } },
  sky = 0.3,
  animation = { length = 1, fps = 5 },
  render = { size = { 70, 40 }, depth = 4 },
}
scene:add(luar.plane{ material = material[floor]{} })
scene:add(luar.light.sun{ direction = { 1, 2, -1 } })
local ball = luar.sphere{ center = { 0, 1, 0 }, radius = require "radius", material = material.glass{} }
ball = scene:add(ball)
local red = material.matte{ color = "#c04020" }
scene:add(luar.sphere{ center = { tonumber(os.getenv("RED_X") or 2), 0.5, 0 }, radius = 0.5, material = red })
function scene.update(_, dt) ball:translate(-dt, 0, 0) end
return scene
]]

--- A scratch folder with scene.lua, and the module radius.lua that it reads.
function shards.project()
  local folder = shell.folder()
  folder:write("scene.lua", SCENE)
  folder:write("radius.lua", "return 0.8")
  return folder
end

--- Runs shell commands in which `luar` is the program, and expects silent success.
function shards.run(folder, commands)
  local result = shards.try(folder, commands)
  assert(result.status == 0 and result.err == "", commands .. "\n" .. result.err)
  return result.out
end

function shards.try(folder, commands)
  return folder:run(("set -e; PATH=%s:$PATH; %s"):format(shell.quote(shell.build), commands))
end

return shards
