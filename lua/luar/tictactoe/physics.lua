--- Turns the settings, which count in ticks and grid squares with z up, into what luar.water takes.
local luar = require "luar"
local scenery = require "luar.tictactoe.scenery"

local TICK = 0.03 -- seconds
local SWELL = 0.03 -- at a WaveHeight of 1
local STREAK_SECONDS = 0.07

local physics = {}

---@param settings luar.tictactoe.Settings
---@return luar.WaterOptions
function physics.pool(settings)
  local water = settings.Water
  return {
    size = water.FineVerts, extent = water.FineVerts * water.FineSquare, depth = scenery.depth(settings),
    speed = math.sqrt(water.RippleSmooth) * water.FineSquare / TICK,
    damping = math.log(1 / water.RippleDamp) / (2 * TICK), relaxation = water.Relaxation,
    swell = SWELL * water.WaveHeight, wavelength = water.WaveLength,
  }
end

---@param settings luar.tictactoe.Settings
---@param kind "Small"|"Large"
---@return number radius, number depth
function physics.ripple(settings, kind)
  local water = settings.Water
  return water[kind .. "RippleSize"] / 2 * water.FineSquare, water[kind .. "RippleDepth"] * water.FineSquare
end

---@param settings luar.tictactoe.Settings
---@return luar.RainOptions
function physics.rain(settings)
  local rain = settings.Rain
  local height = (rain.MinHeight + rain.MaxHeight) / 2
  local velocity = luar.vec3(rain.VelocityX, rain.VelocityZ, -rain.VelocityY)
  local radius, depth = physics.ripple(settings, "Small")
  local function painted(_, hit) return (rain.TexFile:sample(hit.uv.u, hit.uv.v)) end
  local glint = rain.TexFile and painted or 1
  return {
    rate = rain.NumRaindrops * -rain.VelocityZ / height, area = 2 * rain.Width, height = height,
    velocity = velocity, radius = radius, depth = depth, width = rain.Size,
    length = STREAK_SECONDS * velocity:length(),
    material = luar.material.emissive{ color = glint, opacity = 0.55, lamp = false },
  }
end

---@param settings luar.tictactoe.Settings
---@param over luar.Vec3 a place on the water
---@return luar.FloatOptions
function physics.fall(settings, over)
  local piece = settings.Piece
  return {
    position = over + { 0, piece.StartHeight, 0 }, velocity = { 0, -piece.StartVelocity, 0 },
    gravity = piece.AirAccel,
    lag = luar.pattern.clamp(TICK / math.log(1 / (1 - piece.FloatFactor)), 0.02, 100),
  }
end

return physics
