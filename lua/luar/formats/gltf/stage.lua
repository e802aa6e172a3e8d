--- Puts a glTF model in a scene, with its own camera and lights, and plays its animation there.
local core = require "luar.core"
local default_scene = require "luar.loaders.default_scene"
local new_scene = require("luar.scene").new
local optics = require "luar.formats.gltf.optics"

local LONGEST_SIDE, LONGEST_ANIMATION = 1280, 10000
local FRAMED_POSES = 8
local NOTHING = core.group{}

local function visible_set(asset)
  local is_visible = {}
  for _, node in ipairs(asset:visible_nodes()) do is_visible[node] = true end
  return is_visible
end

local function can_bend(node)
  return node.mesh and (node.skin or node.weights[1]) and not node.extensions.EXT_mesh_gpu_instancing
end

--- An entry for each of the scene's nodes. Only one that holds a single mesh can deform, so a part that can
--- bend has one for each primitive.
local function list_entries(asset, has_lights)
  local entries = {}
  for _, node in ipairs(asset.tree.descend(asset.roots)) do
    if can_bend(node) then
      for i = 1, #node.mesh.primitives do entries[#entries + 1] = { node = node, piece = i } end
    elseif node.mesh then
      entries[#entries + 1] = { node = node }
    end
    if has_lights and node.extensions.KHR_lights_punctual then
      entries[#entries + 1] = { node = node, is_light = true }
    end
  end
  return entries
end

--- Gives a function that brings the scene's nodes up to date with the model. Only those that have changed are
--- touched. One that has only moved keeps its shape, and one that has bent gets a new version of it, so that
--- both get motion blur.
local function follower(scene, asset, has_lights)
  local entries = list_entries(asset, has_lights)
  local function put(entry, item)
    entry.holder = entry.holder and entry.holder:replace(item) or scene:add(item)
  end
  local function follow_mesh(entry, shape, transform)
    if shape and entry.piece then shape = asset:piece(entry.node, entry.piece) end
    shape = shape or NOTHING
    if shape ~= entry.shape then
      put(entry, entry.piece and entry.holder and core.as_next_version(shape, entry.holder:get()) or shape)
    end
    if transform and transform ~= entry.transform then entry.holder:place(transform) end
    entry.shape, entry.transform = shape, transform
  end
  return function()
    local is_visible = visible_set(asset)
    for _, entry in ipairs(entries) do
      if entry.is_light then
        put(entry, asset:light(entry.node, not is_visible[entry.node]))
      elseif is_visible[entry.node] then
        follow_mesh(entry, asset:content(entry.node))
      else
        follow_mesh(entry)
      end
    end
  end
end

--- For a model that stands still, which needs nothing kept about each part.
local function add_once(scene, asset, parts, has_lights)
  for _, part in ipairs(parts) do scene:add(part) end
  if not (has_lights and asset:nodes_with("light")[1]) then return end
  local is_visible = visible_set(asset)
  for _, node in ipairs(asset:nodes_with "light") do scene:add(asset:light(node, not is_visible[node])) end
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
  local shape, parts = asset:shape()
  local subject = length > 0 and not (camera and shape) and sweep(asset, animation, length) or nil
  if not (shape or subject) then asset.document.raise("the file has nothing to draw") end

  local scene = new_scene()
  local follow = length > 0 and follower(scene, asset, has_lights)
  if follow then follow() else add_once(scene, asset, parts, has_lights) end
  if camera then
    local aspect = optics.aspect(camera.camera)
    scene.camera, scene.options.size = asset:camera(camera), aspect and size_for(aspect)
  end
  if not next(scene.lights) then
    scene.studio = true
    if shape then default_scene(shape, scene) end
  end
  if not follow then return scene end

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
