--- The properties of glTF 2.0 and its extensions that luar reads, with their defaults.
local R = require "luar.formats.gltf.readers"
local tables = require "luar.tables"

local REQUIRED, always, boolean, index, list = R.REQUIRED, R.always, R.boolean, R.index, R.list
local number, numbers, object, one_of, size = R.number, R.numbers, R.object, R.one_of, R.size

local schema = {}

--- The size of each componentType.
schema.COMPONENT_BYTES = {
  [5120] = 1, [5121] = 1, [5122] = 2, [5123] = 2, [5124] = 4, [5125] = 4, [5126] = 4,
}
schema.NO_MATRIX = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
schema.WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT2 = 4, MAT3 = 9, MAT4 = 16 }

local function choices(...)
  local set = {}
  for _, choice in ipairs{ ... } do set[choice] = true end
  return set
end

local WHITE, BLACK, NAME = { 1, 1, 1 }, { 0, 0, 0 }, R.string()
local ATTRIBUTES = R.map(index("accessors", REQUIRED))

local MESHOPT = object{
  buffer = index("buffers", REQUIRED), byteOffset = size(0), byteLength = size(REQUIRED),
  byteStride = size(REQUIRED), count = size(REQUIRED),
  mode = one_of(choices("ATTRIBUTES", "TRIANGLES", "INDICES"), REQUIRED),
  filter = one_of(choices("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"), "NONE"),
}

local BUFFER_VIEW = object{
  buffer = index("buffers", REQUIRED), byteOffset = size(0), byteLength = size(REQUIRED),
  byteStride = size(0),
  extensions = { EXT_meshopt_compression = MESHOPT, KHR_meshopt_compression = MESHOPT },
}

local ACCESSOR = object{
  bufferView = index "bufferViews", byteOffset = size(0), count = size(REQUIRED), normalized = boolean(false),
  componentType = one_of(schema.COMPONENT_BYTES, REQUIRED), type = one_of(schema.WIDTHS, REQUIRED),
  sparse = object{
    count = size(REQUIRED),
    indices = always(object{
      bufferView = index("bufferViews", REQUIRED), byteOffset = size(0),
      componentType = one_of(choices(5121, 5123, 5125), REQUIRED),
    }),
    values = always(object{ bufferView = index("bufferViews", REQUIRED), byteOffset = size(0) }),
  },
}

local SOURCE = object{ source = index "images" }
local TEXTURE = object{
  source = index "images", sampler = index "samplers", extensions = { EXT_texture_webp = SOURCE },
}

