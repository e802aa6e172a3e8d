--- The back end with no screen, and the driver through which a script operates an app. Time passes only when
--- the script says so.
local Loop = require "luar.app.loop"
local check = require "luar.check"
local core = require "luar.core"
local option = require("luar.render.options").schema

---@class luar.HeadlessOptions
---@field size? integer[] 320 by 180 pixels, or 80 by 24 cells
---@field cells? boolean as in a terminal
---@field scale? number pixels in a point
---@field real_time? boolean the time that frames take counts, as on a screen

---@class luar.HeadlessBackend: luar.Backend
---@field options luar.HeadlessOptions
---@field queue luar.Event[]
---@field settings table
---@field time number
---@field presented integer
local Backend = {}
Backend.__index = Backend

function Backend:measure()
  local options = self.options
  local width, height = table.unpack(options.size or options.cells and { 80, 24 } or { 320, 180 })
  return { width = width, height = height, cells = options.cells, scale = options.scale or 1,
           aspect = width / height / (options.cells and 2 or 1) }
end

function Backend:read(events)
  table.move(self.queue, 1, #self.queue, #events + 1, events)
  self.queue = {}
end

function Backend:present()
  self.presented = self.presented + 1
end

function Backend:set(name, value)
  self.settings[name] = value
end

function Backend.close() end

--- Methods with no other result return the driver. Positions are in pixels or cells.
---@class luar.Driver
---@field app luar.App
---@field loop luar.Loop
---@field backend luar.HeadlessBackend
---@field private x number
---@field private y number
local Driver = {}
Driver.__index = Driver

local LONGEST_SETTLING = 100000 -- frames

--- Lets the time of one update pass, so many times.
---@param count? integer
function Driver:frames(count)
  for _ = 1, check.value("driver:frames", "the count", check.nonnegative, count or 1) do
    if self.loop.ended then break end
    self.backend.time = self.backend.time + self.app.step
    self.loop:tick()
  end
  if self.loop.ended then self:close() end
  return self
end

local function steps_in(self, seconds)
  check.value("driver", "the seconds", check.nonnegative, seconds)
  return math.floor(seconds / self.app.step + 0.5)
end

---@param seconds number
function Driver:wait(seconds)
  return self:frames(steps_in(self, seconds))
end

--- Runs until there is nothing left to draw.
function Driver:settle()
  for _ = 1, LONGEST_SETTLING do
    if self:frames().loop.ended or self.loop:is_idle() then return self end
  end
  error("driver:settle: the app never goes idle", 2)
end

--- Queues events for the next frame.
---@param ... luar.Event
function Driver:send(...)
  for _, event in ipairs{ ... } do table.insert(self.backend.queue, event) end
  return self
end

local function key_event(type, chord)
  local event = { type = type, key = chord:match("^.*%a%a%a%+(.+)$") or chord }
  for _, modifier in ipairs{ "shift", "ctrl", "alt" } do
    event[modifier] = chord:find(modifier .. "%+") ~= nil
  end
  event.scancode = event.key
  return event
end

--- Taps a key, such as "a" or "ctrl+s", or holds it for so long.
---@param chord string
---@param seconds? number
function Driver:press(chord, seconds)
  check.value("driver:press", "the key", check.string, chord)
  self:send(key_event("keydown", chord)):frames(seconds and steps_in(self, seconds))
  return self:send(key_event("keyup", chord)):frames()
end

---@param text string
function Driver:type(text)
  for character in check.value("driver:type", "the text", check.string, text):gmatch(utf8.charpattern) do
    local key = character == " " and "space" or character:lower()
    self:send(key_event("keydown", key), { type = "text", text = character }, key_event("keyup", key))
  end
  return self:frames(2)
end

---@param x number
---@param y number
function Driver:move(x, y)
  x, y = check.value("driver", "x", check.number, x), check.value("driver", "y", check.number, y)
  self:send{ type = "move", x = x, y = y, dx = x - self.x, dy = y - self.y }
  self.x, self.y = x, y
  return self:frames()
end

---@param button? "left"|"right"|"middle"
function Driver:drag(from_x, from_y, x, y, button)
  button = button or "left"
  self:move(from_x, from_y):send{ type = "press", x = from_x, y = from_y, button = button }:frames()
  return self:move(x, y):send{ type = "release", x = x, y = y, button = button }:frames(2)
end

---@param button? "left"|"right"|"middle"
function Driver:click(x, y, button)
  return self:drag(x, y, x, y, button)
end

---@param notches number away from the user
function Driver:wheel(notches)
  check.value("driver:wheel", "the notches", check.number, notches)
  return self:send{ type = "wheel", x = self.x, y = self.y, dx = 0, dy = notches }:frames()
end

function Driver:resize(width, height)
  self.backend.options.size = check.value("driver:resize", "the size", option.size, { width, height })
  return self:frames()
end

--- The frame or the cells, as last shown.
---@return luar.Frame|luar.Cells
function Driver:screen()
  return self.loop.canvas
end

--- The column and row at which cells show some text, or nil.
---@param text string
---@return integer?, integer?
function Driver:find(text)
  check.value("driver:find", "the text", check.string, text)
  if not self.backend.options.cells then
    check.raise("driver:find: a screen of pixels has no text to search; use app:headless{ cells = true }")
  end
  local cells, row = self.loop.canvas --[[@as luar.Cells]], 0
  for line in cells:text():gmatch("[^\n]+") do
    local start = line:find(text, 1, true)
    if start then return utf8.len(line, 1, start - 1), row end
    row = row + 1
  end
end

--- The sounds that the app has played, oldest first.
---@return luar.Sound[]
function Driver:sounds()
  return self.backend.heard
end

function Driver:close()
  self.loop:close()
end
Driver.__close = Driver.close

local SCHEMA = {
  size = option.size, cells = check.boolean, scale = check.positive, real_time = check.boolean,
}

---@param app luar.App
---@param options? luar.HeadlessOptions
---@return luar.Driver
return function(app, options)
  options = check.fields("app:headless", options, SCHEMA)
  local backend = setmetatable({
    options = options, queue = {}, settings = {}, time = 0, presented = 0, heard = {},
  }, Backend)
  backend.clock = options.real_time and core.clock or function() return backend.time end
  local driver = setmetatable({
    app = app, backend = backend, loop = Loop.new(app, backend), x = 0, y = 0,
  }, Driver)
  driver.loop:start()
  return driver:frames()
end
