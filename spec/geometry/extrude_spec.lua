local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local luar = require "luar"
local outlines = require "spec.support.outlines"

local vec3, rectangle = luar.vec3, outlines.rectangle
local BACK, WHITE = { 0, 0, -1 }, luar.material.matte{ color = 1 }

--- The z of the front at x and y, or nil.
local function front_of(shape)
  local ray = cast(shape)
  return function(x, y)
    local hit = ray({ x, y, 100 }, BACK)
    return hit and hit.position.z, hit
  end
end

local function color_seen(shape, eye, target)
  local scene = luar.scene{ camera = { eye = eye, target = target, orthographic = true, height = 1e-3 } }
  scene:add(shape)
  return vec3(scene:render{ size = { 1, 1 }, mode = "flat", samples = 1 }:get(0, 0))
end

describe("luar.extrude", function()
  it("runs from z = 0 to its depth, whichever way its points go round", function()
    local clockwise = { { 1, 2 }, { 1, 3 }, { x = 4, y = 3 }, vec3(4, 2, 0) }
    for _, outline in ipairs{ rectangle(1, 2, 4, 3), clockwise } do
      local shape = luar.extrude{ outline = outline, depth = 0.7 }
      assert.are.same({ vec3(1, 2, 0), vec3(4, 3, 0.7) }, { shape:bounds() })
      assert.are.equal(12, shape:triangle_count())
      expect.vector({ 0, 0, 1 }, select(2, front_of(shape)(2, 2.5)).normal)
    end
  end)

  it("fills random contours that cross and overlap by either rule, and is closed", function()
    for seed = 1, 60 do
      local contours, rule = outlines.random(seed), seed % 3 == 0 and "nonzero" or "evenodd"
      local shape = luar.extrude{ outline = contours, fill_rule = rule }
      assert.has_no.errors(function() return ~shape end)
      for _ = 1, 30 do
        local x, y = 2 * math.random() - 1, 2 * math.random() - 1
        assert(shape:contains{ x, y, 0.5 } == outlines.fills(contours, rule, x, y), "seed " .. seed)
      end
    end
  end)

  it("has faces only where a ray passes between inside and outside", function()
    for seed = 101, 130 do
      local contours, rule = outlines.random(seed), seed % 3 == 0 and "evenodd" or "nonzero"
      local ray = cast(luar.extrude{ outline = contours, fill_rule = rule })
      local origin, direction = vec3(-2, math.random() - 0.5, 0.5), vec3(1, 0.2 * math.random(), 0):unit()
      for hit in function() return ray(origin, direction) end do
        local before, after = hit.position - direction * 1e-5, hit.position + direction * 1e-5
        local was_inside = outlines.fills(contours, rule, before.x, before.y)
        assert(was_inside ~= outlines.fills(contours, rule, after.x, after.y), "seed " .. seed)
        origin = after
      end
    end
  end)

  it("keeps curves within its tolerance, and shades them with their own normals", function()
    local disc = luar.extrude{ outline = "M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0", depth = 2, bevel = 0.5 }
    local ray = cast(disc)
    local function tint(_, hit) return hit.normal / 2 + vec3(0.5) end
    local by_normal = disc:with(luar.material.matte{ color = tint })
    for i = 1, 12 do
      local outward = vec3(math.cos(i), math.sin(i), 0)
      assert.is_near(1, ray({ 0, 0, 1 }, outward).distance, 1.1e-4) -- 1/20,000 of its size, and a little
      for z, normal in pairs{ [1] = outward, [1.8] = (outward + vec3(0, 0, 1)):unit() } do
        local center = vec3(0, 0, z) -- the normal of a flat facet would be off by up to 0.012
        expect.vector(normal, color_seen(by_normal, center + outward * 3, center) * 2 - vec3(1), 3e-3)
      end
    end
  end)

  it("shades gentle corners as curves when asked to", function()
    local points = {}
    for i = 0, 23 do points[i + 1] = { math.cos(i * math.pi / 12), math.sin(i * math.pi / 12) } end
    local slope = luar.material.matte{ color = function(_, hit) return hit.normal.y end }
    local function tilt(smooth)
      local shape = luar.extrude{ outline = points, smooth = smooth, material = slope }
      return color_seen(shape, { 5, 0.02, 0.5 }, { 0, 0.02, 0.5 }).x
    end
    assert.is_near(math.sin(math.pi / 24), tilt(14), 1e-4)
    assert.is_near(0.02, tilt(16), 1e-3)
  end)

  it("spans its front with uvs, and wraps them round its walls", function()
    local by_uv = luar.material.matte{ color = function(_, hit) return hit.uv.x, hit.uv.y, 0 end }
    local shape = luar.extrude{ outline = rectangle(1, 1, 4, 2), depth = 2, bevel = 0.1, material = by_uv }
    expect.vector({ 1 / 3, 0.75, 0 }, color_seen(shape, { 2, 1.75, 9 }, { 2, 1.75, 0 }), 1e-3)
    expect.vector({ 3.5 / 8, 0.25, 0 }, color_seen(shape, { 9, 1.5, 0.5 }, { 0, 1.5, 0.5 }), 1e-3)
  end)

  it("is the same at any scale, and far from the origin", function()
    for _, case in ipairs{ { 1e-6, 0 }, { 1e6, 0 }, { 1, 1e6 } } do
      local scale, shift = table.unpack(case)
      local outline = {
        rectangle(shift, 0, shift + 4 * scale, scale), rectangle(shift, 0, shift + scale, 4 * scale),
      }
      local shape = luar.extrude{ outline = outline, fill_rule = "nonzero", depth = scale, bevel = scale / 4 }
      assert.is_true(shape:contains{ shift + 0.9 * scale, 0.9 * scale, 0.84 * scale })
      assert.is_false(shape:contains{ shift + 0.9 * scale, 0.9 * scale, 0.86 * scale })
    end
  end)

  it("says what is wrong with an outline", function()
    local function refuses(outline, text)
      expect.blame(function() luar.extrude{ outline = outline } end, text)
    end
    refuses({ { 0, 0 }, { 1, 1 } }, "outline must be a list of three or more points")
    refuses({ 0, 0, 1, 0, 1, 1 }, "outline[1] must be a point {x, y}")
    refuses({ rectangle(0, 0, 1, 1), { { 0, 0 }, { 1, 0, 2 }, { 1, 1 } } }, "outline[2][2] must be a point")
    refuses({ { 0, 0 }, { 1, 1 }, { 3, 3 } }, "encloses no area")
    expect.blame(function() luar.extrude{ outline = "M0 0H9V9", bevel = 0.6 } end, "at most half of depth")
  end)
end)

