--- Apps: interactive pictures, the same in a window, in a terminal and in a spec.
local Audio = require "luar.app.audio"
local Loop = require "luar.app.loop"
local camera = require "luar.camera"
local check = require "luar.check"
local core = require "luar.core"
local option = require("luar.render.options").schema
local scene = require "luar.scene"
local sounds = require "luar.sound"
local tables = require "luar.tables"

--- Returns true when it has dealt with a key, which then has none of its usual meaning.
---@alias luar.InputCallback fun(app: luar.App, event: luar.AppEvent): boolean?

--- Any of these may be assigned to while the app runs, but for `size`.
---@class luar.AppFields
---@field scene? luar.Scene
---@field camera? luar.Camera in place of the scene's
---@field title? string
---@field size? integer[] of the window, in points
---@field mode? "flat"|"whitted"|"path" of the live picture
---@field rays? integer for each pixel, at full resolution, in place of what the budget chooses
---@field step? number seconds in each update
---@field budget? number seconds for each frame
---@field lazy? boolean the picture is drawn again only after `app:redraw()`
---@field refine? boolean a picture that stays still is path traced
---@field paused? boolean the scene's time stands still
---@field fullscreen? boolean
---@field relative_mouse? boolean the pointer is hidden, and never meets an edge
---@field status? string|false for the left of the status line; false leaves the line out
---@field statistics? boolean the status line shows what a frame costs
---@field help? string[][] keys, and what they do
---@field load? fun(app: luar.App)
---@field update? fun(app: luar.App, dt: number)
---@field overlay? fun(app: luar.App, ui: luar.Ui)
---@field keypressed? luar.InputCallback
---@field keyreleased? luar.InputCallback
---@field textinput? luar.InputCallback
---@field mousepressed? luar.InputCallback
---@field mousereleased? luar.InputCallback
---@field mousemoved? luar.InputCallback
---@field wheelmoved? luar.InputCallback
---@field resize? fun(app: luar.App)
---@field filechanged? fun(app: luar.App)
---@field failed? fun(app: luar.App, message: string) is given errors, which then do not end the app
---@field quitting? fun(app: luar.App): boolean? gives true to stay
---@field close? fun(app: luar.App) however the app ends

---@class luar.App: luar.AppFields
---@field loop luar.Loop? while it runs
---@field has_run? boolean
---@field step number
---@field budget number
---@field time number seconds of updates so far
---@field aspect number the picture's width over its height
local App = { __name = "luar.app" }

--- The key of the table that holds an app's fields, so that every assignment to one is checked.
local FIELDS = {}

function App:__index(name)
  local value = self[FIELDS][name]
  if value == nil then return App[name] end
  return value
end

local function is_help_row(row)
  return type(row) == "table" and check.string(row[1]) and check.string(row[2])
end

local SCHEMA = {
  scene = scene.read,
  camera = camera.read,
  title = check.string,
  size = option.size,
  mode = option.mode,
  rays = option.samples,
  step = check.that(function(step) return check.number(step) and step >= 1e-4 end, "at least 0.0001 seconds"),
  budget = check.positive,
  status = function(status) return status and check.string(status), "a string or false" end,
  help = check.list_of(check.that(is_help_row, "a pair"), "pairs such as { \"Space\", \"Jump\" }"),
}
for name in ("lazy refine paused fullscreen relative_mouse statistics"):gmatch("%S+") do
  SCHEMA[name] = check.boolean
end
for name in ([[load update overlay keypressed keyreleased textinput mousepressed mousereleased mousemoved
               wheelmoved resize filechanged failed quitting close]]):gmatch("%S+") do
  SCHEMA[name] = check.callback
end

