local assert = require "luassert"
local luar = require "luar"
local shell = require "spec.support.shell"

local M = luar.material

describe("an exported file", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function round_trip(shape, name)
    shape:save(folder.path .. "/" .. name)
    return luar.load(folder.path .. "/" .. name)
  end

  local function expect_color(shape, x, expected, within)
    local camera = luar.camera{ eye = { x, 0.1, 5 }, target = { x, 0.1, 0 }, fov = 0.01 }
    local scene = luar.scene{ camera = camera }
    scene:add(shape)
    local found = { scene:render{ size = { 1, 1 }, mode = "flat", samples = 1 }:get(0, 0) }
    for i = 1, 3 do assert.is_near(expected[i], found[i], within or 1e-3) end
  end

  for _, extension in ipairs{ "stl", "ply", "obj", "glb" } do
    it("loads again as the same solid, from ." .. extension, function()
      local ring = luar.box{ size = 2 } - luar.box{ size = { 1, 3, 1 } }
      local loaded = round_trip(ring, 'a "ring".' .. extension)
      assert.are.equal(32, loaded:triangle_count())
      assert.is_true(loaded:contains{ 0.75, 0.9, 0 })
      assert.is_false(loaded:contains{ 0.25, 0, 0 })
    end)
  end

  for _, extension in ipairs{ "obj", "glb" } do
    it("keeps the border of two colours on a flat face, in ." .. extension, function()
      local red, blue = { 0.8, 0.1, 0.05 }, { 0, 0.2, 0.6 }
      local loaded = round_trip(luar.box{ center = { -0.5, 0, 0 }, material = M.matte{ color = red } }
        | luar.box{ center = { 0.5, 0, 0 }, material = M.plastic{ color = blue } }, "pair." .. extension)
      expect_color(loaded, -0.005, red)
      expect_color(loaded, 0.005, blue)
      assert.is_true(loaded:triangle_count() < 300)
    end)

    it("keeps colours that vary, in ." .. extension, function()
      local function fade(p) return luar.vec3(0.5 + 0.8 * p.x, 0.2, 0.1) end
      local loaded = round_trip(luar.box{ material = M.matte{ color = fade } }, "fade." .. extension)
      for x = -0.4, 0.4, 0.2 do expect_color(loaded, x, { 0.5 + 0.8 * x, 0.2, 0.1 }, 0.06) end
    end)
  end

  it("has the colour that a mix blends to, and those of bulk spheres", function()
    local mix = M.mix(M.matte{ color = { 1, 0, 0 } }, M.matte{ color = { 0, 0, 1 } }, 0.25)
    expect_color(round_trip(luar.box{ material = mix }, "mix.glb"), 0, { 0.75, 0, 0.25 })
    local beads = luar.spheres{ centers = { 0, 0, 0, 3, 0, 0 }, colors = { 0, 1, 0, 1, 1, 0 } }
    expect_color(round_trip(beads, "beads.glb"), 3, { 1, 1, 0 })
  end)

  it("has the fields of plain materials", function()
    local shape = luar.group{
      luar.box{ material = M.metal{ color = 0.5, roughness = 0.25 } },
      luar.box{ center = { 2, 0, 0 }, material = M.glass{ ior = 1.75 } },
      luar.box{ center = { 4, 0, 0 }, material = M.emissive{ color = { 1, 0.5, 0 }, intensity = 4 } },
    }
    shape:save(folder.path .. "/a.obj")
    for _, lines in ipairs{ "Pr 0.25\nPm 1\n", "Ni 1.75\nd 1\nillum 7\n", "Ks 0 0 0\nKe 4 2 0\n" } do
      assert.matches(lines, folder:read("a.mtl"), 1, true)
    end
    shape:save(folder.path .. "/a.glb")
    local glb = folder:read("a.glb")
    local magic, version, length, json_length = string.unpack("<c4I4I4I4", glb)
    assert.are.same({ "glTF", 2, #glb, 0 }, { magic, version, length, json_length % 4 })
    for _, text in ipairs{
      '"metallicFactor":1,"roughnessFactor":0.25', '"KHR_materials_ior":{"ior":1.75}',
      '"transmissionFactor":1', '"emissiveFactor":[1,0.5,0]', '"emissiveStrength":4',
    } do
      assert.matches(text, glb:sub(21, 20 + json_length), 1, true)
    end
  end)

  it("cannot have a name that would add a line to it", function()
    local path = folder.path .. "/a\nv 0 0 0.obj"
    assert.error_matches(function() luar.box():save(path) end, "control character")
    assert.are.equal("", folder:list())
  end)
end)