describe("a bevel", function()
  it("is as high as the distance from the outline, or lower in a mitre, all over random shapes", function()
    for seed = 201, 240 do
      local contours, bevel = outlines.random(seed), ({ 0.02, 0.125, 0.5 })[seed % 3 + 1]
      local shape = luar.extrude{ outline = contours, bevel = bevel }
      assert.has_no.errors(function() return ~shape end)
      local front, boundary = front_of(shape), outlines.boundary(contours)
      for _ = 1, 40 do
        local x, y = 2 * math.random() - 1, 2 * math.random() - 1
        local z = front(x, y)
        assert((z ~= nil) == outlines.fills(contours, "evenodd", x, y), "cover, seed " .. seed)
        -- Under the even-odd rule, a mitre can only be at one of the points that were given.
        local distance, from_corner = outlines.distances(boundary, x, y)
        local height = z and z - (1 - bevel)
        assert(not z or height < math.min(distance, bevel) + 1e-5, "too high, seed " .. seed)
        assert(not z or height > math.min(distance, from_corner / 2, bevel) - 1e-5, "too low, seed " .. seed)
      end
    end
  end)

  it("is mitred at corners, both ways", function()
    local front = front_of(luar.extrude{ outline = "M0 0H4V1H1V4H0z", bevel = 0.25 })
    assert.is_near(0.85, front(0.1, 0.12), 1e-9)
    assert.is_near(0.95, front(0.8, 0.85), 1e-9) -- a rounded corner would have reached the cap
    assert.is_near(1, front(0.7, 0.7), 1e-9)
  end)

  it("meets in a ridge along a stroke that is too thin for it, at both ends", function()
    local shape = luar.extrude{ outline = "M0 0H2V2H0V1.1H-3V.9H0z", bevel = 0.4 }
    local front = front_of(shape)
    for _, y in ipairs{ 0.91, 0.97, 1, 1.04 } do
      assert.is_near(0.7 - math.abs(y - 1), front(-1.5, y), 1e-9)
    end
    assert.is_near(0.3, cast(shape)({ -1.5, 1, -1 }, { 0, 0, 1 }).position.z, 1e-9)
  end)

  it("of half the depth leaves no wall, and makes a disc two cones", function()
    local shape = luar.extrude{ outline = "M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0", depth = 4, bevel = 2 }
    assert.has_no.errors(function() return ~shape end)
    local front = front_of(shape)
    for i = 0, 9 do assert.is_near(3 - i / 10, front(i / 10 * math.cos(i), i / 10 * math.sin(i)), 2e-4) end
  end)

  it("comes to one point over hundreds of edges, with few triangles", function()
    local points = {}
    for i = 1, 600 do points[i] = { math.cos(i * math.pi / 300), math.sin(i * math.pi / 300) } end
    local shape = luar.extrude{ outline = points, depth = 2, bevel = 1 }
    assert.is_near(1.5, front_of(shape)(0.3, 0.4), 1e-4)
    assert.is_true(shape:triangle_count() < 3 * 600)
  end)

  it("cuts no notch where a path just overshoots its start", function()
    local front = front_of(luar.extrude{ outline = "M1 0H2V2H0V0L1.001 .0002z", bevel = 0.3 })
    for x = 0.7, 1.3, 0.05 do assert.is_near(0.95, front(x, 0.25), 5e-3) end
  end)
end)

