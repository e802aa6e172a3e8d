local assert = require "luassert"
local live = require "spec.support.app_helpers"
local luar = require "luar"
local shell = require "spec.support.shell"
local tuned = require "luar.viewers.scene.tuned"
local view = require "luar.viewers.scene"

local CELLS = { cells = true, size = { 120, 40 } }

--- A block two units wide, with a hole along z.
local PIECE = [[
local luar = require "luar"
local RED = luar.material.matte{ color = "#ff0000" }
local bore = luar.param("bore", 0.3, { 0.1, 0.9 })
return function(options)
  local block = luar.box{ center = { 0, 1, 0 }, size = 2, material = options.material or RED }
  local hole = luar.cylinder{ from = { 0, 1, -3 }, to = { 0, 1, 3 }, radius = bore }
  return block - hole
end
]]

local function scene_file(fields, body)
  local template = 'local luar = require "luar"\nlocal scene = luar.scene{ %s }\n%s\nreturn scene'
  return template:format(fields, body)
end

describe("the workbench", function()
  local folder, driver

  local function open(source, typed)
    driver = view(folder:write("scene.lua", source), typed):headless(CELLS):frames(2)
    return driver.app
  end

  local function save(text)
    folder:write("scene.lua", text)
    driver:wait(0.2)
  end

  local function text()
    return driver:frames(2):screen():text()
  end

  --- The cell that shows a point of the scene.
  local function cell_of(point)
    local u, v, depth = require("luar.camera").projection(driver.app:viewport())(luar.vec3(point))
    return math.floor(120 * u / depth), math.floor(40 * v / depth)
  end

  local function shown_hit(origin, direction)
    return driver.app.scene:raycast(origin, direction)
  end

  before_each(function() folder = shell.folder() end)
  after_each(function()
    if driver then driver:close() end
    folder:close()
  end)

  it("stands a piece on a floor that its script never meets", function()
    local app = open(PIECE)
    assert.is_near(0, shown_hit({ 3, 5, 0 }, { 0, -1, 0 }).position.y, 1e-3)
    assert.is_nil(app.document.scene:raycast({ 3, 5, 0 }, { 0, -1, 0 }))
    driver:press("n"):press("n"):press("n"):press("n")
    assert.is_nil(shown_hit({ 3, 5, 0 }, { 0, -1, 0 }))
  end)

  it("shows a material on a preview object", function()
    open('return require("luar").material.emissive{ color = { 0, 1, 0 } }')
    assert.are.equal(0x00ff00, live.color(driver, 0.57, 0.45))
  end)

  it("names the part under a click, with its material and its line", function()
    open(PIECE)
    driver:click(cell_of{ 0.7, 1.6, 1 })
    assert.matches("block.*box.*Made at +scene.lua:5.*RED: matte #ff0000.*scene.lua:2.*2 × 2 × 2", text())
    driver:click(cell_of{ -0.25, 0.84, 0.9 })
    assert.matches("hole.*cylinder, as a cutter.*scene.lua:6.*RED: matte", text())
  end)

  it("finds a named piece inside a moved group, and isolates and frames it", function()
    local app = open(scene_file("", [[
      local chess = require "luar.chess"
      scene:add(chess.position("8/8/8/8/R6N/8/8/8 w - - 0 1"):translate(0, 2, 0))]]))
    driver:click(cell_of{ 3.5, 2.1, 0.5 })
    assert.matches("knight.*scene.lua:4", text())
    driver:press("i"):press("z")
    assert.is_nil(shown_hit({ -3.5, 9, 0.5 }, { 0, -1, 0 }))
    assert.is_true((app:viewport().target - { 3.5, 2.55, 0.5 }):length() < 0.3)
    driver:press("escape"):press("escape")
    assert.is_not_nil(shown_hit({ -3.5, 9, 0.5 }, { 0, -1, 0 }))
    assert.is_falsy(driver.loop.ended)
  end)

  it("names a plain shape that the scene holds only a copy of", function()
    open(scene_file("camera = { eye = { 0, 0, 8 } }", [[
      local pearl = luar.sphere{ material = luar.material.gold() }
      scene:add(pearl)]]))
    driver:click(60, 20)
    assert.matches("pearl.*sphere.*scene.lua:3.*gold #", text())
  end)

  it("gives the material that a node has now", function()
    open(scene_file("camera = { eye = { 0, 0, 8 } }", [[
      local ball = scene:add(luar.sphere{ material = luar.material.gold() })
      ball:restyle(luar.material.matte{ color = "#0000ff" })]]))
    driver:click(60, 20)
    assert.matches("ball.*sphere.*matte #0000ff", text())
  end)

  it("outlines the part along its silhouette", function()
    local scene = luar.scene{ camera = { eye = { 0, 0, 8 }, orthographic = true, height = 4 }, sky = 0 }
    scene:add(luar.sphere())
    local mask = scene:render{ size = { 64, 64 }, mode = "flat", samples = 16, transparent = true }
    local lines, length = require("luar.core").contour(mask), 0
    for i = 1, #lines, 4 do
      assert.is_near(0.25, math.sqrt((lines[i] - 0.5) ^ 2 + (lines[i + 1] - 0.5) ^ 2), 0.3 / 64)
      length = length + math.sqrt((lines[i + 2] - lines[i]) ^ 2 + (lines[i + 3] - lines[i + 1]) ^ 2)
    end
    assert.is_near(math.pi / 2, length, 0.02)
  end)

  it("shows cutters as ghosts that a click passes through", function()
    open(PIECE)
    assert.is_nil(shown_hit({ 0, 1, 9 }, { 0, 0, -1 }))
    driver:press("b")
    assert.is_near(3, shown_hit({ 0, 1, 9 }, { 0, 0, -1 }).position.z, 1e-4)
    assert.is_near(0, driver.app.display:raycast(luar.vec3(0, 9, 2), luar.vec3(0, -1, 0)).position.y, 1e-3)
  end)

  it("cuts a section that opens towards the eye, in solids and in sheets", function()
    open(scene_file("camera = { eye = { 8, 1, 0 } }", [[
      scene:add(luar.sphere())
      scene:add(luar.quad{ corner = { -1, 2, -1 }, u = { 2, 0, 0 }, v = { 0, 0, 2 } })]]))
    driver:press("x")
    assert.is_near(0, shown_hit({ 9, 0, 0 }, { -1, 0, 0 }).position.x, 1e-4)
    assert.is_nil(shown_hit({ 0.5, 9, 0 }, { 0, -1, 0 }))
    assert.is_near(2, shown_hit({ -0.5, 9, 0 }, { 0, -1, 0 }).position.y, 1e-4)
    driver:press("right", 2)
    assert.is_near(0, shown_hit({ -9, 0, 0 }, { 1, 0, 0 }).position.x, 1e-4)
  end)

  it("looks from the front, side and top, where normals show the axis", function()
    local app = open(PIECE)
    driver:press("v"):press("v")
    for key, color in pairs{ ["1"] = 0x8080ff, ["2"] = 0xff8080, ["3"] = 0x80ff80 } do
      driver:press(key):settle()
      assert.is_true(app:viewport().orthographic)
      local seen = live.color(driver, 0.6, 0.3)
      for shift = 0, 16, 8 do assert.is_near(color >> shift & 255, seen >> shift & 255, 1) end
    end
    driver:press("left", 0.1)
    assert.is_falsy(app:viewport().orthographic)
  end)

  it("gives the bounding size with the grid", function()
    open('return require("luar").box{ size = { 3, 1.25, 0.5 } }')
    driver:press("g")
    for _, pattern in ipairs{ "1%.25", "0%.5", "Grid +0%.2" } do assert.matches(pattern, text()) end
  end)

  it("zooms about the point under the pointer, and brings it into focus", function()
    local app = open(scene_file("camera = { eye = { 0, 0, 8 }, aperture = 0.1 }",
      "scene:add(luar.sphere{ center = { 2, 1, 2 } })"))
    driver:move(cell_of{ 2, 1, 3 })
    local before = app:pick().position
    driver:wheel(5)
    assert.is_near(0, (app:pick().position - before):length(), 1e-4)
    assert.is_near((8 - before.z) / 1.15 ^ 5, app.camera.eye.z - before.z, 1e-4)
    assert.is_near(app.camera.eye.z - before.z, app.camera.focus, 1e-4)
  end)

  it("orbits more slowly through a long lens, and stops at the floor", function()
    local function turn_by_drag(fov)
      local app = open(scene_file("camera = { eye = { 0, 3, 8 }, target = { 0, 1, 0 }, fov = " .. fov .. " }",
        "scene:add(luar.plane())"))
      driver:drag(60, 20, 70, 20)
      local degrees = math.deg(math.atan(-app.camera.eye.x, app.camera.eye.z))
      driver:press("down", 1)
      assert.is_true(app.camera.eye.y > 0 and app.camera.eye.y < 0.3, app.camera.eye.y)
      driver:close()
      return degrees
    end
    assert.is_near(2, turn_by_drag(40) / turn_by_drag(10), 1e-6)
  end)

  it("holds the framing while a parameter changes, and takes an edited camera whole", function()
    local body = "scene:add(luar.sphere{ radius = luar.param('large', false) and 3 or 1 })"
    local app = open(scene_file("", body))
    local eye = app:viewport().position
    driver:click(driver:find("large")):wait(0.1)
    assert.is_near(3, shown_hit({ 9, 0, 0 }, { -1, 0, 0 }).position.x, 1e-4)
    assert.are.equal(eye, app:viewport().position)
    save(scene_file("camera = { eye = { 1, 2, 9 }, fov = 12 }", body))
    assert.are.equal(luar.vec3(1, 2, 9), app:viewport().position)
  end)

  it("copies Lua that gives the same camera and parameters", function()
    local app = open(PIECE, { bore = "0.45" })
    driver:press("left", 0.3):press("k")
    local scene, declared = luar.scene(), {}
    local own = setmetatable({ param = function(...) declared = { ... } end }, { __index = luar })
    assert(load(driver.backend.settings.clipboard, "clipboard", "t", { luar = own, scene = scene }))()
    assert.is_near(0, (scene.camera.eye - app.camera.eye):length(), 1e-3)
    assert.are.same({ "bore", 0.45, { 0.1, 0.9 } }, declared)
  end)

  it("gives a command that draws what it shows", function()
    local app = open(PIECE)
    assert.is_nil(tuned.as_command(app))
    driver:close()
    app = open(PIECE, { bore = "0.7" })
    driver:press("left", 0.6):press("n"):press("l"):press("]"):press("m"):press("m")
    local words = {}
    for word in (tuned.as_command(app) .. " --size 48x32 --samples 4 -o out.png"):gmatch("%S+") do
      words[#words + 1] = word
    end
    assert.are.equal("", folder:luar(table.move(words, 2, #words, 1, {})).err)
    app.scene.camera = app.camera
    app.scene:render{ size = { 48, 32 }, samples = 4, mode = "flat" }:save(folder.path .. "/shown.png")
    local drawn, shown = luar.image(folder.path .. "/out.png"), luar.image(folder.path .. "/shown.png")
    local sum = 0
    for y = 0, 31 do
      for x = 0, 47 do sum = sum + math.abs(drawn:get(x, y) - shown:get(x, y)) end
    end
    assert.is_near(0, sum / (48 * 32), 1e-3)
  end)

  it("quotes a name and a value for the shell", function()
    local name = "it's a\n$piece\27.lua"
    local quoted = require("luar.files").quote(name)
    assert.are.equal(name, shell.output("bash -c " .. shell.quote("printf %s " .. quoted)))
    assert.is_nil(quoted:find("%c"))
  end)

  it("steps forwards and back through frames, as luar render counts them", function()
    local app = open(scene_file("animation = { length = 1, fps = 10 }", [[
      local ball = scene:add(luar.sphere())
      function scene.update(_, dt) ball:translate(10 * dt, 0, 0) end]]))
    local function frames_moved() return shown_hit({ 99, 0, 0 }, { -1, 0, 0 }).position.x - 1 end
    driver:press("v"):press("home"):press("."):press("."):press(".")
    assert.is_near(3, frames_moved(), 1e-3)
    driver:press(","):wait(0.5)
    assert.is_near(2, frames_moved(), 1e-3)
    assert.matches("%-%-frames 3$", tuned.as_command(app))
    driver:press("home"):press(",")
    assert.is_near(9, frames_moved(), 1e-3)
  end)
end)
