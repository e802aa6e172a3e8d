--- A tiny grey view of the whole scene, which is part of each recipe. It detects a scene that comes out
--- differently from the same files, for example because it reads the clock or the environment.
local render = require "luar.render"
local tables = require "luar.tables"

local WIDTH, HEIGHT = 32, 24
--- Instruction sets round differently, so a ray may fall on the other side of an edge.
local TOLERANCE, MOST_DIFFERENT_PIXELS = 4, 8

local OPTIONS = {
  size = { WIDTH, HEIGHT }, mode = "whitted", pass = "picture", samples = 2, depth = 2,
  denoise = false, bloom = 0, quiet = true,
}

local thumbnail = {}

--- Draws the scene as it stands.
---@param scene luar.Scene
---@param of luar.RenderOptions those of the picture, complete
---@return string hexadecimal
function thumbnail.of(scene, of)
  local options = tables.merged(of, OPTIONS, { shape = of.size })
  options.frame, options.time, options.progress = nil, nil, nil
  local image, levels = render.draw(scene, scene:settings(), options), {}
  for i = 0, WIDTH * HEIGHT - 1 do
    local red, green, blue = image:get(i % WIDTH, i // WIDTH)
    local light = 0.3 * red + 0.6 * green + 0.1 * blue
    levels[i + 1] = light > 0 and math.floor(255 * math.sqrt(1 - 1 / (1 + light))) or 0
  end
  return ("%02x"):rep(#levels):format(table.unpack(levels))
end

---@param one? string
---@param other? string
---@return boolean
function thumbnail.are_alike(one, other)
  if one == other then return true end
  if not (one and other) then return false end
  local different = 0
  for i = 1, 2 * WIDTH * HEIGHT, 2 do
    local difference = (tonumber(one:sub(i, i + 1), 16) or 0) - (tonumber(other:sub(i, i + 1), 16) or 0)
    if math.abs(difference) > TOLERANCE then different = different + 1 end
  end
  return different <= MOST_DIFFERENT_PIXELS
end

return thumbnail