describe("an extrusion", function()
  local DISC = "M.5 0A.5.5 0 0 1-.5 0A.5.5 0 0 1 .5 0"

  --- Checks that what is seen all over the middle of the front is at one z, from afar and at any angle.
  local function expect_level(z, shape)
    for _, turn in ipairs{ luar.transform.translate(0, 0, 0), luar.transform.rotate(37, { 1, 2, 3 }) } do
      turn = luar.transform.translate(30, -20, 10) * turn
      local level = luar.material.matte{ color = function(p) return p.z + 2 end }
      local scene = luar.scene{ sky = 0 }
      scene.camera = { eye = turn * vec3(1, 2, 40), target = turn * vec3(0, 0, 0.5), fov = 0.5 }
      scene:add(shape:with(level):transform(turn))
      for _, isa in ipairs(luar.isas()) do
        local picture = scene:render{ size = { 16, 16 }, mode = "flat", samples = 1, isa = isa }
        for i = 0, 255 do assert.is_near(z and z + 2 or 0, picture:get(i % 16, i // 16), 1e-3) end
      end
    end
  end

  it("engraves, drills and joins with no nudging, where its faces lie on a box's or on another's", function()
    local slab = luar.extrude{ outline = rectangle(-2, -2, 2, 2) }
    for _, block in ipairs{ luar.box{ center = { 0, 0, 0.5 }, size = { 4, 4, 1 } }, slab } do
      local plug, coin = luar.extrude{ outline = DISC }, luar.extrude{ outline = DISC, depth = 0.25 }
      expect_level(0.75, block - coin:translate(0, 0, 0.75))
      expect_level(0.75, block - coin:scale(1, 1, -1):translate(0, 0, 1))
      for _, scale in ipairs{ 1e-4, 1e4 } do
        local resized = luar.extrude{ outline = rectangle(-scale, -scale, scale, scale), depth = scale / 4 }
        expect_level(0.75, block - resized:scale(1 / scale):translate(0, 0, 0.75))
      end
      expect_level(1, block - coin:translate(0, 0, 1))
      expect_level(nil, block - plug)
      expect_level(nil, plug - block)
      expect_level(nil, coin:translate(0, 0, 1) & block)
      expect_level(1, block & plug)
      expect_level(1, plug & block)
      expect_level(1, plug | block)
      expect_level(1, block | plug)
      for _, stack in ipairs{ block | coin:translate(0, 0, 1), coin:translate(0, 0, 1) | block } do
        assert.is_near(1.25, cast(stack)({ 0.1, 0.2, 0.5 }, { 0, 0, 1 }).position.z, 1e-9)
      end
    end
  end)

  it("leaves no skin where it is cut by another with the same curved wall", function()
    local stub = cast(luar.extrude{ outline = DISC, depth = 2 } - luar.extrude{ outline = DISC })
    for i = 1, 50 do
      local outward = vec3(math.cos(i), math.sin(i), 0)
      assert.is_nil(stub(outward * 3 + vec3(0, 0, 0.5), -outward))
      assert.is_near(2.5, stub(outward * 3 + vec3(0, 0, 1.5), -outward).distance, 1e-4)
    end
  end)

  it("refracts and absorbs as the same box of glass does", function()
    local glass = luar.material.glass{ absorption = { 0.2, 0.5, 1 } }
    local halves = { rectangle(-1, -1, 0.3, 1), rectangle(-0.3, -1, 1, 1) }
    local function picture(shape)
      local scene = luar.scene{ camera = { eye = { 2, 1.5, 5 } }, sky = function(d) return d + vec3(1) end }
      scene:add(shape:with(glass))
      return scene:render{ size = { 12, 12 }, mode = "whitted", samples = 1 }
    end
    local ours = picture(luar.extrude{ outline = halves, fill_rule = "nonzero" })
    local box = picture(luar.box{ center = { 0, 0, 0.5 }, size = { 2, 2, 1 } })
    for i = 0, 143 do expect.vector(vec3(box:get(i % 12, i // 12)), vec3(ours:get(i % 12, i // 12)), 1e-3) end
  end)

  it("lights a wall as a lamp of its area does", function()
    local scene = luar.scene{ camera = { eye = { 0, 0, 15 }, target = { 0, 0, 20 }, fov = 1 }, sky = 0 }
    local ring = { rectangle(-0.5, -0.5, 0.5, 0.5), rectangle(-0.25, -0.25, 0.25, 0.25) }
    scene:add(luar.extrude{ outline = ring, depth = 0.01, material = luar.material.emissive{ color = 1000 } })
    scene:add(luar.plane{ point = { 0, 0, 20 }, normal = BACK, material = WHITE })
    local seen = scene:render{ size = { 1, 1 }, mode = "path", samples = 4096, depth = 1 }:get(0, 0)
    assert.is_near(1000 * 0.75 / 20 ^ 2 / math.pi, seen, 0.03) -- radiance times solid angle, over pi
  end)
end)
