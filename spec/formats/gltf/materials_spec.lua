local assert = require "luassert"
local gltf = require "spec.support.gltf"
local luar = require "luar"
local models = require "spec.support.models"
local pictures = require "spec.support.pictures"

local M, expect, vec3 = luar.material, pictures.expect, luar.vec3
local RED, GREEN, BLUE = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }
local QUARTERS, HALVES = { "ff0000ff 00ff00ff", "0000ffff ffffff00" }, { "ff0000ff 0000ffff" }
local NEAREST = { magFilter = 9728 }
local TILTED = { "bf80eeff" } -- the normal (0.5, 0, 0.87)
local FRONT = pictures.meter({ 0.2, 0.1, 9 }, { 0.2, 0.1, 0 })
local PANE = 0.96 / 1.04 -- what passes two faces that each reflect 4%

local function color(file, x, y) return models.color(file:load(), x or 0.2, y or 0.1) end

local function seen(file, contents, options)
  table.insert(contents, 1, (file:load()))
  contents.camera = contents.camera or FRONT
  return pictures.radiance(contents, options)
end

--- How much of a small, far lamp shows straight through it.
local function clarity(file)
  local function lamp(direction) return direction.z < -0.9999 and 1 or 0 end
  return seen(file, { sky = lamp }, { mode = "path", samples = 64 })
end

local function normal(file) return seen(file, {}, { pass = "normal" }) end

local function glossy()
  local file = gltf.square()
  file.extensions.KHR_materials_specular, file.pbr.roughnessFactor = nil, 0
  return file
end

describe("glTF textures", function()
  it("are the right way up, and multiply the factor and the vertices' colours", function()
    local file = gltf.square()
    file.pbr.baseColorTexture = file:texture(QUARTERS)
    expect(RED, color(file, -0.5, 0.5))
    expect(BLUE, color(file, -0.5, -0.5))
    file.pbr.baseColorFactor = { 0.5, 0.5, 1, 1 }
    file.attributes.COLOR_0 = file:uniform("VEC4", { 255, 51, 0, 255 }, gltf.UBYTE, true)
    expect({ 0.5, 0.1, 0 }, color(file, 0.5, -0.5))
  end)

  it("follow a transform", function()
    local file = gltf.square()
    local transform = { offset = { 0.15, 0.55 }, rotation = math.pi / 2, scale = { 0.5, 2 } }
    file.pbr.baseColorTexture = file:texture(QUARTERS, { extensions = { KHR_texture_transform = transform } })
    -- The file's uv (0.6, 0.3) is scaled to (0.3, 0.6), turned to (0.6, -0.3) and moved to (0.75, 0.25).
    expect(GREEN, color(file, 0.2, 0.4))
  end)

  it("follow a sampler's filter and wrapping", function()
    local wraps = { [10497] = { RED, BLUE }, [33071] = { BLUE, BLUE }, [33648] = { BLUE, RED } }
    for wrap, expected in pairs(wraps) do
      local file, twice = gltf.square(), { extensions = { KHR_texture_transform = { scale = { 2, 1 } } } }
      file.pbr.baseColorTexture = file:texture(HALVES, twice, { wrapS = wrap, magFilter = 9728 })
      expect(expected[1], color(file, 0.45))
      expect(expected[2], color(file, 0.55))
    end
  end)

  it("use either set of uvs, or both", function()
    local file = gltf.square()
    file.attributes.TEXCOORD_1 = file:uniform("VEC2", { 0.9, 0.5 })
    file.material.emissiveFactor = { 1, 1, 1 }
    file.material.emissiveTexture = file:texture(HALVES, { texCoord = 1 }, NEAREST)
    local left = pictures.meter({ -0.5, 0, 9 }, { -0.5, 0, 0 })
    expect(BLUE, seen(file, { camera = left }))
    file.pbr.baseColorTexture = file:texture(HALVES, {}, NEAREST)
    expect({ 1, 0, 1 }, seen(file, { camera = left, ambient = 1 }))
  end)

  it("are found by percent-encoded names, and by names that should have been", function()
    for _, name in ipairs{ "my tex.tga", "my%20tex.tga" } do
      local file = gltf.square()
      file.pbr.baseColorTexture = file:texture(HALVES)
      file.root.images[1] = { uri = "my%20tex.tga" }
      local shape = models.load("m.glb", file:glb(), { [name] = models.picture{ "ff0000ff" } })
      expect(RED, models.color(shape, 0, 0.1))
    end
  end)

  it("may be WebP", function()
    local file = gltf.square()
    file.pbr.baseColorTexture = file:texture{ "0000ffff" }
    local red = "data:image/webp;base64,UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ/Y/+ByKi/wEA"
    local image = file:add("images", { uri = red })
    file.root.textures[1].extensions = { EXT_texture_webp = { source = image } }
    expect(RED, color(file))
  end)

  it("get one warning when they are missing", function()
    local file = gltf.square()
    file.pbr.baseColorTexture, file.material.emissiveTexture = file:texture(HALVES), { index = 0 }
    file.root.images[1], file.material.emissiveFactor = { uri = "gone.png" }, { 1, 1, 1 }
    assert.matches("^[^\n]*m.glb: cannot find the texture 'gone.png'$", select(2, file:load()))
    expect(0, seen(file, {}))
  end)
end)

