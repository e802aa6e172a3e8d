local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local vec3 = luar.vec3

--- What `read(hit)`, a vector no longer than 1, is where the ray from the eye to the target meets the shape.
local function probe(shape, read, eye, target, bump)
  local function color(_, hit) return (read(hit) + vec3(1)) / 2 end
  local surface = luar.material.matte{ color = color, bump = bump }
  local contents = { shape:with(surface), camera = pictures.meter(eye, target or { 0, 0, 0 }, 1e-5) }
  return pictures.radiance(contents, { mode = "flat" }) * 2 - vec3(1)
end

local function tangent(hit) return hit.tangent end
local function normal(hit) return hit.normal end
local function position(hit) return hit.position / 8 end
local function uv(hit) return vec3(hit.uv.u, hit.uv.v, 0) / 8 end

local function expect(expected, actual) assert.is_near(0, (actual - vec3(expected)):length(), 2e-3) end

local function triangle(uvs)
  return luar.mesh{ positions = { -2, -1, 0, 2, -1, 0, 0, 2, 0 }, indices = { 1, 2, 3 }, uvs = uvs }
end

describe("hit.tangent", function()
  local EYE = vec3(0.6, 2, 5)
  local shapes = pictures.with(props.PRIMITIVES, {
    plane = luar.plane(),
    quad = luar.quad{ corner = { -1, -1, 0 }, u = { 2, 0.5, 0 }, v = { 0.5, 2, 0 } },
    ["mesh with uvs"] = triangle{ 0.2, 0, 1, 0.6, 0, 1 },
    cloud = luar.spheres{ centers = { 0, 0, 0, 3, 0, 0 }, radius = 0.9 },
  })
  local placings = {
    ["as made"] = luar.transform.scale(1),
    ["mirrored and stretched"] = luar.transform.rotate(20, { 0, 0, 1 }) * luar.transform.scale(-1.5, 1, 0.8),
  }

  for name, shape in pairs(shapes) do
    for how, placing in pairs(placings) do
      it(("points along increasing u, with v held, on a %s %s"):format(name, how), function()
        local placed = shape:transform(placing)
        local along, out = probe(placed, tangent, EYE), probe(placed, normal, EYE)
        assert.is_near(1, along:length(), 1e-3)
        assert.is_near(0, along:dot(out), 1e-3)
        local here = probe(placed, position, EYE) * 8
        local step = probe(placed, uv, EYE, here + along * 4e-3) - probe(placed, uv, EYE, here - along * 4e-3)
        assert.is_true(step.x > 0)
        assert.is_near(0, step.y / step.x, 0.05) -- the error of a finite difference in floats
      end)
    end
  end

  it("follows mirrored uvs, and is the same from behind", function()
    expect({ 1, 0, 0 }, probe(triangle{ 0, 0, 1, 0, 0.5, 1 }, tangent, EYE))
    expect({ 1, 0, 0 }, probe(triangle{ 0, 0, 1, 0, 0.5, 1 }, tangent, -EYE))
    expect({ -1, 0, 0 }, probe(triangle{ 1, 0, 0, 0, 0.5, 1 }, tangent, EYE))
  end)

  it("is a unit vector in the surface where u has no direction", function()
    local function errors(hit) return vec3(hit.tangent:length() - 1, hit.tangent:dot(hit.normal), 0) end
    expect({ 0, 0, 0 }, probe(triangle{ 0, 0, 0, 0, 0, 0 }, errors, EYE))
    expect({ 0, 0, 0 }, probe(luar.sphere():rotate(90, { 1, 0, 0 }), errors, { 0, 0, 5 }))
  end)

  it("tilts with a bump", function()
    local function ramp(p) return p.x end
    expect(vec3(1, 0, 1):unit(), probe(triangle{ 0, 0, 1, 0, 0.5, 1 }, tangent, EYE, nil, ramp))
  end)

  it("turns with each of many instances of a group", function()
    local members = {}
    for i = 0, 2499 do members[i + 1] = luar.sphere{ center = { 3 * i, 0, 0 } } end
    local row, copies = luar.group(members), {}
    for i = 0, 11 do
      copies[i + 1] = row:scale(-1, 1, 1):rotate(90, { 0, 0, 1 }):translate(3 * i - 33, 0, 0)
    end
    expect({ 0, -1, 0 }, probe(luar.group(copies), tangent, { 0, 0, 5 }))
  end)

  it("reaches a shading model", function()
    local function shade(_, hit) return hit.tangent end
    local wall = triangle{ 0, 0, 1, 0, 0.5, 1 }:with(luar.material.custom{ shade = shade })
    local sun = luar.light.sun{ direction = { 0, 0, 1 } }
    expect({ 1, 0, 0 }, pictures.radiance{ wall, sun, camera = pictures.meter(EYE, { 0, 0, 0 }) })
  end)
end)

describe("a hit's other attributes", function()
  it("are the colour of the vertices, whatever the material's", function()
    local positions, colors = { -2, -1, 0, 2, -1, 0, 0, 2, 0 }, { 0.9, 0, 0, 0, 0.6, 0, 0, 0, 0.3 }
    local shape = luar.mesh{ positions = positions, colors = colors }
    expect({ 0.3, 0.2, 0.1 }, probe(shape, function(hit) return hit.color end, { 0, 0, 5 }))
  end)

  it("have stand-ins on a shape that lacks them", function()
    local function read(hit) return vec3(hit.uv2.u, hit.alpha / 2, hit.color.z) end
    expect({ 0.5, 0.5, 1 }, probe(luar.sphere(), read, { 0, 0, 5 }))
  end)
end)
