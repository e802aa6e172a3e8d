--- The droplets that a splash throws up. Each leaves a ripple where it falls back.
local luar = require "luar"

local vec3 = luar.vec3

local DROPLETS, GRAVITY = 26, vec3(0, -12, 0)
local BEAD = luar.material.plastic{ color = { 0.75, 1.1, 1.3 }, specular = 0.3, shininess = 60 }

---@class luar.tictactoe.Spray
---@field private pool luar.Pool
---@field private node luar.Node
---@field private droplets { position: luar.Vec3, velocity: luar.Vec3, radius: number }[]
local Spray = {}
Spray.__index = Spray

---@param scene luar.Scene
---@param pool luar.Pool
---@return luar.tictactoe.Spray
function Spray.new(scene, pool)
  return setmetatable({ pool = pool, node = scene:add(luar.group{}), droplets = {} }, Spray)
end

--- From all round the rim of what struck the water.
---@param center luar.Vec3
---@param radius number
function Spray:throw(center, radius)
  for i = 1, DROPLETS do
    local turn = 2 * math.pi * (i + math.random()) / DROPLETS
    local outwards = vec3(math.cos(turn), 0, math.sin(turn))
    table.insert(self.droplets, {
      position = center + outwards * radius, radius = 0.015 + 0.03 * math.random() ^ 2,
      velocity = outwards * (0.5 + 1.3 * math.random()) + { 0, 1.8 + 2.4 * math.random(), 0 },
    })
  end
end

---@param dt number
function Spray:step(dt)
  if not self.droplets[1] then return end
  local flying, beads = {}, { material = BEAD }
  for _, droplet in ipairs(self.droplets) do
    droplet.velocity = droplet.velocity + GRAVITY * dt
    droplet.position = droplet.position + droplet.velocity * dt
    local x, y, z = droplet.position:unpack()
    if droplet.velocity.y < 0 and y < self.pool:height(x, z) then
      self.pool:splash{ x = x, z = z, radius = 8 * droplet.radius, depth = droplet.radius / 5 }
    else
      flying[#flying + 1] = droplet
      beads[#flying] = luar.sphere{ center = droplet.position, radius = droplet.radius }
    end
  end
  self.droplets = flying
  self.node:replace(luar.group(beads))
end

return Spray
