--- Assertions that several specs share.
local assert = require "luar.testing"

local expect = {}

--- Values in doubles are held to more than `near_vector` asks by default.
function expect.vector(expected, actual, tolerance)
  assert.near_vector(expected, actual, tolerance or 1e-9)
end

--- `mistake` is a function written on one line. Its error must name that line, and hold the text.
function expect.blame(mistake, text)
  local finished, message = pcall(mistake)
  assert(not finished, "no error was raised; expected: " .. text)
  message = tostring(message) -- busted wraps a failed assertion in a table
  local where = debug.getinfo(mistake, "S")
  local line = ("%s:%d: "):format(where.short_src, where.linedefined)
  assert.are.equal(line, message:sub(1, #line), message)
  assert.matches(text, message, 1, true)
end

return expect
