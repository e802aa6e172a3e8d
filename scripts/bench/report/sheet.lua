--- What one row of the benchmark finds: a table of figures, printed as it grows, and verdicts on them.

---@class bench.Verdict
---@field [1] string the work
---@field [2] string what luar is compared with
---@field ratio number how many times better luar is
---@field target number the least that it should be

---@class bench.Sheet
---@field lines string[][] the first is the heading
---@field verdicts bench.Verdict[]
---@field missing string[] peers that are not installed
local Sheet = {}
Sheet.__index = Sheet

local FIRST_WIDTH, WIDTH = 34, 10

---@return bench.Sheet
function Sheet.new()
  return setmetatable({ lines = {}, verdicts = {}, missing = {} }, Sheet)
end

--- To three digits, or as a whole number if it has more.
---@param number number
---@return string
function Sheet.figure(number)
  if math.type(number) == "integer" or number == 0 then return ("%.0f"):format(number) end
  return ("%%.%df"):format(math.max(0, 2 - math.floor(math.log(number, 10)))):format(number)
end

--- Rounded down, so that a ratio never seems to reach a target that it misses.
---@param ratio number
---@return string
function Sheet.times(ratio)
  local digits = ratio < 10 and 2 or 1
  return ("%%.%df×"):format(digits):format(math.floor(ratio * 10 ^ digits) / 10 ^ digits)
end

---@param ... string|number
function Sheet:line(...)
  local cells, shown = { ... }, {}
  for i, cell in ipairs(cells) do
    cells[i] = type(cell) == "number" and Sheet.figure(cell) or cell
    local gap = (" "):rep((i == 1 and FIRST_WIDTH or WIDTH) - utf8.len(cells[i]))
    shown[i] = i == 1 and cells[i] .. gap or gap .. cells[i]
  end
  table.insert(self.lines, cells)
  print(table.concat(shown, "  "))
end

---@param verdict bench.Verdict
function Sheet:verdict(verdict)
  table.insert(self.verdicts, verdict)
end

---@param peer string
function Sheet:lacks(peer)
  table.insert(self.missing, peer)
  print(peer .. " is not installed")
end

return Sheet
