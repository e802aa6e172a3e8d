--- A tiny grey view of the whole scene, which each shard carries. It gives away a scene that came out
--- otherwise from the same files, by reading the clock or the environment, say.
local WIDTH, HEIGHT = 32, 24
--- Instruction sets round differently, so a ray may fall on the other side of an edge.
local SLACK, MOST_UNLIKE = 4, 8

local thumbnail = {}

---@param job luar.Job
---@return string hexadecimal
function thumbnail.of(job)
  local options = { size = { WIDTH, HEIGHT }, shape = job.options.size, mode = "whitted", pass = "picture" }
  options.samples, options.depth, options.denoise, options.quiet, options.frame = 2, 2, false, true, false
  if job.options.frame then require("luar.animation.player").of(job.scene):seek(job.options) end
  local image = job:draw(setmetatable(options, { __index = job.options }) --[[@as luar.LiveOptions]])
  local levels = {}
  for i = 0, WIDTH * HEIGHT - 1 do
    local red, green, blue = image:get(i % WIDTH, i // WIDTH)
    local light = math.max(0.3 * red + 0.6 * green + 0.1 * blue, 0)
    levels[i + 1] = ("%02x"):format(math.floor(255 * math.sqrt(1 - 1 / (1 + light))))
  end
  return table.concat(levels)
end

---@param one? string
---@param other? string
---@return boolean
function thumbnail.are_alike(one, other)
  if one == other then return true end
  if not (one and other) then return false end
  local unlike = 0
  for i = 1, 2 * WIDTH * HEIGHT, 2 do
    local difference = (tonumber(one:sub(i, i + 1), 16) or 0) - (tonumber(other:sub(i, i + 1), 16) or 0)
    if math.abs(difference) > SLACK then unlike = unlike + 1 end
  end
  return unlike <= MOST_UNLIKE
end

return thumbnail
