-- Both simulations: ripples with their caustics, and particles with their steam.
local luar = require "luar"

local pond = luar.water{ size = 32, extent = 4, depth = 1 }
local basin = luar.fluid{ min = { -0.5, -0.3, -0.5 }, max = { 0.5, 0, 0.5 }, spacing = 0.1, heat = 1 }
basin:obstacle{ center = { 0.2, -0.1, 0 }, radius = 0.2 }
basin:spout{ position = { -0.2, 0.2, 0 }, velocity = { 0.5, -1, 0 } }
pond:splash{ x = 0, z = 1 }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 2, 3 } },
  render = { mode = "whitted", depth = 4 },
  update = function(_, dt)
    pond:step(dt)
    basin:step(dt)
  end,
}
scene:add(pond:shape())
scene:add(basin:shape():translate(0, 0.6, 0))
scene:add(luar.plane{ point = { 0, -1, 0 } })
scene:add(luar.light.sun())
return scene
