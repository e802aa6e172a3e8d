--- Assertions that several specs share.
local assert = require "luassert"
local vec3 = require "luar.vec3"

local expect = {}

function expect.vector(expected, actual, tolerance)
  local message = ("expected %s, got %s"):format(vec3(expected), vec3(actual))
  assert(vec3(actual):sub(expected):length() <= (tolerance or 1e-9), message)
end

--- `mistake` is a function written on one line. Its error must name that line, and hold the text.
function expect.blame(mistake, text)
  local finished, message = pcall(mistake)
  assert(not finished, "no error was raised; expected: " .. text)
  local where = debug.getinfo(mistake, "S")
  local line = ("%s:%d: "):format(where.short_src, where.linedefined)
  assert.are.equal(line, message:sub(1, #line), message)
  assert.matches(text, message, 1, true)
end

return expect