describe("glTF normal maps", function()
  it("tilt as far whatever the scale of the uvs", function()
    for _, u in ipairs{ 1, 1 / 16, 8 } do
      local file = gltf.square()
      file.attributes.TEXCOORD_0 = file:accessor("VEC2", { 0, 1, u, 1, u, 0, 0, 0 })
      file.material.normalTexture = file:texture(TILTED)
      expect({ 0.5, 0, 0.866 }, normal(file), 0.01)
    end
  end)

  it("have green upwards, and a scale", function()
    local file = gltf.square()
    file.material.normalTexture = file:texture({ "80bfeeff" }, { scale = 2 })
    expect(vec3(0, 1, 0.866):unit(), normal(file), 0.01)
  end)

  it("follow the mesh's tangents and their handedness", function()
    local file = gltf.square()
    file.material.normalTexture = file:texture{ "bfa6e6ff" } -- (0.5, 0.3, 0.81)
    for _, hand in ipairs{ 1, -1 } do
      file.attributes.TANGENT = file:uniform("VEC4", { 0, 1, 0, hand })
      expect({ -0.3 * hand, 0.5, 0.81 }, normal(file), 0.015)
    end
  end)
end)

describe("glTF alpha", function()
  it("counts as its mode says, from the factor, the texture and the vertices", function()
    local file = gltf.square()
    file.pbr.baseColorFactor, file.pbr.baseColorTexture = { 0, 0, 0, 0.5 }, file:texture{ "ffffffcc" }
    file.attributes.COLOR_0 = file:uniform("VEC4", { 1, 1, 1, 0.5 })
    expect(0, seen(file, { sky = 1 }))
    file.material.alphaMode = "BLEND"
    expect(1 - 0.5 * 0.8 * 0.5, seen(file, { sky = 1 }))
    file.material.alphaMode = "MASK"
    expect(1, seen(file, { sky = 1 }))
    file.material.alphaCutoff = 0.19
    expect(0, seen(file, { sky = 1 }))
  end)

  it("of 0 at the vertices hides a surface", function()
    local file = gltf.square()
    file.material.alphaMode, file.attributes.COLOR_0 = "BLEND", file:uniform("VEC4", { 0, 0, 0, 0 })
    expect(1, seen(file, { sky = 1 }))
  end)
end)

