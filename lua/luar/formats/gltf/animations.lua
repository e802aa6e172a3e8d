--- glTF's animations. Posing writes their values into the document, where their channels point.
local tables = require "luar.tables"

local NODE_PROPERTIES = { translation = true, rotation = true, scale = true, weights = true }
--- Where a pointer of KHR_animation_pointer may begin.
local OWNERS = { "/nodes", "/materials", "/cameras", "/extensions/KHR_lights_punctual/lights" }
--- The properties that luar has no use for, and so does not keep.
local UNUSED = { znear = true, zfar = true }

--- The value of `object[key]` over time.
---@class luar.gltf.Channel
---@field owner table the node, material, camera or light that `object` is in
---@field object table
---@field key string|integer
---@field rest any its value in no animation
---@field sampler table
---@field times? number[]
---@field values? number[]

local function is_animatable(value)
  if type(value) == "table" then return type(value[1]) == "number" end
  return type(value) == "number" or type(value) == "boolean"
end

--- Gives the owner, the object and the key, or nothing if the pointer leads to no number of the owner's own.
local function follow_pointer(root, pointer)
  if not tables.index_of(OWNERS, pointer:match("^(.-)/%d+/")) then return nil end
  local owner, object, key, value = nil, nil, nil, root
  for step in pointer:gmatch("/([^/]*)") do
    if type(value) ~= "table" or value.where and owner or step == "textures" then return nil end
    owner, object = owner or value.where and value, value
    key = step:find("^%d+$") and tonumber(step) + 1 or step
    value = object[key]
    if type(value) == "table" and not rawget(object, key) then -- a default, which others share
      value = setmetatable(tables.merged(value), getmetatable(value))
      object[key] = value
    end
  end
  if is_animatable(value) and key ~= "texCoord" and key ~= "is_linear" then return owner, object, key end
end

local function find_target(document, channel)
  local node, path = channel.target.node, channel.target.path
  local extension = channel.target.extensions.KHR_animation_pointer
  if node and NODE_PROPERTIES[path] then return is_animatable(node[path]) and node, node, path end
  if not extension or UNUSED[extension.pointer:match("/(%a+)$")] then return nil end
  local owner, object, key = follow_pointer(document.root, extension.pointer)
  if not owner then document.warn("the animation of '%s' is left out", extension.pointer) end
  return owner, object, key
end

