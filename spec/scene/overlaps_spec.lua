local assert = require "luassert"
local cast = require "spec.support.cast"
local luar = require "luar"
local pictures = require "spec.support.pictures"

local vec3 = luar.vec3

local function somewhere(reach)
  return (vec3(math.random(), math.random(), math.random()) * 2 - 1) * reach
end

describe("long, thin shapes that overlap", function()
  local function sliver(kind, from, to)
    if kind == 0 then return luar.quad{ corner = from, u = to - from, v = somewhere(0.03) } end
    if kind == 1 then return luar.cylinder{ from = from, to = to, radius = 0.02 } end
    if kind == 2 then return luar.cone{ from = from, to = to, radius = 0.03 } end
    local up, along = vec3(0, 1, 0), (to - from):unit()
    return luar.box{ size = { 0.1, (to - from):length(), 0.05 } }
      :rotate(math.deg(math.acos(along.y)), up:cross(along)):translate((from + to) / 2)
  end

  for _, count in ipairs{ 120, 400 } do -- face by face, and whole
    it(("of %d give the nearest of the hits that each gives alone"):format(count), function()
      math.randomseed(count)
      local shapes, casts, ends = {}, {}, {}
      for i = 1, count do
        ends[i] = { somewhere(2), somewhere(2) }
        shapes[i] = sliver(i % 4, table.unpack(ends[i]))
        casts[i] = cast(shapes[i])
      end
      local cast_at_all, hits = cast(luar.group(shapes)), 0
      for i = 1, 120 do
        local from, to = table.unpack(ends[i])
        local target, direction = from + (to - from) * math.random(), somewhere(1):unit()
        local origin, nearest = target - direction * 0.3 + somewhere(0.02), math.huge
        for _, cast_at_one in ipairs(casts) do
          local hit = cast_at_one(origin, direction)
          nearest = math.min(nearest, hit and hit.distance or math.huge)
        end
        local hit = cast_at_all(origin, direction)
        assert.equal(nearest < math.huge, hit ~= nil)
        if hit then assert.is_near(nearest, hit.distance, 1e-8) end
        hits = hits + (nearest < 0.4 and 1 or 0)
      end
      assert.is_true(hits > 60)
    end)
  end
end)

