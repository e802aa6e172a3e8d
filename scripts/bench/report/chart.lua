--- The verdicts as an SVG picture: a bar for each on a log2 scale, with its cases and its target.
local Sheet = require "report.sheet"
local Text = require "scenes.text"
local verdict = require "report.verdict"

local WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, ROW, BAR, FOOT = 880, 32, 300, 764, 116, 42, 16, 64

local STYLE = [[
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #6b7380 }
.title { font-size: 20px } .work { font-size: 14px } .ratio { font-size: 16px }
.title, .ratio { font-weight: 600 } .title, .work { fill: #1d2330 }
.card { fill: #fcfcfa; stroke: #e2e3e0 } .grid { stroke: #e8e9e6 } .even { stroke: #9aa0aa }
.target { stroke: #1d2330; stroke-width: 2; stroke-linecap: round }
.met { fill: #0f8b7d } .short { fill: #d07a10 } .bar { fill-opacity: 0.35 } circle { stroke: #fcfcfa }
@media (prefers-color-scheme: dark) {
  text { fill: #98a1b0 } .title, .work { fill: #e8ebf0 } .target { stroke: #e8ebf0 }
  circle { stroke: #151a22 }
  .card { fill: #151a22; stroke: #2a313d } .grid { stroke: #242b36 } .even { stroke: #6b7380 }
  .met { fill: #3cc9b6 } .short { fill: #f0a640 }
}]]

--- As log2 of the ratio.
local function range_of(verdicts)
  local least, most = 1, 2
  for _, v in ipairs(verdicts) do
    least, most = math.min(least, table.unpack(v.ratios)), math.max(most, v.each, table.unpack(v.ratios))
  end
  return math.floor(math.log(least, 2)), math.ceil(math.log(most, 2))
end

local function label(svg, x, y, class, anchor, text)
  svg:line('<text x="$" y="$" class="$" text-anchor="$">$</text>', x, y, class, anchor, text)
end

local function upright(svg, x, top, bottom, class)
  svg:line('<path d="M$ $V$" class="$"/>', x, top, bottom, class)
end

local function bar(svg, from, to, y, class)
  svg:line('<rect x="$" y="$" width="$" height="$" rx="3" class="bar $"/>',
    math.min(from, to), y - BAR / 2, math.abs(to - from), BAR, class)
end

local function dot(svg, x, y, class)
  svg:line('<circle cx="$" cy="$" r="4" class="$"/>', x, y, class)
end

local function draw_row(svg, v, y, x_of)
  local class, ratio, target = verdict.is_met(v) and "met" or "short", verdict.headline(v)
  label(svg, MARGIN, y - 2, "work", "start", v.work)
  label(svg, MARGIN, y + 13, "note", "start", "beside " .. v.beside)
  bar(svg, x_of(1), x_of(ratio), y, class)
  upright(svg, x_of(target), y - 12, y + 12, "target")
  for _, case in ipairs(v.ratios) do dot(svg, x_of(case), y, case >= v.each and "met" or "short") end
  label(svg, WIDTH - MARGIN, y + (v.ratios[2] and 0 or 5), "ratio " .. class, "end", Sheet.times(ratio))
  if v.ratios[2] then
    label(svg, WIDTH - MARGIN, y + 14, "note", "end", (v.mean and "mean of " or "worst of ") .. #v.ratios)
  end
end

local function draw_key(svg, y)
  for i, meaning in ipairs{ "meets its target", "falls short", "one case", "the target" } do
    local x = PLOT_LEFT + ({ 0, 150, 260, 360 })[i]
    if i <= 2 then bar(svg, x, x + 20, y, i == 1 and "met" or "short") end
    if i == 3 then dot(svg, x + 16, y, "met") end
    if i == 4 then upright(svg, x + 18, y - 8, y + 8, "target") end
    label(svg, x + 28, y + 4, "note", "start", meaning)
  end
end

---@param verdicts bench.Verdict[]
---@param caption string plain text
---@return string
return function(verdicts, caption)
  local svg, bottom, first, last = Text.new(" "), PLOT_TOP + ROW * #verdicts, range_of(verdicts)
  local function x_of(ratio)
    local share = (math.log(ratio, 2) - first) / (last - first)
    return math.floor(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * share + 0.5)
  end
  svg:line('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 $ $" width="$" role="img">',
    WIDTH, bottom + FOOT, WIDTH)
  svg:line("<style>\n$\n</style>", STYLE)
  svg:line('<rect x="0.5" y="0.5" width="$" height="$" rx="12" class="card"/>', WIDTH - 1, bottom + FOOT - 1)
  label(svg, MARGIN, 48, "title", "start", "How many times better luar does")
  label(svg, MARGIN, 70, "note", "start", (caption:gsub("[<&]", { ["<"] = "&lt;", ["&"] = "&amp;" })))
  for doublings = first, last do
    local x = x_of(2 ^ doublings)
    upright(svg, x, PLOT_TOP - 4, bottom + 4, doublings == 0 and "even" or "grid")
    label(svg, x, PLOT_TOP - 12, "note", "middle", ("%g×"):format(2 ^ doublings))
  end
  for i, v in ipairs(verdicts) do draw_row(svg, v, PLOT_TOP + ROW * (i - 0.5), x_of) end
  draw_key(svg, bottom + FOOT / 2)
  svg:line("</svg>\n")
  return tostring(svg)
end
