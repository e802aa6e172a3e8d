--- A ray intersector in doubles that shares nothing with luar's: it follows the stretches of a line that
--- are inside a solid. A solid is a function(origin, direction) that gives { inside = whether the line starts
--- inside, { t = ..., normal = ... }, ... }, with its crossings in order.
local vec3 = require "luar.vec3"

local intervals = {}

local REACH = 1e4 -- along a line, each way

local function evaluate(coefficients, t)
  local sum = 0
  for i = #coefficients, 1, -1 do sum = sum * t + coefficients[i] end
  return sum
end

--- Where a polynomial changes sign. It does so at most once between the places where its derivative does.
local function sign_changes(coefficients)
  if #coefficients < 2 then return {} end
  local derivative, roots = {}, {}
  for i = 2, #coefficients do derivative[i - 1] = (i - 1) * coefficients[i] end
  local ends = sign_changes(derivative)
  table.insert(ends, 1, -REACH)
  table.insert(ends, REACH)
  for i = 2, #ends do
    local low, high = ends[i - 1], ends[i]
    local starts_inside = evaluate(coefficients, low) <= 0
    if starts_inside ~= (evaluate(coefficients, high) <= 0) then
      while high - low > 1e-15 * (1 + math.abs(low)) do
        local middle = (low + high) / 2
        if (evaluate(coefficients, middle) <= 0) == starts_inside then low = middle else high = middle end
      end
      roots[#roots + 1] = low
    end
  end
  return roots
end

local function polynomial_solid(along, gradient)
  return function(origin, direction)
    local coefficients = along(origin, direction)
    local line = { inside = evaluate(coefficients, -REACH) <= 0 }
    for i, t in ipairs(sign_changes(coefficients)) do
      line[i] = { t = t, normal = gradient(origin + direction * t) }
    end
    return line
  end
end

--- Takes the fields of luar.quadric.
function intervals.quadric(fields)
  local q = setmetatable({}, { __index = function(_, name) return fields[name] or 0 end })
  local linear = vec3(q.x, q.y, q.z)
  local function bend(p)
    return vec3(2 * q.xx * p.x + q.xy * p.y + q.xz * p.z, q.xy * p.x + 2 * q.yy * p.y + q.yz * p.z,
      q.xz * p.x + q.yz * p.y + 2 * q.zz * p.z)
  end
  return polynomial_solid(function(o, d)
    return { o:dot(bend(o)) / 2 + o:dot(linear) + q.c, d:dot(bend(o) + linear), d:dot(bend(d)) / 2 }
  end, function(p) return bend(p) + linear end)
end

--- (|p|² + major² - minor²)² <= 4 major² (x² + z²)
function intervals.torus(major, minor)
  local function flat(a, b) return 4 * major ^ 2 * (a.x * b.x + a.z * b.z) end
  return polynomial_solid(function(o, d)
    local a, b, c = d:dot(d), 2 * o:dot(d), o:dot(o) + major ^ 2 - minor ^ 2
    return { c * c - flat(o, o), 2 * (b * c - flat(o, d)), b * b + 2 * a * c - flat(d, d), 2 * a * b, a * a }
  end, function(p) return p - vec3(p.x, 0, p.z):unit() * major end)
end

--- Crossings this near are one: so coincident faces cancel or merge.
local TOGETHER = 1e-9

--- `rule(in_a, in_b)` says whether a point is in the result.
function intervals.combine(a, b, rule)
  return function(origin, direction)
    local lines, events = { a(origin, direction), b(origin, direction) }, {}
    for operand, line in ipairs(lines) do
      for _, crossing in ipairs(line) do events[#events + 1] = { crossing = crossing, operand = operand } end
    end
    table.sort(events, function(e, f) return e.crossing.t < f.crossing.t end)
    local state = { lines[1].inside, lines[2].inside }
    local inside = rule(state[1], state[2])
    local result = { inside = inside }
    for i, event in ipairs(events) do
      local t, normal = event.crossing.t, event.crossing.normal
      state[event.operand] = not state[event.operand]
      local has_company = events[i + 1] and events[i + 1].crossing.t - t < TOGETHER
      if not has_company and rule(state[1], state[2]) ~= inside then
        inside = not inside
        if (normal:dot(direction) < 0) ~= inside then normal = normal * -1 end
        result[#result + 1] = { t = t, normal = normal }
      end
    end
    return result
  end
end

--- `undo` takes a point to where it was before the move.
function intervals.moved(solid, undo)
  local offset = undo(vec3(0, 0, 0))
  local x, y, z = undo(vec3(1, 0, 0)) - offset, undo(vec3(0, 1, 0)) - offset, undo(vec3(0, 0, 1)) - offset
  return function(origin, direction)
    local line = solid(undo(origin), undo(direction) - offset)
    for _, crossing in ipairs(line) do
      crossing.normal = vec3(x:dot(crossing.normal), y:dot(crossing.normal), z:dot(crossing.normal))
    end
    return line
  end
end

--- The first crossing ahead of the origin, or nil, and whether the origin is inside.
function intervals.first(line)
  local inside = line.inside
  for _, crossing in ipairs(line) do
    if crossing.t > 0 then return crossing, inside end
    inside = not inside
  end
  return nil, inside
end

return intervals
