--- A shading model of one's own: flat bands of light, halftone dots between them, a hard glint and an ink
--- edge.
local luar = require "luar"
local vec3 = luar.vec3

--- The distance to the middle of the nearest dot, on a screen that faces the eye.
local function halftone(view)
  local u, v = (view.x + view.y) * 130 % 1, (view.x - view.y) * 130 % 1
  return vec3(u - 0.5, v - 0.5, 0):length()
end

local function toon(color, edge)
  color = luar.color(color)
  return luar.material.custom{
    shade = function(_, hit, light)
      if hit.normal:dot(hit.view) < edge then return 0 end
      local facing = hit.normal:dot(light.direction)
      local glints = hit.normal:dot((light.direction + hit.view):unit()) > 0.988
      if glints and facing < 0.999 then return light.color / 2 end -- ambient light comes along the normal
      local lit = halftone(hit.view) < 2.6 * (facing - 0.22)
      return color * light.color / math.pi * (lit and 1 or facing > 0 and 0.45 or 0.2)
    end,
  }
end

local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 3.6, 10 }, target = { 0, 1.15, 0 }, fov = 25 },
  sky = "#fbeec8",
  ambient = 0.35,
  render = { mode = "whitted" },
}
local ring = luar.torus{ major = 0.85, minor = 0.38, material = toon("#19a7b8", 0.28) }
scene:add(ring:rotate(62, { 1, 0, 0 }):rotate(25, { 0, 1, 0 }):translate(-2.3, 1.13, 0))
scene:add(luar.sphere{ center = { 0.2, 1.2, -0.3 }, radius = 1.2, material = toon("#f0452f", 0.24) })
for _, ball in ipairs{ { 0.7, 0.7 }, { 1.75, 0.48 }, { 2.45, 0.3 } } do
  scene:add(luar.sphere{ center = { 2.4, ball[1], 0.4 }, radius = ball[2], material = toon("#ffc21a", 0.3) })
end
scene:add(luar.plane{ material = toon("#f3dfae", 0) })
scene:add(luar.light.sun{ direction = { -1.2, 1.5, 0.9 }, intensity = 2.3 })
return scene
