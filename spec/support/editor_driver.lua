--- Drives the level editor as a person does, by keys and pointer alone, on a terminal's screen.
local Wireframe = require "luar.app.wireframe"
local editor = require "luar.editor"
local levels = require "luar.level"
local vec3 = require "luar.vec3"

local METRES_A_SECOND, DEGREES_A_SECOND = 8, 90
local COLUMNS, ROWS, PANEL_COLUMNS, VALUE_COLUMN = 130, 44, 32, 22

local EditorDriver = {}
EditorDriver.__index = EditorDriver

--- Takes the editor's options.
function EditorDriver.open(options)
  local app = editor(options)
  app.mode, app.model.settings.rays = "flat", 1
  return setmetatable({ app = app, driver = app:headless{ cells = true, size = { COLUMNS, ROWS } } },
    EditorDriver)
end

function EditorDriver:__close()
  self.driver:close()
end

function EditorDriver:level()
  return self.app.model.document.level
end

function EditorDriver:text()
  return levels.format(self:level())
end

function EditorDriver:sees(text)
  return self.driver:frames(2):find(text) ~= nil
end

function EditorDriver:press(...)
  for _, chord in ipairs{ ... } do self.driver:press(chord) end
  self.driver:frames()
  return self
end

local function hold(self, less, more, seconds)
  if math.abs(seconds) < self.app.step then return end
  self.driver:press(seconds < 0 and less or more, math.abs(seconds))
end

--- Flies, still facing +z, and then looks down by so many degrees.
function EditorDriver:fly(x, y, z, down)
  local fly_camera = self.app.fly_camera
  hold(self, "down", "up", (-down - fly_camera.pitch) / DEGREES_A_SECOND)
  hold(self, "s", "w", (z - fly_camera.eye.z) / math.cos(math.rad(fly_camera.pitch)) / METRES_A_SECOND)
  hold(self, "d", "a", (x - fly_camera.eye.x) / METRES_A_SECOND)
  hold(self, "c", "space", (y - fly_camera.eye.y) / METRES_A_SECOND)
  return self
end

--- The column and row that show a point, in fractions of a cell.
local function place_of(self, point)
  local columns, rows = self.driver:screen():size()
  local x, y = Wireframe.new({ width = columns, height = rows }, self.app:viewport()):place(vec3(point))
  assert(x and x > PANEL_COLUMNS and y < rows - 1, tostring(vec3(point)) .. " is out of view")
  return x - 0.5, y - 0.5
end

function EditorDriver:point(point)
  self.driver:move(place_of(self, point)):frames(2)
  return self
end

function EditorDriver:click(...)
  for _, point in ipairs{ ... } do self.driver:click(place_of(self, point)) end
  return self
end

function EditorDriver:shift_click(point)
  local x, y = place_of(self, point)
  self.driver:move(x, y):send({ type = "press", x = x, y = y, button = "left", shift = true },
    { type = "release", x = x, y = y, button = "left" }):frames(2)
  return self
end

--- Presses at the first point, and lets go at the last.
function EditorDriver:drag(first, ...)
  local x, y = place_of(self, first)
  self.driver:move(x, y):send{ type = "press", x = x, y = y, button = "left" }:frames()
  for _, point in ipairs{ ... } do
    x, y = place_of(self, point)
    self.driver:move(x, y)
  end
  self.driver:send{ type = "release", x = x, y = y, button = "left" }:frames(2)
  return self
end

function EditorDriver:right_click(point)
  local x, y = place_of(self, point)
  self.driver:click(x, y, "right")
  return self
end

--- The last place where these words stand apart from others.
local function locate(self, label)
  local row, found_column, found_row = 0, nil, nil
  for line in self.driver:frames(2):screen():text():gmatch("[^\n]+") do
    for start in line:gmatch("[^%w] ()" .. label:gsub("%p", "%%%0") .. " [^%w]") do
      local is_in_place = self.app.dialog or utf8.len(line, 1, start) < PANEL_COLUMNS and row < ROWS - 1
      if is_in_place then found_column, found_row = utf8.len(line, 1, start - 1), row end
    end
    row = row + 1
  end
  assert(found_row, found_row or label .. " is not on the screen:\n" .. self.driver:screen():text())
  return found_column, found_row
end

--- Clicks buttons and toggles by their labels.
function EditorDriver:push(...)
  for _, label in ipairs{ ... } do self.driver:click(locate(self, label)) end
  return self
end

--- Clicks the value beside each label, and types over it. A colour is typed in its picker.
function EditorDriver:set(...)
  local pairs_given = { ... }
  for i = 1, #pairs_given, 2 do
    local value = tostring(pairs_given[i + 1])
    self.driver:click(VALUE_COLUMN, (select(2, locate(self, pairs_given[i]))))
    if value:find("^#") then self:type_beside("Hex", value):press("escape") else self:enter(value) end
  end
  return self
end

--- From the list that is open.
function EditorDriver:choose(word)
  return self:press(word:sub(1, 1), "return")
end

function EditorDriver:enter(text)
  self.driver:type(text)
  return self:press("return")
end

function EditorDriver:type_beside(label, text)
  local column, row = self.driver:frames(2):find(label)
  self.driver:click(column + 16, row)
  return self:enter(text)
end

return EditorDriver
