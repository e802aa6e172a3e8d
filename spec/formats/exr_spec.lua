local assert = require "luar.testing"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

local INTEGER, HALF, FLOAT = 0, 1, 2
local HALVES = { [0] = 0, [0.25] = 0x3400, [0.5] = 0x3800, [1] = 0x3C00, [4] = 0x4400, [math.huge] = 0x7C00 }

local function attribute(name, kind, value) return ("<zzs4"):pack(name, kind, value) end
local function box(corners) return ("<i4i4i4i4"):pack(table.unpack(corners)) end

local function encode(kind, value)
  if kind ~= HALF then return ("<f"):pack(value) end
  return ("<I2"):pack(value ~= value and 0x7E00 or HALVES[math.abs(value)] | (value < 0 and 0x8000 or 0))
end

--- An uncompressed file, laid out as the format's specification says. `channels` has a level by name, or a
--- function of x and y. Those of chroma are subsampled.
local function exr(channels, options)
  options = options or {}
  local kind, window, names, list = options.kind or FLOAT, options.data or { 0, 0, 1, 1 }, {}, ""
  local function step(name) return name:find("^[RB]Y$") and 2 or 1 end
  for name in pairs(channels) do names[#names + 1] = name end
  table.sort(names)
  for _, name in ipairs(names) do
    list = list .. ("<zi4i4i4i4"):pack(name, kind, 0, step(name), step(name))
  end
  local file = "v/1\1\2\0\0\0" .. attribute("channels", "chlist", list .. "\0") .. (options.extra or "")
    .. attribute("compression", "compression", "\0") .. attribute("lineOrder", "lineOrder", "\0")
    .. attribute("dataWindow", "box2i", box(window))
    .. attribute("displayWindow", "box2i", box(options.display or window))
    .. attribute("pixelAspectRatio", "float", ("<f"):pack(1))
    .. attribute("screenWindowCenter", "v2f", ("<ff"):pack(0, 0))
    .. attribute("screenWindowWidth", "float", ("<f"):pack(1)) .. "\0"
  local start, rows = #file + 8 * (window[4] - window[2] + 1), ""
  for y = window[2], window[4] do
    local row = {}
    for _, name in ipairs(names) do
      local level = channels[name]
      for x = window[1], y % step(name) == 0 and window[3] or -math.huge, step(name) do
        row[#row + 1] = encode(kind, type(level) == "function" and level(x, y) or level)
      end
    end
    file, rows = file .. ("<i8"):pack(start + #rows), rows .. ("<i4s4"):pack(y, table.concat(row))
  end
  return file .. rows
end

local function first_pixel(bytes, options)
  return { assert(luar.decode_image(bytes, options)):get(0, 0) }
end

local function refusal(bytes, options)
  local image, problem = luar.decode_image(bytes, options)
  assert.is_nil(image)
  return problem
end

describe("reading EXR", function()
  it("undoes premultiplication, of colour and of grey", function()
    assert.are.same({ 6, 4, 2, 0.5 }, first_pixel(exr{ R = 3, G = 2, B = 1, A = 0.5 }))
    assert.are.same({ 2, 2, 2, 0.25 }, first_pixel(exr({ Y = 0.5, A = 0.25 }, { kind = HALF })))
  end)

  it("takes any lone channel as opaque grey, and luminance before depth", function()
    for _, channels in ipairs{ { Y = 4 }, { Z = 4 }, { A = 4 }, { Y = 4, Z = 1 } } do
      assert.are.same({ 4, 4, 4, 1 }, first_pixel(exr(channels, { kind = HALF })))
    end
  end)

  it("turns luminance and chroma into colour", function()
    local red, blue = 1 + 0.5, 1 - 0.25 -- RY is (R - Y) / Y
    local pixel = first_pixel(exr({ Y = 1, RY = 0.5, BY = -0.25 }, { kind = HALF, data = { 0, 0, 3, 3 } }))
    local green = (1 - 0.2126 * red - 0.0722 * blue) / 0.7152
    assert.near_vector({ red, green, blue }, { table.unpack(pixel, 1, 3) }, 3e-3)
  end)

  it("counts infinity as the largest half and NaN as 0, and keeps large floats", function()
    for _, kind in ipairs{ HALF, FLOAT } do
      local file = exr({ R = math.huge, G = 0 / 0, B = -math.huge }, { kind = kind })
      assert.are.same({ 65504, 0, -65504, 1 }, first_pixel(file))
    end
    assert.are.equal(2 ^ 24 - 1, first_pixel(exr{ Y = 2 ^ 24 - 1 })[1])
  end)

  it("shows the display window, whether the data is smaller or larger", function()
    local channels = { R = function(x) return x end, G = function(_, y) return y end, B = 1, A = 1 }
    local padded = luar.decode_image(exr(channels, { data = { 2, 3, 4, 5 }, display = { 0, 0, 7, 6 } }))
    assert.are.same({ 8, 7, 4, 3, 1, 1 }, { padded.width, padded.height, padded:get(4, 3) })
    assert.are.same({ 0, 0, 0, 0 }, { padded:get(5, 3) })
    local cropped = luar.decode_image(exr(channels, { data = { -3, -3, 5, 5 }, display = { -1, 2, 1, 3 } }))
    assert.are.same({ 3, 2, -1, 2, 1, 1 }, { cropped.width, cropped.height, cropped:get(0, 0) })
  end)

  it("finds the picture among layers, and any other by name", function()
    local file = exr{
      ["View.AO.R"] = 9, ["View.AO.G"] = 9, ["View.Depth.Z"] = 7, ["View.Combined.R"] = 1,
      ["View.Combined.G"] = 2, ["View.Combined.B"] = 3, ["N.X"] = -1, ["N.Y"] = 0, ["N.Z"] = 1,
      ["spec.red"] = 4, ["spec.green"] = 5, ["spec.blue"] = 6,
    }
    assert.are.same({ 1, 2, 3, 1 }, first_pixel(file))
    assert.are.same({ 9, 9, 0, 1 }, first_pixel(file, { layer = "View.AO" }))
    assert.are.same({ 7, 7, 7, 1 }, first_pixel(file, { layer = "depth" }))
    assert.are.same({ -1, 0, 1, 1 }, first_pixel(file, { layer = "N" }))
    assert.are.same({ 4, 5, 6, 1 }, first_pixel(file, { layer = "spec" }))
    assert.matches("no layer 'Mist'; it has N, View.AO, View.Combined,", refusal(file, { layer = "Mist" }))
    assert.matches("not an EXR file", refusal("Pf\n1 1\n-1\n\0\0\0\0", { layer = "N" }))
  end)

  it("converts other primaries to sRGB's", function()
    local aces_cg = ("<ffffffff"):pack(0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
    local extra = attribute("chromaticities", "chromaticities", aces_cg)
    local file = exr({ R = 1, G = 0, B = 0 }, { extra = extra })
    -- The first column of the published matrix from ACEScg to linear sRGB.
    assert.near_vector({ 1.70505, -0.13026, -0.024 }, { table.unpack(first_pixel(file), 1, 3) }, 1e-3)
    assert.are.same({ 1, 0, 0, 1 }, first_pixel(file, { metadata = false }))
  end)

  it("reads tiles in every compression, and a layer of them", function()
    local folder <close> = shell.folder()
    local function ramp(x, y) return 0.2 + x / 90 + y / 70 end
    local channels = { R = ramp, G = 0.3, B = 0.7, ["x.R"] = 0.1, ["x.G"] = ramp, ["x.B"] = 0 }
    folder:write("a.exr", exr(channels, { data = { 0, 0, 39, 19 } }))
    local errors = { rle = 1e-7, zip = 1e-7, piz = 1e-7, b44 = 1e-7, pxr24 = 1e-4, dwaa = 0.01, dwab = 0.01 }
    for compression, most in pairs(errors) do
      assert.are.equal(0, folder:run("exrmaketiled -m -t 32 16 -z " .. compression .. " a.exr b.exr").status)
      local r, g, b = luar.image(folder.path .. "/b.exr"):get(35, 18)
      assert.near_vector({ ramp(35, 18), 0.3, 0.7 }, { r, g, b }, most)
      r, g, b = luar.image(folder.path .. "/b.exr", { layer = "x" }):get(3, 17)
      assert.near_vector({ 0.1, ramp(3, 17), 0 }, { r, g, b }, most)
    end
  end)

  it("reads any part of several", function()
    local folder <close> = shell.folder()
    folder:write("a.exr", exr{ Z = 5 })
    folder:write("b.exr", exr{ R = 1, G = 2, B = 3 })
    assert.are.equal(0, folder:run("exrmultipart -combine -i a.exr::far b.exr::lit -o c.exr").status)
    assert.are.same({ 1, 2, 3, 1 }, first_pixel(folder:read "c.exr"))
    assert.are.same({ 5, 5, 5, 1 }, first_pixel(folder:read "c.exr", { layer = "far" }))
  end)

  it("refuses integers, a vast size, and a file that is cut off anywhere", function()
    assert.matches("holds integers", refusal(exr({ Y = 0 }, { kind = INTEGER })))
    assert.matches("limits are", refusal(exr({ Y = 0 }, { display = { 0, 0, 1 << 20, 0 } })))
    local whole = exr{ R = 0, G = 0, B = 0 }
    for length = #whole - 1, 4, -23 do assert.matches("cannot be decoded", refusal(whole:sub(1, length))) end
  end)
end)

describe("writing EXR", function()
  local function ring(pass)
    local scene = luar.scene()
    scene:add(luar.torus())
    return scene:render{ size = { 40, 40 }, samples = 4, transparent = not pass, pass = pass }
  end

  it("keeps a picture and its layers, under the names that compositors expect", function()
    local folder <close> = shell.folder()
    local path, long = folder.path .. "/ring.exr", ("long"):rep(20)
    local layers = { depth = ring "depth", normal = ring "normal", [long] = ring() }
    ring():save(path, { layers = layers })
    assert.same_picture(ring(), luar.image(path), { tolerance = 1e-6 })
    for name, layer in pairs(layers) do
      assert.same_picture(layer, luar.image(path, { layer = name }), { tolerance = 1e-6 })
    end
    assert.matches("depth%.Z, 32%-bit.*normal%.X, 32%-bit", folder:run("exrheader ring.exr").out)
  end)

  it("refuses layers that it cannot hold", function()
    local folder <close> = shell.folder()
    local image, small = ring(), luar.scene():render{ size = { 2, 2 } }
    for message, case in pairs{
      ["only .exr holds layers"] = { "/a.png", { a = image } },
      ["the layer 'a' is 2 x 2, but the picture is 40 x 40"] = { "/a.exr", { a = small } },
      ["the layer 'a' must be an image"] = { "/a.exr", { a = 1 } },
      ["layers must have names"] = { "/a.exr", { image } },
    } do
      expect.blame(function() image:save(folder.path .. case[1], { layers = case[2] }) end, message)
    end
    assert.are.equal("", folder:list())
  end)

  it("puts passes in layers with --layers, alike for a picture, a frame, shards and a farm", function()
    local folder <close> = shell.folder()
    folder:write("s.lua", "local luar = require 'luar' local s = luar.scene{ animation = { length = 1 } }\n"
      .. "s:add(luar.sphere()) return s")
    local function run(words)
      local flags = words:find("^merge") and "" or " s.lua --size 20x20 --mode whitted --passes depth,object"
      return folder:run(shell.luar .. " " .. words .. flags).err
    end
    for _, words in ipairs{
      "render --layers -o a.exr", "render --layers --frames 1-1 -o b.exr", "render --shard 1/1 -o c.shard",
      "merge c.shard --layers -o c.exr", "farm --layers --tasks 1 --task 1 -o d.exr",
      "farm --layers --tasks 1 --join -o d.exr",
    } do
      assert.are.equal("", run(words))
    end
    assert.are.equal("a.exr\nb.0001.exr\nc.exr\nd.exr\n", folder:run("ls *.exr").out)
    assert.are.equal(1, luar.image(folder.path .. "/a.exr", { layer = "object" }):get(10, 10))
    for _, name in ipairs{ "b.0001.exr", "c.exr", "d.exr" } do
      assert.is_true(folder:read "a.exr" == folder:read(name), name)
    end
    assert.matches("--layers needs -o with an .exr file", run("render --layers -o a.png"), 1, true)
  end)
end)
