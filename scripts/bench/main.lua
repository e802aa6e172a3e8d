--- `make bench`: times luar beside whichever peers are installed, and judges the ratios by their targets.
--- Given the name of another script in this folder, it runs that instead.
local Sheet = require "report.sheet"
local argparse = require "argparse"
local harness = require "harness"
local markdown = require "report.markdown"
local summary = require "report.summary"
local write_page = require "report.page"

local FOLDER = "scripts/bench/"
--- Embree may bring a newer C++ library, which must load before `path` reads an EXR with the system's.
local ROWS = {
  "whitted", "rays", "path", "materials", "media", "million", "lidar", "startup", "png", "threads",
  "outlines", "tubes", "hair", "blends", "moving", "export", "upscaling",
}

---@class bench.Options
---@field size fun(usual: integer): integer a picture's side, a multiple of 64
---@field rounds fun(usual: integer): integer
---@field pick fun(scenes: table[]): table[] those that were asked for, by `name`
---@field nff string[]
---@field isa? string

---@alias bench.Row fun(options: bench.Options, sheet: bench.Sheet)

local function other_scripts()
  local names = {}
  for name in harness.output{ "ls", FOLDER }:gmatch("([%w_]+)%.lua\n") do
    if name ~= "main" and name ~= "harness" then table.insert(names, name) end
  end
  return names
end

local function parse(words)
  local parser = argparse("make bench BENCH=", "Time luar beside its peers.")
  parser:epilog("Or name one of these, with the arguments that its first lines describe:\n"
    .. table.concat(other_scripts(), ", "))
  parser:argument("row", "All of them by default."):args("*"):choices(ROWS)
  parser:flag("--record", "Rewrite the manual's figures. Rows left out keep their last full run.")
  parser:option("--scene", "Only the scenes of this name."):count("*")
  parser:option("--nff", "Files to draw in place of the Whitted scenes."):args("+")
  parser:option("--isa", "Only this build of the ray kernels."):choices{ "avx512", "avx2" }
  parser:option("--scale", "Multiplies the sides of the pictures.", nil, tonumber)
  parser:option("--rounds", "How many runs each time is the best of.", nil, tonumber)
  local given = parser:parse(words)
  given.is_full = not (given.scene[1] or given.nff or given.isa or given.scale or given.rounds)
  if given.record and not given.is_full then parser:error("--record takes no other option") end
  if (given.scale or 1) <= 0 or (given.rounds or 1) < 1 then parser:error("a number is too small") end
  return given
end

---@return bench.Options
local function options_of(given)
  local function pick(scenes)
    local picked = {}
    for _, scene in ipairs(scenes) do
      for _, name in ipairs(given.scene) do picked[#picked + 1] = name == scene.name and scene or nil end
    end
    return given.scene[1] and picked or scenes
  end
  return {
    size = function(usual) return 64 * math.ceil(usual * (given.scale or 1) / 64) end,
    rounds = function(usual) return math.floor(given.rounds or usual) end,
    pick = pick, nff = given.nff or {}, isa = given.isa,
  }
end

local function verdicts_of(sheets)
  local verdicts = {}
  for _, row in ipairs(ROWS) do
    local found = sheets[row] and sheets[row].verdicts or {}
    table.move(found, 1, #found, #verdicts + 1, verdicts)
  end
  return verdicts
end

local function run_rows(given)
  local sheets, wanted = {}, {}
  for _, row in ipairs(given.row[1] and given.row or ROWS) do wanted[row] = true end
  for _, row in ipairs(ROWS) do
    if wanted[row] then
      sheets[row] = Sheet.new()
      require("rows." .. row)(options_of(given), sheets[row])
      if given.is_full then sheets[row]:keep(row) end
      print()
      collectgarbage()
    end
  end
  print(verdicts_of(sheets)[1] and markdown(summary(verdicts_of(sheets))) or "Nothing was compared.")
  if not given.record then return end
  for _, row in ipairs(ROWS) do
    sheets[row] = Sheet.kept(row) or error(("nothing is recorded, since %s has yet to run"):format(row), 0)
  end
  write_page(sheets, verdicts_of(sheets))
end

io.stdout:setvbuf("line")
for _, name in ipairs(other_scripts()) do
  if name == arg[1] then
    _G.arg = { [0] = FOLDER .. name .. ".lua", table.unpack(arg, 2) }
    return assert(loadfile(arg[0]))(table.unpack(arg))
  end
end
run_rows(parse{ ... })
