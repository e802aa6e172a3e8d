--- What `luar.load_model` gives: a glTF file whose parts, materials, cameras and animations have names.
local check = require "luar.check"
local core = require "luar.core"
local matrix = require "luar.formats.gltf.matrix"
local stage = require "luar.formats.gltf.stage"

--- Its fields list the names that its methods take. Methods that change it give it back, for chaining.
---@class luar.Model
---@field parts string[]
---@field materials string[]
---@field cameras string[]
---@field animations string[]
---@field variants string[]
---@field scenes string[]
local Model = { __name = "luar.model" }
Model.__index = Model

--- By model: its asset, and for each kind of name the lists of the file's objects that have each.
local private = setmetatable({}, { __mode = "k" })

--- Gives the names in order, and the objects by name. `names_of` gives up to two for an object. One that
--- has none is called by its kind and number, if a kind is given.
local function index_names(objects, names_of, kind)
  local names, by_name = {}, {}
  local function add(name, object)
    if not name or name == "" then return false end
    if not by_name[name] then names[#names + 1], by_name[name] = name, {} end
    table.insert(by_name[name], object)
    return true
  end
  for i, object in ipairs(objects) do
    local first, second = names_of(object)
    local has_first, has_second = add(first, object), second ~= first and add(second, object)
    if kind and not (has_first or has_second) then add(kind .. " " .. i, object) end
  end
  return names, by_name
end

local function own_name(object) return object.name end
local function part_names(node) return node.name, node.mesh and node.mesh.name end
local function camera_names(node) return node.name, node.camera.name end

local function asset_of(self, method, takes, ...)
  check.self(self, Model, "model:" .. method)
  check.no_more("model:" .. method, takes, ...)
  return private[self].asset
end

local MOST_LISTED = 8

--- Such as "model.parts has 'door', 'wheel'", for a message.
local function list_names(self, kind)
  local names = self[kind]
  if #names == 0 then return ("model.%s is empty"):format(kind) end
  local listed = table.concat(names, "', '", 1, math.min(#names, MOST_LISTED))
  local more = #names > MOST_LISTED and (" and %d more"):format(#names - MOST_LISTED) or ""
  return ("model.%s has '%s'%s"):format(kind, listed, more)
end

--- The objects that have a name, under the first of these kinds that has it, and that kind.
local function find(self, method, name, ...)
  check.value("model:" .. method, "the name", check.string, name)
  local nearest, lists = nil, {}
  for _, kind in ipairs{ ... } do
    local found = private[self][kind][name]
    if found then return found, kind end
    for _, known in ipairs(self[kind]) do nearest = nearest or core.nearest_name(name, known) end
    lists[#lists + 1] = list_names(self, kind)
  end
  check.raise("model:%s: '%s' is not in model.%s (%s)", method, name, table.concat({ ... }, " or model."),
    nearest and ("did you mean '%s'?"):format(nearest) or table.concat(lists, "; "))
end

local function find_one(self, method, name, kind)
  return name ~= nil and find(self, method, name, kind)[1] or nil
end

--- The whole model as it now stands, or one part with those under it, even if that is hidden.
---@param part? string
---@return luar.Shape
function Model:shape(part, ...)
  local asset = asset_of(self, "shape", "a part's name", ...)
  return asset:shape(part ~= nil and find(self, "shape", part, "parts") or nil) or core.group{}
end

--- Where a part now stands, such as a joint to fix something to. Nil if it is scaled to nothing.
---@param part string
---@return luar.Transform?
function Model:placement(part, ...)
  local asset = asset_of(self, "placement", "a part's name", ...)
  return matrix.to_transform(asset.tree.worlds[find(self, "placement", part, "parts")[1]])
end

--- Gives another material to a part and those under it, or else to all that has the material of that name.
---@param name string
---@param material luar.Material
---@return luar.Model
function Model:restyle(name, material, ...)
  local asset = asset_of(self, "restyle", "a name and a material", ...)
  local found, kind = find(self, "restyle", name, "parts", "materials")
  check.value("model:restyle", "the material", check.material, material)
  asset:restyle(kind == "parts" and found or {}, kind == "materials" and found or {}, material)
  return self
end

local function set_shown(self, method, is_shown, part, ...)
  local asset = asset_of(self, method, "a part's name", ...)
  for _, node in ipairs(find(self, method, part, "parts")) do asset.shown[node] = is_shown end
  return self
end

--- Leaves out a part and those under it.
---@param part string
---@return luar.Model
function Model:hide(part, ...)
  return set_shown(self, "hide", false, part, ...)
end

---@param part string
---@return luar.Model
function Model:show(part, ...)
  return set_shown(self, "show", true, part, ...)
end

--- Chooses a variant of the materials, or with no name the file's own.
---@param name? string
---@return luar.Model
function Model:variant(name, ...)
  asset_of(self, "variant", "a name", ...):choose_variant(find_one(self, "variant", name, "variants"))
  return self
end

--- With no time, it goes back to the pose that it has in no animation.
---@param time? number seconds
---@param animation? string
---@return luar.Model
function Model:pose(time, animation, ...)
  local asset = asset_of(self, "pose", "a time and an animation's name", ...)
  if time ~= nil or animation ~= nil then check.value("model:pose", "the time", check.number, time) end
  asset:pose(time, find_one(self, "pose", animation, "animations"))
  return self
end

---@param animation? string
---@return number seconds
function Model:length(animation, ...)
  local asset = asset_of(self, "length", "an animation's name", ...)
  return asset.animations:length(find_one(self, "length", animation, "animations"))
end

--- With no name the first, if there is one.
---@param name? string
---@return luar.Camera?
function Model:camera(name, ...)
  local asset = asset_of(self, "camera", "a name", ...)
  local node = find_one(self, "camera", name == nil and self.cameras[1] or name, "cameras")
  return node and asset:camera(node)
end

---@return luar.Light[]
function Model:lights(...)
  local asset, lights = asset_of(self, "lights", "nothing", ...), {}
  for _, node in ipairs(asset:visible_nodes()) do
    lights[#lights + 1] = node.extensions.KHR_lights_punctual and asset:light(node)
  end
  return lights
end

local function name_or_false(value)
  if value == false or type(value) == "string" then return value end
  return nil, "a name or false"
end

local SCENE_OPTIONS = { camera = name_or_false, animation = name_or_false, lights = check.boolean }

--- The scene that `luar render` draws, which plays the model's animation.
---@param options? { camera: string|false?, animation: string|false?, lights: boolean? } false for none
---@return luar.Scene
function Model:scene(options, ...)
  local asset = asset_of(self, "scene", "a table of options", ...)
  options = check.fields("model:scene", options, SCENE_OPTIONS)
  local camera, animation = options.camera, options.animation
  if camera == nil then camera = self.cameras[1] end
  return stage(asset, camera and find_one(self, "scene", camera, "cameras") or nil,
    animation and find_one(self, "scene", animation, "animations"), options.lights ~= false)
end

check.publish_methods(Model)

---@param asset luar.gltf.Asset
---@param choose_scene fun(names: string[]): string? gives nil for the file's default
---@return luar.Model
return function(asset, choose_scene)
  local model, own, root = {}, { asset = asset }, asset.document.root
  model.scenes, own.scenes = index_names(root.scenes, own_name, "scene")
  local scene = choose_scene(model.scenes)
  if scene then asset.roots = own.scenes[scene][1].nodes end
  model.parts, own.parts = index_names(asset.tree.descend(asset.roots), part_names)
  model.materials, own.materials = index_names(root.materials, own_name)
  model.cameras, own.cameras = index_names(asset:nodes_with "camera", camera_names, "camera")
  model.animations, own.animations = index_names(root.animations, own_name, "animation")
  local variants = root.extensions.KHR_materials_variants.variants
  model.variants, own.variants = index_names(variants, own_name, "variant")
  private[model] = own
  return setmetatable(model, Model)
end