--- Apps keep data of their own in fields, so only a likely typo of a known field is refused.
local function is_typo(name, known)
  local plain, plain_known = name:lower():gsub("_", ""), known:gsub("_", "")
  if plain == plain_known then return true end
  local is_longer_word = plain:sub(1, #plain_known) == plain_known or plain_known:sub(1, #plain) == plain
  return #known >= 6 and not is_longer_word and core.edit_distance(plain, plain_known) == 1
end

local DEFAULTS = {
  title = "luar", size = { 1280, 720 }, mode = "whitted", step = 1 / 60, budget = 1 / 60, statistics = true,
}
local assign = check.assignable("app", SCHEMA)

function App:__newindex(name, value)
  if SCHEMA[name] then return assign(self[FIELDS], name, value == nil and DEFAULTS[name] or value) end
  for known in pairs(type(name) == "string" and value ~= nil and SCHEMA or {}) do
    if is_typo(name, known) then core.raise_unknown_field("app", name, known) end
  end
  rawset(self, name, value)
end

local function running(self, method)
  check.self(self, App, "app:" .. method)
  return self.loop or check.raise("app:%s: the app is not running", method) --[[@as luar.Loop]]
end

local function open_backend(self, terminal)
  local window, why_no_window
  if not terminal then window, why_no_window = require("luar.app.window").open(self.title, self.size) end
  if window then return window end
  local opened, why_not = require("luar.app.terminal").open()
  if opened then return opened end
  if terminal then check.raise("cannot draw in the terminal: %s", why_not) end
  check.raise("cannot open a window (%s), nor draw in the terminal (%s)", why_no_window, why_not)
end

--- Runs until the app quits: in a window, or else in the terminal.
---@param options? { terminal: boolean? }
function App:run(options)
  check.self(self, App, "app:run")
  local backend = open_backend(self, check.fields("app:run", options, { terminal = check.boolean }).terminal)
  local loop <close> = Loop.new(self, backend)
  loop:start()
  while not loop.ended do loop:tick() end
end

--- Starts the app with no screen, for a script to drive.
---@param options? luar.HeadlessOptions
---@return luar.Driver
function App:headless(options)
  check.self(self, App, "app:headless")
  return require("luar.app.headless")(self, options)
end

--- Ends the app after this frame, without asking `quitting`.
function App:quit()
  running(self, "quit").ended = true
end

--- Tells a lazy app that its picture has changed.
function App:redraw()
  running(self, "redraw").picture_is_stale = true
end

--- Whether any of these keys is held.
---@param ... string
---@return boolean
function App:is_down(...)
  return running(self, "is_down").input:is_down("key", ...)
end

--- The same for keys named by their place on a US keyboard, as suits W, A, S and D.
---@param ... string
---@return boolean
function App:is_scancode_down(...)
  return running(self, "is_scancode_down").input:is_down("scancode", ...)
end

---@param ... "left"|"right"|"middle"
---@return boolean
function App:is_button_down(...)
  return running(self, "is_button_down").input:is_down("button", ...)
end

--- Where the pointer is, from 0 at the top left to 1 at the bottom right.
---@return number u, number v
function App:pointer()
  local input = running(self, "pointer").input
  return input.u, input.v
end

--- The camera's view of the scene as it now stands.
---@return luar.Viewport
function App:viewport()
  local loop = running(self, "viewport")
  if not self.scene then check.raise("app:viewport: the app has no scene") end
  return loop.picture:viewport(self)
end

--- The ray through a position in the picture, or else through the pointer.
---@param u? number
---@param v? number
---@return luar.Vec3 origin, luar.Vec3? direction
function App:ray(u, v, ...)
  check.no_more("app:ray", "u and v", ...)
  if u == nil then u, v = self:pointer() end
  u, v = check.value("app:ray", "u", check.number, u), check.value("app:ray", "v", check.number, v)
  return camera.ray(self:viewport(), u, v, self.scene.time)
end

--- What that ray hits.
---@param u? number
---@param v? number
---@return luar.Hit?
function App:pick(u, v, ...)
  check.no_more("app:pick", "u and v", ...)
  local origin, direction = self:ray(u, v)
  return direction and self.scene:raycast(origin, direction)
end

--- Shows a message in the status line for a few seconds.
---@param text string
function App:notify(text)
  running(self, "notify").chrome:notify(check.value("app:notify", "the text", check.string, text))
end

--- Puts text on the clipboard. Some terminals ignore that.
---@param text string
function App:copy(text)
  running(self, "copy").backend:set("clipboard", check.value("app:copy", "the text", check.string, text))
end

--- Starts a sound, over any that are playing.
---@param sound luar.Sound
---@param options? luar.PlayOptions
function App:play_sound(sound, options)
  local audio = running(self, "play_sound").audio
  check.value("app:play_sound", "the sound", sounds.read, sound)
  audio:play(sound, check.fields("app:play_sound", options, Audio.OPTIONS))
end

--- Fades a sound out, wherever it is playing.
---@param sound luar.Sound
function App:stop_sound(sound)
  running(self, "stop_sound").audio:stop(check.value("app:stop_sound", "the sound", sounds.read, sound))
end

--- Calls `filechanged` whenever one of these files is saved, made or deleted, in place of any before.
---@param ... string
---@return luar.Stamps stamps for `luar.sources` to add to
function App:watch(...)
  local stamps = {}
  for _, path in ipairs{ ... } do
    path = core.resolve(path, "app:watch")
    stamps[path] = core.file_stamp(path)
  end
  running(self, "watch").watch:follow(stamps)
  return stamps
end

--- Saves the picture without its overlay: by default under the first free name such as title-1.png.
---@param path? string
---@return string path
function App:screenshot(path)
  local loop = running(self, "screenshot")
  local stem, number = self.title:gsub("%.%w+$", ""):gsub("[^%w_\x80-\xff-]+", "-"):gsub("^%-", ""), 0
  while not path do
    number = number + 1
    local name = ("%s-%d.png"):format(stem, number)
    if not core.real_path(name) then path = name end
  end
  loop.picture:expose():image():save(path)
  return path
end

---@param fields? luar.AppFields
---@return luar.App
return function(fields)
  local read = tables.merged(DEFAULTS, check.fields("luar.app", fields, SCHEMA))
  return setmetatable({ [FIELDS] = read, time = 0, aspect = 16 / 9 }, App)
end
