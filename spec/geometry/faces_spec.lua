local assert = require "luassert"
local cast = require "spec.support.cast"
local expect = require "spec.support.expect"
local intervals = require "spec.support.intervals"
local luar = require "luar"
local random_solids = require "spec.support.random_solids"

local vec3, Q = luar.vec3, luar.quadric
local DOWN, WHITE = { 0, -1, 0 }, luar.material.matte{ color = 1 }

local function flat_picture(shape, camera, size, isa)
  local scene = luar.scene{ camera = camera, sky = 0 }
  scene:add(shape)
  return scene:render{ size = { size, size }, mode = "flat", samples = 1, isa = isa }
end

local function from_above(height)
  return luar.camera{ eye = { 0, 5, 0 }, orthographic = true, height = height }
end

local function count_lit(image)
  local lit = 0
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do lit = lit + (image:get(x, y) > 0.5 and 1 or 0) end
  end
  return lit
end

describe("random solids", function()
  it("are hit where an independent intersector says, with its normal", function()
    for seed = 1001, 1120 do
      local shape, solid = random_solids.make(seed)
      local ray = cast(shape)
      for _ = 1, 8 do
        local origin = random_solids.vector(2.5)
        local direction = (random_solids.vector(1) - origin):unit()
        local expected, hit = intervals.first(solid(origin, direction)), ray(origin, direction)
        if expected and expected.t < 100 then
          assert(hit and math.abs(hit.distance - expected.t) < 1e-8, "distance, seed " .. seed)
          assert((hit.normal - expected.normal:unit()):length() < 1e-6, "normal, seed " .. seed)
        else
          assert(not hit or hit.distance > 99, "stray hit, seed " .. seed)
        end
      end
    end
  end)

  it("cover the same pixels as it does, on each instruction set", function()
    local SIZE, EYE = 8, vec3(0.137, 0.071, 4) -- an even size, so that no ray runs along a plane
    local camera = luar.camera{ eye = EYE, target = EYE - vec3(0, 0, 1), fov = math.deg(2 * math.atan(0.4)) }
    for seed = 2001, 2024 do
      local shape, solid = random_solids.make(seed)
      local pictures = {}
      for _, isa in ipairs(luar.isas()) do
        pictures[isa] = flat_picture(shape:with(WHITE), camera, SIZE, isa)
      end
      for pixel = 0, SIZE * SIZE - 1 do
        local x, y = pixel % SIZE, pixel // SIZE
        local direction = vec3(0.8 * ((x + 0.5) / SIZE - 0.5), 0.8 * (0.5 - (y + 0.5) / SIZE), -1)
        local covered = intervals.first(solid(EYE, direction)) ~= nil
        for isa, picture in pairs(pictures) do
          assert((picture:get(x, y) > 0.5) == covered, ("seed %d, pixel %d, %d, %s"):format(seed, x, y, isa))
        end
      end
    end
  end)
end)

