--- NFF scenes, lit as the Standard Procedural Databases suggest.
local core = require "luar.core"
local new_scene = require("luar.scene").new

local nff = {}

local function camera_of(view)
  return { eye = view.from, target = view.at, up = view.up, fov = view.angle, fov_between_centers = true }
end

---@param path string
---@return luar.Shape
function nff.shape(path)
  return (core.read_nff(path))
end

---@param path string
---@return luar.Scene
function nff.scene(path)
  local shapes, lights, background, view = core.read_nff(path)
  local intensity = 0.5 / math.sqrt(math.max(#lights, 1))
  local scene = new_scene{
    camera = view and camera_of(view),
    sky = background,
    ambient = intensity,
    render = { mode = "whitted", depth = 5, size = view and { view.width, view.height } },
  }
  scene:add(shapes)
  for _, light in ipairs(lights) do
    -- NFF's light is what a white surface shows, and luar's is the irradiance.
    light.intensity, light.falloff = math.pi * intensity, { 1, 0 }
    scene:add(core.light.point(light))
  end
  return scene
end

return nff
