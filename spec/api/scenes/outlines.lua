-- Extrusions, text of both lengths, and a mesh with made normals.
local luar = require "luar"

local scene = luar.scene{ camera = { eye = { 0, 0, 9 } }, render = { mode = "flat" } }
scene:add(luar.box() - luar.extrude{ outline = "M0 0H1V1Q.5 .99 .2 1z M.5-1h.1v3h-.1z", bevel = 0.1 })
scene:add(luar.text{ text = "L__" })
scene:add(luar.text{ text = ("I"):rep(101) })
scene:add(luar.mesh{ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, smooth = 30 })
return scene
