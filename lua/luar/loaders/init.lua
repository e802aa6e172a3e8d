--- Opens files by their extension.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local param = require "luar.param"
local scene = require "luar.scene"
local sources = require "luar.sources"
local tables = require "luar.tables"

--- Each module has `scene(path)`, `shape(path)` or both, and is loaded when first needed. One for models
--- with cameras and lights has `model_scene(path, upright)` too.
local LOADERS = {
  lua = "luar.loaders.scene_file",
  nff = "luar.formats.nff",
  obj = "luar.formats.obj",
  csv = "luar.formats.points",
  tsv = "luar.formats.points",
  gltf = "luar.formats.gltf",
  glb = "luar.formats.gltf",
  vrm = "luar.formats.gltf",
  ply = "luar.formats.ply",
  stl = "luar.formats.stl",
  ["3mf"] = "luar.formats.3mf",
  vox = "luar.formats.vox",
  boxels = "luar.boxels",
  lvl = "luar.level",
}

--- The rotation that makes a model upright, by its up axis. `shape` may give that as its second result.
local STANDING = {
  x = { 90, { 0, 0, 1 } }, ["-x"] = { -90, { 0, 0, 1 } }, ["-y"] = { 180, { 1, 0, 0 } },
  z = { -90, { 1, 0, 0 } }, ["-z"] = { 90, { 1, 0, 0 } },
}
local UP = { name = "up", default = "y", choices = { "y", "z", "x", "-y", "-z", "-x" } }

---@class luar.LoadOptions
---@field up? string which of a model's axes is up, where its format does not say or is wrong
---@field columns? string[] for a table of points, the headings of x, y and perhaps z
---@field scale? luar.Vector for a table of points, multiplies x, y and z, and keeps the spheres round
---@field smooth? number replaces a model's normals, and keeps edges that bend by more degrees than this

local OPTIONS = {
  smooth = check.range(0, 180),
  up = check.one_of(UP.choices),
  columns = check.that(function(list)
    return check.list_of(check.string, "strings")(list) and (#list == 2 or #list == 3)
  end, "a list of two or three headings"),
  scale = check.vector,
}

local function upright(up)
  return STANDING[up] and core.transform.rotate(STANDING[up][1], STANDING[up][2])
end

local function stand_up(model, up)
  return STANDING[up] and model:transform(upright(up)) or model
end

--- Whether a file begins as a list of boxes would. One that cannot be opened will be reported as that.
local function seems_boxels(path)
  local file <close> = io.open(path, "rb")
  if not file then return true end
  return require("luar.boxels").begins(file:read(1024) or check.raise("%s: the file is empty", path))
end

local SAVE_AS_CSV = "is a spreadsheet: save it as CSV"
local ADVICE = {
  xlsx = SAVE_AS_CSV, xls = SAVE_AS_CSV, ods = SAVE_AS_CSV, shard = "is part of a picture: use luar merge",
}

--- Boxel files go by any name. Assimp has some forty formats more.
local function guess_loader(path, extension)
  if ADVICE[extension] then check.raise("%s %s", path, ADVICE[extension]) end
  if extension == "" or extension == "txt" or seems_boxels(path) then return "luar.boxels" end
  local is_importable, load_error = core.can_import("." .. extension)
  if is_importable then return "luar.formats.imported" end
  local extensions = table.concat(tables.sorted_keys(LOADERS), ", .")
  check.raise("%s: not a kind of file that luar reads (.%s, or what else Assimp reads)%s", path, extensions,
    load_error and "; " .. load_error or "")
end

local function find_loader(what, path, options)
  path = core.resolve(path, what)
  sources.note(path)
  sources.refuse_folder(path)
  local extension = files.extension_of(path)
  local loader = require(LOADERS[extension] or guess_loader(path, extension))
  for _, name in ipairs{ "columns", "scale" } do
    if options[name] and not loader.has_columns then check.raise("%s: %s is for CSV files", what, name) end
  end
  -- A script's meshes may be in use elsewhere.
  local is_model = not (loader.scene and what == "luar.load_scene") and extension ~= "lua"
  if options.smooth and not is_model then check.raise("%s: smooth is for model files", what) end
  return loader, path
end

local function read_shape(loader, path, options)
  local shape, own_up = loader.shape(path, options)
  if options.smooth then core.smooth_model(shape, options.smooth) end
  return shape, own_up
end

local function as_scene(loaded, is_piece)
  if scene.read(loaded) then return loaded end
  local around, is_material = scene.new(), check.material(loaded)
  around:add(is_material and require("luar.loaders.material_preview")(loaded) or loaded)
  rawset(around, "made_from", is_material and "material" or is_piece and "piece" or "shape")
  return around
end

local loaders = {}

--- A model file as a shape.
---@param path string
---@param options? luar.LoadOptions
---@return luar.Shape
function loaders.load_shape(path, options)
  options = check.fields("luar.load", options, OPTIONS)
  local loader, resolved = find_loader("luar.load", path, options)
  if not loader.shape then check.raise("luar.load: %s is a whole scene: use luar.load_scene", path) end
  local model, own_up = read_shape(loader, resolved, options)
  return stand_up(model, options.up or own_up)
end

--- A glTF file, with its parts, cameras, lights and animations.
---@param path string
---@param options? { up: string?, scene: string? }
---@return luar.Model
function loaders.load_model(path, options)
  options = check.fields("luar.load_model", options, { up = OPTIONS.up, scene = check.string })
  local loader, resolved = find_loader("luar.load_model", path, options)
  if not loader.model then check.raise("luar.load_model: %s is not a glTF file: use luar.load", path) end
  return loader.model(resolved, upright(options.up), options.scene)
end

--- Whatever `luar render` opens. A lone shape, piece or material is put in a scene of its own.
---@param path string
---@param options? luar.LoadOptions for a model. Left out, `up` is a parameter
---@return luar.Scene
function loaders.load_scene(path, options)
  options = check.fields("luar.load_scene", options, OPTIONS)
  local loader, resolved = find_loader("luar.load_scene", path, options)
  local up = options.up
  if loader.model_scene then return loader.model_scene(resolved, upright(up or param.declare(UP))) end
  if not loader.scene then
    local model, own_up = read_shape(loader, resolved, options)
    up = up or param.declare(tables.merged(UP, { default = own_up }))
    return require("luar.loaders.default_scene")(stand_up(model, up))
  end
  if up then check.raise("luar.load_scene: up is for models, but %s is a whole scene", path) end
  return as_scene(loader.scene(resolved))
end

--- The same for the text of a Lua scene.
---@param text string
---@param name string for messages
---@return luar.Scene
function loaders.load_text(text, name)
  return as_scene(require("luar.loaders.scene_file").text(text, name))
end

return loaders