describe("glTF materials", function()
  it("have one side, unless they say otherwise", function()
    local file, behind = gltf.square(), pictures.meter({ 0.2, 0.1, -9 }, { 0.2, 0.1, 0 })
    file.pbr.baseColorFactor = { 0, 0, 0, 1 }
    expect(1, seen(file, { sky = 1, camera = behind }))
    file.material.doubleSided = true
    expect(0, seen(file, { sky = 1, camera = behind }))
  end)

  it("may be unlit, with the vertices' colours", function()
    local file = gltf.square()
    file.extensions.KHR_materials_unlit, file.pbr.baseColorFactor = {}, { 1, 0.5, 0, 1 }
    expect({ 1, 0.5, 0 }, seen(file, { luar.light.sun() }))
    file.attributes.COLOR_0 = file:uniform("VEC3", { 0.5, 1, 1 })
    expect({ 0.5, 0.5, 0 }, seen(file, {}))
  end)

  it("emit with their strength", function()
    local file = gltf.square()
    file.material.emissiveFactor = { 1, 0.5, 0 }
    file.extensions.KHR_materials_emissive_strength = { emissiveStrength = 10 }
    expect({ 10, 5, 0 }, seen(file, {}))
  end)

  it("keep ambient light out by their occlusion", function()
    local file = gltf.square()
    file.material.occlusionTexture = file:texture({ "00ffffff" }, { strength = 0.75 })
    expect(0.25, seen(file, { ambient = 1 }))
  end)

  it("take metalness from blue", function()
    local file = glossy()
    file.pbr.baseColorFactor, file.pbr.metallicFactor = { 1, 0.5, 0, 1 }, 1
    file.pbr.metallicRoughnessTexture = file:texture{ "00ffffff" }
    expect({ 1, 0.5, 0 }, seen(file, { sky = 1, ambient = 0 }))
  end)

  it("reflect as their index, specular factor and specular colour say", function()
    local file = glossy()
    file.pbr.baseColorFactor, file.extensions.KHR_materials_ior = { 0, 0, 0, 1 }, { ior = 2 }
    expect(1 / 9, seen(file, { sky = 1 }), 0.01)
    local specular = { specularTexture = file:texture{ "ffffff80" }, specularColorFactor = { 4, 1, 0.5 } }
    file.extensions.KHR_materials_specular = specular
    expect(vec3(4, 1, 0.5) / 9 * (128 / 255), seen(file, { sky = 1 }), 0.01)
  end)

  it("may be specular-glossiness, whose diffuse light is what the strongest channel leaves", function()
    local file = glossy()
    local fields = { diffuseTexture = file:texture{ "ff0000ff" }, specularFactor = { 0, 0, 0 } }
    file.extensions.KHR_materials_pbrSpecularGlossiness = fields
    expect(RED, seen(file, { sky = 1 }), 0.01)
    fields.specularFactor = { 0.1, 0.6, 0.3 }
    expect({ 0.1 + 0.4, 0.6, 0.3 }, seen(file, { sky = 1 }), 0.02)
  end)

  it("transmit by their factor and texture, and are blurred by their roughness alone", function()
    local file, fields = glossy(), { transmissionFactor = 0.5 }
    file.extensions.KHR_materials_transmission = fields
    expect(PANE / 2, clarity(file), 0.02)
    fields.transmissionFactor, file.pbr.roughnessFactor = 1, 1
    file.pbr.metallicRoughnessTexture = file:texture{ "ff00ffff" }
    expect(PANE, clarity(file), 0.02)
    fields.transmissionTexture = file:texture{ "00ffffff" }
    assert.is_true(clarity(file).x < 0.01)
  end)

  it("bend and absorb light only with a volume", function()
    local file = glossy()
    -- A wedge, which is 1.2 thick where the camera looks.
    local positions = { -1, -1, 0, 1, -1, 0, 1, -1, 2, -1, 1, 0, 1, 1, 0, 1, 1, 2 }
    local indices = { 0, 1, 2, 3, 5, 4, 0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2, 0, 2, 5, 0, 5, 3 }
    file.primitive.attributes = { POSITION = file:accessor("VEC3", positions) }
    file.primitive.indices = file:accessor("SCALAR", indices, gltf.UINT)
    file.extensions.KHR_materials_transmission = { transmissionFactor = 1 }
    assert.is_true(clarity(file).x > 0.8)
    file.extensions.KHR_materials_volume =
      { thicknessFactor = 1, attenuationDistance = 0.6, attenuationColor = { 1, 0.5, 0.2 } }
    assert.is_true(clarity(file).x < 0.01)
    file.extensions.KHR_materials_ior = { ior = 1 }
    expect({ 1, 0.25, 0.04 }, clarity(file), 0.01)
  end)

  it("fill a volume that has small holes, and warn of one that is open", function()
    local file = glossy()
    file.extensions.KHR_materials_transmission = { transmissionFactor = 1 }
    file.extensions.KHR_materials_ior = { ior = 1 }
    file.extensions.KHR_materials_volume =
      { thicknessFactor = 1, attenuationDistance = 0.1, attenuationColor = { 1, 0.5, 0.2 } }
    assert.matches("is not closed", select(2, file:load()))
    -- The two faces of a slab, and not its edges.
    local positions = table.move({ -1, -1, -0.1, 1, -1, -0.1, 1, 1, -0.1, -1, 1, -0.1 }, 1, 12, 13,
      { table.unpack(gltf.CORNERS) })
    file.primitive.attributes = { POSITION = file:accessor("VEC3", positions) }
    file.primitive.indices = file:accessor("SCALAR", { 0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6 }, gltf.UBYTE)
    assert.are.equal("", select(2, file:load()))
    expect({ 1, 0.5, 0.2 }, clarity(file), 0.01)
  end)

  it("pass diffuse light through in a colour of its own", function()
    local file, sun = gltf.square(), luar.light.sun{ direction = { 0, 0, -1 }, intensity = math.pi }
    file.pbr.baseColorFactor, file.pbr.metallicFactor = { 1, 0, 0, 1 }, 0.5
    file.extensions.KHR_materials_diffuse_transmission =
      { diffuseTransmissionFactor = 0.4, diffuseTransmissionColorFactor = { 0, 1, 0.5 } }
    expect({ 0, 0.2, 0.1 }, seen(file, { sun }), 0.01)
  end)

  it("keep their coat smooth over a normal map", function()
    local file = gltf.square()
    file.pbr.baseColorFactor, file.material.normalTexture = { 0, 0, 0, 1 }, file:texture(TILTED)
    file.extensions.KHR_materials_clearcoat = { clearcoatFactor = 1 }
    local function overhead(direction) return direction.z > 0.999 and 1 or 0 end
    expect(0.04, seen(file, { sky = overhead }), 0.01)
    file.extensions.KHR_materials_clearcoat.clearcoatNormalTexture = file.material.normalTexture
    assert.is_true(seen(file, { sky = overhead }).x < 0.001)
  end)

  it("have the layers of principled", function()
    -- glTF's widths for this anisotropy are 0.25 + 0.75 * 0.6 ^ 2 = 0.52 and 0.25.
    local brushed = { anisotropy = 1 - 0.25 / 0.52, roughness = ((0.52 ^ 2 + 0.25 ^ 2) / 2) ^ 0.25 }
    local base = { color = 0.2, roughness = 0.5 }
    local function principled(fields) return M.principled(pictures.with(base, fields)) end
    for name, case in pairs{
      sheen = { { sheenColorFactor = { 1, 0.5, 0 }, sheenRoughnessFactor = 0.7 },
        principled{ sheen = { 1, 0.5, 0 }, sheen_roughness = 0.7 } },
      clearcoat = { { clearcoatFactor = 0.8, clearcoatRoughnessFactor = 0.3 },
        principled{ coat = 0.8, coat_roughness = 0.3 } },
      anisotropy = { { anisotropyStrength = 0.6, anisotropyRotation = math.pi / 6 },
        principled(pictures.with(brushed, { anisotropy_angle = 30 })) },
      iridescence = { { iridescenceFactor = 0.5, iridescenceThicknessMaximum = 300 },
        M.mix(principled{}, principled{ film = 300, film_ior = 1.3 }, 0.5) },
    } do
      local file, sun = glossy(), luar.light.sun{ direction = { 0.6, 0.3, 1 } }
      file.pbr.baseColorFactor, file.pbr.roughnessFactor = { 0.2, 0.2, 0.2, 1 }, 0.5
      file.extensions["KHR_materials_" .. name] = case[1]
      local quad = luar.quad{ corner = { -1, -1, 0 }, u = { 2, 0, 0 }, v = { 0, 2, 0 }, material = case[2] }
      expect(pictures.radiance{ quad, sun, camera = FRONT }, seen(file, { sun }), nil, name)
    end
  end)

  it("disperse light by 20 over the Abbe number", function()
    local file = glossy()
    file.extensions.KHR_materials_transmission = { transmissionFactor = 1 }
    file.extensions.KHR_materials_volume = { thicknessFactor = 1 }
    file.extensions.KHR_materials_dispersion = { dispersion = 2 }
    local given, make = nil, M.principled
    finally(function() M.principled = make end)
    M.principled = function(fields)
      given = fields
      return make(fields)
    end
    file:load()
    assert.is_near((1.5 - 1) / 10, given.dispersion, 1e-9)
  end)

  it("stay finite where their layers have no roughness", function()
    local file = glossy()
    file.pbr.metallicFactor = 0.5
    file.extensions.KHR_materials_anisotropy = { anisotropyStrength = 1 }
    file.extensions.KHR_materials_sheen = { sheenColorFactor = { 1, 1, 1 } }
    expect(1, seen(file, { sky = 1 }, { mode = "path", samples = 256 }), 0.1) -- it is white, in a furnace
  end)

  it("take a texture in every slot at once", function()
    local file = glossy()
    local function map() return file:texture{ "c090e0d0 a080f0ff" } end
    file.pbr.baseColorTexture, file.pbr.metallicRoughnessTexture, file.pbr.metallicFactor = map(), map(), 0.5
    file.material.normalTexture, file.material.occlusionTexture = map(), map()
    for name, fields in pairs{
      anisotropy = { anisotropyStrength = 1, anisotropyTexture = map() },
      clearcoat = { clearcoatFactor = 1, clearcoatTexture = map(), clearcoatRoughnessFactor = 0.3,
        clearcoatRoughnessTexture = map(), clearcoatNormalTexture = map() },
      diffuse_transmission = { diffuseTransmissionFactor = 0.5, diffuseTransmissionTexture = map(),
        diffuseTransmissionColorTexture = map() },
      iridescence = { iridescenceFactor = 1, iridescenceTexture = map(),
        iridescenceThicknessTexture = map() },
      sheen = { sheenColorFactor = { 1, 1, 1 }, sheenColorTexture = map(), sheenRoughnessFactor = 1,
        sheenRoughnessTexture = map() },
      specular = { specularTexture = map(), specularColorTexture = map() },
      transmission = { transmissionFactor = 0.5, transmissionTexture = map() },
    } do
      file.extensions["KHR_materials_" .. name] = fields
    end
    local light = seen(file, { sky = 1 }, { mode = "path", samples = 64 })
    for _, value in ipairs{ light:unpack() } do assert.is_true(value > 0.1 and value < 1) end
  end)
end)
