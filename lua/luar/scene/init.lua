--- Scenes: the shapes and lights in them, and how they are seen.
local Node = require "luar.scene.node"
local camera = require "luar.camera"
local check = require "luar.check"
local core = require "luar.core"
local read_ray_options = require "luar.scene.rays"
local render = require "luar.render"
local render_options = require "luar.render.options"
local sky = require "luar.sky"
local tables = require "luar.tables"
local timing = require "luar.animation.timing"

local getmetatable, setmetatable = getmetatable, setmetatable

local WEAK_VALUES = { __mode = "v" }
local MAX_EMPTY_SLOTS = 1000

---@class luar.SceneFields
---@field camera? luar.Camera
---@field sky? luar.Sky
---@field fog? luar.Fog
---@field ambient? luar.Color stands in for bounced light in `whitted` mode
---@field studio? boolean emitters alone do not turn studio lighting off
---@field render? luar.RenderOptions defaults for `scene:render` and the command line
---@field update? fun(scene: luar.Scene, dt: number, time: number)
---@field animation? luar.Animation

--- Scripts may assign to the first eight fields. The rest are the library's.
---@class luar.Scene
---@field camera? luar.Camera
---@field sky? luar.Sky
---@field fog? luar.Fog
---@field ambient? luar.Color
---@field studio? boolean
---@field options luar.RenderOptions what was given as `render`
---@field update? fun(scene: luar.Scene, dt: number, time: number)
---@field animation? luar.Animation
---@field time number seconds
---@field subject? luar.Shape what a camera with no eye frames, if not the scene as it stands
---@field made_from? "shape"|"piece"|"material" what its file gave, if not a scene
---@field world luar.World
---@field empty_slot_count integer
---@field lights table<integer, luar.Light> by slot
---@field placements table<integer, table> by slot, for nodes that have moved
---@field nodes table<integer, luar.Node> by slot, for as long as a script holds them
---@field replaced? table<integer, any> by slot: what was there at the last call of `take_motions`
local Scene = { __name = "luar.scene" }
Scene.__index = Scene

---@class luar.Hit
---@field distance number
---@field position luar.Vec3
---@field normal luar.Vec3 unit, and pointing out of the solid
---@field node luar.Node
---@field element? integer which of many spheres, tubes or triangles, from 1

--- Arrays with an entry for each ray, which is zeros for a miss.
---@class luar.RayHits
---@field distances luar.Array
---@field positions luar.Array three numbers for each
---@field normals luar.Array likewise
---@field objects luar.Array the numbers of nodes
---@field elements luar.Array

--- How each of a scene's settings is read, when it is made and again for every picture.
local SETTINGS = {
  camera = camera.read,
  sky = sky.read,
  fog = sky.read_fog,
  ambient = check.color,
  studio = check.boolean,
  update = check.callback,
  animation = timing.read,
}
local SCHEMA = tables.merged(SETTINGS, { render = check.table })

local scene = { class = Scene, read = check.instance(Scene, "a scene") }

local function take_world(self, world, lights, placements, nodes)
  local own = { world = world, lights = lights, placements = placements, nodes = nodes, empty_slot_count = 0 }
  for name, value in pairs(own) do rawset(self, name, value) end
  return self
end

---@param options? luar.SceneFields
---@return luar.Scene
function scene.new(options)
  local self = check.fields("luar.scene", options, SCHEMA)
  self.options, self.render = render_options.read("luar.scene: render", self.render), nil
  self.time = 0
  return take_world(check.guarded(self, Scene), core.world(self), {}, {}, setmetatable({}, WEAK_VALUES))
end

local ASSIGNABLE = tables.merged(SETTINGS, { time = check.number, options = check.table })
local assign = check.assignable("scene", ASSIGNABLE)

function Scene:__newindex(name, value)
  if name == "render" then check.raise("scene.render is a method: its defaults are in scene.options") end
  if name == "sky" and type(value) == "string" then value = sky.read(value) or value end -- a file, once
  if value == nil and name == "time" then check.value("scene", name, check.number, value) end
  assign(self, name, value)
end

local function new_node(self, slot)
  local node = setmetatable({ self, slot }, Node)
  self.nodes[slot] = node
  return node