--- A reference to a texture. `is_linear` is false for colours, and where only alpha is read, which can then
--- share an image with them.
local function texture(is_linear, own_fields)
  local read = object(tables.merged(own_fields or {}, {
    index = index("textures", REQUIRED), texCoord = size(0),
    extensions = {
      KHR_texture_transform = object{
        offset = numbers{ 0, 0 }, rotation = number(0), scale = numbers{ 1, 1 }, texCoord = size(),
      },
    },
  }))
  return function(value, reading)
    local info = read(value, reading)
    if info then info.is_linear, reading.textures[#reading.textures + 1] = is_linear, info end
    return info
  end
end

local COLOR_MAP, ALPHA_MAP, DATA_MAP = texture(false), texture(false), texture(true)
local NORMAL_MAP = texture(true, { scale = number(1) })

local MATERIAL_EXTENSIONS = {
  KHR_materials_anisotropy = object{
    anisotropyStrength = number(0), anisotropyRotation = number(0), anisotropyTexture = DATA_MAP,
  },
  KHR_materials_clearcoat = object{
    clearcoatFactor = number(0), clearcoatTexture = DATA_MAP, clearcoatNormalTexture = NORMAL_MAP,
    clearcoatRoughnessFactor = number(0), clearcoatRoughnessTexture = DATA_MAP,
  },
  KHR_materials_diffuse_transmission = object{
    diffuseTransmissionFactor = number(0), diffuseTransmissionTexture = ALPHA_MAP,
    diffuseTransmissionColorFactor = numbers(WHITE), diffuseTransmissionColorTexture = COLOR_MAP,
  },
  KHR_materials_dispersion = always(object{ dispersion = number(0) }),
  KHR_materials_emissive_strength = always(object{ emissiveStrength = number(1) }),
  KHR_materials_ior = always(object{ ior = number(1.5) }),
  KHR_materials_iridescence = object{
    iridescenceFactor = number(0), iridescenceTexture = DATA_MAP, iridescenceIor = number(1.3),
    iridescenceThicknessMinimum = number(100), iridescenceThicknessMaximum = number(400),
    iridescenceThicknessTexture = DATA_MAP,
  },
  KHR_materials_pbrSpecularGlossiness = object{
    diffuseFactor = numbers{ 1, 1, 1, 1 }, diffuseTexture = COLOR_MAP, specularFactor = numbers(WHITE),
    glossinessFactor = number(1), specularGlossinessTexture = COLOR_MAP,
  },
  KHR_materials_sheen = object{
    sheenColorFactor = numbers(BLACK), sheenColorTexture = COLOR_MAP,
    sheenRoughnessFactor = number(0), sheenRoughnessTexture = ALPHA_MAP,
  },
  KHR_materials_specular = always(object{
    specularFactor = number(1), specularTexture = ALPHA_MAP,
    specularColorFactor = numbers(WHITE), specularColorTexture = COLOR_MAP,
  }),
  KHR_materials_transmission = object{ transmissionFactor = number(0), transmissionTexture = DATA_MAP },
  KHR_materials_unlit = object{},
  KHR_materials_volume = always(object{
    thicknessFactor = number(0), attenuationDistance = number(math.huge), attenuationColor = numbers(WHITE),
  }),
}

local MATERIAL_FIELDS = object{
  name = NAME, doubleSided = boolean(false),
  alphaMode = one_of(choices("OPAQUE", "MASK", "BLEND"), "OPAQUE"), alphaCutoff = number(0.5),
  pbrMetallicRoughness = always(object{
    baseColorFactor = numbers{ 1, 1, 1, 1 }, baseColorTexture = COLOR_MAP,
    metallicFactor = number(1), roughnessFactor = number(1), metallicRoughnessTexture = DATA_MAP,
  }),
  normalTexture = NORMAL_MAP, occlusionTexture = texture(true, { strength = number(1) }),
  emissiveFactor = numbers(BLACK), emissiveTexture = COLOR_MAP,
  extensions = MATERIAL_EXTENSIONS,
}

--- A material also gets `textures`, a list of all its references to them.
local function read_material(value, reading, into)
  reading.textures = {}
  local material = MATERIAL_FIELDS(value, reading, into)
  material.textures = reading.textures
  return material
end

local PRIMITIVE = object{
  attributes = ATTRIBUTES, targets = list(ATTRIBUTES), indices = index "accessors",
  material = index "materials", mode = one_of(choices(0, 1, 2, 3, 4, 5, 6), 4),
  extensions = {
    KHR_draco_mesh_compression = object{
      bufferView = index("bufferViews", REQUIRED), attributes = R.map(size(REQUIRED)),
    },
    KHR_materials_variants = always(object{
      mappings = list(object{ material = index("materials", REQUIRED), variants = list(index "variants") }),
    }),
  },
}

local NODE = object{
  name = NAME, children = list(index "nodes"), mesh = index "meshes", skin = index "skins",
  camera = index "cameras", weights = list(number()),
  matrix = numbers(schema.NO_MATRIX),
  translation = numbers{ 0, 0, 0 }, rotation = numbers{ 0, 0, 0, 1 }, scale = numbers{ 1, 1, 1 },
  extensions = {
    EXT_mesh_gpu_instancing = object{ attributes = ATTRIBUTES },
    KHR_lights_punctual = object{ light = index("lights", REQUIRED) },
    KHR_node_visibility = always(object{ visible = boolean(true) }),
  },
}

local CAMERA = object{
  name = NAME,
  perspective = object{ yfov = number(REQUIRED), aspectRatio = number() },
  orthographic = object{ xmag = number(REQUIRED), ymag = number(REQUIRED) },
}

local LIGHT = object{
  type = one_of(choices("directional", "point", "spot"), REQUIRED),
  color = numbers(WHITE), intensity = number(1), range = number(math.huge),
  spot = always(object{ innerConeAngle = number(0), outerConeAngle = number(math.pi / 4) }),
}

local ANIMATION = object{
  name = NAME,
  samplers = list(object{
    input = index("accessors", REQUIRED), output = index("accessors", REQUIRED),
    interpolation = one_of(choices("LINEAR", "STEP", "CUBICSPLINE"), "LINEAR"),
  }),
  channels = list(object{
    sampler = size(REQUIRED),
    target = always(object{
      node = index "nodes", path = R.string(REQUIRED),
      extensions = { KHR_animation_pointer = object{ pointer = R.string(REQUIRED) } },
    }),
  }),
}

--- The readers of the items of the file's own lists.
local LISTS = {
  accessors = ACCESSOR, animations = ANIMATION, bufferViews = BUFFER_VIEW, cameras = CAMERA,
  materials = read_material, nodes = NODE, textures = TEXTURE,
  buffers = object{ uri = R.string(), byteLength = size(REQUIRED) },
  images = object{ uri = R.string(), bufferView = index "bufferViews" },
  meshes = object{ name = NAME, primitives = list(PRIMITIVE), weights = list(number()) },
  samplers = object{ magFilter = size(), wrapS = size(), wrapT = size() },
  scenes = object{ name = NAME, nodes = list(index "nodes") },
  skins = object{ joints = list(index "nodes"), inverseBindMatrices = index "accessors" },
}

local ROOT = {
  scene = index "scenes",
  extensions = {
    KHR_lights_punctual = always(object{ lights = list(LIGHT, "lights") }),
    KHR_materials_variants = always(object{ variants = list(object{ name = NAME }, "variants") }),
  },
}
for name, read in pairs(LISTS) do ROOT[name] = list(read, name) end
local read_root = object(ROOT)

local read_preamble = object{
  asset = always(object{ version = R.string(REQUIRED), generator = R.string("") }),
  extensionsUsed = list(R.string()), extensionsRequired = list(R.string()),
}

--- Empty tables for the items of the list at the end of these keys, so that indices can point ahead.
local function placeholders(value, ...)
  for _, key in ipairs{ ... } do value = type(value) == "table" and value[key] end
  local items = {}
  for i = 1, type(value) == "table" and #value or 0 do items[i] = {} end
  return items
end

--- What says whether the rest can be read.
---@param json table
---@param raise function
---@return table
function schema.preamble(json, raise)
  return read_preamble(json, { raise = raise, trail = {}, lists = {}, extensions = {}, textures = {} })
end

---@param json table
---@param raise function
---@return table root, table<string, true> extensions that its objects have
function schema.read(json, raise)
  local lists = {
    lights = placeholders(json, "extensions", "KHR_lights_punctual", "lights"),
    variants = placeholders(json, "extensions", "KHR_materials_variants", "variants"),
  }
  for name in pairs(LISTS) do lists[name] = placeholders(json, name) end
  local reading = { raise = raise, trail = {}, lists = lists, extensions = {}, textures = {} }
  local root = read_root(json, reading)
  root.default_material = read_material({}, reading)
  return root, reading.extensions
end

schema.MATERIAL_EXTENSIONS = tables.sorted_keys(MATERIAL_EXTENSIONS)

return schema
