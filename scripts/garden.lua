--- Builds assets/levels/garden.lvl by working the editor with keys and clicks alone.
--- Usage, from the top of the checkout: build/luar run scripts/garden.lua OUT.lvl
local EditorDriver = require "spec.support.editor_driver"

local SLATE, STONE, PLASTER, TIMBER = "#565c6c", "#9a968c", "#b8b0a0", "#4a3022"
local VERMILION, ROOF, MOSS, BLOSSOM = "#c8402a", "#343a4a", "#3c5a38", "#f0a8c0"
local WORKSHOP = { -14, 0, -6 } -- bare ground outside the walls, where loose pieces are made

local user <close> = EditorDriver.open{ path = assert(arg[1], "name the level to write") }

local function use(tool, material, color, ...)
  user:push(tool, material):set("Colour", color, ...)
end

local function move_selection(x, y, z)
  user:set("X", x, "Y", y, "Z", z)
end

--- Stamps a post, selects it, and types in where it belongs and how large it is.
local function piece(material, color, position, size, shape)
  use("Box", material, color, "Height", 1, "Thickness", 1)
  user:click(WORKSHOP, WORKSHOP):push("Select"):click{ WORKSHOP[1], 1, WORKSHOP[3] }
  if shape then user:push("box"):choose(shape):set("Size", size) end
  if not shape then user:set("Size X", size[1], "Size Y", size[2], "Size Z", size[3]) end
  move_selection(table.unpack(position))
end

local function lamp(color, power, ...)
  user:push("Light"):set("Power", power):click(WORKSHOP)
  user:push("Select"):click{ WORKSHOP[1], 2, WORKSHOP[3] }:set("Colour", color)
  move_selection(...)
end

local function ground_and_pool()
  use("Paint", "tile", SLATE)
  user:click{ 0, 0, 0 }:point{ 0, 0, -11 }:press("p")
  use("Pit", "tile", "#4c8088", "Depth", 0.75)
  user:click({ -4, 0, -2 }, { 4, 0, 4 }):push("Water"):click({ -4, 0, -2 }, { 4, 0, 4 })
  user:push("Select"):click{ 0, -0.15, 1 }:set("Heat", 1)
  use("Box", "wall", MOSS, "Height", 0.15)
  user:click({ 6, 0, -4 }, { 10, 0, 5 }, { -6, 0, -4 }, { -10, 0, 5 })
end

local function teahouse()
  use("Box", "wall", STONE, "Height", 1)
  user:click({ -8, 0, 7.5 }, { 8, 0, 14.5 })
  use("Stairs", "wall", STONE, "Width", 4, "Height", 1)
  user:click({ 0, 0, 5.5 }, { 0, 1, 7.5 })
  use("Wall", "mirror", "#c8d0dc", "Height", 3, "Thickness", 0.1)
  user:click({ 6, 1, 14 }, { -6, 1, 14 })
  use("Wall", "shoji", "#f8e4b8")
  user:push("Chain")
  for side = -1, 1, 2 do
    user:click({ 6 * side, 1, 14 }, { 6 * side, 1, 10 }, { 2 * side, 1, 10 }):press("escape")
  end
  user:push("Chain")
  use("Wall", "glass", "#9fd4e0", "Height", 0.9, "Thickness", 0.05)
  user:click({ 2.5, 1, 8 }, { 7.5, 1, 8 }, { -2.5, 1, 8 }, { -7.5, 1, 8 })
  for x = -6, 6, 4 do piece("wall", VERMILION, { x, 2.5, 9.9 }, { 0.35, 3, 0.35 }) end
  piece("wall", VERMILION, { 0, 4.1, 12 }, { 12.6, 0.3, 4.8 })
  for tier = 0, 3 do
    piece("wall", ROOF, { 0, 4.4 + 0.35 * tier, 12 }, { 15 - 2 * tier, 0.35, 7 - 1.7 * tier })
  end
  lamp("#ffc880", 1.3, 0, 3.2, 12)
  lamp("#ffb070", 1.1, 0, 3.4, 7.5)
end

local function gate()
  use("Tunnel", "wall", VERMILION, "Width", 4.5, "Height", 3.3, "Thickness", 0.35)
  user:click({ 0, 0, -5.5 }, { 0, 0, -5 })
  piece("wall", VERMILION, { 0, 3.95, -5.25 }, { 6.6, 0.3, 0.5 })
  piece("wall", ROOF, { 0, 4.18, -5.25 }, { 7.2, 0.16, 0.7 })
  piece("wall", VERMILION, { 0, 3.72, -5.25 }, { 0.4, 0.2, 0.3 })
  lamp("#ffd0a0", 0.8, 0, 2.4, -8.5)
end

local function lanterns_and_trees()
  for side = -1, 1, 2 do
    local x = 5 * side
    piece("wall", STONE, { x, 0.5, 3 }, { 0.3, 1, 0.3 })
    piece("shoji", "#ffe0a8", { x, 1.3, 3 }, { 0.6, 0.6, 0.6 })
    piece("wall", ROOF, { x, 1.66, 3 }, { 0.95, 0.12, 0.95 })
    lamp("#ffb060", 0.7, x, 2.1, 2.4)
    piece("wall", TIMBER, { 8 * side, 1.5, 2 }, { 0.35, 3, 0.35 })
    for _, puff in ipairs{ { 8, 4, 2, 2.8 }, { 6.8, 3.4, 1.4, 1.8 }, { 9, 3.3, 1.3, 2 } } do
      piece("wall", BLOSSOM, { puff[1] * side, puff[2], puff[3] }, puff[4], "sphere")
    end
  end
end

local function outer_wall()
  use("Wall", "wall", PLASTER, "Height", 2.2, "Thickness", 0.4)
  user:push("Chain"):click({ -11, 0, -12 }, { -11, 0, 16 }, { 11, 0, 16 }, { 11, 0, -12 }, { -11, 0, -12 })
  user:press("escape")
end

local function night()
  user:push("Erase", "Sky and fog")
  user:set("Ambient", "#30364e", "Horizon", "#3a3a6c", "Moon X", -0.3, "Moon Y", 0.25, "Moon size", 5)
end

user:fly(4, 30, -8, 75)
ground_and_pool()
teahouse()
gate()
lanterns_and_trees()
outer_wall()
night()
user:press("ctrl+s")
assert(not user.app.model.document:is_modified(), "the level was not saved: is there a file of that name?")
