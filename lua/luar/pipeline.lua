--- A ray caster in stages, any of which a script can replace. Rays, hits and pixels stay in C buffers.
local camera = require "luar.camera"
local check = require "luar.check"
local core = require "luar.core"
local material = require "luar.material"
local merged = require("luar.tables").merged
local option = require("luar.render.options").schema
local scene = require "luar.scene"

--- Takes everything that is known so far, and gives what it adds or replaces.
---@alias luar.Stage fun(results: table): table?

local BACKGROUND = "#999999"
local SIDE = check.integer(1, core.limits.image_side)
local BUFFER = check.that(function(value) return type(value) == "userdata" end, "a buffer")
local PLACE = check.integer(1, 1 << 20)
local EFFORT = { threads = option.threads, isa = option.isa }

local function buffer_maker(name)
  return check.public(function(width, height)
    local what = "luar.pipeline." .. name
    return core.cast[name](check.value(what, "width", SIDE, width), check.value(what, "height", SIDE, height))
  end)
end

---@class luar.Pipeline
---@overload fun(stages: luar.Stage[]): fun(arguments?: table): table
local pipeline = { new_rays = buffer_maker("new_rays"), new_bitmap = buffer_maker("new_bitmap") }

local function need(results, name, read)
  return check.value("luar.pipeline", name, read, results[name])
end

--- Returns `aspect_ratio`: `width` and `height` in lowest terms.
---@type luar.Stage
function pipeline.aspect_ratio(results)
  local width, height = need(results, "width", SIDE), need(results, "height", SIDE)
  local divisor, rest = width, height
  while rest > 0 do divisor, rest = rest, divisor % rest end
  return { aspect_ratio = { width // divisor, height // divisor } }
end

--- Returns `scene`: a blue ball.
---@type luar.Stage
function pipeline.scene()
  local ball = scene.new{ sky = BACKGROUND }
  ball:add(core.sphere{ radius = 5, material = material.matte{ color = { 0, 0, 1 } } })
  return { scene = ball }
end

--- Returns `camera`: an eye, and a viewport whose half sides are the aspect ratio's two numbers.
---@type luar.Stage
function pipeline.camera(results)
  local x, y = table.unpack(need(results, "aspect_ratio", check.table))
  local corners = { top_left = { -x, y, -50 }, top_right = { x, y, -50 }, bottom_left = { -x, -y, -50 } }
  corners.eye = { 0, 0, -75 }
  return { camera = camera.new(corners) }
end

--- Returns `image_geometry`.
---@type luar.Stage
function pipeline.image_geometry(results)
  return { image_geometry = { width = need(results, "width", SIDE), height = need(results, "height", SIDE) } }
end

--- Returns `rays`, from the eye through the centre of each pixel, and the `viewport` that they cross.
---@type luar.Stage
function pipeline.primary_rays(results)
  local geometry, seen_by = need(results, "image_geometry", check.table), need(results, "camera", camera.read)
  local width, height = need(geometry, "width", SIDE), need(geometry, "height", SIDE)
  if not seen_by.eye or seen_by.orthographic or seen_by.ray or (seen_by.aperture or 0) > 0 then
    check.raise("luar.pipeline: primary_rays needs a pinhole camera with an eye; others need their own stage")
  end
  local view = camera.viewport(seen_by, { width, height })
  local rays = core.cast.aim(width, height, view.eye, view.corner, view.across, view.down, results)
  return { rays = rays, viewport = view }
end

--- Returns `hits`: the first surface along each ray.
---@type luar.Stage
function pipeline.trace(results)
  local traced, rays = need(results, "scene", scene.read), need(results, "rays", BUFFER)
  local world, view = traced.world, results.viewport
  local function node_at(slot)
    return traced.world == world and traced:item(slot) and traced:node(slot) or nil
  end
  if view then world:prepare(view.target, (view.target - view.position):length(), results) end
  return { hits = core.cast.trace(world, rays, traced.time, node_at, results) }
end

--- Returns `bitmap`: each hit's colour, and `background` elsewhere.
---@type luar.Stage
function pipeline.bitmap(results)
  return {
    bitmap = core.cast.paint(need(results, "hits", BUFFER), results.background or BACKGROUND, results),
  }
end

--- A new list of the stock stages, in order.
---@return luar.Stage[]
function pipeline.stages()
  return {
    pipeline.aspect_ratio, pipeline.scene, pipeline.camera, pipeline.image_geometry,
    pipeline.primary_rays, pipeline.trace, pipeline.bitmap,
  }
end

local function new(_, list)
  local stages, last = {}, 0
  for place in pairs(check.value("luar.pipeline", "its argument", check.table, list)) do
    last = math.max(last, check.value("luar.pipeline", "the place of a stage", PLACE, place))
  end
  for i = 1, last do stages[i] = check.value("luar.pipeline", "stage " .. i, check.callback, list[i]) end
  return check.public(function(arguments)
    local results = merged(check.value("luar.pipeline", "the argument", check.table, arguments or {}))
    check.again("luar.pipeline", results, EFFORT)
    for i, stage in ipairs(stages) do
      local added = stage(results) or {}
      results = merged(results, check.value("luar.pipeline", "the result of stage " .. i, check.table, added))
    end
    return results
  end)
end

return setmetatable(pipeline --[[@as table]], { __call = check.public(new) }) --[[@as luar.Pipeline]]
