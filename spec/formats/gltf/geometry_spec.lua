local assert = require "luassert"
local expect = require "spec.support.expect"
local gltf = require "spec.support.gltf"
local models = require "spec.support.models"

local SQUARE = "2 triangles from vec3(-1, -1, 0) to vec3(1, 1, 0)"

local function expect_bounds(min, max, shape, tolerance)
  local low, high = shape:bounds()
  expect.vector(min, low, tolerance or 1e-6)
  expect.vector(max, high, tolerance or 1e-6)
end

describe("glTF nodes", function()
  it("place a mesh as often as they have it", function()
    local file = gltf.square()
    file.root.scenes = { { nodes = { 0 } } }
    file.root.nodes = {
      { translation = { 10, 0, 0 }, children = { 1, 2, 3 } }, { mesh = 0, scale = { 2, 3, 1 } },
      { mesh = 0, matrix = { 1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 5, 0, 1 } },
      { mesh = 0, scale = { 0, 0, 0 } }, { mesh = 0, translation = { -99, 0, 0 } },
    }
    assert.are.equal("4 triangles from vec3(8, -3, -1) to vec3(12, 5, 1)", file:summary())
  end)

  it("scale, then rotate, then translate", function()
    local file = gltf.square()
    file.node.scale, file.node.translation = { 2, 1, 1 }, { 1, 0, 0 }
    file.node.rotation = { 0, 0, math.sqrt(0.5), math.sqrt(0.5) }
    expect_bounds({ 0, -2, 0 }, { 2, 2, 0 }, (file:load()))
  end)

  it("still draw a sheet that is scaled to no thickness", function()
    local file = gltf.square()
    file.node.scale = { 1, 1, 0 }
    expect.vector({ 1, 1, 1 }, models.color(file:load(), 0.3, 0.2), 1e-3)
  end)

  it("hide their descendants with KHR_node_visibility", function()
    local file = gltf.square()
    local child = file:add("nodes", { mesh = 0, translation = { 9, 0, 0 } })
    file:add("nodes", { children = { child }, extensions = { KHR_node_visibility = { visible = false } } })
    assert.are.equal(SQUARE, file:summary())
  end)

  it("repeat a mesh with EXT_mesh_gpu_instancing, within their own transform", function()
    local file = gltf.square()
    file.node.scale = { 2, 1, 1 }
    file.node.extensions = { EXT_mesh_gpu_instancing = { attributes = {
      TRANSLATION = file:accessor("VEC3", { 0, 0, 0, 5, 0, 0, 10, 0, 0 }),
      SCALE = file:accessor("VEC3", { 1, 1, 1, 1, 4, 1, 1, 1, 1 }),
    } } }
    assert.are.equal("6 triangles from vec3(-2, -4, 0) to vec3(22, 4, 0)", file:summary())
  end)

  it("may be nested deeply", function()
    local file = gltf.square()
    for i = 1, 2000 do file:add("nodes", { children = { i - 1 }, translation = { 0, 0, 1 } }) end
    assert.are.equal("2 triangles from vec3(-1, -1, 2000) to vec3(1, 1, 2000)", file:summary())
  end)
end)

describe("glTF accessors", function()
  it("may be quantized", function()
    local file = gltf.square()
    local most = 32767
    local corners = { -most - 1, -most, 0, most, -most, 0, most, most, 0, -most, most, 0 }
    file.attributes.POSITION = file:accessor("VEC3", corners, gltf.SHORT, true)
    assert.are.equal(SQUARE, file:summary())
    corners = { 0, 0, 0, 512, 0, 0, 512, 512, 0, 0, 512, 0 }
    file.attributes.POSITION = file:accessor("VEC3", corners, gltf.USHORT)
    file.node.translation, file.node.scale = { -1, -1, 0 }, { 1 / 256, 1 / 256, 1 / 256 }
    assert.are.equal(SQUARE, file:summary())
  end)

  it("may be interleaved", function()
    local file = gltf.square()
    local rows = ("<" .. ("f"):rep(16)):pack(9, -1, -1, 0, 9, 1, -1, 0, 9, 1, 1, 0, 9, -1, 1, 0)
    local accessor = file.root.accessors[1]
    accessor.bufferView, accessor.byteOffset = file:view(rows, { byteStride = 16 }), 4
    assert.are.equal(SQUARE, file:summary())
  end)

  it("may be sparse, over data or over zeros", function()
    local file = gltf.square()
    local accessor = file.root.accessors[1]
    accessor.sparse = {
      count = 1, indices = { bufferView = file:view("\2"), componentType = gltf.UBYTE },
      values = { bufferView = file:view(("<fff"):pack(3, 4, 5)) },
    }
    assert.are.equal("2 triangles from vec3(-1, -1, 0) to vec3(3, 4, 5)", file:summary())
    accessor.bufferView = nil
    assert.are.equal("2 triangles from vec3(0, 0, 0) to vec3(3, 4, 5)", file:summary())
  end)

  it("lose what is not finite in a normal, with a warning", function()
    local file = gltf.square()
    file.attributes.NORMAL = file:uniform("VEC3", { 0 / 0, 0 / 0, 0 / 0 })
    local shape, warnings = file:load()
    assert.matches("not finite", warnings)
    expect.vector({ 1, 1, 1 }, models.color(shape, 0, 0.5, { 0, 0, 1 }), 1e-3)
  end)
end)