describe("faces", function()
  it("of an upturned paraboloid survive being cut by a cylinder", function()
    local can = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 } }
    local ray = cast(Q{ xx = 1, zz = 1, y = 1, c = -1 } & can)
    expect.vector({ 0.5, 0.75, 0 }, ray({ 0.5, 5, 0 }, DOWN).position)
  end)

  it("leave a clean hole where a drill is exactly as long as the block", function()
    local drills = {
      luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 }, radius = 0.75 },
      (Q.cylinder() & Q.slab()):scale(0.75, 1, 0.75),
      luar.lathe{ profile = { { 0.75, -1 }, { 0.75, 1 } } },
    }
    for _, drill in ipairs(drills) do
      local block = (luar.box{ size = 2 } - drill):with(WHITE)
      for _, isa in ipairs(luar.isas()) do
        assert.are.equal(0, count_lit(flat_picture(block, from_above(1), 32, isa)))
      end
      local turn = luar.transform.rotate(37, { 1, 2, 3 })
      assert.is_nil(cast(block:transform(turn))(turn * vec3(0.3, 5, 0.2), turn * vec3(DOWN)))
    end
  end)

  it("vanish between solids that touch, but not between members of a group", function()
    local a, b = luar.box(), luar.box{ center = { 1, 0, 0 } }
    assert.is_near(1.5, cast(a | b)({ 0, 0.1, 0.2 }, { 1, 0, 0 }).distance, 1e-9)
    assert.is_near(0.5, cast(luar.group{ a, b })({ 0, 0.1, 0.2 }, { 1, 0, 0 }).distance, 1e-9)
    assert.is_near(0.5, cast(a | a)({ 0, 0.1, 0.2 }, { 1, 0, 0 }).distance, 1e-9)
    assert.is_near(0.5, cast(a & a)({ 0, 0.1, 0.2 }, { 1, 0, 0 }).distance, 1e-9)
  end)

  it("are clipped by any number of solids, and stay open", function()
    local ray = cast(luar.sphere():clip(luar.plane(), ~Q.cylinder():scale(0.3), Q.slab():scale(0.9)))
    expect.vector({ 0.6, -0.8, 0 }, ray({ 0.6, 5, 0 }, DOWN).position)
    assert.is_nil(ray({ 0.2, 5, 0 }, DOWN))
    assert.is_nil(ray({ 0.4, 5, 0 }, DOWN))
  end)

  it("are clipped by meshes, bulk spheres and fields that show no face themselves", function()
    local positions = { 0, 1, 0, -1, -1, -1, 1, -1, -1, 0, -1, 1 }
    local clippers = {
      luar.mesh{ positions = positions, indices = { 1, 3, 2, 1, 4, 3, 1, 2, 4, 2, 3, 4 } },
      luar.spheres{ centers = { 0, 0, 0 } },
      luar.sdf{ distance = function(p) return p:length() - 1 end, bounds = { vec3(-2), vec3(2) } },
    }
    for _, clipper in ipairs(clippers) do
      local ray = cast(luar.plane():clip(clipper))
      assert.is_near(5, ray({ 0.1, 5, 0 }, DOWN).distance, 1e-9)
      assert.is_nil(ray({ 0.9, 5, 0.9 }, DOWN))
    end
  end)

  it("keep their operand's material, or else take the first operand's", function()
    local red, blue = luar.material.matte{ color = { 1, 0, 0 } }, luar.material.matte{ color = { 0, 0, 1 } }
    local function color_of_dent(shape)
      return { flat_picture(shape, from_above(0.1), 1):get(0, 0) }
    end
    local block = luar.box{ size = 2, material = red }
    local dent = luar.sphere{ center = { 0, 1, 0 }, radius = 0.5 }
    assert.are.same({ 1, 0, 0, 1 }, color_of_dent(block - dent))
    assert.are.same({ 0, 0, 1, 1 }, color_of_dent(block - dent:with(blue)))
    assert.are.same({ 1, 0, 0, 1 }, color_of_dent(luar.group{ block - dent, material = blue }))
    assert.are.same({ 1, 1, 1, 1 }, color_of_dent((block - dent:with(blue)):with(WHITE)))
    assert.are.same({ 0, 0, 1, 1 }, color_of_dent(block | (luar.box{ material = blue } | dent)))
  end)

  it("carry the pattern along from where the material was attached", function()
    local by_point = luar.material.matte{ color = function(p) return p end }
    local block = luar.box{ center = { 1, 1, 1 }, material = by_point }
    local dented = block - luar.sphere{ radius = 0.25 }:translate(1, 1.5, 1)
    local picture = flat_picture(dented:translate(-1, 0, -1):scale(2), from_above(0.1), 1)
    expect.vector({ 1, 1.25, 1 }, vec3(picture:get(0, 0)), 1e-5)
  end)

  it("run from 0 to 1 in uv", function()
    local by_uv = luar.material.matte{ color = function(_, hit) return hit.uv.x, hit.uv.y, 0 end }
    local camera = luar.camera{ eye = { 0, 0, 5 }, orthographic = true, height = 0.1 }
    local function uv(shape) return flat_picture(shape:with(by_uv), camera, 1):get(0, 0) end
    expect.vector({ 0.25, 0.75, 0 }, vec3(uv(luar.box{ center = { 0.5, -0.5, 0 }, size = 2 })), 1e-5)
    assert.is_near(0.25, select(2, uv(luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 3, 0 } })), 1e-5)
    assert.is_near(0.25, select(2, uv(luar.lathe{ profile = { { 1, 3 }, { 2, -1 } } })), 1e-5)
    assert.is_near(2 / 3, select(2, uv(luar.sphere{ center = { 0, -0.5, 0 } })), 1e-4) -- 30 degrees north
  end)

  it("are right all along a sweep of many spheres", function()
    local ring = luar.group{}
    for i = 1, 200 do ring = ring | luar.sphere{ center = { 3, 0, 0 } }:rotate(1.8 * i, { 0, 1, 0 }) end
    local ray = cast(ring)
    for i = 1, 300 do
      local center = vec3(3 * math.cos(i), 0, 3 * math.sin(i))
      local outwards = center:unit() * math.cos(7 * i) + vec3(0, math.sin(7 * i), 0)
      assert.is_near(1, ray(center, outwards).distance, 2e-3) -- the scallops are 0.0015 deep
    end
  end)

  it("are right all over a plate or a floor with many holes", function()
    for _, solid in ipairs{ luar.box{ size = { 14, 1, 14 } }, luar.plane{ point = { 0, 0.5, 0 } } } do
      for i = 0, 143 do
        solid = solid - luar.sphere{ center = { i % 12 - 5.5, 0.5, i // 12 - 5.5 }, radius = 0.4 }
      end
      local ray = cast(solid)
      math.randomseed(3)
      for _ = 1, 1000 do
        local p = random_solids.vector(6)
        local depth = math.sqrt(math.max(0, 0.16 - (p.x % 1 - 0.5) ^ 2 - (p.z % 1 - 0.5) ^ 2))
        assert.is_near(0.5 - depth, ray({ p.x, 5, p.z }, DOWN).position.y, 1e-8)
      end
    end
  end)
end)

describe("closed shapes", function()
  local function octahedron()
    local positions = { 1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0, 0, -1, 0, 0, 0, -1 }
    local indices = { 1, 2, 3, 2, 4, 3, 4, 5, 3, 5, 1, 3, 2, 1, 6, 4, 2, 6, 5, 4, 6, 1, 5, 6 }
    return luar.mesh{ positions = positions, indices = indices }
  end
  local capsule = luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 } }
    | luar.sphere{ center = { 0, 1, 0 } } | luar.sphere{ center = { 0, -1, 0 } }
  local function round(t) return vec3(math.cos(6 * t), 1, math.sin(6 * t)) end
  local seams = {
    ["a box's edge"] = { luar.box{ size = 2 }, function(t) return vec3(1, 1, 2 * t - 1) end },
    ["a mesh's edge"] = { octahedron(), function(t) return vec3(t, 1 - t, 0) end },
    ["a cylinder's rim"] = { luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 } }, round },
    ["a lathe's join"] = { luar.lathe{ profile = { { 0.5, -1 }, { 1.2, 0 }, { 1, 1 }, { 0.2, 2 } } }, round },
    ["the join of a capsule"] = { capsule, round },
  }

  for name, seam in pairs(seams) do
    it("let no ray out through " .. name, function()
      local turn = luar.transform.rotate(37, { 1, 2, 3 })
      local shape, point_at = seam[1]:transform(turn):with(WHITE), seam[2]
      local ray, eye = cast(shape), vec3(0.1, 0.05, 0.15)
      for i = 0, 500 do assert.is_truthy(ray(eye, turn * point_at(i / 500) - eye)) end
      local camera = luar.camera{ eye = eye, target = turn * point_at(0.4), fov = 1e-3 }
      for _, isa in ipairs(luar.isas()) do
        assert.are.equal(48 * 48, count_lit(flat_picture(shape, camera, 48, isa)))
      end
    end)
  end
end)

describe("a boolean of many faces", function()
  it("gives the same picture however many threads clipped them", function()
    local holes = {}
    for i = 0, 224 do
      holes[i + 1] = luar.box{ size = 0.5 }:rotate(i, { 1, 2, 3 }):translate(i % 15, i // 15, 0)
    end
    local function draw(threads)
      local scene = luar.scene()
      scene:add(luar.box{ center = { 7, 7, 0 }, size = { 16, 16, 0.3 } } - luar.group(holes))
      return scene:render{ size = { 64, 64 }, mode = "whitted", samples = 1, threads = threads }:pixels()
    end
    assert.is_true(draw(1) == draw(5))
  end)
end)
