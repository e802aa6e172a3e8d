--- Random solids, each made twice: as `shape` by luar, and as `solid` by the specs' own intersector.
local intervals = require "spec.support.intervals"
local luar = require "luar"

local vec3, quadric = luar.vec3, intervals.quadric

local function both(a, b) return a and b end
local function either(a, b) return a or b end
local function only_first(a, b) return a and not b end

local function slab(axis, low, high)
  return intervals.combine(quadric{ [axis] = -1, c = low }, quadric{ [axis] = 1, c = -high }, both)
end

local function frustum(low, high, bottom, top)
  local slope = (top - bottom) / (high - low)
  local at_zero = bottom - slope * low
  local side = quadric{ xx = 1, zz = 1, yy = -slope ^ 2, y = -2 * slope * at_zero, c = -at_zero ^ 2 }
  return intervals.combine(side, slab("y", low, high), both)
end

local function cuboid(half)
  local walls = intervals.combine(slab("x", -half.x, half.x), slab("z", -half.z, half.z), both)
  return intervals.combine(walls, slab("y", -half.y, half.y), both)
end

--- Spheres at two heights on the y axis, and the cone that touches both.
local function round_cone(low, high, bottom, top)
  local function cap(y, r) return quadric{ xx = 1, yy = 1, zz = 1, y = -2 * y, c = y * y - r * r } end
  local sine = (bottom - top) / (high - low)
  local cosine = math.sqrt(1 - sine ^ 2)
  local side = frustum(low + bottom * sine, high + top * sine, bottom * cosine, top * cosine)
  return intervals.combine(intervals.combine(cap(low, bottom), cap(high, top), either), side, either)
end

--- The union of round cones through { point, radius }, of which none may hold its neighbour.
local function chain(spheres)
  local solid = quadric{ c = 1 }
  for i = 2, #spheres do
    local from, span = spheres[i - 1][1], spheres[i][1] - spheres[i - 1][1]
    local y = span:unit()
    local x = y:cross(vec3(0.3, 0.5, 0.7)):unit()
    local z = x:cross(y)
    local link = intervals.moved(round_cone(0, span:length(), spheres[i - 1][2], spheres[i][2]), function(p)
      return vec3(x:dot(p - from), y:dot(p - from), z:dot(p - from))
    end)
    solid = intervals.combine(solid, link, either)
  end
  return solid
end

local function shifted(solid, offset)
  return intervals.moved(solid, function(p) return p - offset end)
end

local function ball(center, radius)
  return shifted(quadric{ xx = 1, yy = 1, zz = 1, c = -radius ^ 2 }, center)
end

