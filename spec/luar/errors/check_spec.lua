local assert = require "luassert"
local blame = require("spec.support.expect").blame
local luar = require "luar"

local NAN = 0 / 0
local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

describe("a mistake in a script", function()
  it("in a field's name gets the nearest one", function()
    blame(function() luar.sphere{ radus = 2 } end, "unknown field 'radus'; did you mean 'radius'?")
    blame(function() luar.box{ centre = { 0, 0, 0 } } end, "did you mean 'center'?")
    blame(function() luar.material.matte{ colour = 1 } end, "did you mean 'color'?")
    blame(function() luar.camera{ FOV = 30 } end, "did you mean 'fov'?")
    blame(function() luar.scene{ render = { szie = { 8, 8 } } } end, "did you mean 'size'?")
    blame(function() luar.lathe{ profil = {} } end, "did you mean 'profile'?")
  end)

  it("gets the list of fields when none is near", function()
    blame(function() luar.sphere{ position = { 0, 0, 0 } } end, "the fields are center, radius, material")
    blame(function() luar.cylinder{ top_radius = 1 } end, "unknown field 'top_radius'")
    blame(function() luar.sphere{ 2 } end, "item 1 has no name")
  end)

  it("is blamed on its line in a tail call too", function()
    blame(function() return luar.scene{ skye = 1 } end, "did you mean 'sky'?")
    blame(function() return luar.material.glass{ ior = 0 } end, "ior must be a finite number above 0")
    blame(function() return luar.quadric{ xxx = 1 } end, "did you mean 'xx'?")
    blame(function() return luar.scene():render{ mode = "fast" } end, "mode must be one of flat, whitted")
  end)

  it("in a value's type shows what was given", function()
    blame(function() luar.sphere{ radius = "2" } end, "radius must be a finite number, got '2'")
    blame(function() luar.sphere{ center = { 1, 2 } } end, "got {1, 2}")
    blame(function() luar.sphere{ center = luar.vec3(1, NAN, 2) } end, "got {1, NaN, 2}")
    blame(function() luar.sphere{ material = luar.material.matte } end, "got a function")
    blame(function() luar.sphere(2) end, "its argument must be a table, got 2")
    blame(function() luar.material.matte{ color = "#12345" } end, "'#rrggbb'")
    blame(function() luar.material.matte{ color = { 1, -1, 0 } } end, "not negative")
    blame(function() luar.scene():add(luar.material.matte()) end, "a shape or a light, got a luar.material")
    blame(function() luar.scene():add(luar.water{ size = 8 }) end, "such as pool:shape() gives")
    blame(function() luar.group{ luar.sphere(), 5 } end, "member 2 must be a shape, got 5")
    blame(function() return luar.sphere() | 1 end, "must be a shape")
    blame(function() luar.lathe{} end, "profile must be a list, got nothing")
  end)

  it("of a dot for a colon says so", function()
    blame(function() luar.sphere().translate(1, 2, 3) end, "call it with a colon")
    blame(function() luar.scene().add(luar.sphere()) end, "call it with a colon")
  end)

  it("of a gap in a group is not passed over", function()
    local members = { luar.sphere() }
    members[3] = luar.box()
    blame(function() luar.group(members) end, "gap before item 3")
  end)

  it("of a transform that flattens is refused", function()
    blame(function() luar.sphere():scale(0) end, "must not be zero")
    blame(function() luar.transform.scale(1, 0, 1) end, "must not be zero")
    blame(function() luar.sphere():rotate(30, { 0, 0, 0 }) end, "not all zero")
    blame(function() luar.sphere():rotate(30) end, "the axis must be")
    blame(function() luar.sphere():rotate(0, 90, 0) end, "as in rotate(90, {0, 1, 0})")
    blame(function() luar.sphere():translate(1, 2) end, "z must be a finite number, got nothing")
    blame(function() luar.transform.frame{ x = { 0, 1, 0 } } end, "have an inverse")
  end)

  it("in a mesh or a sphere set names the item", function()
    for _, index in ipairs{ 0, 4, 1.5, -1 } do
      local fields = { positions = TRIANGLE, indices = { 1, 2, index } }
      blame(function() luar.mesh(fields) end, "indices[3] must be a vertex's index, from 1 to 3")
    end
    blame(function() luar.mesh{ positions = { 1, 2, 3, 4 } } end, "not a multiple of 3")
    blame(function() luar.mesh{ positions = TRIANGLE, uvs = { 0, 0 } } end, "but positions has 3")
    blame(function() luar.spheres{ centers = { 0, NAN, 0 } } end, "centers[2] must be a finite number")
    blame(function() luar.spheres{ centers = { 0, 0, 0 }, radii = { 0 } } end, "radii[1] must be")
  end)

  it("of an absurd size is refused before any work", function()
    for _, size in ipairs{ { 0, 8 }, { -8, 8 }, { 8.5, 8 }, { 1e9, 1 }, { 30000, 30000 }, { NAN, 8 }, 8 } do
      blame(function() luar.scene():render{ size = size } end, "size must be a width and a height")
    end
  end)

  it("of NaN or infinity is caught in every field", function()
    local material, light = luar.material, luar.light
    local fields_of = {
      [luar.sphere] = "center radius",
      [luar.box] = "center size",
      [luar.plane] = "point normal",
      [luar.quad] = "corner u v",
      [luar.cylinder] = "from to radius",
      [luar.cone] = "from to radius top_radius",
      [luar.torus] = "center major minor",
      [luar.quadric] = "xx yy zz xy xz yz x y z c",
      [material.plastic] = "color specular roughness shininess metallic emission opacity",
      [material.glass] = "color ior absorption roughness dispersion",
      [material.emissive] = "color intensity",
      [light.spot] = "position target color intensity angle softness falloff",
      [light.sun] = "direction color intensity angle",
      [luar.camera] = "eye target up fov aperture focus height top_left top_right bottom_left",
      [luar.scene] = "sky ambient",
    }
    for make, names in pairs(fields_of) do
      for name in names:gmatch("%S+") do
        for _, value in ipairs{ NAN, math.huge, 1e39, { 1, NAN, 1 }, { 1, 1, -math.huge } } do
          blame(function() make{ [name] = value } end, name .. " must be")
        end
      end
    end
  end)
end)

describe("a table of fields", function()
  it("may inherit from another", function()
    local _, max = luar.sphere(setmetatable({}, { __index = { radius = 3 } })):bounds()
    assert.is_near(3, max.x, 1e-9)
  end)

  it("may be changed or dropped once the shape is made", function()
    local members = { luar.sphere{ radius = 2 }:with(luar.material.matte()):translate(1, 0, 0):scale(2) }
    local group = luar.group(members)
    members[1] = nil
    collectgarbage()
    assert.is_true(group:contains{ 5.9, 0, 0 })
  end)
end)
