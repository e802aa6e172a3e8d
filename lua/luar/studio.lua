--- Lighting for a scene that has none: key, fill and rim lights that turn with the camera, and a backdrop.
local sun = require("luar.core").light.sun

---@param viewport luar.Viewport
---@return luar.Lighting
local function studio(viewport)
  local right, up = viewport.across:unit(), -viewport.down:unit()
  local back = (viewport.position - viewport.target):unit()
  local function towards(x, y, z) return right * x + up * y + back * z end
  return {
    sun{ direction = towards(-0.65, 0.7, 0.55), color = { 1, 0.95, 0.88 }, intensity = 2.7 },
    sun{ direction = towards(0.8, 0.05, 0.6), color = { 0.85, 0.92, 1 }, intensity = 0.55 },
    sun{ direction = towards(0.5, 0.7, -0.6), intensity = 0.9 },
    sky = "#5b6575",
    ambient = { 0.15, 0.16, 0.18 },
  }
end

return studio
