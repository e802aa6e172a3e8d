--- How a level looks. iota works on colours as a screen shows them, with no gamma, and so do levels here:
--- their scenes hold such values, and the "raw" tone map shows them unchanged.
local core = require "luar.core"
local flags = require "luar.level.flags"
local material = require "luar.material"
local night_sky = require "luar.sky.night"
local vec3 = require "luar.vec3"

local FALLOFF = { 1, 0.04 }
local WHITE = vec3(1, 1, 1)
local MIRROR_TINT, GLASS_TINT = 0.35, 0.3 -- the share of their colour that each face takes on

local appearance = { RENDER = { mode = "whitted", tone_map = "raw", depth = 6 } }

--- The colour to give a material or a light in a level's scene, so that it shows as this one.
---@param hex string "#rrggbb"
---@return luar.Vec3
function appearance.shown(hex)
  local packed = tonumber(hex:sub(-6), 16)
  return vec3(packed >> 16, packed >> 8 & 255, packed & 255) / 255
end

local function tint(color, share)
  return WHITE + (color - WHITE) * share
end

local MATERIALS = {
  wall = function(color) return material.matte{ color = color } end,
  tile = function(color) return material.tile{ color = color } end,
  shoji = function(color) return material.shoji{ color = color, wood = appearance.shown("#4a2e1a") } end,
  mirror = function(color) return material.mirror{ color = tint(color, MIRROR_TINT) } end,
  glass = function(color)
    return material.glass{ color = tint(color, GLASS_TINT), ior = 1.3, thin = true }
  end,
}

local materials = setmetatable({}, { __mode = "v" })

--- Blocks that look alike share one material.
---@param block luar.level.Block
---@return luar.Material
function appearance.material(block)
  local key = block.color .. block.flags
  local made = materials[key] or MATERIALS[flags.material_of(block.flags)](appearance.shown(block.color))
  materials[key] = made
  return made
end

--- For a block with a lamp shut inside it.
---@param block luar.level.Block
---@return luar.Material
function appearance.lantern(block)
  return material.emissive{ color = appearance.shown(block.color), intensity = 1.3, lamp = false }
end

--- A surface that faces it shows its own colour times the light's, times intensity / (1 + 0.04 d²).
---@param light luar.level.Light
---@return luar.Light
function appearance.light(light)
  local fields = { color = light.color, intensity = light.intensity * math.pi }
  fields[light.kind == "sun" and "direction" or "position"] = light.position
  fields.falloff = light.kind == "point" and FALLOFF or nil
  return core.light[light.kind](fields)
end

---@param level luar.Level
---@return luar.Sky
function appearance.sky(level)
  local sky = level.sky
  local fields = { top = appearance.shown(sky.top), horizon = appearance.shown(sky.horizon) }
  if sky.moon and sky.moon_radius > 0 and vec3(sky.moon):length() > 0 then
    fields.moon, fields.moon_color = sky.moon, appearance.shown(sky.moon_color --[[@as string]])
    fields.moon_angle = 2 * math.deg(sky.moon_radius --[[@as number]])
  end
  return night_sky(fields)
end

--- A range of 0 turns it off.
---@param level luar.Level
---@return luar.Fog?
function appearance.fog(level)
  local fog = level.fog
  return fog.range > 0
    and { color = appearance.shown(fog.color), start = fog.start, range = fog.range } or nil
end

return appearance
