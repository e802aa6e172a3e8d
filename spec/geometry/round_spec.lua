local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local vec3 = luar.vec3

--- Each is within `round` of a core, which is a box or a cylinder with these half sizes.
local CASES = {
  { luar.box{ size = { 2, 1, 3 }, round = 0.2 }, round = 0.2, box = vec3(0.8, 0.3, 1.3) },
  { luar.box{ size = { 2, 1, 1 }, round = 0.5 }, round = 0.5, box = vec3(0.5, 0, 0) },
  { luar.box{ size = 2, round = 1 }, round = 1, box = vec3(0) },
  { luar.cylinder{ from = { 0, -1, 0 }, round = 0.1 }, round = 0.1, radius = 0.9, height = 0.9 },
  { luar.cylinder{ from = { 0, -1, 0 }, radius = 0.6, round = 0.5 },
    round = 0.5, radius = 0.1, height = 0.5 },
  { luar.cylinder{ from = { 0, -1, 0 }, radius = 0.5, round = 0.5 }, round = 0.5, radius = 0, height = 0.5 },
  { luar.cylinder{ from = { 0, -1, 0 }, radius = 1.5, round = 1 }, round = 1, radius = 0.5, height = 0 },
}

local function clamp(x, half) return math.max(-half, math.min(x, half)) end

local function from_core(case, p)
  if case.box then return p - vec3(clamp(p.x, case.box.x), clamp(p.y, case.box.y), clamp(p.z, case.box.z)) end
  local flat = vec3(p.x, 0, p.z)
  return p - flat:unit() * clamp(flat:length(), case.radius) - vec3(0, clamp(p.y, case.height), 0)
end

describe("round", function()
  it("puts the surface at that distance from a core, from outside and within", function()
    math.randomseed(1)
    for i, case in ipairs(CASES) do
      local ray = cast(case[1])
      for _ = 1, 60 do
        local origin = random_solids.vector(1.6)
        assert.are.equal(from_core(case, origin):length() < case.round, case[1]:contains(origin), i)
        local hit = ray(origin, random_solids.vector(0.25) - origin)
        expect.vector(from_core(case, hit.position) / case.round, hit.normal, 1e-7)
      end
    end
  end)

  it("keeps the bounds of the sharp shape, but for a cone's tip", function()
    local min, max = luar.box{ min = { 1, 2, 3 }, max = { 2, 4, 6 }, round = 0.3 }:bounds()
    expect.vector({ 1, 2, 3 }, min)
    expect.vector({ 2, 4, 6 }, max)
    -- The sine of the half angle is 0.6, so the ball's centre is 0.3 / 0.6 from the tip.
    local cone = luar.cone{ from = { 0, 4, 0 }, to = { 0, 0, 0 }, radius = 0, top_radius = 3, round = 0.3 }
    assert.is_near(3.8, select(2, cone:bounds()).y, 1e-9)
  end)

  it("leaves a box its uvs", function()
    local uv = luar.material.matte{ color = function(_, hit) return vec3(hit.uv.x, hit.uv.y, 0) end }
    for _, eye in ipairs{ { 5, 0, 0 }, { -5, 0, 0 }, { 0, 5, 0 }, { 0, -5, 0 }, { 0, 0, 5 }, { 0, 0, -5 } } do
      local pictures = {}
      for i, round in ipairs{ 0, 0.4 } do
        local scene = luar.scene{ camera = luar.camera{ eye = eye, orthographic = true, height = 0.8 } }
        scene:add(luar.box{ round = round, material = uv })
        pictures[i] = scene:render{ size = { 5, 5 }, mode = "flat", samples = 1 }
      end
      for i = 0, 24 do
        local u, v = pictures[1]:get(i % 5, i // 5)
        local round_u, round_v = pictures[2]:get(i % 5, i // 5)
        expect.vector({ u, v, 0 }, vec3(round_u, round_v, 0), 1e-5)
      end
    end
  end)

  it("says what does not fit", function()
    expect.blame(function() luar.box{ size = { 1, 0.2, 1 }, round = 0.2 } end, "round must be at most 0.1 ")
    expect.blame(function() luar.cone{ to = { 0, 4, 0 }, radius = 3, round = 2 } end, "at most 1.5 ")
    expect.blame(function() luar.cylinder{ open = true, round = 0.1 } end, "no edges to round")
    expect.blame(function() luar.box{ min = { 0, 0, 0 } } end, "both min and max")
    expect.blame(function() luar.box{ min = { 0, 0, 0 }, max = { 1, 1, 1 }, size = 2 } end, "but not both")
    expect.blame(function() luar.box{ min = { 0, 2, 0 }, max = { 1, 1, 1 } } end, "min must be below max")
  end)
end)
