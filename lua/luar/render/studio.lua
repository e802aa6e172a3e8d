--- Lighting for a scene that has none: key, fill and rim lights that turn with the camera, and a backdrop.
--- No side of a white model gets enough to burn out, and the rim light draws the edges of a black one.
local sky = require "luar.sky"
local smoothstep = require("luar.pattern").smoothstep
local sun = require("luar.core").light.sun

local BACKDROP = { 0.105, 0.13, 0.178 }
local LAMP_DEGREES = 14

--- The direction of the bright patch above the camera, which `room` reads.
local canopy = {}

--- The backdrop, brightening out of view towards a canopy over the camera.
local function room(direction)
  local nearness = direction:dot(canopy)
  local glow = 0.1 * smoothstep(-0.4, 0.2, nearness) + 0.4 * smoothstep(0.4, 0.65, nearness)
  return { BACKDROP[1] + glow, BACKDROP[2] + glow, BACKDROP[3] + glow }
end

--- Metal and glass need something to mirror. The rest get a plain sky, which is much quicker to draw.
---@param viewport luar.Viewport
---@param has_mirrors boolean
---@param mode string outside "path", soft shadows would take many more samples
---@return luar.Lighting
local function studio(viewport, has_mirrors, mode)
  local right, up = viewport.across:unit(), -viewport.down:unit()
  local back = (viewport.position - viewport.target):unit()
  local function towards(x, y, z) return right * x + up * y + back * z end
  local angle = (has_mirrors or mode == "path") and LAMP_DEGREES or 0
  local function lamp(direction, color, intensity)
    return sun{ direction = direction, color = color, intensity = intensity, angle = angle, visible = false }
  end
  local warm, cool = { 1, 0.95, 0.87 }, { 0.85, 0.92, 1 }
  local key, fill = towards(-0.6, 0.65, 0.6), towards(0.85, 0.1, 0.4)
  local rim = lamp(towards(0.65, 0.35, -0.7), cool, 1.8)
  if has_mirrors then
    canopy[1], canopy[2], canopy[3] = towards(0, 0.7, 0.7):unpack()
    return { lamp(key, warm, 1.3), lamp(fill, cool, 0.2), rim, sky = sky.prepare(room) }
  end
  return { lamp(key, warm, 2.4), lamp(fill, cool, 0.6), rim, sky = BACKDROP, is_plain_studio = true }
end

return studio
