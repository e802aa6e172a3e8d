--- Says why a picture shows nothing.
local check = require "luar.check"

--- Whether the test holds for some shape. It takes them one at a time, since there may be millions.
local function any_shape(world, test)
  for slot = 1, world:count() do
    local shape = world:get(slot)
    if shape and test(shape) then return true end
  end
  return false
end

local function is_enclosed(world, point)
  return any_shape(world, function(shape) return shape:contains(point) end)
end

local function are_all_enclosed(world, lights)
  for _, light in ipairs(lights) do
    local position = light:position()
    if not position or not is_enclosed(world, position) then return false end
  end
  return #lights > 0
end

local function why_black(world, lighting)
  if are_all_enclosed(world, lighting) then return "every light is inside a solid" end
  local sky = check.color(lighting.sky or 0)
  if #lighting == 0 and sky and sky:length() == 0 then
    return "the sky is black, and no light falls on what is in view"
  end
  return "what is in view is black, in shadow, or facing away from every light"
end

---@param scene luar.Scene
---@param viewport luar.Viewport
---@param lighting luar.Lighting
---@param report luar.RenderReport of a picture that seems blank
---@return string? cause nothing when the picture may well be what was meant
local function diagnose(scene, viewport, lighting, report)
  local world = scene.world
  if not any_shape(world, check.shape) then
    return report.only_color and "the picture is blank: the scene has no shapes (see scene:add)" or nil
  end
  if is_enclosed(world, viewport.position) then
    return "the picture is blank: the camera is inside a solid"
  end
  local color = report.only_color
  if report.rays.eye_hits == 0 then
    return ("the picture %s: nothing is in the camera's view"):format(color and "is blank" or "is all sky")
  end
  if not color or math.max(color.x, color.y, color.z) > 1e-4 then return nil end
  return "the picture is black: " .. why_black(world, lighting)
end

return diagnose
