--- `make bench`: times luar beside whichever peers are installed, and judges the ratios by their targets.
local Sheet = require "report.sheet"
local argparse = require "argparse"

local ROWS = { "rays" }

---@class bench.Options
---@field size fun(usual: integer): integer a picture's side, a multiple of 64
---@field rounds fun(usual: integer): integer
---@field pick fun(scenes: table[]): table[] those that were asked for, by `name`
---@field isa? string

---@alias bench.Row fun(options: bench.Options, sheet: bench.Sheet)

local parser = argparse("make bench BENCH=", "Time luar beside its peers.")
parser:argument("row", "Some of: " .. table.concat(ROWS, ", ")):args("*")
parser:option("--scale", "Multiplies the sides of the pictures.", "1", tonumber)
parser:option("--rounds", "How many runs each time is the best of.", nil, tonumber)
parser:option("--scene", "Only the scenes of this name."):count("*")
parser:option("--isa", "Only this build of the ray kernels."):choices{ "avx512", "avx2" }
local given = parser:parse{ ... }

local options = { isa = given.isa }
function options.size(usual) return 64 * math.ceil(usual * given.scale / 64) end
function options.rounds(usual) return given.rounds or usual end
function options.pick(scenes)
  local picked = {}
  for _, scene in ipairs(scenes) do
    for _, name in ipairs(given.scene) do picked[#picked + 1] = name == scene.name and scene or nil end
  end
  return picked[1] and picked or scenes
end

for _, name in ipairs(given.row[1] and given.row or ROWS) do
  local sheet = Sheet.new()
  require("rows." .. name)(options, sheet)
  for _, verdict in ipairs(sheet.verdicts) do print(verdict[1], Sheet.times(verdict.ratio), verdict.target) end
end
