--- One run of an app on a back end: input, fixed steps, and frames when there is something new to show.
local Audio = require "luar.app.audio"
local Budget = require "luar.app.budget"
local Chrome = require "luar.app.chrome"
local Guard = require "luar.app.guard"
local Input = require "luar.app.input"
local Picture = require "luar.app.picture"
local Watch = require "luar.app.watch"
local core = require "luar.core"
local dispatch = require "luar.app.dispatch"
local new_ui = require("luar.ui").new

---@class luar.ScreenShape
---@field width integer pixels or cells
---@field height integer
---@field cells? boolean
---@field scale number pixels in a point
---@field aspect number as it looks

--- Besides luar.Event, a back end reports "quit", and "expose" when what it showed has been lost. Its moves
--- have `dx` and `dy`.
---@class luar.Backend
---@field clock fun(): number
---@field measure fun(self: luar.Backend): luar.ScreenShape
---@field read fun(self: luar.Backend, events: luar.Event[], seconds: number) waits at most so long, and adds
---@field present fun(self: luar.Backend, canvas: luar.Frame|luar.Cells)
---@field set fun(self: luar.Backend, name: "title"|"fullscreen"|"relative_mouse"|"clipboard", value: any)
---@field heard? luar.Sound[] takes the place of the sound device
---@field suspend? fun(self: luar.Backend)
---@field close fun(self: luar.Backend)

---@class luar.Loop
---@field app luar.App
---@field backend luar.Backend
---@field input luar.Input
---@field watch luar.FileWatch
---@field audio luar.Audio
---@field chrome luar.Chrome
---@field picture luar.Picture
---@field budget luar.Budget
---@field shape luar.ScreenShape
---@field canvas luar.Frame|luar.Cells
---@field ui luar.Ui
---@field ended? boolean
---@field leaves_scene_alone? boolean the app steps its scene itself
---@field picture_is_stale? boolean
---@field screen_is_stale? boolean
---@field frames integer pictures drawn, not counting improvements
---@field private guard luar.Guard
---@field private queue luar.Event[]
---@field private settings table as the back end has them
---@field private stepped_to number
---@field private read_at number
---@field private drawn_at number
---@field private shown_at number
local Loop = {}
Loop.__index = Loop

local LONGEST_CATCH_UP = 0.25 -- seconds; past this the simulation slows down, and the frames do not
local STILL_SECONDS = 0.12
local SLOW_FRAME_SECONDS = 0.1
local SETTINGS = { "title", "fullscreen", "relative_mouse" }

--- Puts a status line over the last frame, with a UI of its own, as the app's may be halfway through one.
local function announce(self, left, right)
  local ui = new_ui()
  ui:begin(self.canvas, self.shape.scale)
  ui:status(left, right)
  ui:finish()
  ui:paint(self.canvas)
  self.backend:present(self.canvas)
  self.screen_is_stale = true
end

--- Shows a notice while a callback is slow, and checks whether to stop it.
local function should_stop(self, line, seconds)
  self.backend:read(self.queue, 0)
  for i, event in ipairs(self.queue) do
    if event.type == "keydown" and event.key == "escape" then return table.remove(self.queue, i) ~= nil end
    if event.type == "quit" then return true end
  end
  announce(self, ("Running %s · Esc stops it"):format(line), ("%.0f s"):format(seconds))
  return self.app.filechanged ~= nil and self.watch:changed(self.backend.clock())
end

---@param app luar.App
---@param backend luar.Backend
---@return luar.Loop
function Loop.new(app, backend)
  local self = setmetatable({
    app = app, backend = backend, ui = new_ui(), audio = Audio.new(backend.heard),
    input = Input.new(), watch = Watch.new(), chrome = Chrome.new(backend.clock),
    queue = {}, settings = {}, frames = 0, drawn_at = -math.huge, shown_at = -math.huge,
  }, Loop)
  self.guard = Guard.new(function(...) return should_stop(self, ...) end)
  app.loop, app.has_run = self, true
  return self
end

function Loop:close()
  if self.app.loop ~= self then return end
  self.guard.close()
  self.audio:close()
  self.backend:close()
  self.ended, self.app.loop = true, nil
  if self.app.close then self.app:close() end
end
Loop.__close = Loop.close

--- Returns the function's result. An error goes to the app's `failed`, or else ends the app.
local function call(self, may_hang, callback, ...)
  local finished, result = self.guard:call(may_hang, callback, ...)
  if finished then return result end
  if not self.app.failed then error(result, 0) end
  self.screen_is_stale = true
  self.app:failed(result)
end

--- Calls one of the app's callbacks, after which its picture may have changed.
---@param name string
function Loop:run_callback(name, ...)
  local app = self.app
  if not app[name] then return nil end
  if not app.lazy then self.picture_is_stale = true end
  if name ~= "update" then self.screen_is_stale = true end
  return call(self, true, app[name], app, ...)
end

local function follow_screen_size(self)
  local old, shape = self.shape or {}, self.backend:measure()
  if shape.width == old.width and shape.height == old.height and shape.cells == old.cells
    and shape.scale == old.scale and shape.aspect == old.aspect then
    return false
  end
  local height = shape.cells and 2 * shape.height or shape.height
  self.picture = Picture.new(shape.width, height, shape.aspect, self.backend.clock)
  self.canvas = shape.cells and core.cells(shape.width, shape.height) or self.picture.frame
  if not self.budget or shape.cells ~= old.cells then self.budget = Budget.new(not shape.cells) end
  self.shape, self.app.aspect, self.picture_is_stale = shape, shape.aspect, true
  return true
