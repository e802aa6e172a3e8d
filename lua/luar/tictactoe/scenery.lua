--- The sky, the sun, the floor and the look of the water.
local luar = require "luar"
local sky = require "luar.sky"

local mix, smoothstep, vec3 = luar.pattern.mix, luar.pattern.smoothstep, luar.vec3

local SUN = vec3(-0.5, 1, -0.1):unit()
local ZENITH, HORIZON, CLOUD = vec3(0.1, 0.4, 1.1), vec3(0.3, 0.6, 1), vec3(2.9, 3.4, 3.5)
local ABSORPTION = vec3(1, 0.17, 0.09) -- for each unit of length, at a RefractAlpha of 1
local SAND = luar.color("#b8b09c")
local TINT_SIZE = 16

local scenery = { ambient = vec3(0.2, 0.29, 0.4) }

--- Clouds stand clear against the blue, since it is their edges that draw the ripples.
local function clouds(direction)
  local height = math.max(direction.y, 0)
  local x, z = direction.x / (height + 0.35), direction.z / (height + 0.35)
  local cover = smoothstep(0.12, 0.36, luar.noise.perlin(2.2 * x + 3.1, 0.5, 2.2 * z + 0.6))
  return mix(mix(HORIZON, ZENITH, smoothstep(0, 0.7, height)), CLOUD, cover * smoothstep(0, 0.5, height))
end

--- Under Fresnel's law, water sends back only a few hundredths of the light from overhead. So the sky is made
--- far brighter there.
---@param settings luar.tictactoe.Settings
---@param options luar.tictactoe.Options
---@return luar.Sky
function scenery.sky(settings, options)
  if not options.environment then return HORIZON / 2 end
  local picture, brightness = settings.Water.EnvMapFile, 2 * settings.Water.EnvMapAlpha
  local seen, overhead = picture and sky.panorama(picture) or clouds, options.fresnel and 2.75 or 0.6
  return function(direction)
    return seen(direction) * (brightness * mix(1, overhead, smoothstep(0.2, 0.65, direction.y)))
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

--- Water that lacks refraction or Fresnel's law absorbs nothing, so the floor is dyed to make up for it.
local function dye(settings, options)
  if options.refraction and options.fresnel then return vec3(1) end
  local lost = ABSORPTION * (settings.Water.RefractAlpha * 2.5 * scenery.depth(settings))
  return vec3(math.exp(-lost.x), math.exp(-lost.y), math.exp(-lost.z))
end

---@param settings luar.tictactoe.Settings
---@param options luar.tictactoe.Options
---@param texture luar.Image
---@return luar.Shape
function scenery.floor(settings, options, texture)
  local frequency, shade = 1 / settings.Floor.TexSize, dye(settings, options)
  local function pebbles(p) return texture:sample(p.x * frequency, -p.z * frequency) * shade end
  local material = luar.material.matte{ color = options.texture and pebbles or SAND * shade }
  return luar.plane{ point = { 0, -scenery.depth(settings), 0 }, material = material }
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
---@return luar.WaterAppearance
function scenery.water(settings, options)
  return {
    absorption = ABSORPTION * settings.Water.RefractAlpha, ior = 1 + 0.333 * settings.Water.RefractFactor,
    tint = options.texture and tint(settings) or nil,
    refraction = options.refraction, fresnel = options.fresnel,
  }
end

return scenery
