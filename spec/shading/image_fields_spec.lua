local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local pictures = require "spec.support.pictures"

local M, vec3 = luar.material, luar.vec3
local COS_30 = math.sqrt(3) / 2

local function image(rows, options) return assert(luar.decode_image(models.picture(rows), options)) end

local function triangle(uvs)
  return luar.mesh{ positions = { -2, -1, 0, 2, -1, 0, 0, 2, 0 }, indices = { 1, 2, 3 }, uvs = uvs }
end
local PLAIN = triangle{ 0, 0, 1, 0, 0.5, 1 }

local function normal_of(shape, eye)
  local camera = pictures.meter(eye or { 0, 0, 5 }, { 0, 0, 0 }, 1e-3)
  return pictures.radiance({ shape, camera = camera }, { pass = "normal" })
end

local function leaning(x, y, z) return M.matte{ normal = function() return vec3(x, y, z) end } end

describe("a material's normal", function()
  it("has x along u and y along v, whatever their scale and the vector's length", function()
    local in_atlas = triangle{ 0.5, 0.5, 0.51, 0.5, 0.505, 0.6 }
    for _, shape in ipairs{ PLAIN, triangle{ 0, 0, 8, 0, 4, 1 }, in_atlas } do
      expect.vector({ 0.5, 0, COS_30 }, normal_of(shape:with(leaning(0.5, 0, COS_30))), 1e-4)
      expect.vector({ 0, 0.6, 0.8 }, normal_of(shape:with(leaning(0, 3, 4)):scale(7, 1, 0.1)), 1e-4)
    end
    expect.vector({ 2 / 3, 1 / 3, 2 / 3 }, normal_of(luar.sphere{ material = leaning(2, 1, 2) }), 1e-3)
  end)

  it("follows uvs that are turned or mirrored", function()
    local material = leaning(2, 1, 2)
    expect.vector({ -2 / 3, 1 / 3, 2 / 3 }, normal_of(triangle{ 1, 0, 0, 0, 0.5, 1 }:with(material)), 1e-4)
    expect.vector({ -2 / 3, 1 / 3, 2 / 3 }, normal_of(PLAIN:with(material):scale(-1, 1, 1)), 1e-4)
    expect.vector({ 2 / 3, -1 / 3, 2 / 3 }, normal_of(triangle{ 0, 1, 1, 1, 0.5, 0 }:with(material)), 1e-4)
    expect.vector({ -1 / 3, 2 / 3, 2 / 3 }, normal_of(triangle{ 0, 1, 0, 0, 1, 0.5 }:with(material)), 1e-4)
  end)

  it("is the same surface from behind", function()
    expect.vector({ -2 / 3, -1 / 3, -2 / 3 }, normal_of(PLAIN:with(leaning(2, 1, 2)), { 0, 0, -5 }), 1e-4)
  end)

  it("reads an image as data, however it was opened", function()
    for _, linear in ipairs{ true, false } do
      local map = image({ "bf80eeff" }, { linear = linear })
      expect.vector({ 0.5, 0, COS_30 }, normal_of(PLAIN:with(M.metal{ normal = map })), 0.005) -- half a code
    end
  end)

  it("is tilted further by a bump", function()
    local both = M.matte{ normal = function() return 3, 0, 4 end, bump = function(p) return -0.75 * p.y end }
    expect.vector({ 0.48, 0.6, 0.64 }, normal_of(PLAIN:with(both)), 1e-4)
  end)

  it("is left alone by a vector with no direction, and never points into the surface", function()
    expect.vector({ 0, 0, 1 }, normal_of(PLAIN:with(leaning(0, 0, 0))), 1e-6)
    expect.vector({ 0, 0, 1 }, normal_of(PLAIN:with(leaning(0 / 0, 0, 1))), 1e-6)
    assert.is_true(normal_of(PLAIN:with(leaning(1, 0, -1))).z > 0)
  end)

  it("sets the angle at which light falls, in each mode", function()
    local white = M.matte{ color = 1, normal = function() return { 3, 0, 4 } end }
    for _, mode in ipairs{ "whitted", "path" } do
      pictures.expect(0.8, pictures.radiance({
        PLAIN:with(white), luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi }, ambient = 0,
        camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 0.1),
      }, { mode = mode }), 0.01)
    end
  end)

  it("must be an image or a function", function()
    expect.blame(function() M.matte{ normal = { 0, 0, 1 } } end, "an image or a function")
  end)
end)

describe("an image as a material's field", function()
  local map = image({ "ff8040ff 204060ff", "101010ff c0c0c0ff" }, { linear = true })
  local function color(_, hit) return (map:sample(hit.uv.u, hit.uv.v)) end
  local function level(p, hit) return color(p, hit):dot(vec3(1)) / 3 end

  local function draw(material)
    return pictures.draw({
      luar.sphere{ material = material }, luar.light.point{ position = { 2, 2, 4 }, intensity = 30 },
      sky = function(direction) return direction.y + 1 end,
      camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 2),
    }, { size = { 16, 16 }, samples = 4 })
  end

  for name, fields in pairs{
    matte = { color = color, emission = color, opacity = level },
    plastic = { specular = level, roughness = level, metallic = level },
    glass = { absorption = color, ior = level },
    emissive = { color = color, intensity = level, opacity = level },
  } do
    for field, fn in pairs(fields) do
      it(("is sampled at hit.uv for the %s of %s"):format(field, name), function()
        pictures.expect_alike(draw(M[name]{ [field] = fn }), draw(M[name]{ [field] = map }), 1e-4)
      end)
    end
  end

  it("gives its alpha as the opacity, if it has any", function()
    local veil = M.emissive{ opacity = image{ "ffffff40" } }
    pictures.expect(64 / 255, pictures.radiance({
      PLAIN:with(veil), camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 0.1),
    }, { mode = "whitted" }), 0.01)
  end)
end)
