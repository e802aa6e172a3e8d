--- What is drawn over the picture: the menu and the result.
local keypad = require "luar.tictactoe.keypad"
local skills = require("luar.tictactoe").skills

local LINE_UPS = {
  { "Play X, and go first", x = "person", o = "computer" },
  { "Play O, and go second", x = "computer", o = "person" },
  { "Two people", x = "person", o = "person" },
  { "Watch the computer", x = "computer", o = "computer" },
}
local SQUARES = {
  "Top left", "Top", "Top right", "Left", "Centre", "Right", "Bottom left", "Bottom", "Bottom right",
}
local EFFECTS = { "Refraction", "Fresnel", "Texture", "Environment", "Caustics", "Rain" }
local DETAILS = { "low", "medium", "high" }
local HEADLINE, RESULT_WIDTH = { size = 24, bold = true, align = "center", color = "#ffd060" }, 280

local function new_game_items(ui, game)
  for _, players in ipairs(LINE_UPS) do
    local selected = players.x == game.match.players.x and players.o == game.match.players.o
    if ui:button(players[1], { selected = selected }) then game:start(players) end
  end
end

local function move_items(ui, game)
  for square, name in ipairs(SQUARES) do
    local taken = game.match:why_illegal(square) ~= nil
    local digit = tostring(keypad.flip(square))
    if ui:button(name, { disabled = taken, shortcut = digit }) then game:try(square) end
  end
end

local function option_item(ui, game, widget, label, ...)
  local value, changed = ui[widget](ui, label, game.options[label:lower()], ...)
  if changed then game:set_option(label:lower(), value) end
end

local function rendering_items(ui, game)
  for _, label in ipairs(EFFECTS) do option_item(ui, game, "checkbox", label) end
  ui:separator()
  option_item(ui, game, "choice", "Detail", DETAILS)
end

local function menu_items(ui, app)
  local game = app.game
  ui:menu("New game", function() new_game_items(ui, game) end)
  ui:menu("Make a move", { disabled = not game.match:awaits_person() }, function() move_items(ui, game) end)
  game.skill = ui:choice("Computer's skill", game.skill, skills)
  ui:separator()
  ui:menu("Rendering", function() rendering_items(ui, game) end)
  option_item(ui, game, "checkbox", "Sound")
  app.fullscreen = ui:checkbox("Full screen", app.fullscreen or false)
  app.statistics = ui:checkbox("Statistics", app.statistics)
  if ui:button("Centre the view", { shortcut = "C" }) then game.view:recenter() end
  ui:separator()
  if ui:button("Quit", { shortcut = "Esc" }) then app:quit() end
end

local function result_panel(ui, game)
  local score = game.score
  ui:panel("result", { anchor = "top", passive = true, width = RESULT_WIDTH }, function()
    local x, y, width = ui:space(ui.in_cells and ui.line_height or 1.3 * HEADLINE.size)
    ui:print(game.headline, x + width / 2, y, HEADLINE)
    ui:label(("X %d  ·  O %d  ·  drawn %d"):format(score.x, score.o, score.draw), { align = "center" })
  end)
end

---@param app luar.tictactoe.App
---@param ui luar.Ui
return function(app, ui)
  if app.game.headline then result_panel(ui, app.game) end
  app.has_menu = false
  ui:context_menu(function()
    app.has_menu = true
    menu_items(ui, app)
  end)
end
