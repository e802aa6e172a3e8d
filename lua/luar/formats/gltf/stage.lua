--- Puts a glTF model in a scene, with its own camera and lights, and plays its animation there.
local core = require "luar.core"
local default_scene = require "luar.loaders.default_scene"
local new_scene = require("luar.scene").new
local optics = require "luar.formats.gltf.optics"

local LONGEST_SIDE, LONGEST_ANIMATION = 1280, 10000
local FRAMED_POSES = 8
local NOTHING = core.group{}

--- Gives a function that brings the scene's nodes up to date with the model. Only those that have changed are
--- touched, and one that has only moved keeps its shape, so that it gets motion blur.
local function follower(scene, asset, has_lights)
  local entries = {}
  for _, node in ipairs(asset.tree.descend(asset.roots)) do
    local is_light = has_lights and node.extensions.KHR_lights_punctual
    if node.mesh or is_light then entries[#entries + 1] = { node = node, is_light = is_light } end
  end
  local function put(holder, item) return holder and holder:replace(item) or scene:add(item) end
  return function()
    local is_visible = {}
    for _, node in ipairs(asset:visible_nodes()) do is_visible[node] = true end
    for _, entry in ipairs(entries) do
      local node, shape, transform = entry.node, nil, nil
      if is_visible[node] then shape, transform = asset:content(node) end
      shape = shape or node.mesh and NOTHING
      if shape ~= entry.shape then entry.mesh = put(entry.mesh, shape) end
      if transform and transform ~= entry.transform then entry.mesh:place(transform) end
      entry.shape, entry.transform = shape, transform
      if entry.is_light then entry.light = put(entry.light, asset:light(node, not is_visible[node])) end
    end
  end
end

--- Boxes that hold the model throughout an animation, more or less, or nil if it never shows.
local function sweep(asset, animation, length)
  local boxes = {}
  for i = FRAMED_POSES, 0, -1 do
    asset:pose(length * i / FRAMED_POSES, animation)
    local min, max = (asset:shape() or NOTHING):bounds()
    if min.x <= max.x then
      local size = max - min + 1e-3 * (max - min):length() + 1e-9
      boxes[#boxes + 1] = core.box{ center = (min + max) / 2, size = size }
    end
  end
  return boxes[1] and core.group(boxes)
end

local function size_for(aspect)
  local width, height = LONGEST_SIDE * math.min(aspect, 1), LONGEST_SIDE / math.max(aspect, 1)
  return { math.floor(width + 0.5), math.floor(height + 0.5) }
end

---@param asset luar.gltf.Asset
---@param camera? table its node. Without one, the model is framed from outside
---@param animation? table|false false for none, and nil for the default ones
---@param has_lights boolean false leaves out the model's own
---@return luar.Scene
return function(asset, camera, animation, has_lights)
  local length = 0
  if animation ~= false then
    length = math.min(asset.animations:length(animation or nil), LONGEST_ANIMATION)
    asset:pose(0, animation or nil)
  end
  local shape = asset:shape()
  local subject = length > 0 and not (camera and shape) and sweep(asset, animation, length) or nil
  if not (shape or subject) then asset.document.raise("the file has nothing to draw") end

  local scene = new_scene()
  local follow = follower(scene, asset, has_lights)
  follow()
  if camera then
    local aspect = optics.aspect(camera.camera)
    scene.camera, scene.options.size = asset:camera(camera), aspect and size_for(aspect)
  end
  if not next(scene.lights) then
    scene.studio = true
    if shape then default_scene(shape, scene) end
  end
  if length == 0 then return scene end

  rawset(scene, "subject", subject)
  scene.animation = { length = length, loop = true }
  local seen_by = scene.camera
  function scene.update(_, _, time)
    local world = asset.tree.worlds[camera]
    local changed = asset:pose(time % length, animation or nil)
    follow()
    local has_changed = camera and (changed[camera.camera] or asset.tree.worlds[camera] ~= world)
    if camera and has_changed and scene.camera == seen_by then -- unless a script has put in its own
      scene.camera = asset:camera(camera)
      seen_by = scene.camera
    end
  end
  return scene
end