describe("a mesh of long, thin triangles", function()
  local positions, indices, triangles = {}, {}, {}

  setup(function()
    math.randomseed(5)
    for i = 1, 200 do
      local corner, flat = somewhere(2), {}
      for _, p in ipairs{ corner, somewhere(2), corner + somewhere(0.1) } do
        table.move({ p:unpack() }, 1, 3, #flat + 1, flat)
        indices[#indices + 1] = #indices + 1
      end
      table.move(flat, 1, 9, #positions + 1, positions)
      triangles[i] = luar.mesh{ positions = flat, indices = { 1, 2, 3 } }
    end
  end)

  for name, material in pairs{ matte = luar.material.matte{}, glass = luar.material.glass{} } do
    it("looks as they do one by one, in " .. name, function()
      local function picture(shape)
        return pictures.draw({
          shape:with(material), luar.plane{ point = { 0, -2, 0 } }, luar.light.sun{ direction = { 1, 2, 1 } },
          camera = luar.camera{ eye = { 1, 4, 6 }, target = { 0, -1, 0 } },
        }, { size = { 96, 96 } })
      end
      local mesh = luar.mesh{ positions = positions, indices = indices }
      pictures.expect_alike(picture(luar.group(triangles)), picture(mesh), 0.005, 3)
    end)
  end
end)

describe("a finely drawn lathe", function()
  local profile = {}
  for i = 0, 600 do profile[i + 1] = { math.sin(math.pi * i / 600), -math.cos(math.pi * i / 600) } end
  local function placed(shape) return shape:scale(1, 0.7, 1.3):rotate(25, { 1, 0, 2 }):translate(30, 1, 0) end
  local center, bite = vec3(30, 1, 0), luar.box{ center = { 1, 1, 0 }, size = 1.5 }
  local lathe, ball = luar.lathe{ profile = profile }, luar.sphere()

  it("is hit where the ellipsoid that it follows is, from within and without", function()
    math.randomseed(3)
    local function whole(shape) return shape end
    local function bitten(shape) return shape - bite end
    local function hollowed(shape) return shape - shape:scale(0.9):translate(0, 0.2, 0) end
    local function lopsided(shape) return shape - shape:rotate(1, { 1, 0, 0 }):translate(0.2, 0, 0) end
    for _, cut in ipairs{ whole, bitten, hollowed, lopsided } do
      local cast_at_lathe, cast_at_ball = cast(placed(cut(lathe))), cast(placed(cut(ball)))
      for _ = 1, 300 do
        local origin = center + somewhere(1.5)
        local direction = center + somewhere(0.8) - origin
        local expected, hit = cast_at_ball(origin, direction), cast_at_lathe(origin, direction)
        assert.is_near(expected and expected.distance or -1, hit and hit.distance or -1, 1e-6)
      end
    end
  end)

  it("bends light and throws a shadow as that does, in glass", function()
    local function picture(shape, isa)
      return pictures.draw({
        placed(shape):with(luar.material.glass{}), luar.plane(), luar.light.sun{ direction = { 1, 2, 0 } },
        camera = luar.camera{ eye = { 30, 3, 4 }, target = center },
      }, { size = { 48, 48 }, isa = isa })
    end
    for _, isa in ipairs(luar.isas()) do
      pictures.expect_alike(picture(ball, isa), picture(lathe, isa), 0.01, 4)
    end
  end)
end)

describe("spheres of glass that overlap", function()
  for _, count in ipairs{ 8, 60 } do -- few enough to list as neighbours, and too many
    it(("absorb by the last of %d that holds each point"):format(count), function()
      math.randomseed(count)
      local contents, balls = { sky = 1, camera = pictures.meter({ 5, 0, 0 }, { 0, 0, 0 }, 1e-5) }, {}
      for i = 1, count do
        local ball = { x = 2 * math.random() - 1, radius = 0.2 + 0.5 * math.random(), dark = math.random() }
        local glass = luar.material.glass{ ior = 1, absorption = ball.dark }
        contents[i] = luar.sphere{ center = { ball.x, 0, 0 }, radius = ball.radius, material = glass }
        balls[i] = ball
      end
      local depth, step = 0, 5e-4
      for x = -2, 2, step do
        local dark = 0
        for _, ball in ipairs(balls) do dark = math.abs(x - ball.x) < ball.radius and ball.dark or dark end
        depth = depth + dark * step
      end
      pictures.expect(math.exp(-depth), pictures.radiance(contents, { depth = 40 }), 0.003)
    end)
  end
end)

describe("a plate of glass with many holes", function()
  it("fills just what it should of the glass that it lies in", function()
    local function glass(absorption) return luar.material.glass{ ior = 1, absorption = absorption } end
    local plate = luar.box{ size = { 12, 0.5, 12 }, material = glass(2) }
    for i = 0, 143 do
      local x, z = i % 12 - 5.5, i // 12 - 5.5
      plate = plate - luar.cylinder{ from = { x, -1, z }, to = { x, 1, z }, radius = 0.3 }
    end
    local film = luar.box{ size = { 13, 0.2, 13 }, material = glass(0.5) }
    local camera = luar.camera{
      eye = { 0, 5, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, orthographic = true, height = 12,
    }
    local image = pictures.draw({ film, plate, sky = 1, camera = camera }, { size = { 60, 60 } })
    pictures.expect_everywhere(function(x, y)
      local in_hole = (x % 5 - 2) ^ 2 + (y % 5 - 2) ^ 2 < 1.5 ^ 2
      return math.exp(in_hole and -0.5 * 0.2 or -2 * 0.5)
    end, image)
  end)
end)

describe("a distance field", function()
  it("shows a thin sheet to rays that stride away from a floor", function()
    local function distance(p) return math.min(p.y, math.abs(p.y - 1) - 0.001) end
    local cast_at_field = cast(luar.sdf{ distance = distance, bounds = { { -9, -1, -9 }, { 9, 9, 9 } } })
    for i = 1, 200 do
      local direction = vec3(i / 50, 1, 0):unit()
      local hit = cast_at_field({ 0, i / 1000, 0 }, direction)
      assert.is_near(0.999, hit.position.y, 5e-4) -- it stops within 2e-5 of the bounds' size
    end
  end)
end)
