local assert = require "luassert"
local expect = require "spec.support.expect"
local models = require "spec.support.models"

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xEDB88320 end
  end
  return crc ~ 0xFFFFFFFF
end

--- An archive whose files are stored as they are. Their sizes are in ZIP64's fields, as slicers write them.
local function zip(parts)
  local files, directory, count = "", "", 0
  for name, bytes in pairs(parts) do
    local sizes = ("<I2I2I8I8"):pack(1, 16, #bytes, #bytes)
    local common = ("<I2I2I2I4I4i4i4I2I2"):pack(45, 0, 0, 0, crc32(bytes), -1, -1, #name, #sizes)
    local place = ("<I2I2I2I4I4"):pack(0, 0, 0, 0, #files)
    directory = directory .. "PK\1\2\45\0" .. common .. place .. name .. sizes
    files, count = files .. "PK\3\4" .. common .. name .. sizes .. bytes, count + 1
  end
  return files .. directory .. ("<c4I4I2I2I4I4I2"):pack("PK\5\6", 0, count, count, #directory, #files, 0)
end

local function part(resources, build, attributes)
  return ('<?xml version="1.0"?>\n<model %s>\n<resources>%s</resources><build>%s</build></model>')
    :format(attributes or "", resources, build or "")
end

local function package(root, others)
  others = others or {}
  others["_rels/.rels"] = '<Relationships><Relationship Target="/a.png" Type="a/thumbnail"/>'
    .. '<Relationship Target="/3D/Root.model" Type="b/3dmodel"/></Relationships>'
  others["3D/root.model"] = root
  return zip(others)
end

--- A wall that is 1 wide and 2 high. Its lower right triangle comes first.
local function wall(attributes, first, second)
  return ('<object %s><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>'
    .. '<vertex x="1" y="0" z="2"/><vertex x="0" y="0" z="2"/></vertices><triangles>'
    .. '<triangle v1="0" v2="1" v3="2" %s/><triangle v1="0" v2="2" v3="3" %s/></triangles></mesh></object>')
    :format(attributes, first or "", second or "")
end

local ITEM = '<item objectid="1"/>'
local function load(...) return models.load("m.3mf", package(...)) end

describe("3MF files", function()
  it("stand on their z axis, in millimetres", function()
    local plain, warnings = load(part(wall 'id="1"', ITEM))
    assert.are.equal("", warnings)
    assert.are.equal("2 triangles from vec3(0, 0, 0) to vec3(1, 2, 0)", models.summary(plain))
    local moved = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 1 0 0"/>'
    assert.are.equal("2 triangles from vec3(25.4, 0, 0) to vec3(50.8, 50.8, 0)",
      models.summary((load(part(wall 'id="1"', moved, 'unit="inch"')))))
  end)

  it("take meshes from part files, whose ids are their own, and transform row vectors", function()
    local root = part('<object id="1"><components><component p:path="/3D/Objects/a.model" objectid="1" '
      .. 'transform="0 1 0 -1 0 0 0 0 1 0 0 5"/></components></object>',
      ITEM .. '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 7 0 0"/>')
    local shape = load(root, { ["3D/Objects/a.model"] = part(wall 'id="1"', ITEM) })
    assert.are.equal("4 triangles from vec3(0, 5, -1) to vec3(7, 7, 0)", models.summary(shape))
  end)

  it("colour an object, a triangle or a corner", function()
    local colors = '<basematerials id="2"><base displaycolor="#FF000000"/><base displaycolor="#0000ff"/>'
      .. '</basematerials><m:colorgroup id="3"><m:color color="#000000"/><m:color color="#00FF00FF"/>'
      .. '</m:colorgroup>'
    local shape = load(part(colors .. wall('id="1" pid="2" pindex="1"', 'p1="0"'), ITEM))
    expect.vector({ 1, 0, 0 }, models.color(shape, 0.8, 0.5), 1e-6)
    expect.vector({ 0, 0, 1 }, models.color(shape, 0.2, 1.5), 1e-6)
    shape = load(part(colors .. wall('id="1"', 'pid="3" p1="0" p2="0" p3="1"'), ITEM))
    expect.vector({ 0, 0.25, 0 }, models.color(shape, 0.8, 0.5), 1e-3)
  end)

  it("show a texture, also as the top layer of several", function()
    local resources = '<m:texture2d id="2" path="/3D/t.tga" filter="nearest"/>'
      .. '<m:texture2dgroup id="3" texid="2">'
      .. '<m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/></m:texture2dgroup>'
      .. '<basematerials id="4"><base displaycolor="#00ff00"/></basematerials><m:multiproperties id="5" '
      .. 'pids="4 3"><m:multi pindices="0"/><m:multi pindices="0 1"/><m:multi pindices="0 2"/>'
      .. '</m:multiproperties>'
    for _, group in ipairs{ 3, 5 } do
      local object = wall('id="1" pid="4"', ('pid="%d" p1="0" p2="1" p3="2"'):format(group))
      local picture = models.picture{ "ff0000ff", "0000ffff" }
      local shape = load(part(resources .. object, ITEM), { ["3D/t.tga"] = picture })
      expect.vector({ 0, 0, 1 }, models.color(shape, 0.9, 0.5), 1e-3)
      expect.vector({ 1, 0, 0 }, models.color(shape, 0.9, 1.5), 1e-3)
      expect.vector({ 0, 1, 0 }, models.color(shape, 0.2, 1.5), 1e-6)
    end
  end)

  it("tell in one warning what is left out", function()
    local resources = '<s:slicestack id="9"><s:vertex x="0"/></s:slicestack>' .. wall 'id="2" type="other"'
      .. wall('id="1"', 'paint_color="8"')
    local shape, warning = load(part(resources, ITEM .. '<item objectid="2"/>'))
    assert.are.equal(2, shape:triangle_count())
    assert.matches("m.3mf: left out: the element slicestack; objects that are not for printing; "
      .. "a slicer's painted colours$", warning)
  end)

  it("are refused with the part, the line and the cause", function()
    local whole = part(wall 'id="1"', ITEM)
    local loop = '<object id="1"><components><component objectid="1"/></components></object>'
    for message, root in pairs{
      ["3D/Root.model:3: there is no vertex 4"] = whole:gsub('v3="3"', 'v3="4"'),
      ["3D/Root.model:3: expected a number in x, but found '1,5'"] = whole:gsub('x="1"', 'x="1,5"'),
      ["3D/Root.model:3: the XML is damaged"] = whole:sub(1, -20),
      ["3D/Root.model:3: there is no property 1"]
        = part('<colorgroup id="2"/>' .. wall 'id="1" pid="2" pindex="1"'),
      ["3D/Root.model:3: two resources have the id 1"] = part(wall 'id="1"' .. wall 'id="1"'),
      ["3D/Root.model:2: 'ell' is not a unit"] = part("", "", 'unit="ell"'),
      ["there is no object 1 in 3D/Root.model"] = part("", ITEM),
      ["it has no part 3D/gone.model"] = part("", '<item objectid="1" p:path="/3D/gone.model"/>'),
      ["its components form a loop"] = part(loop, ITEM),
      ["the file has nothing to draw"] = part(wall 'id="1"'),
    } do
      models.refuses(package(root), "m.3mf: " .. message)
    end
    models.refuses(package(whole):gsub('x="1"', 'x="2"'), "m.3mf: its part 3D/Root.model is damaged")
    models.refuses(package(whole):sub(1, -30), "m.3mf: the file is cut short")
  end)
end)
