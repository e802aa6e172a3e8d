--- Writes small TrueType fonts, with an em of 1,000 units and lines 1,500 apart.
local function words(...) return ((">I2"):rep(select("#", ...))):pack(...) end
local function signed(number) return number & 0xFFFF end

--- A point is { x, y }, with `off = true` for a control point.
local function glyph_data(contours)
  if not contours[1] then return "" end
  local ends, flags, xs, ys, x, y, left = {}, {}, {}, {}, 0, 0, math.huge
  for i, contour in ipairs(contours) do
    for _, point in ipairs(contour) do
      flags[#flags + 1] = point.off and "\0" or "\1"
      xs[#flags], ys[#flags] = words(signed(point[1] - x)), words(signed(point[2] - y))
      x, y, left = point[1], point[2], math.min(left, point[1])
    end
    ends[i] = words(#flags - 1)
  end
  return words(#contours, signed(left), 0, 1000, 1000) .. table.concat(ends) .. words(0)
    .. table.concat(flags) .. table.concat(xs) .. table.concat(ys), left
end

local function kern_table(kerning)
  local entries = {}
  for i, pair in ipairs(kerning) do entries[i] = words(pair[1], pair[2], signed(pair[3])) end
  return words(0, 1, 0, 14 + 6 * #entries, 1, #entries, 0, 0, 0) .. table.concat(entries)
end

local function assemble(tables)
  local directory, bodies, offset = {}, {}, 12 + 16 * #tables
  for i, entry in ipairs(tables) do
    local tag, body = table.unpack(entry)
    directory[i], bodies[i] = (">c4I4I4I4"):pack(tag, 0, offset, #body), body .. ("\0"):rep(-#body % 4)
    offset = offset + #bodies[i]
  end
  return words(1, 0, #tables, 0, 0, 0) .. table.concat(directory) .. table.concat(bodies)
end

--- Each glyph is a list of contours with a `character` and an `advance`, or has raw `data`. They are in the
--- order of their characters. Each pair of `kerning` is the numbers of two glyphs, and an amount.
return function(glyphs, kerning)
  local outlines, places, metrics, ranges = "", { (">I4I4"):pack(0, 0) }, { words(500, 0) }, {}
  for i, glyph in ipairs(glyphs) do
    local data, left = glyph_data(glyph)
    outlines = outlines .. (glyph.data or data)
    local code = utf8.codepoint(glyph.character)
    places[i + 1], metrics[i + 1] = (">I4"):pack(#outlines), words(glyph.advance, signed(left or 0))
    ranges[i] = (">I4I4I4"):pack(code, code, i)
  end
  local count = #glyphs + 1
  local map = (">I2I2I4I4I4"):pack(12, 0, 16 + 12 * #ranges, 0, #ranges) .. table.concat(ranges)
  return assemble{
    { "cmap", words(0, 1, 3, 10, 0, 12) .. map },
    { "glyf", outlines },
    { "head", words(1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000) .. ("\0"):rep(24) .. words(0, 8, 2, 1, 0) },
    { "hhea", words(1, 0, 1000, signed(-300), 200) .. ("\0"):rep(24) .. words(count) },
    { "hmtx", table.concat(metrics) },
    { "kern", kern_table(kerning or {}) },
    { "loca", table.concat(places) },
    { "maxp", words(1, 0, count, 99, 9) .. ("\0"):rep(22) },
  }
end
