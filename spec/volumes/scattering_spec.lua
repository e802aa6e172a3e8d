--- Scattering among other features. In even light, whatever absorbs nothing vanishes.
local assert = require "luassert"
local luar = require "luar"
local pictures = require "spec.support.pictures"

local expect, meter, material = pictures.expect, pictures.meter, luar.material
local PATH = { mode = "path", samples = 512 }
local WHITE, HAZE = material.matte{ color = 1 }, material.volume{ density = 0.7 }
local SMOKE = material.volume{ density = function(p) return 1 + 0.5 * math.sin(3 * p.x) end }

local function wax(fields)
  local white = { color = 1, specular = 0, subsurface = 1, subsurface_radius = 0.2 }
  return material.principled(pictures.with(white, fields or {}))
end
local function ball(made_of, radius) return luar.sphere{ radius = radius, material = made_of } end
local function cube(made_of, size) return luar.box{ size = size or 3, material = made_of } end
local function floor(y)
  return luar.box{ center = { 0, y - 0.5, 0 }, size = { 5, 1, 5 }, material = WHITE }
end

local function column(from, to, radius)
  return luar.cylinder{ from = { 0, from, 0 }, to = { 0, to, 0 }, radius = radius }
end
local function milk(radius) return column(-radius, 0.6, radius):with(wax()) end

local TUMBLER = (column(-1, 1, 1) - column(-0.8, 2, 0.8)):with(material.glass())
local OCTAHEDRON = luar.mesh{
  positions = { 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1 },
  indices = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 },
}
local FIELD = luar.sdf{
  distance = function(p) return p:length() - 1 end, bounds = { { -2, -2, -2 }, { 2, 2, 2 } },
}

describe("in even light, no light is lost or made by", function()
  for name, contents in pairs{
    ["haze that overlaps smoke"] = { cube(HAZE), ball(SMOKE):translate(0, 0, 1) },
    ["a white ball in haze"] = { cube(HAZE), ball(WHITE) },
    ["haze on a floor"] = { cube(HAZE, 1.5), floor(-0.75) },
    ["glass in haze"] = { cube(HAZE), ball(material.glass()) },
    ["rough glass in smoke"] = { cube(SMOKE), ball(material.glass{ roughness = 0.2 }) },
    ["a thin wall in haze"] = { cube(HAZE), (ball() - ball(nil, 0.98)):with(material.glass()) },
    ["smoke in a thin wall"] = { ball(SMOKE, 0.98), (ball() - ball(nil, 0.98)):with(material.glass()) },
    ["smoke in glass"] = { cube(material.glass(), 2.5), ball(SMOKE) },
    ["paper in haze"] = { cube(HAZE), ball(material.matte{ color = 1, translucency = 0.5 }) },
    ["a mix in haze"] = { cube(HAZE), ball(material.mix(WHITE, material.glass(), 0.5)) },
    ["haze that casts no shadow"] = { cube(HAZE):visibility{ shadow = false } },
    ["wax in a mesh"] = { OCTAHEDRON:with(wax()) },
    ["wax in a distance field"] = { FIELD:with(wax()) },
    ["wax in a boolean"] = { (cube(nil, 1.6) - ball()):with(wax()) },
    ["wax in spheres that overlap"] = {
      luar.spheres{ centers = { -0.4, 0, 0, 0.4, 0, 0 }, material = wax() },
    },
    ["wax that is half paint"] = { ball(wax{ subsurface = 0.5 }) },
    ["wax in a mix"] = { ball(material.mix(wax(), WHITE, 0.5)) },
    ["wax in a mix with a pattern"] = {
      ball(material.mix(wax(), WHITE, function(p) return p.x > 0 and 1 or 0 end)),
    },
    ["wax with textures"] = { ball(wax{ subsurface_radius = function(p) return 0.2 + 0.1 * p.x end }) },
    ["wax with bumps"] = { ball(wax{ bump = function(p) return 0.01 * math.sin(9 * p.x) end }) },
    ["wax with a coat"] = { ball(wax{ coat = 1, specular = 1 }) },
    ["wax on a floor"] = { cube(wax(), 1.2), floor(-0.6) },
    ["wax that is sunk in a floor"] = { ball(wax()), floor(-0.3) },
    ["wax with a wick"] = { ball(wax()), cube(WHITE, 0.8) },
    ["wax in glass"] = { cube(material.glass(), 2.5), ball(wax()) },
    ["glass in wax"] = { ball(material.glass(), 0.9), ball(wax()) },
    ["milk that fills a glass"] = { milk(0.8), TUMBLER },
    ["milk that reaches into its glass"] = { milk(0.85), TUMBLER },
    ["wax in haze"] = { cube(HAZE), ball(wax()) },
    ["wax that is partly in smoke"] = { ball(SMOKE):translate(0.7, 0, 0), ball(wax()) },
  } do
    it(name, function()
      contents.sky, contents.camera = 1, meter({ 0, 0.5, 5 }, { 0, 0, 0 }, 1.2)
      expect(1, pictures.radiance(contents, PATH), 0.04)
    end)
  end
end)

describe("wax", function()
  it("is as bright as paint under an area light, when it is dense", function()
    local function lit(made_of)
      local lamp = luar.light.area{ position = { 0, 2, 4 }, size = 2, intensity = 30 }
      return pictures.radiance({ cube(made_of), lamp, camera = meter({ 0, 0, 3 }, { 0, 0, 0 }) }, PATH)
    end
    expect(lit(material.matte{ color = 0.6 }), lit(wax{ color = 0.6, subsurface_radius = 0.005 }), 0.08)
  end)
end)

describe("a caustic", function()
  it("is dimmed by the haze that its photons cross", function()
    local function lit(density)
      local mirror = luar.box{ size = { 2, 2, 0.01 }, material = material.mirror() }:rotate(45, { 1, 0, 0 })
      local haze = material.volume{ density = density, color = 0 }
      return pictures.radiance({
        mirror:translate(0, 4, 0), cube(haze, 1):scale(3, 1, 3):translate(0, 2, 0),
        cube(haze, 1):scale(3, 3, 1):translate(0, 4, 3), luar.plane{ material = WHITE },
        luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi },
        camera = meter({ 0, 1, 0.01 }, { 0, 0, 0 }, 0.5),
      }, { mode = "path", samples = 64 })
    end
    expect(math.exp(-1), lit(0.5), 0.08)
  end)
end)

describe("a picture with volumes and wax", function()
  for _, mode in ipairs{ "path", "whitted" } do
    it("is the same on any number of threads in " .. mode .. " mode", function()
      local scene = luar.load_scene("spec/api/scenes/volumes.lua")
      local function drawn(threads)
        return scene:render{ size = { 96, 64 }, samples = 4, mode = mode, threads = threads }:pixels()
      end
      assert.same(drawn(1), drawn(3))
    end)
  end
end)

describe("a volume that moves", function()
  it("is blurred", function()
    local scene = pictures.scene{ sky = 1, camera = meter({ 0, 0, 5 }, { 0, 0, 0 }) }
    local node = scene:add(cube(material.volume{ density = function() return 1 end, color = 0 }, 1))
    node:place(luar.transform.translate(0.4999, 0, 0))
    function scene.update(_, _, time)
      node:place(luar.transform.translate(0.4999 + 3e-4 * 30 * time, 0, 0))
    end
    scene.camera = meter({ 0, 0, 5 }, { 0, 0, 0 }, 1e-5)
    local image = scene:render{ size = { 4, 4 }, samples = 512, frame = 1, shutter = 1 }
    expect(math.exp(-1) / 3 + 2 / 3, pictures.mean(image), 0.05)
  end)
end)