end

local function pass_on_settings(self)
  for _, name in ipairs(SETTINGS) do
    local value = self.app[name] or false
    if value ~= (self.settings[name] or false) then self.backend:set(name, value) end
    self.settings[name] = value
  end
end

function Loop:start()
  follow_screen_size(self)
  pass_on_settings(self)
  if self.app.load then announce(self, "Loading " .. self.app.title) end
  self:run_callback("load")
  self.stepped_to, self.read_at = self.backend.clock(), self.backend.clock()
end

--- Presses that piled up during a slow frame would go on moving things long after the key was let go.
local function take_input(self, seconds)
  local was_slow = self.backend.clock() - self.read_at > SLOW_FRAME_SECONDS
  self.backend:read(self.queue, self.queue[1] and 0 or seconds)
  self.read_at = self.backend.clock()
  local events, repeats = self.queue, {}
  self.queue = {}
  if follow_screen_size(self) then self:run_callback("resize") end
  for _, event in ipairs(events) do
    local is_stale = was_slow and event.repeated and repeats[event.key]
    if not (is_stale or self.ended) then dispatch(self, event) end
    if event.repeated then repeats[event.key] = true end
  end
end

local function step(self)
  local app = self.app
  app.time = app.time + app.step
  self:run_callback("update", app.step)
  self.input:end_step()
  if not app.scene or app.paused or self.leaves_scene_alone then return end
  if app.scene.update then self.picture_is_stale = true end
  call(self, true, app.scene.step, app.scene, app.step)
end

--- Returns whether any step was due.
local function catch_up(self)
  local now, stepped = self.backend.clock() + 1e-9, false
  self.stepped_to = math.max(self.stepped_to, now - math.max(LONGEST_CATCH_UP, 2 * self.app.step))
  while self.stepped_to + self.app.step <= now and not self.ended do
    self.stepped_to, stepped = self.stepped_to + self.app.step, true
    step(self)
    if self.backend.clock() - now > LONGEST_CATCH_UP then break end
  end
  return stepped
end

--- Returns the seconds spent tracing, if any.
local function trace(self)
  local app, start = self.app, self.backend.clock()
  local is_wanted = self.picture_is_stale and app.scene
  self.picture_is_stale = false
  if not is_wanted then return nil end
  local rays, scale = self.budget:quality()
  if app.rays then rays, scale = app.rays, 1.0 end
  call(self, false, self.picture.draw, self.picture, app, rays, scale)
  self.frames, self.drawn_at = self.frames + 1, self.backend.clock()
  return self.drawn_at - start
end

--- The overlay comes first, so that what it changes is in the same frame.
local function show(self)
  local app, ui = self.app, self.ui
  local is_moving = self.backend.clock() - self.drawn_at < STILL_SECONDS or self.picture_is_stale
  self.screen_is_stale = false
  ui:begin(self.canvas, self.shape.scale)
  self.chrome:draw_status(ui, app, self.picture, self.budget.missed and is_moving)
  local failed = app.overlay and not call(self, true, function() return app:overlay(ui) or true end)
  if failed then ui:begin(self.canvas, self.shape.scale) end
  self.chrome:draw_help(ui, app)
  ui:finish()
  local tracing = trace(self)
  local frame = self.picture:expose()
  if self.shape.cells then core.cells_from_frame(self.canvas, frame) end
  ui:paint(self.canvas)
  self.backend:present(self.canvas)
  return tracing
end

local function wants_frame(self)
  return self.picture_is_stale or self.screen_is_stale or self.ui:needs_frame() or self.chrome:needs_frame()
end

local function can_improve(self)
  local is_live = self.app.update and not self.app.lazy
  return not is_live and not wants_frame(self) and self.picture:can_improve(self.app)
end

local function improve(self)
  local function should_continue()
    self.backend:read(self.queue, 0)
    self.read_at = self.backend.clock()
    return not self.queue[1] and not self.watch:changed(self.read_at)
  end
  local improved = call(self, false, self.picture.improve, self.picture, self.app, should_continue)
  if improved == nil then self.picture:abandon() end
  if improved then show(self) end
  catch_up(self) -- or the key that stopped it would count as held all that time
end

--- Whether nothing more will be drawn until something happens.
---@return boolean
function Loop:is_idle()
  return not (wants_frame(self) or can_improve(self) or self.queue[1])
end

function Loop:tick()
  local app, clock = self.app, self.backend.clock
  local improving = can_improve(self) and clock() - self.drawn_at >= STILL_SECONDS
  local interval = math.max(math.min(app.step, app.budget), 1 / 240)
  take_input(self, improving and 0 or math.max(math.min(self.stepped_to + app.step - clock(), app.budget), 0))
  local start = clock()
  if self.watch:take(start) then self:run_callback("filechanged") end
  local stepped = catch_up(self)
  if self.ended then return end
  pass_on_settings(self)
  if improving and can_improve(self) then return improve(self) end
  -- Frames are paced by the update steps, but the first input after an idle period is handled at once.
  local is_due = start - self.shown_at >= (stepped and interval / 2 or 2 * interval)
  if not (is_due and wants_frame(self)) then return end
  self.shown_at = start
  local tracing = show(self)
  if not tracing then return end
  self.chrome:time_frame(clock() - start)
  self.budget:record_frame(tracing, clock() - start - tracing, app.budget)
end

return Loop
