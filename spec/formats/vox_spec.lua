local assert = require "luassert"
local boxels = require "luar.boxels"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"
local linear = require("luar.srgb").to_linear

local function integers(...) return ("<" .. ("i4"):rep(select("#", ...))):pack(...) end
local function chunk(id, content) return id .. integers(#content, 0) .. content end
local function vox(chunks) return "VOX " .. integers(150) .. "MAIN" .. integers(0, #chunks) .. chunks end

local function dictionary(entries)
  local count, bytes = 0, ""
  for key, value in pairs(entries or {}) do count, bytes = count + 1, bytes .. ("<s4s4"):pack(key, value) end
  return integers(count) .. bytes
end

--- Each voxel is x, y, z and a colour.
local function model(size, voxels)
  local bytes = {}
  for i, voxel in ipairs(voxels) do bytes[i] = string.char(table.unpack(voxel)) end
  return chunk("SIZE", integers(table.unpack(size)))
    .. chunk("XYZI", integers(#voxels) .. table.concat(bytes))
end

local function transform(id, child, frame, layer, attributes)
  return chunk("nTRN", integers(id) .. dictionary(attributes) .. integers(child, -1, layer or 0, 1)
    .. dictionary(frame))
end
local function group(id, ...) return chunk("nGRP", integers(id, 0, select("#", ...), ...)) end
local function shape(id, number) return chunk("nSHP", integers(id, 0, 1, number, 0)) end
local function material(number, entries) return chunk("MATL", integers(number) .. dictionary(entries)) end

local function load(chunks) return models.load("m.vox", vox(chunks)) end

local function boxes_of(chunks)
  local folder <close> = shell.folder()
  return boxels.read(folder:write("m.vox", vox(chunks)))
end

local CUBE = model({ 1, 1, 1 }, { { 0, 0, 0, 1 } })
local PALETTE = chunk("RGBA", "\255\128\0\255" .. ("\0\0\255\255"):rep(255))

describe("MagicaVoxel files", function()
  it("stand on their z axis, in the colours of their palette", function()
    local tower, warnings = load(model({ 1, 2, 3 }, { { 0, 1, 0, 1 }, { 0, 1, 2, 2 } }) .. PALETTE)
    assert.are.equal("", warnings)
    assert.are.equal("24 triangles from vec3(0, 0, -2) to vec3(1, 3, -1)", models.summary(tower))
    expect.vector({ 1, linear(128 / 255), 0 }, models.color(tower, 0.4, 0.5), 1e-6)
    expect.vector({ 0, 0, 1 }, models.color(tower, 0.4, 2.5), 1e-6)
  end)

  it("have the default palette if they bring none", function()
    local published = {
      [1] = 0xffffff, [2] = 0xffffcc, [7] = 0xffccff, [37] = 0xccffff, [215] = 0x000033, [216] = 0xee0000,
      [225] = 0x110000, [228] = 0x00bb00, [236] = 0x0000ee, [250] = 0x888888, [255] = 0x111111,
    }
    for number, rgb in pairs(published) do
      local color = boxes_of(model({ 1, 1, 1 }, { { 0, 0, 0, number } }))[1].color
      assert.are.same({ (rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255 }, color)
    end
  end)

  it("merge voxels, in any order, into a solid and into boxes that fill just the same cells", function()
    math.randomseed(4)
    local cells, voxels = {}, {}
    for i = 0, 5 * 4 * 6 - 1 do
      cells[i] = math.random(5) > 1 and (i % 5 < 3 and 1 or 2) or nil
      local voxel = { i % 5, i // 5 % 4, i // 20, cells[i] }
      if cells[i] then table.insert(voxels, math.random(#voxels + 1), voxel) end
    end
    local file = model({ 5, 4, 6 }, voxels)
    local solid, boxes, volume = load(file), boxes_of(file), 0
    local stacked = boxels.shape(boxes)
    for i = 0, 5 * 4 * 6 - 1 do
      local point = { i % 5 + 0.3, i // 20 + 0.4, -(i // 5 % 4) - 0.6 }
      assert.are.equal(cells[i] ~= nil, solid:contains(point))
      assert.are.equal(cells[i] ~= nil, stacked:contains(point))
    end
    for _, box in ipairs(boxes) do volume = volume + box.size[1] * box.size[2] * box.size[3] end
    assert.are.equal(#voxels, volume)
    assert.is_true(#boxes < #voxels / 2)
  end)

  it("reach the last voxel of the largest side", function()
    local voxels = {}
    for x = 0, 255 do voxels[x + 1] = { x, 0, 0, 1 } end
    local bar = load(model({ 256, 1, 1 }, voxels))
    assert.are.equal("12 triangles from vec3(0, 0, -1) to vec3(256, 1, 0)", models.summary(bar))
  end)

  it("place models by their scene graph, about their middles", function()
    -- The specification's example of a rotation takes (x, y, z) to (y, -z, -x).
    local file = CUBE .. model({ 5, 2, 1 }, { { 4, 0, 0, 1 } }) .. transform(0, 1, { _t = "100 0 0" })
      .. group(1, 2) .. transform(2, 3, { _r = tostring(1 | 2 << 2 | 1 << 5 | 1 << 6), _t = "0 -20 30" })
      .. shape(3, 1)
    assert.are.equal("12 triangles from vec3(99, 27, 20) to vec3(100, 28, 21)", models.summary((load(file))))
    assert.are.same({ 99.5, 27.5, 20.5 }, boxes_of(file)[1].center)
  end)

  it("show no hidden node or layer", function()
    local file = CUBE .. transform(0, 1) .. group(1, 2, 3, 4) .. shape(5, 0)
      .. transform(2, 5, { _t = "0 0 7" }, 1) .. transform(3, 5, {}, 2)
      .. transform(4, 5, {}, 1, { _hidden = "1" })
    for layer = 1, 2 do
      local attributes = dictionary{ _hidden = tostring(layer - 1) }
      file = file .. chunk("LAYR", integers(layer) .. attributes .. integers(-1))
    end
    assert.are.equal("12 triangles from vec3(0, 7, -1) to vec3(1, 8, 0)", models.summary((load(file))))
  end)

  it("stand several models in a row, show one frame of an animation, and warn of the rest", function()
    local two = CUBE .. CUBE
    assert.are.equal("24 triangles from vec3(0, 0, -1) to vec3(3, 1, 0)", models.summary((load(two))))
    local first, warning = load(chunk("PACK", integers(2)) .. two .. chunk("rCAM", "") .. chunk("WHAT", ""))
    assert.are.equal(12, first:triangle_count())
    assert.matches("m.vox: left out: the chunk WHAT; frames after the first$", warning)
  end)

  it("have lamps, metals, glass and clouds", function()
    --- A blue cube before a white lamp, or else under a sun at its side.
    local function seen(chunks, has_lamp)
      local voxels = { { 0, 0, 0, 2 }, has_lamp and { 0, 2, 0, 1 } or nil }
      local palette = chunk("RGBA", "\255\255\255\255" .. ("\0\0\255\255"):rep(255))
      local lamp = material(1, { _type = "_emit", _emit = "0.5" })
      local cubes = load(model({ 1, 3, 1 }, voxels) .. palette .. lamp .. chunks)
      return models.color(cubes, 0.4, 0.5, has_lamp and { 0, 0, -1 } or { 0.6, 0, 0.8 })[3]
    end
    assert.is_near(0.8, seen(material(2, { _type = "_diffuse", _metal = "1", _emit = "1" })), 1e-3)
    assert.is_near(0.8 + 3, seen(material(2, { _type = "_emit", _weight = "0.5", _flux = "1" })), 1e-3)
    assert.is_near(0, seen(material(2, { _type = "_metal", _metal = "1", _rough = "0" })), 0.01)
    assert.is_near(0, seen(chunk("MATT", integers(2, 1) .. ("<fi4f"):pack(1, 2, 0))), 0.01)
    -- Two faces of index 1.5 pass (1 - 0.04) / (1 + 0.04).
    local glass = material(2, { _type = "_glass", _trans = "1", _ior = "0.5", _rough = "0" })
    assert.is_near(0.923, seen(glass, true), 0.01)
    assert.is_near(math.exp(-0.5), seen(material(2, { _type = "_media", _d = "0.5" }), true), 0.05)
  end)

  it("are refused when a count, an id or a size is wrong", function()
    for message, chunks in pairs{
      ["the chunk XYZI is too short"] = chunk("SIZE", integers(1, 1, 1)) .. chunk("XYZI", integers(1 << 30)),
      ["the chunk MATL is too short"] = CUBE .. chunk("MATL", integers(1, -1)),
      ["a model's side is 257"] = model({ 1, 257, 1 }, {}),
      ["the voxel at (0, 1, 0) lies outside"] = model({ 1, 1, 1 }, { { 0, 1, 0, 1 } }),
      ["a chunk XYZI has no SIZE"] = chunk("XYZI", integers(0)),
      ["there is no model 1"] = CUBE .. shape(0, 1),
      ["there is no node 9"] = CUBE .. group(0, 9),
      ["two nodes have the id 0"] = CUBE .. shape(0, 0) .. shape(0, 0),
      ["its nodes form a loop"] = CUBE .. group(0, 0),
      ["0 is not a rotation"] = CUBE .. transform(0, 1, { _r = "0" }) .. shape(1, 0),
      ["_t in the chunk nTRN cannot be '1 2'"] = CUBE .. transform(0, 1, { _t = "1 2" }) .. shape(1, 0),
      ["it has no voxels"] = PALETTE,
    } do
      models.refuses(vox(chunks), "m.vox: " .. message)
    end
    local doubling = CUBE .. shape(40, 0)
    for id = 0, 39 do doubling = doubling .. group(id, id + 1, id + 1) end
    models.refuses(vox(doubling), "m.vox: it places more than 262144 models")
    models.refuses(vox(CUBE):sub(1, -2), "m.vox: the file ends too soon")
    models.refuses("RIFF....", "m.vox: this is not a MagicaVoxel file")
  end)

  it("lie as the file has them with up = 'y'", function()
    local folder <close> = shell.folder()
    local path = folder:write("m.vox", vox(model({ 1, 1, 3 }, { { 0, 0, 2, 1 } })))
    expect.vector({ 0, 0, 2 }, (luar.load(path, { up = "y" }):bounds()))
  end)
end)
