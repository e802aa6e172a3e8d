local assert = require "luassert"
local luar = require "luar"
local settings = require "luar.tictactoe.settings"
local shell = require "spec.support.shell"
local warnings_of = require "spec.support.warnings"

describe("tictactoe.ini", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function read(text) return settings.read(folder:write("my.ini", text)) end

  local function refuses(text, message)
    assert.matches("my.ini:" .. message, select(2, pcall(read, text)), 1, true)
  end

  it("changes only what it names", function()
    local expected = settings.read()
    expected.Water.FineVerts, expected.Rain.Size, expected.Game.FullScreen = 80, 0.02, true
    assert.are.same(expected, read("[Water]\nFineVerts=80\n[Rain]\nSize=.02\n[Game]\nFullScreen=yes"))
  end)

  it("reads the same however it was typed or saved", function()
    local clean = "[Water]\nFineVerts=80\nRippleDamp=.9\n[Game]\nSkill=easy\n"
    for _, text in ipairs{
      "\xEF\xBB\xBF" .. clean:gsub("\n", "\r\n"),
      "\xFF\xFE" .. clean:gsub(".", "%0\0"),
      clean:upper(),
      "; a=b\n\n[ water ] ;a\n  FineVerts = 80.0;few\n\tRippleDamp: 0.9 # note\n[Game]\nSkill = \"Easy\"",
      ";" .. ("long "):rep(500) .. "\n" .. clean,
    } do
      assert.are.same(read(clean), read(text))
    end
  end)

  it("names the line of a bad value", function()
    refuses("[Water]\n\nFineVerts=many", "3: FineVerts must be a whole number from 8 to 2048, got 'many'")
    refuses("[Water]\r\nRippleDamp=1.5", "2: RippleDamp must be a number from 0.001 to 1, got '1.5'")
    refuses("[Water]\nTexAlpha=0,4", "2: TexAlpha must be a number from 0 to 1, written with a point")
    refuses("[Game]\nSkill=", "2: Skill must be one of easy, medium, hard, perfect")
    refuses("[Game]\nFullScreen=maybe", "2: FullScreen must be yes or no")
    refuses("[Floor]\nHeight=1", "2: the floor's Height must be at least 0.5 below the water's")
  end)

  it("names a line that it cannot place", function()
    refuses("[Water]\nFineVert=80", "2: unknown [Water] key 'FineVert'; did you mean 'FineVerts'?")
    refuses("[Watr]\nHeight=0", "2: unknown section 'Watr'; did you mean 'Water'?")
    refuses("Height=0", "1: Height comes before any [Section]")
    refuses("[Water]\nFineVerts 80", "2: expected [Section], Key=Value")
    refuses("[Floor]\nTexFile=" .. ("a"):rep(300), "2: the line is over 198 bytes long")
  end)

  it("takes the last of two values, and says so", function()
    local warnings, values = warnings_of(read, "[Rain]\nWidth=1\nWidth=2")
    assert.are.equal(2, values.Rain.Width)
    assert.matches("my.ini:3: Width replaces the value on line 2", warnings[1], 1, true)
  end)

  it("finds textures from its own folder, as Windows would", function()
    folder:write("art/red.ppm", "P6 1 1 255\n\xFF\0\0")
    assert.are.equal(luar.vec3(1, 0, 0), (read("[Floor]\nTexFile=Art\\RED.ppm").Floor.TexFile:sample(0, 0)))
    folder:write("bad.png", "not a picture")
    refuses("[Floor]\nTexFile=bad.png", "2: ")
  end)

  it("warns once of all the files that it must do without", function()
    folder:write("rocks.raw", "\1\2\3")
    local warnings, values = warnings_of(read, "[Floor]\nTexFile=rocks.raw\n[Voices]\nWin0=gone.wav")
    assert.are.same(settings.read(), values)
    assert.are.equal(1, #warnings)
    assert.matches("in place of rocks.raw (line 2), gone.wav (line 4)", warnings[1], 1, true)
  end)

  it("has each of its keys in the manual", function()
    local manual = shell.read("docs/tictactoe.md")
    for section, keys in pairs(require "luar.tictactoe.settings_keys") do
      local part = manual:match("### %[" .. section .. "%](.-)\n##")
      for key in pairs(section ~= "Voices" and keys or {}) do assert.matches("`" .. key .. "`", part) end
    end
  end)

  it("is printed by --defaults, and found in the working folder", function()
    assert.are.same(settings.read(), read(folder:luar{ "tictactoe", "--defaults" }.out))
    folder:write("tictactoe.ini", "[Rain]\nSize=big")
    local run = folder:luar{ "tictactoe" }
    assert.are.equal(1, run.status)
    assert.matches("^luar: tictactoe.ini:2: Size must be", run.err)
  end)
end)
