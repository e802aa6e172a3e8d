local assert = require "luassert"
local gltf = require "spec.support.gltf"
local json = require "dkjson"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"
local warnings_of = require "spec.support.warnings"

local SQUARE = "2 triangles from vec3(-1, -1, 0) to vec3(1, 1, 0)"

describe("glTF files", function()
  it("keep their buffers beside them or in a URI", function()
    local file = gltf.square()
    local apart = models.load("m.gltf", file:json("a%20b.bin"), { ["a b.bin"] = file.bytes })
    assert.are.equal(SQUARE, models.summary(apart))
    assert.are.equal(1, luar.load("spec/api/scenes/tile.gltf"):triangle_count())
  end)

  it("are read alike however their text is saved", function()
    models.reads_alike("m.gltf", shell.read("spec/api/scenes/tile.gltf"))
  end)

  it("are refused for an extension that they require and luar lacks, by its name", function()
    local file = gltf.square()
    file.root.extensionsRequired = { "KHR_mesh_quantization", "EXT_made_up" }
    file:refuses("it requires the extension EXT_made_up, which luar lacks")
  end)

  it("get one warning for the others that would change the picture", function()
    local file = gltf.square()
    file.root.extensionsUsed = { "EXT_lights_ies", "KHR_xmp_json_ld", "KHR_materials_sheen" }
    assert.matches("^[^\n]*without the extension EXT_lights_ies, which luar lacks$", select(2, file:load()))
    file.extensions["EXT_\27undeclared"] = {}
    assert.matches("extensions EXT_?undeclared, EXT_lights_ies, which", select(2, file:load()), 1, true)
  end)

  it("are refused when cut short, not JSON, or of another version", function()
    local file = gltf.square()
    models.refuses(file:glb():sub(1, 500), "m.glb: the file is cut short")
    models.refuses('{\n"asset": {},\n}', "m.gltf:3: not valid JSON")
    models.refuses("", "m.gltf:1: not valid JSON")
    models.refuses(("["):rep(5000), "m.gltf:1: not valid JSON")
    models.refuses("[1]", "m.gltf: the file must be an object")
    models.refuses('{"asset": {"version": "1.0"}}', "m.gltf: the file is glTF 1.0")
    models.refuses('{"asset": {"version": "2.0"}}', "m.gltf: the file has nothing to draw")
    models.refuses(file:json("gone.bin"), "m.gltf: cannot find the buffer 'gone.bin'")
    models.refuses(file:json("data:;base64,#"), "m.gltf: buffers[0]: its data is not base64")
    models.refuses(file:json("data:;base64,AAAA"), "m.gltf: buffers[0] is cut short")
  end)

  it("are refused for a count, offset or index that is out of range", function()
    for message, damage in pairs{
      ["accessors[0] runs past the end of bufferViews[0]"] = function(root) root.accessors[1].count = 2e9 end,
      ["accessors[1] runs past the end"] = function(root) root.accessors[2].byteOffset = 4 end,
      ["accessors[0].count must be a whole number"] = function(root) root.accessors[1].count = -1 end,
      ["accessors[0] must be a VEC3"] = function(root) root.accessors[1].type = "VEC2" end,
      ["accessors[0] has elements of 12 bytes"] = function(root) root.bufferViews[1].byteStride = 4 end,
      ["bufferViews[0] runs past the end"] = function(root) root.bufferViews[1].byteOffset = 100 end,
      ["nodes[0].mesh must be the index of one of the 1 meshes"] = function(root) root.nodes[1].mesh = 1 end,
      ["a node is its own ancestor"] = function(root) root.nodes[1].children = { 0 } end,
      ["nodes[0] is moved or scaled by"] = function(root) root.nodes[1].scale = { 1e20, 1, 1 } end,
      ["nodes[0] has two parents"] = function(root)
        root.nodes[2], root.nodes[3] = { children = { 0 } }, { children = { 0 } }
      end,
      ["meshes[0].primitives[0]: it has 4 positions, but an attribute"] = function(root)
        root.accessors[2].count = 3
      end,
      ["meshes[0].primitives[0]: it has 3 vertices, but an index of 3"] = function(root)
        for i = 1, 3 do root.accessors[i].count = 3 end
      end,
      ["meshes[0].primitives[0]: the file stands for more data"] = function(root)
        root.accessors[4].bufferView, root.accessors[4].count = nil, 1e8
      end,
    } do
      local file = gltf.square()
      damage(file.root)
      file:refuses(message)
    end
  end)

  it("are drawn, or refused by name, whichever of their values is changed", function()
    local root = json.decode(shell.read("spec/fuzz/seeds/gltf/everything.gltf"))
    local VALUES = { -1, 0, 1, 2, 7, 0.5, 1e9, 1e300, -1e-300, "text", true, {}, { 0 }, { {} }, json.null }
    local places = {}
    local function collect(owner)
      local keys = {}
      for key in pairs(owner) do keys[#keys + 1] = key end
      table.sort(keys)
      for _, key in ipairs(keys) do
        places[#places + 1] = { owner, key }
        if type(owner[key]) == "table" then collect(owner[key]) end
      end
    end
    collect(root)
    local folder <close> = shell.folder()
    local function try()
      local path = folder:write("m.gltf", json.encode(root))
      return warnings_of(function()
        local scene = luar.load_scene(path)
        scene:step(0.3)
        scene:raycast({ 0, 0, 9 }, { 0, 0, -1 })
      end)
    end
    try()
    math.randomseed(20)
    for _ = 1, tonumber(os.getenv("LUAR_GLTF_MUTATIONS")) or 100 do
      local owner, key = table.unpack(places[math.random(#places)])
      local old, new = owner[key], VALUES[math.random(#VALUES)]
      owner[key] = new
      local is_drawn, problem = pcall(try)
      assert(is_drawn or problem:find("/m.gltf: ", 1, true), ("%s = %s: %s"):format(key, new, problem))
      owner[key] = old
    end
  end)
end)
