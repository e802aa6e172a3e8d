--- Rewrites the manual's figures, each between `<!-- NAME -->` and `<!-- end -->`, and its chart.
local chart = require "report.chart"
local harness = require "harness"
local luar = require "luar"
local markdown = require "report.markdown"
local summary = require "report.summary"

local PAGES, CHART = { "docs/performance.md", "README.md" }, "docs/performance.svg"
local SUMMARY = "![The ratios of the table below, as bars](performance.svg)\n\n%s\n\n%s"
local KERNELS = { avx512 = "AVX-512", avx2 = "AVX2" }

local function machine()
  local processor = harness.read("/proc/cpuinfo"):match("model name%s*: ([^\n]*)") or "this processor"
  local isa = os.getenv("LUAR_ISA") or table.remove(luar.isas())
  return ("Measured on %d cores of %s, with the %s kernels.")
    :format(harness.figures{ "nproc" }, processor, KERNELS[isa] or isa)
end

local function add_tables(parts, sheets)
  for name, sheet in pairs(sheets) do
    parts[name] = sheet.lines[2] and markdown(sheet.lines) or "Not measured."
    add_tables(parts, sheet.others)
  end
end

---@param sheets table<string, bench.Sheet> by the name of their row
---@param verdicts bench.Verdict[]
return function(sheets, verdicts)
  local caption = machine()
  local parts = { summary = SUMMARY:format(markdown(summary(verdicts)), caption) }
  add_tables(parts, sheets)
  for _, page in ipairs(PAGES) do
    harness.write(page, (harness.read(page):gsub("<!%-%- (%a+) %-%->.-<!%-%- end %-%->", function(name)
      return ("<!-- %s -->\n%s\n<!-- end -->"):format(name, assert(parts[name], name .. " is no row"))
    end)))
  end
  harness.write(CHART, chart(verdicts, caption))
  print(("Rewrote %s and %s."):format(table.concat(PAGES, ", "), CHART))
end
