--- The app behind `luar tictactoe`: passes the player's input to the game.
local Game = require "luar.tictactoe.game"
local axis = require("luar.app.axis").of_keys
local keypad = require "luar.tictactoe.keypad"
local luar = require "luar"
local models = require "luar.tictactoe.models"
local overlay = require "luar.tictactoe.overlay"

local FRAME_RATES = { low = 60, medium = 30, high = 15 } -- by detail
local DEGREES_A_HEIGHT, DEGREES_A_SECOND, ZOOM_A_NOTCH = 150, 70, 1.08
local HELP = {
  { "Click, 1 to 9", "Take a square; 7 is top left" },
  { "Right click, F10", "Menu" },
  { "N", "New game" },
  { "Drag, arrows", "Turn the view" },
  { "Wheel", "Zoom" },
  { "C", "Centre the view" },
}

---@class luar.tictactoe.App: luar.App
---@field game luar.tictactoe.Game
---@field has_menu? boolean open over the board
---@field pointing? boolean the pointer, and not the keyboard, was used last

--- Where the pointer's ray meets level water, if it does.
local function pointed_place(app)
  local origin, direction = app:ray()
  return direction.y < 0 and origin - direction * (origin.y / direction.y) or nil
end

local function try(app, square)
  local why_illegal = app.game:try(square)
  if why_illegal then app:notify(why_illegal) end
end

local function show_pointer(app)
  local place = app.pointing and not app.has_menu and app.game.match:awaits_person() and pointed_place(app)
  local square = place and models.square_at(place)
  app.game.stage:point_at(square and not app.game.match.board[square] and square or nil)
end

local function follow_game(app)
  app.camera = app.game.view:camera(app.aspect)
  app.budget = 1 / FRAME_RATES[app.game.options.detail]
  app.status = app.game.match:describe() .. " · right click for the menu"
end

local function update(app, dt)
  local degrees = DEGREES_A_SECOND * dt
  app.game.view:drag(axis(app, "left", "right") * degrees, axis(app, "up", "down") * degrees)
  app.game:step(dt)
  follow_game(app)
  show_pointer(app)
end

local function keypressed(app, event)
  if event.repeated or event.ctrl or event.alt then return end
  local square = keypad.square(event)
  app.pointing = false
  if square then try(app, square) end
  if event.key == "n" then app.game:play_again() end
  if event.key == "c" then app.game.view:recenter() end
  if event.key == "q" then app:quit() end
end

local function mousemoved(app, event)
  app.pointing = not app:is_button_down("left")
  if not app.pointing then app.game.view:drag(event.du * DEGREES_A_HEIGHT, event.dv * DEGREES_A_HEIGHT) end
end

local function mousereleased(app, event)
  local place = event.button == "left" and not event.dragged and pointed_place(app)
  if not place then return end
  local square = models.square_at(place)
  if square then try(app, square) else app.game.stage:touch(place) end
end

---@param settings luar.tictactoe.Settings
---@param speaker? luar.Speaker in place of the sound device
---@return luar.tictactoe.App
return function(settings, speaker)
  local game = Game.new(settings, speaker)
  local app = luar.app{
    title = "Tic-tac-toe", scene = game.stage.scene, help = HELP, statistics = false,
    size = { settings.Game.WindowWidth, settings.Game.WindowHeight }, fullscreen = settings.Game.FullScreen,
    load = follow_game, update = update, overlay = overlay,
    keypressed = keypressed, mousemoved = mousemoved, mousereleased = mousereleased,
    wheelmoved = function(_, event) game.view:zoom(ZOOM_A_NOTCH ^ event.dy) end,
    close = function() game:close() end,
  }
  ---@cast app luar.tictactoe.App
  app.game = game
  return app
end
