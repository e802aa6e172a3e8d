-- Volumes that overlap, of which one varies; murky glass; and subsurface scattering.
local luar = require "luar"
local material = luar.material

local scene = luar.scene{ camera = luar.camera{ eye = { 0, 1, 4 } }, render = { mode = "path", depth = 2 } }
local smoke = material.volume{ density = function(p) return 2 * math.max(1 - p:length(), 0) end }
local murky = material.glass{ medium = material.volume{ density = 2 } }
scene:add(luar.box{ size = 3, material = material.volume{ density = 0.1 } })
scene:add(luar.sphere{ material = smoke })
scene:add(luar.sphere{ center = { -1, 0, 0 }, radius = 0.4, material = murky })
scene:add(luar.sphere{ center = { 1, 0, 0 }, radius = 0.6, material = material.principled{ subsurface = 1 } })
scene:add(luar.light.point{ position = { 0, 1.2, 0 } })
return scene
