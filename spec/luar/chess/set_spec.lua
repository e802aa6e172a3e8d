local assert = require "luassert"
local cast = require "spec.support.cast"
local chess = require "luar.chess"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

local BY_HEIGHT = { "pawn", "rook", "knight", "bishop", "queen", "king" }
local RED, BLUE = luar.material.matte{ color = { 1, 0, 0 } }, luar.material.matte{ color = { 0, 0, 1 } }

--- Gives a function that gives the unlit colour seen from above a point.
local function plan(shape)
  local _, scene = cast(shape)
  return function(p)
    scene.camera = luar.camera{ eye = p + luar.vec3(0, 5, 0), target = p, orthographic = true, height = 0.01 }
    local red, green, blue = scene:render{ size = { 1, 1 }, mode = "flat", samples = 1 }:get(0, 0)
    return luar.vec3(red, green, blue)
  end
end

describe("the chess pieces", function()
  it("stand on the origin, fit a square, and rise in rank", function()
    local last_height = 0
    for _, name in ipairs(BY_HEIGHT) do
      local min, max = chess[name]():bounds()
      assert.is_near(0, min.y, 1e-9)
      assert.is_true(math.max(-min.x, -min.z, max.x, max.z) < 0.5 and max.y > last_height, name)
      last_height = max.y
    end
  end)

  it("are closed, with no inner faces", function()
    math.randomseed(2)
    for _, name in ipairs(BY_HEIGHT) do
      local ray = cast(chess[name]())
      for _ = 1, 150 do
        local direction = luar.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):unit()
        local origin, inside = luar.vec3(0.2 * math.random(), 1.6 * math.random(), 0) - direction * 3, false
        local hit = ray(origin, direction)
        while hit and hit.distance > 1e-4 do -- the next step would pass over anything thinner
          inside = not inside
          assert.are.equal(inside, hit.normal:dot(direction) < 0, name)
          hit = ray(hit.position + direction * 1e-5, direction)
        end
        assert.is_true(hit ~= nil or not inside, name)
      end
    end
  end)

  it("give the king a body with no crease", function()
    local ray = cast(chess.king())
    for _, join in ipairs{ 0.3, 0.43, 0.62, 0.83 } do
      local below, above = ray({ 1, join - 1e-5, 0 }, { -1, 0, 0 }), ray({ 1, join + 1e-5, 0 }, { -1, 0, 0 })
      expect.vector(below.normal, above.normal, 1e-4)
    end
  end)

  it("can be copied beside a scene and changed", function()
    local folder <close> = shell.folder()
    local source = shell.read("lua/luar/chess/knight.lua")
    folder:write("knight.lua", (source:gsub("piece.foot%(0.35%)", "piece.foot(0.48)")))
    folder:write("main.lua", 'local _, max = require "knight"():bounds(); print(("%.2f"):format(max.z))')
    assert.are.equal("0.48\n", folder:luar{ "run", "main.lua" }.out)
  end)

  it("name a misspelt field", function()
    expect.blame(function() chess.pawn{ materal = RED } end, "material")
  end)
end)

describe("chess.board", function()
  it("has a dark a1 and a light h1, inside a border", function()
    local color = plan(chess.board{ light = RED, dark = BLUE, border = luar.material.matte{ color = 1 } })
    for square, expected in pairs{ a1 = { 0, 0, 1 }, h1 = { 1, 0, 0 }, d8 = { 0, 0, 1 }, e4 = { 1, 0, 0 } } do
      expect.vector(expected, color(chess.square(square)))
    end
    expect.vector({ 1, 1, 1 }, color(luar.vec3(4.3, 0, 1)))
  end)

  it("has its files and ranks lettered in the border, for each player", function()
    local color = plan(chess.board{ inlay = RED, border = BLUE })
    for _, z in ipairs{ 4.3, -4.3 } do
      expect.vector({ 1, 0, 0 }, color(luar.vec3(3.5, 0, z))) -- the bar of the H
      expect.vector({ 0, 0, 1 }, color(luar.vec3(-0.5, 0, z))) -- inside the D
    end
    expect.vector({ 1, 0, 0 }, color(luar.vec3(-4.3, 0, -3.5 - 0.009))) -- the waist of the 8
    expect.vector({ 1, 0, 0 }, color(luar.vec3(4.3, 0, -3.5 + 0.009)))
  end)

  it("has grain", function()
    local color = plan(chess.board())
    for _, square in ipairs{ "d4", "e4" } do
      local center = chess.square(square)
      assert.is_true((color(center) - color(center + luar.vec3(0.2, 0, 0.3))):length() > 1e-3)
    end
  end)
end)

describe("chess.position", function()
  it("puts each piece on its square, in its side's material", function()
    local set = chess.position("k7/8/8/8/4P3/8/8/7R b - - 0 1", { white = RED, black = { king = BLUE } })
    local ray, color = cast(set), plan(set)
    local function height(square)
      return ray(chess.square(square) + luar.vec3(0, 5, 0), { 0, -1, 0 }).position.y
    end
    assert.is_near(select(2, chess.pawn():bounds()).y, height "e4", 1e-9)
    assert.is_near(select(2, chess.king():bounds()).y, height "a8", 1e-9)
    expect.vector({ -3.5, 0, -3.5 }, chess.square "A8")
    expect.vector({ 1, 0, 0 }, color(chess.square "h1"))
    expect.vector({ 0, 0, 1 }, color(chess.square "a8"))
    assert.is_false(set:contains(chess.square "e2" + luar.vec3(0, 0.1, 0)))
  end)

  it("places a new piece by its letter, and leaves a part of it its own material", function()
    local horn = luar.box{ center = { 0, 1, 0 }, size = 0.1, material = luar.material.matte{ color = 1 } }
    local unicorn = require("luar.chess.piece").new("unicorn", luar.cylinder{ radius = 0.4 } | horn)
    local options = { pieces = { u = unicorn }, white = RED, black = { u = BLUE } }
    local color = plan(chess.position("u7/8/8/8/8/8/8/7U", options))
    expect.vector({ 1, 0, 0 }, color(chess.square "h1" + { 0.25, 0, 0 }))
    expect.vector({ 0, 0, 1 }, color(chess.square "a8" + { 0.25, 0, 0 }))
    expect.vector({ 1, 1, 1 }, color(chess.square "h1"))
    expect.blame(function() chess.position("8/8/8/8/8/8/8/7U") end, "add one with pieces = { u = ... }")
  end)

  it("reads a FEN as it comes from a file", function()
    assert.is_true(chess.position("\u{FEFF}  8/8/8/8/8/8/8/K7\r\n"):contains{ -3.5, 0.1, 3.5 })
  end)

  it("says what is wrong with a FEN", function()
    expect.blame(function() chess.position("8/8/8") end, "8 ranks with / between them, got 3")
    expect.blame(function() chess.position("8/8/8/8/8/8/ppp/8") end, "rank 2 has 3 squares, not 8")
    expect.blame(function() chess.position("7x/8/8/8/8/8/8/8") end, "rank 8 has 'x'")
    expect.blame(function() chess.position("7\27/8/8/8/8/8/8/8") end, "rank 8 has byte 27")
    expect.blame(function() chess.position(8) end, "a string")
    expect.blame(function() chess.position(chess.START, { white = { horse = RED } }) end, "horse")
    expect.blame(function() chess.square("i9") end, "a1 to h8")
  end)
end)
