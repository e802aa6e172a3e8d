local assert = require "luassert"
local expect = require "spec.support.expect"
local models = require "spec.support.models"

local CORNERS = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 } }
local SQUARE = "2 triangles from vec3(0, 0, 0) to vec3(1, 1, 0)"

describe("PLY files", function()
  local function header(format, vertices, faces)
    return ("ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty double y\nproperty short z\n"
      .. "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float quality\n"
      .. "element face %d\nproperty list uchar int vertex_indices\nend_header\n")
      :format(format, vertices, faces)
  end
  local VERTICES = "0 0 0 255 0 0 nan\n1 0 0 255 0 0 1\n1 1 0 255 0 0 1\n0 1 0 255 0 0 1\n"
  local TEXT = header("ascii", 4, 1) .. VERTICES .. "4 0 1 2 3\n"
  local function binary(format, order)
    local rows = {}
    for i, p in ipairs(CORNERS) do
      rows[i] = string.pack(order .. "fdi2BBBf", p[1], p[2], p[3], 255, 0, 0, 0)
    end
    return header(format, 4, 1) .. table.concat(rows) .. string.pack(order .. "Bi4i4i4i4", 4, 0, 1, 2, 3)
  end

  it("are the same as text and in either byte order", function()
    for _, file in ipairs{ TEXT, binary("binary_little_endian", "<"), binary("binary_big_endian", ">") } do
      local shape = models.load("m.PLY", file)
      assert.are.equal(SQUARE, models.summary(shape))
      expect.vector({ 1, 0, 0 }, models.color(shape, 0.2, 0.7), 1e-6)
    end
    models.reads_alike("m.ply", TEXT)
  end)

  it("are spheres when they have no faces", function()
    local cloud = models.load("m.ply", header("ascii", 4, 0) .. VERTICES)
    expect.vector({ 1, 0, 0 }, models.color(cloud, 1, 1), 1e-6)
    assert.is_nil(models.hit(cloud, 0.5, 0.5))
  end)

  local function with_faces(lines, rows, others)
    return models.load("m.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\n"
      .. lines .. "\nend_header\n0 0\n1 0\n1 1\n0 1\n" .. rows, others)
  end

  it("give a face its own colour or uvs", function()
    local corners = "element face 2\nproperty list uchar int vertex_index\n"
    local painted = with_faces(corners .. "property float r\nproperty float g", "3 0 1 2 0 1\n3 0 2 3 1 0")
    expect.vector({ 0, 1, 0 }, models.color(painted, 0.7, 0.6), 1e-6)
    local textured = with_faces(corners .. "property list uchar float texcoord\ncomment TextureFile a b.tga",
      "3 0 1 2 6 .5 .75 .5 .75 .5 .75\n3 0 2 3 6 .5 .25 .5 .25 .5 .25",
      { ["a b.tga"] = models.picture{ "ff0000ff", "0000ffff" } })
    expect.vector({ 1, 0, 0 }, models.color(textured, 0.7, 0.6), 1e-3)
    expect.vector({ 0, 0, 1 }, models.color(textured, 0.6, 0.7), 1e-3)
  end)

  it("wind every triangle of a strip alike", function()
    local strip = with_faces("element tristrips 1\nproperty list int int vertex_indices", "5 0 1 3 2 -1")
    expect.vector({ 0, 0, 1 }, models.hit(strip, 0.2, 0.2).normal, 1e-6)
    expect.vector({ 0, 0, 1 }, models.hit(strip, 0.8, 0.8).normal, 1e-6)
  end)

  it("take integers of 64 bits, and tell in one warning what is left out", function()
    local shape, warning = models.load("m.ply", "ply\nformat binary_big_endian 1.0\nelement vertex 1\n"
      .. "property uint64 id\nproperty int64 x\nproperty float y\nproperty uchar alpha\nelement edge 1\n"
      .. "property int a\nend_header\n" .. (">I8i8fBi4i4"):pack(-1, -7, 2, 100, 0, 0))
    assert.is_true(shape:contains{ -7, 2, 0 })
    assert.matches("m.ply: left out: the property id %(line 4%); the element edge %(line 8%); alpha; "
      .. "more rows than the header counts$", warning)
  end)

  it("lose the points that a scanner missed, and keep the others' colours", function()
    local rows = "nan nan 0 0 0 255 1\n0 0 0 255 0 0 1\n1 0 0 0 255 0 1\n"
    local cloud, warning = models.load("m.ply", header("ascii", 3, 0) .. rows)
    assert.matches("vertices that are not finite (line 14)", warning, 1, true)
    expect.vector({ 1, 0, 0 }, models.color(cloud, 0, 0), 1e-6)
    expect.vector({ 0, 1, 0 }, models.color(cloud, 1, 0), 1e-6)
  end)

  it("are refused when short, long or wrong", function()
    models.refuses(header("ascii", 2000000000, 1) .. VERTICES,
      "m.ply:4: the file is too short for the 2000000000 rows")
    models.refuses(header("ascii", 4, 1) .. VERTICES, "m.ply:17: the file ends after 0 of an element's 1")
    models.refuses(TEXT .. "3 0 1 2\n", "m.ply:19: there are more rows than the header says")
    models.refuses(TEXT:gsub("2 3\n$", "2 4\n"), "m.ply:18: there is no vertex 4")
    models.refuses(TEXT:gsub(" nan", ""), "m.ply:14: expected another number")
    models.refuses(binary("binary_big_endian", ">"):sub(1, -2), "m.ply: the file ends too soon")
  end)
end)

describe("STL files", function()
  local FACET = "facet normal 0 0 1.#QNAN\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\n"
  local TEXT = "solid a square\n" .. FACET:format("0 0 0", "1 0 0", "1 1 0")
    .. FACET:format("0 0 0", "1 1 0", "0 1 0") .. "endsolid a square\n"
  local function binary(count)
    local facet = "<" .. ("f"):rep(12) .. "I2"
    return string.pack("<c80I4", "solid, though binary", count)
      .. facet:pack(0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0)
      .. facet:pack(0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0)
  end

  it("are the same as text or binary", function()
    for _, file in ipairs{ TEXT, TEXT:upper(), binary(2), binary(2) .. "\0\0" } do
      assert.are.equal(SQUARE, models.summary(models.load("m.stl", file)))
    end
    models.reads_alike("m.stl", TEXT)
  end)

  it("warn of colours, uncounted facets and vertices that are not finite", function()
    for message, file in pairs{
      ["colours"] = binary(2):sub(1, -2) .. "\x80",
      ["1 more triangles than the header counts"] = binary(1),
      ["vertices that are not finite"] = TEXT:gsub("1 0 0", "1 nan 0"),
    } do
      assert.matches("m.stl: left out: " .. message, select(2, models.load("m.stl", file)), 1, true)
    end
  end)

  it("are refused when short or wrong", function()
    models.refuses(binary(4000000000),
      "m.stl: the header promises 4000000000 triangles, but the file has room for 2")
    models.refuses(TEXT:match("^.-1 0 0\n"), "m.stl:5: the file ends in the middle of a facet")
    models.refuses(TEXT:gsub("1 1 0", "1 l 0"), "m.stl:6: expected a number, but found 'l'")
  end)
end)
