-- A moment from a game of `luar tictactoe`, just after a move. It is the picture in the README.
local Game = require "luar.tictactoe.game"
local settings = require("luar.tictactoe.settings").read()

settings.Game.Volume = 0
local game = Game.new(settings)
game:start{ x = "person", o = "person" }
for _, square in ipairs{ 5, 1, 3, 7, 4, 6, 8 } do
  game:try(square)
  for _ = 1, square == 8 and 70 or 150 do game:step(1 / 60) end
end
game.view:drag(22, -9)
game.view:zoom(1.06)

local scene = game.stage.scene
scene.camera, scene.options.mode = game.view:camera(16 / 9), "whitted"
return scene