describe("glTF primitives", function()
  local function in_mode(mode, indices)
    local file = gltf.square()
    file.primitive.mode = mode
    file.primitive.indices = indices and file:accessor("SCALAR", indices, gltf.UBYTE)
    return (file:load())
  end

  it("are strips and fans whose triangles all face the same way", function()
    for _, shape in ipairs{ in_mode(5, { 0, 1, 3, 2 }), in_mode(6) } do
      assert.are.equal(SQUARE, models.summary(shape))
      for _, at in ipairs{ { -0.9, 0 }, { 0.9, 0 }, { 0, -0.9 }, { 0, 0.9 } } do
        expect.vector({ 0, 0, 1 }, models.hit(shape, at[1], at[2]).normal, 1e-6)
      end
    end
  end)

  it("are lines, strips and loops of thin tubes", function()
    local function sides(shape)
      local found = ""
      for i, at in ipairs{ { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, 0.9 } } do
        found = found .. (models.hit(shape, at[1] + 1e-4, at[2] + 1e-4) and i or "")
      end
      return found
    end
    assert.are.same({ "13", "1234", "123" }, { sides(in_mode(1)), sides(in_mode(2)), sides(in_mode(3)) })
  end)

  it("are points, as small spheres", function()
    local shape = in_mode(0, { 0, 2 })
    assert.is_truthy(models.hit(shape, 1, 1))
    assert.is_nil(models.hit(shape, 1, -1))
    expect_bounds({ 1, 1, 0 }, { 1, 1, 0 }, in_mode(0, { 2 }), 0.002)
  end)

  it("may use a few of many vertices", function()
    local shape = in_mode(4, { 1, 2, 3 })
    assert.are.equal("1 triangles from vec3(-1, -1, 0) to vec3(1, 1, 0)", models.summary(shape))
  end)
end)

describe("compressed glTF meshes", function()
  -- The square, from meshoptimizer's encoders. Its normals are all (0.6, 0, 0.8).
  local POSITIONS = [[a0000133000000100f01210000000000010c00000010010800000000000000000000000000000000
    00000000000000000000000000fcfff600fcfff6000000f6]]
  local NORMALS = "a000000000000000000000000000000000000000000000000000000000000000006d030000ff070000"
  local INDICES = { TRIANGLES = "e1f000007687566778a9866589689801690000", INDICES = "d100040406080400000000" }
  -- The square with uvs, from draco_encoder.
  local DRACO = [[445241434f02020101000000040201020000011fff0111ff011102ff00000000000100090300000201030902
    0001020101010003030130011003002882980000000000ff070000000080bf000080bf00000000000000400b0501010003
    03013001100300248226000200000001012000000000ff03000000000000000000000000803f0a]]

  local function compress(file, accessor, hex, fields)
    local view = file.root.bufferViews[file:view(gltf.from_hex(hex)) + 1]
    fields.buffer, fields.byteOffset, fields.byteLength = 0, view.byteOffset, view.byteLength
    view.byteLength, view.byteOffset = fields.count * fields.byteStride, 0
    view.byteStride = fields.mode == "ATTRIBUTES" and fields.byteStride or nil
    view.extensions = { EXT_meshopt_compression = fields }
    file.root.accessors[accessor + 1].bufferView = #file.root.bufferViews - 1
    return fields
  end

  local function meshopt(mode)
    local file = gltf.square()
    file.attributes.NORMAL = file:uniform("VEC3", { 0, 0, 0 }, gltf.SHORT, true)
    compress(file, file.attributes.NORMAL, NORMALS,
      { count = 4, byteStride = 8, mode = "ATTRIBUTES", filter = "OCTAHEDRAL" })
    compress(file, file.primitive.indices, INDICES[mode], { count = 6, byteStride = 2, mode = mode })
    return file, compress(file, file.attributes.POSITION, POSITIONS,
      { count = 4, byteStride = 12, mode = "ATTRIBUTES", filter = "EXPONENTIAL" })
  end

  local function draco(hex)
    local file = gltf.square()
    for _, accessor in ipairs(file.root.accessors) do accessor.bufferView = nil end
    file.attributes.NORMAL = nil
    local view = file:view(gltf.from_hex(hex))
    local fields = { bufferView = view, attributes = { POSITION = 0, TEXCOORD_0 = 1 } }
    file.primitive.extensions = { KHR_draco_mesh_compression = fields }
    return file, fields
  end

  it("are read with meshoptimizer, in each mode", function()
    for mode in pairs(INDICES) do
      local shape = meshopt(mode):load()
      assert.are.equal(SQUARE, models.summary(shape))
      expect.vector({ 0.8, 0.8, 0.8 }, models.color(shape, 0.2, 0.5, { 0, 0, 1 }), 0.01)
    end
  end)

  it("are read with Draco", function()
    local file = draco(DRACO)
    file.pbr.baseColorTexture = file:texture{ "ff0000ff 00ff00ff", "0000ffff ffffffff" }
    local shape = file:load()
    expect_bounds({ -1, -1, 0 }, { 1, 1, 0 }, shape)
    expect.vector({ 0, 1, 0 }, models.color(shape, 0.5, 0.5), 1e-3)
  end)

  it("are refused when damaged", function()
    local file, fields = meshopt("TRIANGLES")
    fields.byteLength = 40
    file:refuses("bufferViews[7]: its compressed data is damaged")
    fields.byteStride = 6
    file:refuses("bufferViews[7]: its byteStride or count does not suit")
    draco(DRACO:sub(1, 60)):refuses("bufferViews[4]: its Draco mesh is damaged")
    file, fields = draco(DRACO)
    fields.attributes.POSITION = 1
    file:refuses("meshes[0].primitives[0]: its Draco mesh has no POSITION that suits accessors[0]")
  end)
end)
