--- Moves the viewer's camera, for the pointer and the keys.
local Display = require "luar.viewers.scene.display"
local Orbit = require "luar.viewers.orbit"
local axis, zoom_axis = require("luar.app.axis").of_scancodes, require("luar.app.axis").of_zoom
local camera = require "luar.camera"
local vec3 = require "luar.vec3"

local DEGREES_A_HEIGHT, DEGREES_A_SECOND = 200, 90
local ZOOM_A_NOTCH, ZOOM_A_SECOND = 1.15, 3
local FLIGHT_A_SECOND, HURRY = 0.6, 4
local USUAL_FOV = 40
local FRAMED_SIZE = 0.88 -- leaves room for the status line and the guides
local FARTHEST_ZOOM = 2 -- times the target's distance, or zooming at the horizon would leap

local navigation = {}

--- The camera, to move. From now on it is the user's, and no longer the scene's.
---@param app luar.Viewer
---@return luar.Orbit
function navigation.take_camera(app)
  app.orbit = app.orbit or Orbit.new(app:viewport(), app.scene.camera)
  app.camera = app.orbit.camera
  app:redraw()
  return app.orbit
end
local take_camera = navigation.take_camera

--- Goes back to the scene's own camera.
---@param app luar.Viewer
function navigation.release_camera(app)
  app.orbit, app.camera, app.axis_view = nil, nil, nil
  app:redraw()
end

--- A point on the studio's floor, or on whatever lies under the eye and no higher than the target.
local function floor_under(app, seen_by)
  local studio = app.display.studio
  if studio and studio.floor then return vec3(0, studio.floor, 0) end
  local hit = app.display:raycast(seen_by.eye, -seen_by.up)
  local slack = 0.01 * (seen_by.target - seen_by.eye):length()
  return hit and (hit.position - seen_by.target):dot(seen_by.up) <= slack and hit.position or nil
end

local function turn(app, rightwards, upwards)
  local orbit = take_camera(app)
  if app.axis_view then orbit:set_orthographic(false) end
  app.axis_view = nil
  if app.looks_around then return orbit:look(rightwards, upwards) end
  orbit:turn(rightwards, upwards, floor_under(app, orbit.camera))
end

--- Fills the picture with a shape, as seen from a side or else from where the camera is.
---@param app luar.Viewer
---@param shape? luar.Shape
---@param side? "x"|"y"|"z" for an orthographic view along that axis
function navigation.frame(app, shape, side)
  local old = take_camera(app).camera
  local lens = { fov = old.fov, up = old.up, orthographic = side ~= nil or old.orthographic }
  lens.side = side and Display.AXES[side] or old.eye - old.target
  app.orbit = Orbit.new(camera.viewport(lens, { app.aspect, 1 }, shape), lens)
  app.orbit:zoom(FRAMED_SIZE)
  app.camera, app.axis_view = app.orbit.camera, side or app.axis_view
end

--- Towards what is under the pointer, which comes into focus.
---@param app luar.Viewer
---@param event luar.AppEvent
function navigation.wheelmoved(app, event)
  if not app.scene then return end
  local origin, direction = app:ray(event.u, event.v)
  local orbit = take_camera(app)
  if not direction or orbit.camera.ray then return orbit:zoom(ZOOM_A_NOTCH ^ event.dy) end
  local ahead = orbit.camera.target - orbit.camera.eye
  local at_target = ahead:dot(ahead) / direction:dot(ahead)
  local hit = app.display:raycast(origin, direction)
  local distance = hit and math.min(hit.distance, FARTHEST_ZOOM * at_target) or at_target
  orbit:zoom(ZOOM_A_NOTCH ^ event.dy, origin + direction * distance)
end

--- Through a long lens the background sweeps past, so orbiting is slower. Looking round follows the pointer.
---@param app luar.Viewer
---@param event luar.AppEvent
function navigation.mousemoved(app, event)
  if not app.scene or event.du == 0 and event.dv == 0 then return end
  if app:is_button_down("right", "middle") or event.shift and app:is_button_down("left") then
    take_camera(app):pan(event.du, event.dv)
  elseif app:is_button_down("left") then
    local fov = take_camera(app).camera.fov or USUAL_FOV
    local degrees = app.looks_around and fov or DEGREES_A_HEIGHT * math.min(math.sqrt(fov / USUAL_FOV), 1)
    turn(app, event.du * degrees, -event.dv * degrees)
  end
end

--- Moves for the keys that are held.
---@param app luar.Viewer
---@param dt number
function navigation.update(app, dt)
  local rightwards, upwards = axis(app, "left", "right"), axis(app, "down", "up")
  local degrees = (app.looks_around and 1 or -1) * DEGREES_A_SECOND * dt
  if rightwards ~= 0 or upwards ~= 0 then turn(app, rightwards * degrees, upwards * degrees) end
  local x, y, z = axis(app, "a", "d"), axis(app, "c", "e"), axis(app, "s", "w")
  local speed = FLIGHT_A_SECOND * dt * (app.is_hurried and HURRY or 1)
  if x ~= 0 or y ~= 0 or z ~= 0 then take_camera(app):fly(x * speed, y * speed, z * speed) end
  local zoom = zoom_axis(app) * dt
  if zoom ~= 0 then take_camera(app):zoom(ZOOM_A_SECOND ^ zoom) end
end

return navigation
