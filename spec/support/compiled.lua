--- Runs functions both ways, compiled and called, on the same points.
local assert = require "luassert"
local luar = require "luar"
local program = require "luar.program"
local results = require "luar.results"

local compiled = {}

--- A grid of eighths, on which floats and doubles agree about sums, products and comparisons. It is not a
--- whole number of vectors long.
compiled.POINTS = {}
for i = 0, 74 do compiled.POINTS[i + 1] = luar.vec3((i - 37) / 8, (i * 7 % 41 - 20) / 8, i * 11 % 29 / 8) end

local function column(points, axis)
  local packed = {}
  for i, point in ipairs(points) do packed[i] = string.pack("f", point[axis]) end
  return table.concat(packed)
end

--- Returns a list of outputs for each point.
function compiled.run(fn, role, points, isa)
  points = points or compiled.POINTS
  local inputs, rows = { column(points, "x"), column(points, "y"), column(points, "z") }, {}
  local outputs = { program.new(fn, role):run(#points, inputs, { isa = isa }) }
  for i = 1, #points do
    rows[i] = {}
    for k, floats in ipairs(outputs) do rows[i][k] = string.unpack("f", floats, 4 * i - 3) end
  end
  return rows
end

function compiled.is_near(expected, actual, tolerance)
  return expected == actual or expected ~= expected and actual ~= actual
    or math.abs(expected - actual) <= tolerance * math.max(1, math.abs(expected))
end

--- The function returns a number or a colour. The default tolerance allows a few dozen roundings.
function compiled.agrees(fn, tolerance, points)
  points = points or compiled.POINTS
  for _, isa in ipairs(luar.isas()) do
    for i, row in ipairs(compiled.run(fn, "color", points, isa)) do
      local expected = { results.color(fn(points[i])) }
      for k, actual in ipairs(row) do
        if not compiled.is_near(expected[k], actual, tolerance or 1e-5) then
          error(("%s at %s: called gives %s, compiled %s"):format(isa, points[i], expected[k], actual), 2)
        end
      end
    end
  end
end

--- The error must hold the text, and name the line that lies `offset` lines into the function.
function compiled.fails(fn, text, offset)
  local ran, message = pcall(compiled.run, fn, "color")
  assert(not ran, "no error was raised; expected: " .. text)
  local where = debug.getinfo(fn, "S")
  local line = ("%s:%d: "):format(where.source:sub(2), where.linedefined + (offset or 0))
  assert.are.equal(line, message:sub(1, #line), message)
  assert.matches(text, message, 1, true)
end

return compiled