--- As three boxes, and the cylinders and balls around the edges and corners of the core.
local function round_cuboid(core, round)
  local solid = quadric{ c = 1 }
  for axis, grown in pairs{ x = vec3(round, 0, 0), y = vec3(0, round, 0), z = vec3(0, 0, round) } do
    solid = intervals.combine(solid, cuboid(core + grown), either)
    local tube = { xx = 1, yy = 1, zz = 1, c = -round ^ 2 }
    tube[axis .. axis] = 0
    local edge = intervals.combine(quadric(tube), slab(axis, 0, 2 * core[axis]), both)
    for i = 0, 7 do
      local corner = core * vec3(i % 2 * 2 - 1, i // 2 % 2 * 2 - 1, i // 4 * 2 - 1)
      if corner[axis] < 0 then solid = intervals.combine(solid, shifted(edge, corner), either) end
      if axis == "x" then solid = intervals.combine(solid, ball(corner, round), either) end
    end
  end
  return solid
end

local Maker = {}
Maker.__index = Maker

--- On a grid, sizes and moves are multiples of a half and turns are square, so that faces often coincide.
function Maker:number(low, high)
  local value = low + (high - low) * math.random()
  return self.on_grid and math.floor(2 * value + 0.5) / 2 or value
end

function Maker:vector(low, high)
  return vec3(self:number(low, high), self:number(low, high), self:number(low, high))
end

local QUADRICS = {
  { xx = 1, zz = 1, c = -1 },
  { xx = 1, yy = -1, zz = 1 },
  { xx = 1, zz = 1, y = -1 },
  { xx = 1, yy = -1, zz = 1, c = -1 },
  { xx = 1, yy = -1, zz = 1, c = 1 },
  { xx = 1, zz = -1, y = 1 },
  { yy = 1, c = -1 },
  { xy = 1 },
  { xx = 1, yy = 2, zz = 3, xy = 1, xz = -1, yz = 0.5, x = 0.5, z = -1, c = -1 },
}

local PRIMITIVES = {
  function(maker)
    local radius = maker:number(0.5, 1.5)
    return luar.sphere{ radius = radius }, quadric{ xx = 1, yy = 1, zz = 1, c = -radius ^ 2 }
  end,
  function(maker)
    local half = maker:vector(0.5, 1.2)
    return luar.box{ size = half * 2 }, cuboid(half)
  end,
  function(maker)
    local half, bottom, top = maker:number(0.5, 1.2), maker:number(0.5, 1.2), maker:number(0, 1.2)
    return luar.cone{ from = { 0, -half, 0 }, to = { 0, half, 0 }, radius = bottom, top_radius = top },
      frustum(-half, half, bottom, top)
  end,
  function(maker)
    local core = maker:vector(0.5, 1) - vec3(0.25)
    local corner = core + vec3(0.25)
    return luar.box{ min = -corner, max = corner, round = 0.25 }, round_cuboid(core, 0.25)
  end,
  function() -- a 3-4-5 cone: the ball touches its wall 0.2 out and 0.15 up from the ball's centre
    local rim, tip = shifted(intervals.torus(1, 0.25), vec3(0, -0.75, 0)), ball(vec3(0, 7 / 12, 0), 0.25)
    local core = intervals.combine(frustum(-1, -0.6, 1, 1), frustum(-0.6, 11 / 15, 1.2, 0.2), either)
    return luar.cone{ from = { 0, -1, 0 }, to = { 0, 1, 0 }, radius = 1.5, round = 0.25 },
      intervals.combine(core, intervals.combine(rim, tip, either), either)
  end,
  function() return luar.plane(), quadric{ y = 1 } end,
  function()
    local fields = QUADRICS[math.random(#QUADRICS)]
    return luar.quadric(fields), quadric(fields)
  end,
  function()
    local cup = { { 0.5, -1 }, { 1.5, 1 }, { 1, 1 }, { 0.5, 0 } }
    return luar.lathe{ profile = cup },
      intervals.combine(frustum(-1, 1, 0.5, 1.5), frustum(0, 1, 0.5, 1), only_first)
  end,
  function() return luar.torus{ major = 1, minor = 0.4 }, intervals.torus(1, 0.4) end,
  function()
    local corners = { 1.3, 0.1, 0.1, 0.1, 1.3, 0.1, 0.1, 0.1, 1.3, 0.1, 0.1, 0.1 }
    local solid = quadric{ x = 1, y = 1, z = 1, c = -1.5 }
    for _, axis in ipairs{ "x", "y", "z" } do
      solid = intervals.combine(solid, quadric{ [axis] = -1, c = 0.1 }, both)
    end
    local mesh = luar.mesh{ positions = corners, indices = { 1, 2, 3, 4, 2, 1, 4, 3, 2, 4, 1, 3 } }
    return mesh, solid, "askew"
  end,
  function()
    local left = { xx = 1, yy = 1, zz = 1, x = 1.2, c = 0.11 }
    local right = { xx = 1, yy = 1, zz = 1, x = -1.2, c = 0.11 }
    return luar.spheres{ centers = { -0.6, 0, 0, 0.6, 0, 0 }, radius = 0.5 },
      intervals.combine(quadric(left), quadric(right), either), "askew"
  end,
  function()
    local saddle = { xy = 1, yz = 0.5, z = 1, c = -0.25 } -- which trilinear interpolation reproduces exactly
    local grid = luar.grid{ size = { 17, 9, 33 }, bounds = { -1, 1 }, values = function(p)
      return -(p.x * p.y + 0.5 * p.y * p.z + p.z)
    end }
    return luar.isosurface{ grid = grid, level = -0.25 },
      intervals.combine(quadric(saddle), cuboid(vec3(1)), both), "askew"
  end,
  function() -- the last segment runs through the first
    local points = { vec3(-1, 0, 0), vec3(0.8, 0.1, 0), vec3(0.3, 1, 0.2), vec3(-0.2, -0.9, 0.1) }
    local radii, spheres = { 0.3, 0.5, 0.2, 0.4 }, {}
    for i, point in ipairs(points) do spheres[i] = { point, radii[i] } end
    return luar.tube{ points = points, radii = radii }, chain(spheres), "askew"
  end,
  function() -- a saddle, which bilinear interpolation reproduces exactly, and which dips through the base
    local field = luar.heightfield{ size = 2, resolution = { 33, 9 }, base = -1, height = function(x, z)
      return x * z + x / 4
    end }
    local walls = intervals.combine(slab("x", -1, 1), slab("z", -1, 1), both)
    local block = intervals.combine(walls, quadric{ y = -1, c = -1 }, both)
    return field, intervals.combine(quadric{ y = 1, xz = -1, x = -0.25 }, block, both), "askew"
  end,
  function() -- a frame, whose faces are all on the grid
    local outline = "M-1-1H1V1H-1z M-.5-.5H0V.5H-.5z"
    local hole = intervals.combine(slab("x", -0.5, 0), slab("y", -0.5, 0.5), both)
    return luar.extrude{ outline = outline, depth = 1 }:translate(0, 0, -0.5),
      intervals.combine(cuboid(vec3(1, 1, 0.5)), hole, only_first)
  end,
  function() -- a bar, made of two halves that overlap, and bevelled to a ridge
    local outline = "M-1-.5H.2V.5H-1z M-.2-.5H1V.5H-.2z"
    local solid = cuboid(vec3(1, 0.5, 1))
    for i = 0, 3 do
      local way, z = i % 2 * 2 - 1, i // 2 * 2 - 1
      solid = intervals.combine(solid, quadric{ x = way, z = z, c = -1.25 }, both)
      solid = intervals.combine(solid, quadric{ y = way, z = z, c = -0.75 }, both)
    end
    local bar = luar.extrude{ outline = outline, fill_rule = "nonzero", depth = 2, bevel = 0.75 }
    return bar:translate(0, 0, -1), solid
  end,
  function()
    local letter = luar.text{ text = "L", depth = 1 }
    local min, max = letter:bounds()
    local stem, foot = 248 / 2816, 220 / 2816 -- as the font has them
    local notch = intervals.combine(slab("x", min.x + stem, 9), slab("y", foot, 9), both)
    local block = intervals.combine(slab("x", min.x, max.x), slab("y", 0, max.y), both)
    block = intervals.combine(block, slab("z", 0, 1), both)
    return letter, intervals.combine(block, notch, only_first)
  end,
}

local function turned(shape, solid, degrees, axis)
  local cosine, sine = math.cos(math.rad(-degrees)), math.sin(math.rad(-degrees))
  return shape:rotate(degrees, axis), intervals.moved(solid, function(p)
    return p * cosine + axis:cross(p) * sine + axis * (axis:dot(p) * (1 - cosine))
  end)
end

local function any_vector(reach)
  return vec3(2 * math.random() - 1, 2 * math.random() - 1, 2 * math.random() - 1) * reach
end

local AXES = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) }

--- Meshes and clouds are set askew: booleans do not settle where their faces lie on others.
function Maker:primitive()
  local shape, solid, askew = PRIMITIVES[math.random(#PRIMITIVES)](self)
  if self.on_grid and not askew then
    shape, solid = turned(shape, solid, 90 * math.random(0, 3), AXES[math.random(3)])
  else
    shape, solid = turned(shape, solid, 360 * math.random(), any_vector(1):unit())
  end
  local s = math.random() < 0.3 and self:vector(0.5, 1.5) or vec3(1, 1, 1)
  if math.random() < 0.1 then s = vec3(-s.x, s.y, s.z) end
  local offset = self:vector(-0.6, 0.6)
  return shape:scale(s.x, s.y, s.z):translate(offset), intervals.moved(solid, function(p)
    return vec3((p.x - offset.x) / s.x, (p.y - offset.y) / s.y, (p.z - offset.z) / s.z)
  end)
end

function Maker:tree(depth)
  if depth == 0 then return self:primitive() end
  local choice = math.random(10)
  local a, first = self:tree(depth - 1)
  if choice == 10 then return ~a, intervals.combine(quadric{ c = -1 }, first, only_first) end
  local b, second = self:tree(math.random(0, depth - 1))
  if choice <= 3 then return a | b, intervals.combine(first, second, either) end
  if choice <= 6 then return a & b, intervals.combine(first, second, both) end
  return a - b, intervals.combine(first, second, only_first)
end

local random_solids = { vector = any_vector }

--- Gives the shape and the solid, and leaves math.random seeded.
function random_solids.make(seed)
  math.randomseed(seed)
  local shape, solid = setmetatable({ on_grid = seed % 2 == 1 }, Maker):tree(seed // 2 % 4)
  if math.random() < 0.5 then return shape, solid end
  return turned(shape, solid, 360 * math.random(), any_vector(1):unit())
end

return random_solids
