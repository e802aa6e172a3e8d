local assert = require "luassert"
local levels = require "luar.level"

local SAMPLE = [[
# A yard
iota 1
spawn 0 1.0 -4   # by the gate
sky 060916 1A2440 0.25 .5 1 dfe4ff 0.07
portal 1 2 3

water -4 -4 4 4 -0.4 0.5
obj box 0 -0.50 0 4 0.5 4 0 1 0 606474 2
# The ball
  obj sphere 1 +2. 3 0.3 0.3 0.3 0 1 0 e0a040 0 -1 0 # brass
light point 7 4.6 7 ff8000 8
light sun 1 2 1 1.0 0.72 0.4 .8e-001
]]

local function parsed(text) return assert(levels.parse(text)) end

local function refusal(line)
  local level, message = levels.parse("iota 1\n\n" .. line, "yard.lvl")
  assert.is_nil(level)
  return message
end

local TIES = { line = true, source = true, notes = true, name = true }

--- A level without what ties it to its text.
local function meaning(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    if not TIES[key] then copy[key] = meaning(item) end
  end
  return copy
end

describe("level.parse", function()
  it("gives plain tables, with defaults for what is left out", function()
    assert.same({
      spawn = { 0, 1, -4 },
      ambient = "#2e3444",
      fog = { color = "#06080e", start = 8, range = 40 },
      sky = { top = "#060916", horizon = "#1a2440", moon = { 0.25, 0.5, 1 }, moon_color = "#dfe4ff",
        moon_radius = 0.07 },
      water = { x0 = -4, z0 = -4, x1 = 4, z1 = 4, level = -0.4, spacing = 0.5, heat = 0 },
      spouts = {},
      meshes = {},
      blocks = {
        levels.block{ position = { 0, -0.5, 0 }, half = { 4, 0.5, 4 }, color = "#606474", flags = 2 },
        levels.block{ shape = "sphere", position = { 1, 2, 3 }, half = { 0.3, 0.3, 0.3 }, color = "#e0a040" },
      },
      lights = {
        { kind = "point", position = { 7, 4.6, 7 }, color = { 1, 0.501960784314, 0 }, intensity = 8 },
        { kind = "sun", position = { 1, 2, 1 }, color = { 1, 0.72, 0.4 }, intensity = 0.08 },
      },
    }, meaning(parsed(SAMPLE)))
  end)

  it("reads and keeps any line ends, a byte-order mark, tabs and capitals", function()
    local variants = { SAMPLE:gsub("\n", "\r\n"), SAMPLE:gsub("\n", "\r"), "\xEF\xBB\xBF" .. SAMPLE,
      SAMPLE:gsub(" ", "\t"), SAMPLE:upper(), SAMPLE:gsub("\n", " \n"), SAMPLE:sub(1, -2) }
    for _, text in ipairs(variants) do
      assert.same(meaning(parsed(SAMPLE)), meaning(parsed(text)))
      assert.equal(text, levels.format(parsed(text)))
    end
  end)

  it("notes the lines that have no effect", function()
    assert.same({
      "level:2: 'ob?' is not a directive, so this line has no effect",
      "level:4: a level has one spawn, so this replaces that of line 3",
    }, parsed("iota 1\nob\27 box\nspawn 0 0 0\nspawn 1 1 1").notes)
  end)

  it("names the line and the cause of a fault", function()
    assert.matches("^yard.lvl:3: obj takes 12, 13 or 14 fields %(shape x y z .*%), but this has 15",
      refusal("obj box 0 0 0 1 1 1 0 0 0 0 0 1 1a1f26 2"))
    assert.matches("3: spawn: y must be a number .*, not '0,5'", refusal("spawn 0 0,5 0"))
    assert.matches("3: spawn: x must be a number", refusal("spawn nan 0 0"))
    assert.matches("3: obj: hx must be a number from 0", refusal("obj box 0 0 0 -1 1 1 0 1 0 ffffff 0"))
    assert.matches("3: ambient: colour must be a colour of six hex digits", refusal("ambient fff"))
    assert.matches("3: ambient takes 1 field.*'#' starts a comment", refusal("ambient #ffffff"))
    assert.matches("3: obj: shape must be one of box", refusal("obj cone 0 0 0 1 1 1 0 1 0 ffffff 0"))
    assert.matches("3: a plane's axis", refusal("obj plane 0 0 0 1 1 1 0 0 0 ffffff 0"))
    assert.matches("3: there is no mesh 2", refusal("obj mesh 0 0 0 1 1 1 0 1 0 ffffff 0 2"))
    assert.matches("3: this is not version 1", refusal("iota 2"))
    assert.matches("1: this is not a level", select(2, levels.parse("Dear reader")))
  end)

  it("takes the rest of a mesh line as its path", function()
    assert.equal("my models/cow#2.obj", parsed("mesh  my models/cow#2.obj  # moo").meshes[1].path)
  end)
end)

describe("level.format", function()
  local function after(change)
    local level = parsed(SAMPLE)
    change(level)
    return levels.format(level)
  end
  local function replaced(old, new)
    local first, last = SAMPLE:find(old, 1, true)
    return SAMPLE:sub(1, first - 1) .. new .. SAMPLE:sub(last + 1)
  end

  it("respells only the word that changed", function()
    assert.equal(replaced("sphere 1 ", "sphere 0.3 "),
      after(function(l) l.blocks[2].position[1] = 0.1 + 0.2 end))
    assert.equal(replaced("ff8000 8", "ff8000 9"), after(function(l) l.lights[1].intensity = 9 end))
  end)

  it("adds and drops the words that may be left off", function()
    assert.equal(replaced("606474 2", "606474 2 -1 0.5"), after(function(l) l.blocks[1].yaw = 0.5 end))
    assert.equal(replaced(" 0.25 .5 1 dfe4ff 0.07", ""), after(function(l) l.sky.moon = nil end))
  end)

  it("puts a new entry after the one before it, and a new setting at the end", function()
    assert.equal(replaced("# brass\n", "# brass\nobj box 0 0 0 0.5 0.5 0.5 0 1 0 8a8f98 0 -1 0\n"),
      after(function(l) table.insert(l.blocks, levels.block{}) end))
    assert.equal(SAMPLE .. "ambient 102030\n", after(function(l) l.ambient = "#102030" end))
  end)

  it("drops the line of what was removed", function()
    assert.equal(replaced("water -4 -4 4 4 -0.4 0.5\n", ""), after(function(l) l.water = nil end))
  end)

  it("refuses to write what it could not read back", function()
    assert.error_matches(function() after(function(l) l.blocks[2].half[1] = 0 / 0 end) end,
      "blocks%[2%]: obj: hx")
    assert.error_matches(function() after(function(l) l.meshes[1] = { path = "a\nb" } end) end,
      "would not read")
    local orphan = levels.block{ shape = "mesh", mesh = 1 }
    assert.error_matches(function() after(function(l) l.blocks[1] = orphan end) end, "there is no mesh 1")
  end)

  it("writes a new level in full", function()
    assert.equal("iota 1\nspawn 0 0 0\nambient 2e3444\nfog 06080e 8 40\nsky 060916 384876\n",
      levels.format(levels.new()))
  end)

  it("reads back as the same level after random edits, with its own-line comments", function()
    math.randomseed(8)
    local function any() return math.random(0, 4000) / 100 end
    local edits = {
      function(l) table.insert(l.blocks, math.random(#l.blocks + 1), levels.block{ yaw = any() }) end,
      function(l) table.remove(l.blocks, math.random(#l.blocks + 1)) end,
      function(l) table.insert(l.blocks, 1, table.remove(l.blocks)) end,
      function(l) table.insert(l.blocks, l.blocks[1]) end,
      function(l) table.insert(l.spouts, { position = { any(), -any(), any() }, rate = any() }) end,
      function(l) l.lights[math.random(2)].color[math.random(3)] = any() end,
      function(l) l.spawn[math.random(3)], l.fog.start = any(), any() end,
      function(l) l.water = nil end,
    }
    for round = 1, 200 do
      local level = parsed(round % 2 == 0 and SAMPLE or SAMPLE:sub(1, -2))
      for _ = 1, 8 do edits[math.random(#edits)](level) end
      local text = levels.format(level)
      assert.same(meaning(level), meaning(parsed(text)))
      assert.matches("^# A yard\n.*portal 1 2 3\n.*# The ball\n", text)
    end
  end)

  it("keeps or refuses any damaged text, and never raises", function()
    math.randomseed(9)
    for _ = 1, 500 do
      local at = math.random(#SAMPLE)
      local text = SAMPLE:sub(1, at) .. string.char(math.random(0, 255)) .. SAMPLE:sub(at + math.random(3))
      local level, message = levels.parse(text)
      if level then assert.equal(text, levels.format(level)) else assert.matches("^level:%d+: ", message) end
    end
  end)
end)
