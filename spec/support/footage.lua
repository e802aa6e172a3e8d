--- Small animations for the specs of lost work, and a shell to run them in.
local shards = require "spec.support.shards"
local shell = require "spec.support.shell"

local footage = {}

--- Three frames of a glowing ball. `each_frame` is Lua that sees `frame`, and may set `scene.sky`.
function footage.scene(each_frame, at_load)
  return ([[
    local luar = require "luar"
    local scene = luar.scene{
      camera = luar.camera{ eye = { 0, 0, 5 } }, animation = { length = 1, fps = 3, steps = 1 },
      render = { size = { 16, 12 }, mode = "flat", samples = 1 },
    }
    local ball = scene:add(luar.sphere{ material = luar.material.emissive{ color = "red" } })
    %s
    function scene.update(_, dt, time)
      local frame = math.floor(time * 3 + 1.5)
      ball:translate(dt, 0, 0)
      if frame == tonumber(os.getenv("FAIL_AT") or 0) then error("cut short") end
      %s
    end
    return scene]]):format(at_load or "", each_frame or "")
end

local Project = {}
Project.__index = Project

--- A scratch folder with ball.lua.
function footage.project()
  local folder = shell.folder()
  folder:write("ball.lua", footage.scene())
  return setmetatable({ folder = folder }, Project)
end

function Project:close() self.folder:close() end
function Project:read(name) return self.folder:read(name) end
function Project:write(name, text) return self.folder:write(name, text) end
function Project:run(commands) return shards.run(self.folder, commands) end
function Project:try(commands) return shards.try(self.folder, commands) end

--- The checksums of the files that a shell pattern matches.
function Project:sums(pattern) return self:run("cksum " .. pattern) end

return footage
