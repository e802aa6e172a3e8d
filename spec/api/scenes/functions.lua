-- Compiled functions, for a colour, a distance field and the sky; and text, drawn into a texture.
local luar = require "luar"
local core = require "luar.core"

local frame, drawing = core.frame(48, 24), core.drawing()
frame:clear(0xffffff)
drawing:clip(0, 0, 48, 24)
drawing:text(0, 0, 48, 24, 0x000000ff, "luar", 0.5, false, 16)
drawing:paint(frame, core.font(), 0, 0, 1)
local label = frame:image()

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 2, 4 } },
  sky = function(direction) return direction.y > 0 and 0.8 or 0.1 end,
  render = { mode = "path", depth = 2 },
}
local printed = luar.material.matte{ color = function(p) return label:sample(p.x, -p.z) end }
scene:add(luar.plane{ material = printed })
scene:add(luar.sdf{
  bounds = { { -1, -1, -1 }, { 1, 1, 1 } },
  distance = function(p) return p.y - p.x * p.z end,
})
return scene
