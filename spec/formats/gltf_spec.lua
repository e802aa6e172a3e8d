local assert = require "luassert"
local expect = require "spec.support.expect"
local models = require "spec.support.models"

local QUARTERS = models.picture{ "ff0000ff 00ff00ff", "0000ffff ffffff00" }
-- A unit square: positions, uvs from the top left, colours and indices; and then a picture.
local BUFFER = string.pack("<" .. ("f"):rep(32) .. ("I2"):rep(6), 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0,
  0, 1, 1, 1, 1, 0, 0, 0, 1, 0.5, 0, 1, 0.5, 0, 1, 0.5, 0, 1, 0.5, 0, 0, 1, 2, 0, 2, 3) .. QUARTERS .. "\0\0"

local TEMPLATE = [[{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_texture_transform"],
  "scene": 0, "scenes": [{"nodes": [0]}], "nodes": $nodes, "materials": [$material],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1 $colors},
    "indices": 3, "material": 0}]}],
  "textures": [{"source": 0, "sampler": 0}], "samplers": [$sampler],
  "images": [{"bufferView": 1, "mimeType": "image/tga"}],
  "buffers": [{"byteLength": 176 $uri}],
  "bufferViews": [{"buffer": 0, "byteLength": 140}, {"buffer": 0, "byteOffset": 140, "byteLength": 34}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": $count, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
    {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 128, "componentType": 5123, "count": 6, "type": "SCALAR"}]}]]
local DEFAULTS = {
  nodes = '[{"mesh": 0}]', material = "{}", colors = "", uri = "", count = 4, sampler = "{}",
}

local function json(parts)
  return (TEMPLATE:gsub("%$(%a+)", function(name) return parts[name] or DEFAULTS[name] end))
end

local function glb(parts)
  local text = json(parts)
  text = text .. (" "):rep(-#text % 4)
  return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #text + #BUFFER, #text, "JSON") .. text
    .. string.pack("<I4c4", #BUFFER, "BIN") .. BUFFER
end

local function painted(fields, rest, colors, sampler)
  local material = ('{"pbrMetallicRoughness": {"metallicFactor": 0, %s} %s}'):format(fields, rest or "")
  return (models.load("m.glb", glb{ material = material, colors = colors, sampler = sampler }))
end

describe("glTF files", function()
  it("place a mesh by every node that has it", function()
    local nodes = [=[[{"translation": [10, 0, 0], "children": [1, 2, 3]}, {"mesh": 0, "scale": [2, 3, 1]},
      {"mesh": 0, "rotation": [0, 0, 1, 0]}, {"mesh": 0, "scale": [0, 0, 0]}]]=]
    local text = json{ nodes = nodes, uri = ', "uri": "m.bin"' }
    local apart = models.load("m.gltf", text, { ["m.bin"] = BUFFER })
    for _, shape in ipairs{ apart, (models.load("m.glb", glb{ nodes = nodes })) } do
      assert.are.equal("4 triangles from vec3(9, -1, 0) to vec3(12, 3, 0)", models.summary(shape))
    end
  end)

  it("show an embedded texture the right way up", function()
    local shape = painted('"baseColorTexture": {"index": 0}')
    expect.vector({ 1, 0, 0 }, models.color(shape, 0.25, 0.75), 1e-3)
    expect.vector({ 0, 0, 1 }, models.color(shape, 0.25, 0.25), 1e-3)
  end)

  it("follow a texture's transform", function()
    local shape = painted([["baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
      {"offset": [0.15, 0.55], "rotation": 1.5707963, "scale": [0.5, 2]}}}]])
    -- The file's uv (0.6, 0.3) is scaled to (0.3, 0.6), turned to (0.6, -0.3) and moved to (0.75, 0.25).
    expect.vector({ 0, 1, 0 }, models.color(shape, 0.6, 0.7), 1e-2)
  end)

  it("follow a sampler's mirrored wrapping and nearest filter", function()
    local shape = painted([["baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
      {"scale": [2, 1]}}}]], "", "", '{"wrapS": 33648, "magFilter": 9728}')
    expect.vector({ 0, 1, 0 }, models.color(shape, 0.7, 0.6), 1e-3) -- u is 1.4, which mirrors to 0.6
  end)

  it("multiply vertex colours by the material's", function()
    local shape = painted('"baseColorFactor": [0.5, 0.5, 1, 1]', "", ', "COLOR_0": 2')
    expect.vector({ 0.5, 0.25, 0 }, models.color(shape, 0.5, 0.4), 1e-3)
  end)

  it("heed alpha only in a mode that has it", function()
    local function glow(mode)
      local rest = (', "emissiveFactor": [1, 1, 1], "alphaMode": "%s"'):format(mode)
      return models.color(painted('"baseColorTexture": {"index": 0}', rest), 0.75, 0.25, { 0, 0, -1 })
    end
    expect.vector({ 1, 1, 1 }, glow("OPAQUE"), 1e-3)
    expect.vector({ 0, 0, 0 }, glow("MASK"), 1e-3)
  end)

  it("are refused, by name, when damaged", function()
    models.refuses(glb{ count = 2000000000 }, "m.glb: ")
    models.refuses(glb{}:sub(1, 500), "m.glb: ")
    models.refuses(json{ uri = ', "uri": "gone.bin"' }, "m.gltf: ")
  end)
end)

describe("other formats that Assimp knows", function()
  it("are opened by their extension", function()
    local shape = models.load("m.off", "OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n")
    assert.are.equal("2 triangles from vec3(0, 0, 0) to vec3(1, 1, 0)", models.summary(shape))
    models.refuses("%PDF-1.4", "m.pdf: not a kind of file that luar reads")
  end)

  it("get no more memory than their size warrants", function()
    models.refuses("OFF\n200000000 1 0\n0 0 0\n", "m.off: ")
  end)
end)
