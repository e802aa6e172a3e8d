--- Puts nodes and the camera where they are at any instant of an open shutter. From one step to the next,
--- each follows the uniform screw motion between its poses, so what turns goes along an arc. The points
--- of a shape that deforms also go straight from one version to the next.
local camera = require "luar.camera"
local core = require "luar.core"

local HALVINGS = 12
local PARTS = 1 << HALVINGS -- of a step
local FEWEST_INSTANTS, MOST_INSTANTS = 8, core.limits.instants
local UNKNOWN_BLUR = 32 -- pixels, for what has no bounds to measure

--- A step is a jump, such as a cut, if it goes this many times as far as the one before it, and this share
--- of the picture's height.
local JUMP_RATIO, JUMP_SHARE = 8, 1 / 8

--- `poses[k]` is the pose after step k of the shutter. `parts[k]` takes it back from there by one
--- part of the step, and `deforms[k]` is there if it deforms too. Without a part, it waits and then jumps.
---@class luar.Track
---@field node? luar.Node
---@field poses table<integer, any>
---@field parts table<integer, luar.Transform>
---@field deforms table<integer, { jumps?: string }>

---@class luar.Motion
---@field camera luar.Camera halfway through
---@field instants integer how many it takes for the blur to show no separate copies, or 0 if nothing moves
---@field private scene luar.Scene
---@field private span number
---@field private count integer of steps
---@field private view luar.Track
---@field private tracks luar.Track[]
local Motion = {}
Motion.__index = Motion

local function view_frame(viewport)
  local center = camera.center(viewport)
  return core.transform.frame{
    x = viewport.across, y = viewport.down, z = center - viewport.eye, origin = viewport.eye,
  }
end

local function view_motion(from, to)
  return from.orthographic == to.orthographic and view_frame(to) * view_frame(from):inverse() or nil
end

local function move_view(viewport, motion)
  local moved = { across = motion:direction(viewport.across), down = motion:direction(viewport.down) }
  for _, name in ipairs{ "eye", "corner", "position", "target" } do moved[name] = motion * viewport[name] end
  return setmetatable(moved, { __index = viewport })
end

--- Points whose travel shows how far a viewport, a light or a shape blurs.
local function view_points(viewport)
  local corner, across, down = viewport.corner, viewport.across, viewport.down
  return { corner, corner + across + down, (viewport.eye + corner + across) / 2 }
end

local function item_points(item)
  if getmetatable(item) == "luar.light" then return {} end
  local min, max = item:bounds()
  if not (min.x <= max.x and (max - min):length() < math.huge) then return {} end
  return { min, { max.x, max.y, min.z }, { max.x, min.y, max.z }, { min.x, max.y, max.z } }
end

--- How far a point goes, in heights of the picture.
local function travel(viewport, from, to)
  local eye = viewport.eye
  local distance = (camera.center(viewport) - eye):length()
  local depth = math.max((eye - from):length(), distance / 100)
  local magnification = viewport.orthographic and 1 or distance / depth
  return (to - from):length() * magnification / viewport.down:length()
end

--- Gives the motion that undoes a step, if any, the furthest that a point goes, and how it deforms.
local function measure_step(viewport, poses, step, between, points)
  local from, to = poses[step - 1], poses[step]
  if from == to then return nil, 0 end
  local undeformed, start, finish, jumps = core.deformation_between(from, to, poses[step - 2])
  local back, length = between(to, undeformed or from), 0
  for _, point in ipairs(back and points or {}) do
    length = math.max(length, travel(viewport, point, back * point))
  end
  if not undeformed then return back, length end
  return back, length + travel(viewport, finish, start), { jumps = jumps }
end

--- Fills in the track's parts. Gives its blur in pixels.
local function interpolate(self, track, between, points_of, height)
  local poses, points, blur, before = track.poses, points_of(track.poses[0]), 0, nil
  for step = poses[-1] and 0 or 1, self.count do
    local back, length, deforms = measure_step(self.view.poses[step], poses, step, between, points)
    local jumps = before and length > JUMP_SHARE and length > JUMP_RATIO * before
    local pixels = back and not jumps and (points[1] and length * height or UNKNOWN_BLUR) or 0
    if back and step > 0 and pixels > 1e-6 then
      track.parts[step], track.deforms[step] = core.motion_root(back, HALVINGS), deforms
      blur = blur + pixels * math.min(self.span - step + 1, 1)
    end
    before = not jumps and length or before
  end
  return blur
end

local function track_view(self, steps, options)
  local poses, cameras = {}, { [self.count] = self.scene:settings().camera or {} }
  for step, changes in pairs(steps) do cameras[step - 1] = changes.camera end
  for step, seen_by in pairs(cameras) do
    poses[step] = camera.viewport(seen_by, options.size, self.scene.subject)
  end
  self.view, self.camera = { poses = poses, parts = {}, deforms = {} }, cameras[math.floor(self.span / 2)]
end

local function track_nodes(self, steps)
  local seen = {}
  for step = 1, self.count do
    for _, node in ipairs(steps[step].nodes) do
      if not seen[node] and node:exists() then
        local poses = { [self.count] = node:get() }
        for k = self.count, steps[0] and 0 or 1, -1 do poses[k - 1] = steps[k].items[node] or poses[k] end
        seen[node] = true
        self.tracks[#self.tracks + 1] = { node = node, poses = poses, parts = {}, deforms = {} }
      end
    end
  end
end

--- One for each pixel of the longest blur; past 32, for every other.
local function instants_for(blur)
  local instants = FEWEST_INSTANTS
  while instants < math.min(blur, math.max(blur / 2, 32), MOST_INSTANTS) do instants = 2 * instants end
  return blur > 0 and instants or 0
end

---@param scene luar.Scene
---@param steps table<integer, luar.StepChanges> from 1; number 0 is the one before, if there is one
---@param span number how many of them the shutter is open for
---@param options luar.RenderOptions complete
---@return luar.Motion
function Motion.new(scene, steps, span, options)
  local self = setmetatable({ scene = scene, span = span, count = #steps, tracks = {} }, Motion)
  track_view(self, steps, options)
  track_nodes(self, steps)
  local height, blur = options.size[2], 0
  for _, track in ipairs(self.tracks) do
    blur = math.max(blur, interpolate(self, track, core.motion_between, item_points, height))
  end
  self.instants = instants_for(blur + interpolate(self, self.view, view_motion, view_points, height))
  return self
end

local function pose_of(track, step, parts_back, move)
  local part = track.parts[step]
  if not part then return track.poses[step - 1] end
  local pose, deforms = track.poses[step], track.deforms[step]
  if deforms then
    pose = core.interpolate_versions(track.poses[step - 1], pose, 1 - parts_back / PARTS, deforms.jumps)
  end
  return move(pose, core.motion_power(part, parts_back))
end

local function move_item(item, motion)
  return item:transform(motion)
end

--- Moves the nodes, and gives the view.
---@param share number from 0, when the shutter opens, up to 1
---@return luar.Viewport
function Motion:pose(share)
  local parts = math.min(math.floor(share * self.span * PARTS), self.count * PARTS - 1)
  local step, parts_back = parts // PARTS + 1, PARTS - parts % PARTS
  for _, track in ipairs(self.tracks) do
    self.scene:put(track.node:number(), pose_of(track, step, parts_back, move_item))
  end
  return pose_of(self.view, step, parts_back, move_view)
end

function Motion:__close()
  for _, track in ipairs(self.tracks) do self.scene:put(track.node:number(), track.poses[self.count]) end
end

return Motion
