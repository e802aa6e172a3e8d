--- Writes model files, and looks at what luar makes of them.
local assert = require "luassert"
local cast = require "spec.support.cast"
local luar = require "luar"
local shell = require "spec.support.shell"
local warnings_of = require "spec.support.warnings"

local models = {}

local function load_from(folder, name, contents, others)
  for other, bytes in pairs(others or {}) do folder:write(other, bytes) end
  return luar.load(folder:write(name, contents))
end

--- Gives the shape, and its warnings as one text. `others` are files beside it, by name.
function models.load(name, contents, others)
  local folder <close> = shell.folder()
  local warnings, result = warnings_of(load_from, folder, name, contents, others)
  return result, table.concat(warnings, "\n")
end

--- `message` begins with the file's name.
function models.refuses(contents, message, name, others)
  local loaded, problem = pcall(models.load, name or message:match("^[^:]*"), contents, others)
  assert(not loaded, "no error was raised; expected: " .. message)
  assert.matches("/" .. message, problem, 1, true)
end

--- The same text as other systems and people would save it.
function models.savings(text)
  local function utf16(order)
    return order:pack(0xFEFF) .. text:gsub(".", function(c) return order:pack(c:byte()) end)
  end
  return {
    crlf = text:gsub("\n", "\r\n"),
    cr = text:gsub("\n", "\r"),
    bom = "\xEF\xBB\xBF" .. text,
    unfinished = text:gsub("\n$", ""),
    spaced = text:gsub("\n", " \t\n\n"),
    utf16le = utf16("<I2"),
    utf16be = utf16(">I2"),
  }
end

--- Everything that can be measured of a shape without rays, as text.
function models.summary(shape)
  local min, max = shape:bounds()
  return ("%d triangles from %s to %s"):format(shape:triangle_count(), min + 0, max + 0) -- not -0
end

function models.reads_alike(name, text)
  local clean = models.summary(models.load(name, text))
  for way, saved in pairs(models.savings(text)) do
    assert.are.equal(clean, models.summary(models.load(name, saved)), way)
  end
end

--- The first hit on the way down the z axis, through (x, y).
function models.hit(shape, x, y)
  return cast(shape)({ x, y, 100 }, { 0, 0, -1 })
end

--- The colour seen the same way: unlit against black, or else under a sun from `light`.
function models.color(shape, x, y, light)
  local camera = { eye = { x, y, 100 }, target = { x, y, 0 }, orthographic = true, height = 1e-3 }
  local scene = luar.scene{ camera = camera, sky = 0 }
  scene:add(shape)
  if light then scene:add(luar.light.sun{ direction = light, intensity = math.pi }) end
  local r, g, b = scene:render{ size = { 1, 1 }, samples = 1, mode = light and "whitted" or "flat" }:get(0, 0)
  return { r, g, b }
end

--- An uncompressed TGA file, from rows of "rrggbbaa", the top one first.
function models.picture(rows)
  local texels = table.concat(rows):gsub(" ", ""):gsub("(..)(..)(..)(..)", function(r, g, b, a)
    return string.char(tonumber(b, 16), tonumber(g, 16), tonumber(r, 16), tonumber(a, 16))
  end)
  return string.pack("<BBBi5I2I2I2I2BB", 0, 0, 2, 0, 0, 0, #texels // 4 // #rows, #rows, 32, 0x28) .. texels
end

return models
