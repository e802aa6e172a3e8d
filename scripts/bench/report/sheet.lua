--- What one row of the benchmark finds: a table of figures, and verdicts on them.
local harness = require "harness"

---@class bench.Sheet
---@field lines string[][] the first is the heading
---@field verdicts bench.Verdict[]
---@field others table<string, bench.Sheet> further tables, by the names of their places on the page
local Sheet = {}
Sheet.__index = Sheet

local FIRST_WIDTH, LEAST_WIDTH = 28, 9

---@return bench.Sheet
function Sheet.new()
  return setmetatable({ lines = {}, verdicts = {}, others = {} }, Sheet)
end

--- To three digits, or as a whole number if it has more.
local function figure(number)
  if math.type(number) == "integer" or number == 0 or number >= 100 then return ("%.0f"):format(number) end
  return ("%%.%df"):format(2 - math.floor(math.log(number, 10))):format(number)
end

--- Rounded down, so that a ratio never seems to reach a target that it misses.
---@param ratio number
---@return string
function Sheet.times(ratio)
  local digits = ratio < 10 and 2 or 1
  return ("%%.%df×"):format(digits):format(math.floor(ratio * 10 ^ digits) / 10 ^ digits)
end

--- Prints it too.
---@param ... string|number
function Sheet:line(...)
  local cells, shown = { ... }, {}
  table.insert(self.lines, cells)
  for i, cell in ipairs(cells) do
    cells[i] = type(cell) == "number" and figure(cell) or cell
    local width = i == 1 and FIRST_WIDTH or math.max(LEAST_WIDTH, #self.lines[1][i])
    local gap = (" "):rep(width - (utf8.len(tostring(cells[i])) or 0))
    shown[i] = i == 1 and cells[i] .. gap or gap .. cells[i]
  end
  print(table.concat(shown, "  "))
end

---@param verdict bench.Verdict
function Sheet:verdict(verdict)
  if verdict.ratios[1] then table.insert(self.verdicts, verdict) end
end

local function literal(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local fields = {}
  for key, field in pairs(value) do table.insert(fields, ("[%q] = %s"):format(key, literal(field))) end
  return "{ " .. table.concat(fields, ", ") .. " }"
end

local function place_of(row)
  return harness.path(row .. ".sheet")
end

--- Until the row is next run in full.
---@param row string
function Sheet:keep(row)
  harness.write(place_of(row), "return " .. literal(self))
end

---@param row string
---@return bench.Sheet?
function Sheet.kept(row)
  return harness.exists(place_of(row)) and dofile(place_of(row)) or nil
end

return Sheet
