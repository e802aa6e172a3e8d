--- Draws small pictures, and measures the light in them.
local assert = require "luar.testing"
local luar = require "luar"

local vec3 = luar.vec3
local pictures = {}

local SETTINGS = { "camera", "sky", "ambient" }

--- From a list of shapes and lights, which may also hold a camera, a sky (else black) and an ambient.
function pictures.scene(contents)
  local settings = { sky = 0 }
  for _, name in ipairs(SETTINGS) do settings[name] = contents[name] or settings[name] end
  local scene = luar.scene(settings)
  for _, item in ipairs(contents) do scene:add(item) end
  return scene
end

pictures.with = require("luar.tables").merged

function pictures.draw(contents, options)
  local defaults = { size = { 32, 32 }, mode = "whitted", samples = 1, threads = 1, filter = "box" }
  return (pictures.scene(contents):render(pictures.with(defaults, options or {})))
end

--- Iterates over x, y, colour and alpha.
function pictures.pixels(image)
  local number = -1
  return function()
    number = number + 1
    local x, y = number % image.width, number // image.width
    if y == image.height then return nil end
    local red, green, blue, alpha = image:get(x, y)
    return x, y, vec3(red, green, blue), alpha
  end
end

function pictures.mean(image)
  local sum = vec3()
  for _, _, color in pictures.pixels(image) do sum = sum + color end
  return sum / (image.width * image.height)
end

--- A camera that sees, along parallel rays, a square of that width round the target.
function pictures.meter(eye, target, width)
  return luar.camera{ eye = eye, target = target, orthographic = true, height = width or 1e-3 }
end

--- The mean radiance in a picture of 16 pixels.
function pictures.radiance(contents, options)
  return pictures.mean(pictures.draw(contents, pictures.with({ size = { 4, 4 } }, options or {})))
end

local function largest(v)
  return math.max(math.abs(v.x), math.abs(v.y), math.abs(v.z))
end

local function as_color(value)
  return type(value) == "number" and vec3(value, value, value) or vec3(value)
end

--- Each channel is right to within `share` (0.1%) of the brightest that is expected.
function pictures.expect(expected, actual, share, note)
  expected, actual = as_color(expected), as_color(actual)
  local message = ("%s: expected %s, got %s"):format(note or "radiance", expected, actual)
  assert(largest(actual - expected) <= (share or 1e-3) * largest(expected) + 1e-6, message)
end

--- `expected` is a colour, or a function of x and y that may give one.
function pictures.expect_everywhere(expected, image, share)
  for x, y, color in pictures.pixels(image) do
    local wanted = expected
    if type(expected) == "function" then wanted = expected(x, y) end
    if wanted then pictures.expect(wanted, color, share, ("pixel %d, %d"):format(x, y)) end
  end
end

--- No more than `strays` (0) pixels differ by over `tolerance`.
function pictures.expect_alike(first, second, tolerance, strays)
  assert.same_picture(first, second, { tolerance = tolerance, strays = strays })
  assert(largest(pictures.mean(first)) > 10 * tolerance, "the picture is too dark to tell")
end

return pictures