local function channels_of(document, animation)
  local channels = {}
  for _, channel in ipairs(animation.channels) do
    local sampler = animation.samplers[channel.sampler + 1]
      or document.raise("%s names the sampler %d, which does not exist", channel.where, channel.sampler)
    local owner, object, key = find_target(document, channel)
    if owner and object then
      local rest = object[key]
      channels[#channels + 1] = { owner = owner, object = object, key = key, rest = rest, sampler = sampler }
    end
  end
  return channels
end

local function width_of(channel)
  return type(channel.rest) == "table" and #channel.rest or 1
end

--- The last keyframe that is not after the time, or the first.
local function find_keyframe(times, time)
  local low, high = 1, #times
  while low < high do
    local middle = (low + high + 1) // 2
    if times[middle] <= time then low = middle else high = middle - 1 end
  end
  return low
end

--- The weights of two quaternions that go the shorter way between them at a steady speed.
local function slerp_weights(values, first, t)
  local cosine = 0
  for i = first + 1, first + 4 do cosine = cosine + values[i] * values[i + 4] end
  local sign, angle = cosine < 0 and -1 or 1, math.acos(math.min(math.abs(cosine), 1))
  if angle < 1e-4 then return 1 - t, sign * t end
  return math.sin((1 - t) * angle) / math.sin(angle), sign * math.sin(t * angle) / math.sin(angle)
end

--- The row of the output at which a value's weighted sum begins, from 0, and the weights.
local function weights_at(channel, time)
  local times, interpolation = channel.times, channel.sampler.interpolation
  local key = find_keyframe(times, time)
  local is_cubic = interpolation == "CUBICSPLINE" -- each key has an in-tangent, a value and an out-tangent
  local row = is_cubic and 3 * key - 2 or key - 1
  if key == #times or time <= times[key] or interpolation == "STEP" then return row, { 1 } end
  local span = times[key + 1] - times[key]
  local t = (time - times[key]) / span
  if is_cubic then
    local arrived = t * t * (3 - 2 * t)
    return row, { 1 - arrived, span * t * (1 - t) ^ 2, span * t * t * (t - 1), arrived }
  end
  if channel.key == "rotation" and width_of(channel) == 4 then
    return row, { slerp_weights(channel.values, 4 * row, t) }
  end
  return row, { 1 - t, t }
end

local function value_at(channel, time)
  local width, values, value = width_of(channel), channel.values, {}
  local row, weights = weights_at(channel, time)
  for i = 1, width do
    local sum = 0
    for k = 1, #weights do sum = sum + weights[k] * values[(row + k - 1) * width + i] end
    value[i] = sum
  end
  if type(channel.rest) == "boolean" then return value[1] ~= 0 end
  return type(channel.rest) == "table" and value or value[1]
end

---@class luar.gltf.Animations
---@field private document luar.gltf.Document
---@field private buffers luar.gltf.Buffers
---@field private known table<table|"default", luar.gltf.Channel[]> by animation
---@field private applied luar.gltf.Channel[]
local Animations = {}
Animations.__index = Animations

---@private
function Animations:load_keyframes(channel)
  local sampler, raise = channel.sampler, self.document.raise
  local times, values = self.buffers:numbers(sampler.input, "SCALAR"), self.buffers:numbers(sampler.output)
  local wanted = #times * width_of(channel) * (sampler.interpolation == "CUBICSPLINE" and 3 or 1)
  if #times == 0 or #values ~= wanted then
    raise("%s has %d keyframes, which need %d numbers, but its output has %d",
      sampler.where, #times, wanted, #values)
  end
  for i = 2, #times do
    if times[i] < times[i - 1] then raise("%s has times that run backwards", sampler.where) end
  end
  channel.times, channel.values = times, values
end

--- Files that have a clip for each object need them all at once. Those with several for one need the first.
local function default_channels(clips)
  local taken, channels = {}, {}
  for _, clip in ipairs(clips) do
    local is_free = true
    for _, channel in ipairs(clip) do is_free = is_free and not (taken[channel.object] or {})[channel.key] end
    for _, channel in ipairs(is_free and clip or {}) do
      taken[channel.object] = taken[channel.object] or {}
      taken[channel.object][channel.key], channels[#channels + 1] = true, channel
    end
  end
  return channels
end

--- With their keyframes. Nil stands for every animation that moves nothing that an earlier one does.
---@private
---@return luar.gltf.Channel[]
function Animations:channels(animation)
  local known = self.known
  if not known.default then
    local clips = {}
    for i, each in ipairs(self.document.root.animations) do
      clips[i] = channels_of(self.document, each)
      known[each] = clips[i]
    end
    known.default = default_channels(clips)
  end
  local channels = known[animation or "default"]
  for _, channel in ipairs(channels) do
    if not channel.times then self:load_keyframes(channel) end
  end
  return channels
end

---@param animation? table
---@return number seconds
function Animations:length(animation)
  local length = 0
  for _, channel in ipairs(self:channels(animation)) do
    length = math.max(length, channel.times[#channel.times])
  end
  return length
end

--- Gives the set of the nodes, materials, cameras and lights whose values have changed.
---@param time? number nil for the pose that the file has with no animation
---@param animation? table
---@return table<table, true>
function Animations:pose(time, animation)
  local channels, changed = time and self:channels(animation) or {}, {}
  local function set(channel, value)
    local old = channel.object[channel.key]
    if old == value or type(value) == "table" and tables.same_items(old, value) then return end
    -- A list is copied, since another channel may write to one of its items.
    channel.object[channel.key] = type(value) == "table" and tables.merged(value) or value
    changed[channel.owner] = true
  end
  for _, channel in ipairs(channels ~= self.applied and self.applied or {}) do set(channel, channel.rest) end
  for _, channel in ipairs(channels) do set(channel, value_at(channel, time)) end
  self.applied = channels
  return changed
end

---@param document luar.gltf.Document
---@param buffers luar.gltf.Buffers
---@return luar.gltf.Animations
return function(document, buffers)
  return setmetatable({ document = document, buffers = buffers, known = {}, applied = {} }, Animations)
end
