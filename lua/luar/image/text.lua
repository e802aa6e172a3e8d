--- Writes labels on images, in the built-in typeface.
local check = require "luar.check"
local core = require "luar.core"

local LINE_SPACING, CAPITAL_HEIGHT = 1.25, 0.727 -- in ems
local ACROSS = { left = 0, center = 0.5, right = 1 }
local DOWN = { baseline = 0, middle = 0.5, top = 1 }

---@class luar.Label
---@field text string|number
---@field x number in pixels from the left edge
---@field y number from the top edge
---@field size? number the em, in pixels
---@field color? luar.Color
---@field align? "left"|"center"|"right" which part of each line is at x
---@field valign? "baseline"|"middle"|"top" which part of the first line's capitals is at y
---@field bold? boolean

local function read_text(text)
  return check.string(type(text) == "number" and ("%.14g"):format(text) or text)
end

local SCHEMA = {
  text = read_text,
  x = check.range(-1e9, 1e9), y = check.range(-1e9, 1e9), size = check.range(1, 1024), color = check.color,
  align = check.one_of{ "left", "center", "right" }, valign = check.one_of{ "baseline", "middle", "top" },
  bold = check.boolean,
}

local font

--- The mask has a margin of an em all round, and is cut to the image's width. A line outside has none.
local function stamp_of(image, label, line, baseline)
  local size = label.size
  local margin, width = math.ceil(size), font:measure(false, line, label.bold, size)
  local start = label.x - ACROSS[label.align or "left"] * width
  local left = math.max(math.floor(start) - margin, 0)
  local right = math.min(math.ceil(start + width) + margin, image.width)
  if right <= left or baseline < -margin or baseline > image.height + 2 * margin then return nil end
  local mask, drawing = core.frame(math.min(right - left, 16384), 4 * margin), core.drawing()
  drawing:text(start - left, 0, width + margin, 4 * margin, 0xffffffff, line, 0, label.bold, size)
  drawing:paint(mask, font, 0, 0, 1)
  local top = math.floor(baseline - 2 * margin - CAPITAL_HEIGHT * size / 2 + 0.5)
  return { mask = mask, left = left, top = top, color = label.color or 1 }
end

---@param image luar.Image
---@param ... luar.Label
---@return luar.Image
return function(image, ...)
  check.self(image, "luar.image", "image:text")
  font = font or core.font()
  local stamps = {}
  for i = 1, math.max(select("#", ...), 1) do
    local label = check.fields("image:text", (select(i, ...)), SCHEMA)
    if not (label.text and label.x and label.y) then check.raise("image:text: needs a text, an x and a y") end
    label.size = label.size or 16
    local baseline = label.y + DOWN[label.valign or "baseline"] * CAPITAL_HEIGHT * label.size
    for line in (label.text .. "\n"):gmatch("(.-)\r?\n") do
      stamps[#stamps + 1] = stamp_of(image, label, line, baseline)
      baseline = baseline + LINE_SPACING * label.size
    end
  end
  return core.stamp(image, stamps)
end
