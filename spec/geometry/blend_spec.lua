local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local vec3, any_vector, M = luar.vec3, random_solids.vector, luar.material
local DOWN = { 0, -1, 0 }
local RED, BLUE = M.matte{ color = { 1, 0, 0 } }, M.matte{ color = { 0, 0, 1 } }
local POST = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 2, 0 } }

local function above(x)
  return luar.camera{ eye = { x, 5, 0 }, target = { x, 0, 0 }, orthographic = true, height = 1e-4 }
end

local function color_from_above(shape, x, isa)
  local scene = luar.scene{ camera = above(x), sky = 0 }
  scene:add(shape)
  local red, green, blue = scene:render{ size = { 1, 1 }, mode = "flat", samples = 1, isa = isa }:get(0, 0)
  return vec3(red, green, blue)
end

--- Of two or three random solids, sometimes nested, cut, stretched, or in a boolean.
local function random_blend(seed)
  local parts = {}
  for i = 1, 4 do
    parts[i] = random_solids.make(8 * (4 * seed + i) + 2 * (i % 2)):translate(any_vector(0.5))
  end
  local shape = luar.blend{ parts[1], parts[2], cut = seed % 3 == 0 and parts[3] or nil, radius = 0.3 }
  if seed % 2 == 0 then shape = shape:scale(1, 0.7, 1.2):rotate(50, any_vector(1)) end
  if seed % 4 == 0 then shape = luar.blend{ shape, parts[4], radius = 0.15 } end
  if seed % 5 == 0 then shape = luar.box{ size = 2 } - shape end
  return shape & luar.sphere{ radius = 2 }
end

