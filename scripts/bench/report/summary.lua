--- The verdicts as one table.
local Sheet = require "report.sheet"
local harness = require "harness"
local verdict = require "report.verdict"

---@param verdicts bench.Verdict[]
---@return string[][] lines
return function(verdicts)
  local lines = { { "Work", "Beside", "Worst", "Mean", "Target", "Met" } }
  for i, v in ipairs(verdicts) do
    lines[i + 1] = {
      v.work, v.beside, Sheet.times(verdict.worst(v)),
      v.ratios[2] and Sheet.times(harness.geometric_mean(v.ratios)) or "",
      verdict.target(v), verdict.is_met(v) and "yes" or "no",
    }
  end
  return lines
end
