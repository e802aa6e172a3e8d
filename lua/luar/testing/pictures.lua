--- `assert.same_picture`. It never writes a reference: only a person can say that a picture is right.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local image = require "luar.image"

local WHAT = "assert.same_picture"
local TOLERANCE = 0.01
local NO_REFERENCE = "there is no reference picture yet. If the actual one looks right, rename it to %s"
local AS_STORED = { linear = true }

---@class luar.PictureTolerance
---@field tolerance? number how far a pixel's channels may be out, where white is 1 (0.01)
---@field strays? integer how many pixels may be further out than that (0)

local OPTIONS = { tolerance = check.nonnegative, strays = check.integer(0, core.limits.image_pixels) }

local read_image = check.instance("luar.image", "an image")
local read_reference = check.that(function(value)
  return read_image(value) or type(value) == "string" and value:find("[^/]%.%w+$")
end, "an image or the name of a picture file")

local pictures = {}

--- Returns whether they agree, how they differ in words, and a picture of that if their sizes are equal.
local function compare(expected, actual, options)
  if expected.width ~= actual.width or expected.height ~= actual.height then
    local sizes = "expected a picture of %d x %d, got %d x %d"
    return false, sizes:format(expected.width, expected.height, actual.width, actual.height)
  end
  local tolerance, allowed = options.tolerance or TOLERANCE, options.strays or 0
  local found = core.compare_images(expected, actual, tolerance)
  local function pixel(picture) return ("(%.4g, %.4g, %.4g, %.4g)"):format(picture:get(found.x, found.y)) end
  local count = ("%d of %d pixels differ by more than %g, and %d may")
    :format(found.strays, actual.width * actual.height, tolerance, allowed)
  local worst = ("\n  the worst is at %d, %d: expected %s, got %s")
    :format(found.x, found.y, pixel(expected), pixel(actual))
  return found.strays <= allowed, count .. worst, found.difference
end

--- A name that nothing else has, with that ending.
local function scratch_path(ending)
  local path = os.tmpname()
  os.remove(path)
  return path .. ending
end

--- With the tone map, the rounding and the channels that such a file has.
local function as_saved(picture, extension)
  local path = scratch_path(extension)
  picture:save(path)
  local saved, problem = image.read(path, AS_STORED)
  os.remove(path)
  return assert(saved, problem)
end

local function keep(picture, label, path)
  if not picture then return "" end
  files.make_folders_for(path) -- if it cannot, saving says why
  picture:save(path)
  return ("\n  %s: %s"):format(label, path)
end

local function same_as_file(wanted, reference, actual, options)
  local stem, extension = reference:match("^(.*)(%.%w+)$")
  local actual_path, difference_path = stem .. ".actual" .. extension, stem .. ".diff.png"
  if wanted and not core.real_path(reference) then
    return false, NO_REFERENCE:format(reference) .. keep(actual, "actual", actual_path)
  end
  local expected = image.load(reference, AS_STORED)
  local same, report, difference = compare(expected, as_saved(actual, extension), options)
  if not wanted then return same, report end
  os.remove(actual_path)
  os.remove(difference_path)
  if same then return true end
  return false, ("%s\n  reference: %s%s%s"):format(report, reference, keep(actual, "actual", actual_path),
    keep(difference, "difference", difference_path))
end

---@type luar.testing.Judge
function pictures.same(wanted, expected, actual, fields)
  check.value(WHAT, "the expected picture", read_reference, expected)
  check.value(WHAT, "the actual picture", read_image, actual)
  if type(fields) == "table" and fields.render_seconds then fields = nil end -- scene:render's second result
  local options = check.fields(WHAT, fields, OPTIONS)
  if type(expected) == "string" then return same_as_file(wanted, expected, actual, options) end
  local same, report, difference = compare(expected, actual, options)
  if same or not wanted then return same, report end
  return false, report .. keep(difference, "difference", scratch_path(".diff.png"))
end

return pictures