end

---@param slot integer
---@return luar.Node
function Scene:node(slot)
  return self.nodes[slot] or new_node(self, slot)
end

--- The shape or light in a slot, or false.
---@param slot integer
---@return any
function Scene:item(slot)
  return self.lights[slot] or self.world:get(slot)
end

---@param slot integer
---@param item luar.Shape|luar.Light|false
function Scene:put(slot, item)
  local is_light = getmetatable(item) == "luar.light"
  local replaced = self.replaced
  if replaced and replaced[slot] == nil then replaced[slot] = self:item(slot) end
  self.world:set(slot, not is_light and item --[[@as luar.Shape]])
  self.lights[slot] = is_light and item --[[@as luar.Light]] or nil
end

--- The slots that have changed since the last call, in order, each followed by the transform that takes its
--- node back, or false. Also returns whether anything may have changed.
---@return (integer|luar.Transform|false)[], boolean
function Scene:take_motions()
  local replaced, motions = self.replaced or {}, {}
  for _, slot in ipairs(tables.sorted_keys(replaced)) do
    motions[#motions + 1] = slot
    motions[#motions + 1] = core.motion_between(self:item(slot), replaced[slot]) or false
  end
  local has_changed = not self.replaced or next(replaced) ~= nil
  rawset(self, "replaced", {})
  return motions, has_changed
end

--- Moves what is left to a new world, in the same order.
local function compact(self)
  local world, lights, placements, nodes = core.world(self), {}, {}, setmetatable({}, WEAK_VALUES)
  for old_slot = 1, self.world:count() do
    local shape, light, node = self.world:get(old_slot), self.lights[old_slot], self.nodes[old_slot]
    if shape or light then
      local slot = world:add(false)
      world:set(slot, shape)
      lights[slot], placements[slot], nodes[slot] = light, self.placements[old_slot], node
      if node then rawset(node, 2, slot) end
    end
  end
  take_world(self, world, lights, placements, nodes)
  rawset(self, "replaced", nil)
end

--- Empty slots are compacted, so that memory stays proportional to the number of live nodes.
---@param slot integer
function Scene:free_slot(slot)
  self:put(slot, false)
  self.placements[slot], self.nodes[slot] = nil, nil
  self.empty_slot_count = self.empty_slot_count + 1
  if self.empty_slot_count > math.max(MAX_EMPTY_SLOTS, self.world:count() // 2) then compact(self) end
end

---@param item luar.Shape|luar.Light
---@return luar.Node
function Scene:add(item, another)
  if getmetatable(self) ~= Scene then check.self(self, Scene, "scene:add") end
  if another ~= nil then check.raise("scene:add: takes one shape or light; luar.group joins several") end
  if getmetatable(item) == "luar.shape" then return new_node(self, self.world:add(item)) end
  check.value("scene:add", "the argument", check.item, item)
  local slot = self.world:add(false)
  self:put(slot, item)
  return new_node(self, slot)
end

--- The nearest surface along a ray.
---@param origin luar.Vector
---@param direction luar.Vector of any length
---@param options? luar.RayOptions
---@return luar.Hit?
function Scene:raycast(origin, direction, options, ...)
  check.self(self, Scene, "scene:raycast")
  check.no_more("scene:raycast", "an origin, a direction and options", ...)
  local max, ignored
  if options ~= nil then max, ignored = read_ray_options("scene:raycast", self, options) end
  local slot, distance, position, normal, element = self.world:raycast(origin, direction, max, ignored)
  if not slot then return nil end
  local hit = { distance = distance, position = position, normal = normal, node = self:node(slot) }
  hit.element = element
  return hit
end

--- The same for many rays, on every thread. One vector serves for all of them.
---@param origins luar.Vector|luar.Numbers|luar.Vector[]
---@param directions luar.Vector|luar.Numbers|luar.Vector[]
---@param options? luar.RayOptions
---@return luar.RayHits
function Scene:raycast_many(origins, directions, options, ...)
  check.self(self, Scene, "scene:raycast_many")
  check.no_more("scene:raycast_many", "origins, directions and options", ...)
  local hits = {}
  hits.distances, hits.positions, hits.normals, hits.objects, hits.elements =
    self.world:raycast_many(origins, directions, read_ray_options("scene:raycast_many", self, options or {}))
  return hits
end

--- Where a point falls in a picture, in pixels from its top left corner. Gives nil behind the camera.
---@param point luar.Vector
---@param size? luar.PictureSize left out, the scene's own
---@return number? x, number? y
function Scene:project(point, size, ...)
  check.self(self, Scene, "scene:project")
  check.no_more("scene:project", "a point and a size", ...)
  local x, y = require("luar.scene.view").project(self, point, size)
  return x, y
end

--- Its camera with the eye, target and lens filled in, as they are for a picture of that size.
---@param size? luar.PictureSize
---@return luar.Camera
function Scene:framed_camera(size, ...)
  check.self(self, Scene, "scene:framed_camera")
  check.no_more("scene:framed_camera", "a size", ...)
  return (require("luar.scene.view").framed_camera(self, size))
end

--- Moves time on, and calls `update`.
---@param dt number seconds
function Scene:step(dt, ...)
  check.self(self, Scene, "scene:step")
  check.no_more("scene:step", "the seconds", ...)
  self.time = self.time + check.value("scene:step", "dt", check.nonnegative, dt)
  if self.update then self.update(self, dt, self.time) end
end

--- Its settings in their standard form. They are checked again, since scripts may change what is within them.
---@param seen_by? luar.Camera in place of its own
---@return luar.SceneFields
function Scene:settings(seen_by)
  local settings = {}
  for name in pairs(SETTINGS) do settings[name] = self[name] end
  settings.camera = seen_by or settings.camera
  return check.fields("scene", settings, SETTINGS)
end

--- As `scene:render`, but it also takes the options that scripts cannot give.
---@param self luar.Scene
---@param options luar.LiveOptions checked and complete
---@return luar.Image, luar.RenderReport, luar.RenderExtras
function scene.draw(self, options)
  if options.frame then return require("luar.animation.player").of(self, options.threads):draw(options) end
  return render.draw(self, self:settings(), options)
end

local read_pass = check.one_of{ "depth", "normal", "albedo", "object", "element" }
local read_passes = check.list_of(read_pass, "passes: depth, normal, albedo, object or element")

--- Adds to the report of a picture the passes that line up with it.
---@param self luar.Scene
---@param options luar.LiveOptions that the picture was drawn with
---@param passes string[]
---@param report luar.RenderReport
function scene.draw_passes(self, options, passes, report)
  local images = {}
  for _, pass in ipairs(passes) do
    if report.stopped then return end
    local image, own = scene.draw(self, render_options.for_pass(options, pass) --[[@as luar.LiveOptions]])
    images[pass], report.stopped = image, own.stopped
  end
  report.passes = not report.stopped and images or nil
end

---@param what string
---@param passes any
---@return string[]
function scene.check_passes(what, passes)
  return check.value(what, "passes", read_passes, passes)
end

---@param options? luar.RenderOptions|{ passes: string[]? }
---@return luar.Image, luar.RenderReport
function Scene:render(options, ...)
  check.self(self, Scene, "scene:render")
  check.no_more("scene:render", "a table of options", ...)
  local passes = type(options) == "table" and options.passes
  if passes then
    passes, options = scene.check_passes("scene:render", passes), tables.merged(options --[[@as table]])
    options.passes = nil
  end
  local complete = render_options.complete(options, self.options) --[[@as luar.LiveOptions]]
  local image, report = scene.draw(self, complete)
  if passes then scene.draw_passes(self, complete, passes, report) end
  return image, report
end
Scene.render = check.public(Scene.render)

--- How many frames its animation has, if it has a length.
---@return integer?
function Scene:frame_count()
  check.self(self, Scene, "scene:frame_count")
  return timing.of(self.animation).count
end

--- Writes its frames as numbered pictures, or as a GIF or an MP4.
---@param path string
---@param options? luar.RecordOptions
---@return luar.RecordReport
function Scene:record(path, options, ...)
  check.self(self, Scene, "scene:record")
  check.no_more("scene:record", "a path and a table of options", ...)
  return require("luar.animation.record")(self, core.resolve(path, "scene:record"), options)
end
Scene.record = check.public(Scene.record)

return scene
