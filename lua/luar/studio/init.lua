--- Stands what a scene holds on a floor, and lights it, in place of the scene's own sky.
local core = require "luar.core"
local material = require "luar.material"
local render = require "luar.render"
local smoothstep = require("luar.pattern").smoothstep

local FADE_FROM, FADE_TO = 2.2, 6 -- in diagonals of the subject
local TILE_CONTRAST = 0.07
local GAP = 1e-4 -- likewise, so that a flat subject does not coincide with the floor

--- Where a scene's finite shapes are.
---@class luar.Extent
---@field subject? luar.Shape for a camera to frame
---@field min? luar.Vec3
---@field max? luar.Vec3
---@field spacing number a round length, for a grid
---@field has_ground? boolean something endless lies below

---@class luar.Studio
---@field floor? number its height
---@field private scene luar.Scene
---@field private environment luar.Environment
---@field private lamps luar.Node[]
local Studio = { NAMES = { "soft", "dark", "noon", "sunset", "none" } }
Studio.__index = Studio

--- 1, 2 or 5 times a power of ten, and at most an eighth of `size`.
local function round_spacing(size)
  local power = 10.0 ^ math.floor(math.log(size / 8, 10))
  local most = size / 8 / power
  return power * (most >= 5 and 5 or most >= 2 and 2 or 1)
end

--- The studio that `luar render` gives a scene unasked.
---@param scene luar.Scene
---@return string
function Studio.default_for(scene)
  return (scene.made_from == "piece" or scene.made_from == "material") and "soft" or "none"
end

--- Faint tiles show how glass bends the view. The floor fades out, so that it has no horizon.
local function make_floor(environment, extent)
  local min, max = extent.min, extent.max
  local middle, size = (min + max) / 2, (max - min):length()
  local albedo, vignette = core.read.color(environment.floor), environment.vignette or 0
  local frequency = math.pi / (2 * extent.spacing)
  local function distance(p) return math.sqrt((p.x - middle.x) ^ 2 + (p.z - middle.z) ^ 2) / size end
  local function color(p)
    local tile = smoothstep(-0.03, 0.03, math.sin(p.x * frequency) * math.sin(p.z * frequency)) - 0.5
    local remoteness = smoothstep(0.3, FADE_FROM, distance(p))
    return albedo * (1 + 2 * TILE_CONTRAST * tile * (1 - remoteness)) * (1 - vignette * remoteness)
  end
  local function opacity(p) return 1 - smoothstep(FADE_FROM, FADE_TO, distance(p)) end
  local fields = { color = color, opacity = opacity }
  if environment.shine then fields.specular, fields.roughness = environment.shine, 0.2 end
  local reach = FADE_TO * size
  return core.quad{
    corner = { middle.x - reach, min.y - GAP * size, middle.z - reach },
    u = { 0, 0, 2 * reach }, v = { 2 * reach, 0, 0 },
    material = (environment.shine and material.plastic or material.matte)(fields),
  }
end

---@param scene luar.Scene
---@return luar.Extent
function Studio.measure(scene)
  local subject, min, max = render.measure(scene)
  if not (min and max and (max - min):length() > 0) then return { subject = subject, spacing = 1 } end
  local size = (max - min):length()
  local has_ground = scene:raycast(max + size, { 0, -1, 0 }) ~= nil
  return { subject = subject, min = min, max = max, spacing = round_spacing(size), has_ground = has_ground }
end

--- The camera goes on framing the subject alone.
---@param scene luar.Scene
---@param name string any of `NAMES` but "none"
---@param degrees number by which the light is turned
---@param extent luar.Extent
---@return luar.Studio
function Studio.new(scene, name, degrees, extent)
  local environment = require("luar.studio.environments")[name]
  local self = setmetatable({ scene = scene, environment = environment, lamps = {} }, Studio)
  rawset(scene, "subject", extent.subject)
  if extent.min and not extent.has_ground then
    self.floor = extent.min.y
    scene:add(make_floor(environment, extent))
  end
  scene.ambient, scene.fog = nil, nil
  self:turn(degrees)
  return self
end

---@param degrees number
function Studio:turn(degrees)
  local sky, lights = self.environment.surround(degrees)
  self.scene.sky = sky
  for i, light in ipairs(lights) do
    self.lamps[i] = self.lamps[i] and self.lamps[i]:replace(light) or self.scene:add(light)
  end
end

return Studio
