--- Judges a line that spec/shading/chi_square.h has printed.
local assert = require "luassert"

--- In standard deviations, by Wilson and Hilferty's cube root.
local function surprise(chi_square, freedom)
  local variance = 2 / (9 * freedom)
  return ((chi_square / freedom) ^ (1 / 3) - (1 - variance)) / math.sqrt(variance)
end

return function(line)
  local chi_square, freedom, misclaimed = line:match("\t([^\t]*)\t([^\t]*)\t([^\t]*)$")
  assert.is_true(surprise(tonumber(chi_square), tonumber(freedom)) < 4, line)
  assert.is_true(tonumber(misclaimed) < 1e-3, line)
end
