--- glTF 2.0. These modules read the JSON and choose materials and poses. src/formats/gltf makes the meshes.
local check = require "luar.check"
local new_asset = require "luar.formats.gltf.asset"
local new_model = require "luar.formats.gltf.model"
local open_document = require "luar.formats.gltf.document"
local param = require "luar.param"

local DEFAULT, NONE = "default", "none"

local gltf = {}

---@param path string
---@return luar.Shape
function gltf.shape(path)
  local document = open_document(path)
  return new_asset(document):shape() or document.raise("the file has nothing to draw")
end

---@param path string
---@param upright? luar.Transform
---@param scene? string
---@return luar.Model
function gltf.model(path, upright, scene)
  return new_model(new_asset(open_document(path), upright), function(names)
    return scene and check.value("luar.load_model", "scene", check.one_of(names), scene)
  end)
end

--- Offers any names as a parameter. Gives one of them, nil for the default, or false for none.
local function choose(name, names, allows_none)
  if #names == 0 then return nil end
  local choices = table.move(names, 1, #names, 2, { DEFAULT })
  choices[#choices + 1] = allows_none and NONE or nil
  local choice = param.declare{ name = name, default = DEFAULT, choices = choices }
  if choice == DEFAULT then return nil end
  return not (allows_none and choice == NONE) and choice
end

--- The model with its own camera, lights and animation.
---@param path string
---@param upright? luar.Transform
---@return luar.Scene
function gltf.model_scene(path, upright)
  local asset = new_asset(open_document(path), upright)
  local model = new_model(asset, function(names) return #names > 1 and choose("scene", names) or nil end)
  return model:variant(choose("variant", model.variants) or nil):scene{
    camera = choose("camera", model.cameras, true),
    animation = choose("animation", model.animations, true),
    lights = asset:nodes_with("light")[1] and param.declare("lights", true),
  }
end

return gltf
