--- The sky, the sun, the floor and the look of the water.
local luar = require "luar"
local riverbed = require "luar.tictactoe.riverbed"
local sky = require "luar.sky"

local mix, smoothstep, vec3 = luar.pattern.mix, luar.pattern.smoothstep, luar.vec3

local SUN = vec3(-0.5, 1, -0.1):unit()
local ZENITH, HORIZON, CLOUD = vec3(0.1, 0.4, 1.1), vec3(0.3, 0.6, 1), vec3(2.1, 2.7, 3)
local ABSORPTION = vec3(1, 0.17, 0.09) -- for each unit of length, at a RefractAlpha of 1
local TINT_SIZE = 16

local scenery = { ambient = vec3(0.2, 0.29, 0.4) }

--- Clouds stand clear against the blue, since it is their edges that draw the ripples.
local function clouds(direction)
  local height = math.max(direction.y, 0)
  local x, z = direction.x / (height + 0.35), direction.z / (height + 0.35)
  local cover = smoothstep(0.05, 0.3, luar.noise.perlin(2.2 * x + 3.1, 0.5, 2.2 * z + 0.6))
  return mix(mix(HORIZON, ZENITH, smoothstep(0, 0.7, height)), CLOUD, cover * smoothstep(0, 0.5, height))
end

--- Water sends back only a few hundredths of the light from overhead, so the sky is made far brighter there.
---@param settings luar.tictactoe.Settings
---@return fun(direction: luar.Vec3): luar.Vec3
function scenery.sky(settings)
  local picture, brightness = settings.Water.EnvMapFile, 2.5 * settings.Water.EnvMapAlpha
  local seen = picture and sky.panorama(picture) or clouds
  return function(direction)
    return seen(direction) * (brightness * mix(0.8, 2.2, smoothstep(0.2, 0.65, direction.y)))
  end
end

---@return luar.Light
function scenery.sun()
  return luar.light.sun{ direction = SUN, color = { 1, 0.94, 0.82 }, intensity = 3.4 }
end

---@param settings luar.tictactoe.Settings
---@return number
function scenery.depth(settings)
  return settings.Water.Height - settings.Floor.Height
end

---@param settings luar.tictactoe.Settings
---@return luar.Shape plain, luar.Shape textured
function scenery.floors(settings)
  local texture, frequency = settings.Floor.TexFile or riverbed(), 1 / settings.Floor.TexSize
  local floor = luar.plane{ point = { 0, -scenery.depth(settings), 0 } }
  local function pebbles(p) return (texture:sample(p.x * frequency, -p.z * frequency)) end
  return floor:with(luar.material.matte{ color = "#a8a08c" }),
    floor:with(luar.material.matte{ color = pebbles })
end

local function tint(settings)
  local picture, strength = settings.Water.TexFile, settings.Water.TexAlpha
  return function(p)
    if picture then return mix(1, picture:sample(0.5 + p.x / TINT_SIZE, 0.5 - p.z / TINT_SIZE), strength) end
    return mix(1, mix("#ffffff", "#0870c8", smoothstep(0, 90, p.x * p.x + p.z * p.z)), strength)
  end
end

---@param settings luar.tictactoe.Settings
---@param options luar.tictactoe.Options
---@return luar.WaterLook
function scenery.water(settings, options)
  return {
    absorption = ABSORPTION * settings.Water.RefractAlpha, ior = 1 + 0.333 * settings.Water.RefractFactor,
    tint = options.texture and tint(settings) or nil,
    refraction = options.refraction, fresnel = options.fresnel, reflection = options.environment,
  }
end

return scenery
