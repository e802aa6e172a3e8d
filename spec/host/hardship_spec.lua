local assert = require "luassert"
local shell = require "spec.support.shell"

local BALL = "return require('luar').sphere()"

--- Renders for ever, and sends itself a signal once tracing has begun.
local function signalling(name)
  return ([[
    local luar = require "luar"
    local scene = luar.scene{ render = { size = { 64, 64 }, samples = 1 << 20, threads = 1 } }
    scene:add(luar.sphere())
    keep = io.popen("sleep 0.4; kill -%s $PPID")
    return scene]]):format(name)
end

-- The sanitizers reserve more addresses than any cap allows.
local it_with_a_cap_on_memory = shell.build:find("sanitize") and pending or it

describe("luar, when times are hard,", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  local function render(code, limit, options)
    folder:write("a.lua", code)
    return folder:run(("%s; %s render a.lua --trust %s"):format(limit or ":", shell.luar, options or ""))
  end

  it("leaves the older picture, and no draft, when the disk fills", function()
    folder:write("a.pfm", "older")
    local result = render(BALL, "ulimit -f 1", "--size 64x64 --mode flat -o a.pfm")
    assert.are.same({ 1, "luar: cannot write a.pfm: File too large\n" }, { result.status, result.err })
    assert.are.same({ "a.lua a.pfm", "older" }, { folder:list(), folder:read("a.pfm") })
  end)

  it("finds that the output's folder is missing before it runs the scene", function()
    local result = render("error 'ran'", nil, "-o nowhere/a.png")
    assert.matches("cannot write nowhere/a.png: its folder does not exist", result.err, 1, true)
  end)

  -- The cap lets a list grow to 16 MB. A block up to that size might be Lua's stack, and gets no line.
  it_with_a_cap_on_memory("names the line that used up the memory", function()
    for _, loop in ipairs{ "t[#t + 1] = {}", "t[#t + 1] = 1", "t = { t, ('x'):rep(1000) }" } do
      local result = render("local t = {}\nwhile true do " .. loop .. " end", "ulimit -v 72000")
      assert.are.same({ 1, "luar: a.lua:2: out of memory\n" }, { result.status, result.err })
    end
  end)

  it_with_a_cap_on_memory("refuses a picture that cannot fit", function()
    assert.matches("out of memory", render(BALL, "ulimit -v 200000", "--size 16000x16000").err)
  end)

  it("names the line that used up the processor's time", function()
    local result = render("\nwhile true do end", "ulimit -t 1")
    assert.are.equal("luar: a.lua:2: the limit on processor time was reached\n", result.err)
    assert.are.equal(128 + 24, result.status)
  end)

  it("stops a long step of water, or the building of a BVH, at its line", function()
    local start = 'local luar = require "luar"; %s\nkeep = io.popen("sleep 0.1; kill -INT $PPID")\n%s'
    for work, before in pairs{
      ["pool:step(20)"] = "local pool = luar.fluid{ sleeps = false, min = { -9, -0.5, -9 }, threads = 1 }",
      ["pool:step(5)"] = "local pool = luar.water{ size = 2048 }",
      ["scene:raycast({ 0, 0, 9 }, { 0, 0, -1 })"] = "local scene, parts = luar.scene(), {}; "
        .. "for i = 1, 300 do parts[i] = luar.sphere{ center = { i / 999, 0, 0 } } end; "
        .. "for i = 1, 300 do scene:add(luar.group(parts) - luar.sphere{ radius = i / 999 }) end",
    } do
      local result = render(start:format(before, work))
      assert.are.same({ 130, "luar: a.lua:3: interrupted\n" }, { result.status, result.err })
    end
  end)

  it("saves the picture so far beside the older one when it is terminated", function()
    folder:write("a.png", "older")
    local result = render(signalling("TERM"))
    assert.are.equal("luar: terminated; the picture so far is in a.unfinished.png\n", result.err)
    assert.are.same({ 128 + 15, "older" }, { result.status, folder:read("a.png") })
    assert.are.equal("\x89PNG", folder:read("a.unfinished.png"):sub(1, 4))
  end)

  it("names the line of an update that never ends, and keeps the frames before it", function()
    local result = render([[
      local scene = require("luar").scene{ render = { size = { 8, 8 }, mode = "flat" } }
      scene:add(require("luar").sphere())
      function scene.update(_, _, time)
        if time > 0 then keep = io.popen("sleep 0.1; kill -INT $PPID") while true do end end
      end
      return scene]], nil, "--frames 1-2")
    assert.are.same({ 130, "luar: a.lua:4: interrupted\n" }, { result.status, result.err })
    assert.are.equal(".a.0000.png.luar a.0001.png a.lua", folder:list())
  end)

  it("carries on under nohup", function()
    assert.are.equal(0, render(signalling("HUP"), "trap '' HUP", "--time 0.6").status)
  end)

  it("says that a folder is not a file", function()
    folder:write("models/a.lua", BALL)
    for _, command in ipairs{ "render", "view", "run", "boxels" } do
      assert.are.equal("luar: models is a folder: name a file in it\n", folder:luar{ command, "models" }.err)
    end
  end)

  it("opens no viewer for a --set that does not suit the scene", function()
    folder:write("a.lua", "require('luar').param('size', 1)\n" .. BALL)
    assert.matches("did you mean 'size'", folder:luar{ "view", "a.lua", "--set", "szie=2" }.err)
    assert.matches("--set size must be a number", folder:luar{ "view", "a.lua", "--set", "size=big" }.err)
  end)
end)