describe("luar.blend", function()
  it("joins faces at right angles with a quarter circle, and is the plain union beyond", function()
    local ray = cast(luar.blend{ luar.plane(), POST, radius = 0.5 })
    for degrees = 1, 89, 4 do
      local normal = vec3(math.cos(math.rad(degrees)), math.sin(math.rad(degrees)), 0)
      local hit = ray({ 1.5, 0.5, 0 }, -normal)
      assert.is_near(0.5, hit.distance, 1e-9)
      expect.vector(normal, hit.normal, 1e-6)
    end
    assert.are.equal(5, ray({ 1.501, 5, 0 }, DOWN).distance)
    assert.are.equal(4, ray({ 5, 0.501, 0 }, { -1, 0, 0 }).distance)
  end)

  it("rounds the rim of a cut likewise", function()
    local ray = cast(luar.blend{ luar.plane(), cut = { POST }, radius = 0.25 })
    assert.is_near(0.25, ray({ 1.25, -0.25, 0 }, { -1, 1, 0 }).distance, 1e-9)
    assert.is_near(6, ray({ 0, 5, 0 }, DOWN).distance, 1e-9)
  end)

  it("gives text, tubes and height fields the same fillet", function()
    local letter = luar.text{ text = "I", size = 10, depth = 3 }:translate(0, -1, -1.5)
    local walls = {
      letter:translate(1 - select(2, letter:bounds()).x, 0, 0),
      luar.tube{ points = { { 0, -1, 0 }, { 0, 3, 0 } }, radius = 1 },
    }
    local ground = luar.heightfield{ size = 6, resolution = 9, base = -1, height = function() return 0 end }
    for _, wall in ipairs(walls) do
      local ray = cast(luar.blend{ ground, wall, radius = 0.5 })
      assert.is_near(0.5, ray({ 1.5, 0.5, 0 }, { -1, -2, 0 }).distance, 1e-6)
    end
  end)

  it("follows an endless joint", function()
    local ray = cast(luar.blend{ luar.plane(), luar.plane{ normal = { 1, 0, 0 } }, radius = 1 })
    assert.is_near(1, ray({ 1, 1, 700 }, { -1, -1, 0 }).distance, 1e-6)
  end)

  it("is entered and left in turn, where `contains` and `distance` say, within its bounds", function()
    for seed = 1, 30 do
      local shape = random_blend(seed)
      local ray = cast(shape)
      local min, max = shape:bounds()
      for _ = 1, 15 do
        local direction = any_vector(1):unit()
        local from, inside, name = any_vector(1) - direction * 5, false, "seed " .. seed
        for hit in function() return ray(from, direction) end do
          local middle = (from + hit.position) / 2
          assert.are.equal(inside, hit.normal:dot(direction) > 0, name)
          assert.are.equal(inside, shape:contains(middle), name)
          assert.are.equal(inside, shape:distance(middle) < 0, name)
          assert.is_near(0, shape:distance(hit.position), 1e-6, name)
          assert(hit.position:min(max + vec3(1e-6)):max(min - vec3(1e-6)) == hit.position, name)
          from, inside = hit.position + direction * 1e-4, not inside
        end
        assert.is_false(inside, name)
      end
    end
  end)

  it("has no crack for a ray to get in by, on any instruction set", function()
    local parts = { radius = 0.2, material = M.matte{ color = 0 } }
    math.randomseed(3)
    for i = 1, 12 do parts[i] = luar.sphere():scale(0.5, 0.3, 0.4):rotate(30 * i, any_vector(1)) end
    for i = 1, 12 do parts[i] = parts[i]:translate(any_vector(0.5)) end
    parts[13] = luar.box{ size = 0.7 }
    local shape = luar.blend(parts)
    for _, isa in ipairs(luar.isas()) do
      for _, target in ipairs{ { 1, 0, 0 }, { -1, 0.2, 0 } } do -- from within, no sky may show
        local camera = luar.camera{ eye = { 0, 0, 0 }, target = target, fov = 140 }
        local scene = luar.scene{ camera = camera, sky = 1 }
        scene:add(shape)
        local image = scene:render{ size = { 96, 96 }, mode = "flat", samples = 1, isa = isa }
        for i = 0, 96 * 96 - 1 do assert(image:get(i % 96, i // 96) == 0, isa) end
      end
    end
  end)

  it("absorbs as one solid of glass", function()
    local glass = M.glass{ ior = 1, absorption = 0.5 }
    local slab = luar.box{ min = { -3, -0.5, -3 }, max = { 3, 0, 3 } }
    for _, isa in ipairs(luar.isas()) do
      local scene = luar.scene{ camera = above(1.2), sky = 1 }
      scene:add(luar.blend{ slab, luar.cylinder(), radius = 0.5, material = glass })
      local image = scene:render{ size = { 1, 1 }, mode = "whitted", samples = 1, isa = isa }
      assert.is_near(math.exp(-0.5 * (0.5 + 0.1)), image:get(0, 0), 1e-3) -- the fillet is 0.1 high there
    end
  end)

  it("mixes its parts' materials across the fillet", function()
    local joint = luar.blend{ luar.plane{ material = RED }, POST:with(BLUE), radius = 0.5 }
    for _, isa in ipairs(luar.isas()) do
      expect.vector({ 0.64, 0, 0.36 }, color_from_above(joint, 1.2, isa), 0.02) -- the squares of the normal
    end
    expect.vector({ 1, 0, 0 }, color_from_above(joint, 1.499), 1e-3)
    expect.vector({ 0, 0, 1 }, color_from_above(joint:with(BLUE), 1.2), 1e-6)
    local bare = luar.blend{ luar.plane(), POST:with(BLUE), radius = 0.5 }
    expect.vector({ 0.64, 0, 0.36 }, color_from_above(luar.group{ bare, material = RED }, 1.2), 0.02)
  end)

  it("leaves each part's pattern where it was", function()
    local by_x = M.matte{ color = function(p) return vec3(p.x / 4, 0, 0) end }
    local floor, post = luar.plane{ material = by_x }:translate(-2, 0, 0), POST:with(by_x)
    local joint = luar.blend{ floor, post, radius = 0.5 }:translate(1, 0, 0)
    assert.is_near(0.64 * 3.2 / 4 + 0.36 * 1.2 / 4, color_from_above(joint, 2.2).x, 0.01)
  end)

  it("follows a field that changes", function()
    local radius = 1
    local pole = luar.sdf{ distance = function(p) return p.xz:length() - radius end, bounds = { -3, 3 } }
    local ray = cast(luar.blend{ luar.plane(), pole, radius = 0.5 })
    for _, size in ipairs{ 1, 2 } do
      radius = size
      assert.is_near(0.5, ray({ size + 0.5, 0.5, 0 }, { -1, -1, 0 }).distance, 1e-5)
    end
  end)

  it("is the same at any scale, and far from the origin", function()
    for _, case in ipairs{ { 1e-4, vec3(0) }, { 1e4, vec3(0) }, { 1, vec3(1e6, 0, 0) } } do
      local scale, place = case[1], case[2]
      local function moved(shape) return shape:scale(scale):translate(place) end
      local slab = luar.box{ min = { -3, -1, -3 }, max = { 3, 0, 3 } }
      local ray = cast(luar.blend{ moved(slab), moved(POST), radius = 0.5 * scale })
      assert.is_near(0.5, ray(vec3(1.5, 0.5, 0) * scale + place, { -1, -2, 0 }).distance / scale, 1e-6)
    end
  end)

  it("says what is wrong", function()
    expect.blame(function() luar.blend{ POST, POST } end, "radius")
    expect.blame(function() luar.blend{ radius = 1 } end, "at least one part")
    expect.blame(function() luar.blend{ POST, luar.quad(), radius = 1 } end, "part 2 is not a solid")
    expect.blame(function() luar.blend{ POST, cut = { 3 }, radius = 1 } end, "cut 1 must be a shape")
    expect.blame(function() luar.blend{ POST, cut = { radius = 1 }, radius = 1 } end, "a list of them")
    local node = luar.scene():add(luar.blend{ POST, luar.spheres{ centers = { 1, 0, 0 } }, radius = 0.2 })
    expect.blame(function() node:update{ centers = { 0, 0, 1 } } end, "a part of a blend cannot change")
  end)
end)
