--- An object on which to judge a material. It is two units across, as the presets expect.
local core = require "luar.core"
local matte = require("luar.material").matte

local FOOT = {
  { 0.78, 0 }, { 0.78, 0.1 }, { 0.78, 0.1 }, { 0.72, 0.14 }, { 0.72, 0.14 }, { 0.5, 0.2 }, { 0.42, 0.4 },
}
local CENTER = { 0, 1.2, 0 }

--- A hollow ball on a foot has broad curves, flat faces, sharp edges, and thick and thin parts. A grey ball
--- within shows what passes through.
---@param material luar.Material
---@return luar.Shape
return function(material)
  local window = core.cone{ from = CENTER, to = { -0.2, 2.05, 1.2 }, radius = 0.15, top_radius = 0.75 }
  local groove = core.torus{ center = { 0, 0.85, 0 }, major = 0.96, minor = 0.06 }
  local hollow = core.sphere{ center = CENTER, radius = 0.78 }
  local shell = core.sphere{ center = CENTER } - hollow - window - groove
  local inner = core.sphere{ center = { 0, 1.06, 0 }, radius = 0.63, material = matte{ color = 0.25 } }
  return core.group{ (shell | core.lathe{ profile = FOOT }):with(material), inner, name = "preview" }
end
