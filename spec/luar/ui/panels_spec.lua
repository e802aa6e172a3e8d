local assert = require "luassert"
local ui_driver = require "spec.support.ui_driver"

for _, kind in ipairs(ui_driver.KINDS) do
  describe("in " .. kind .. ", a panel", function()
    local function with_button(options)
      return ui_driver.new(kind, function(ui)
        ui:panel("tools", options, function() ui:button("Go") end)
        ui:status("Ready", "4 ms")
      end)
    end

    it("takes every click and turn of the wheel on it, and no others", function()
      local screen = with_button{ dock = "left", width = 160 }
      screen:click(80, 200):right_click(80, 200):wheel(1):click("Go"):click("Ready")
      assert.same({}, screen.world)
      screen:click(170, 200):wheel(1)
      assert.same({ "press", "release", "wheel" }, screen.world)
    end)

    it("leaves the world a drag that began there, and the keys even after a click", function()
      local screen = with_button{ dock = "left", width = 160 }
      screen:move(400, 200):press():move("Go")
      assert.is_false(screen.ui:event{ type = "move", x = 1, y = 1 })
      screen:release():click("Go"):keys("tab")
      assert.same({ "press", "release", "keydown", "keyup" }, screen.world)
    end)

    it("lets the pointer through when passive", function()
      assert.same({ "press", "release" }, with_button{ passive = true }:click("Go").world)
    end)

    it("docks clear of the status line, and says what is left", function()
      local screen = with_button{ dock = "right", width = 160 }
      local free, panel = screen.ui.free, screen.ui.layers[1]
      assert.same({ 480, 480, free.bottom }, { free.right, panel.x, panel.y + panel.height })
      assert.is_true(select(2, screen:find("Ready")) > free.bottom)
      assert.equal(ui_driver.WORLD, screen:color_at(470, 100))
      assert.not_equal(ui_driver.WORLD, screen:color_at(490, 100))
    end)

    it("lies at its anchor", function()
      local x, y = with_button{ anchor = "bottom_right" }:find("Go")
      assert.is_true(x > 520 and y > 300)
      assert.is_near(320, (with_button{ anchor = "center" }:find("Go")), 8)
    end)

    it("asks for a frame only when the pointer changes something", function()
      local screen = with_button{ dock = "left", width = 160 }
      screen.hurried = true
      assert.is_false(screen:move(400, 100):move(500, 100).ui:needs_frame())
      assert.is_true(screen:move("Go").ui:needs_frame())
    end)

    it("is operated by keys after F6, until Escape", function()
      local rain, gain, clicks = false, 0.5, 0
      local screen = ui_driver.panel(kind, function(ui)
        rain = ui:checkbox("Rain", rain)
        gain = ui:slider("Gain", gain)
        if ui:button("Go") then clicks = clicks + 1 end
      end)
      screen:keys("f6 space tab right right")
      assert.same({ true, 0.52 }, { rain, gain })
      screen:type("0.25"):keys("return down return shift+tab left escape")
      assert.same({ 0.24, 1, {} }, { gain, clicks, screen.world })
      assert.same({ "keydown", "keyup" }, screen:keys("left").world)
    end)

    it("gives the world the release of a key that it was holding", function()
      local screen = ui_driver.panel(kind, function(ui) ui:stepper("Size", 3) end)
      screen:send{ type = "keydown", key = "w" }:click("3")
      screen:send{ type = "keydown", key = "w", repeated = true }:send{ type = "keyup", key = "w" }
      assert.same({ "keydown", "keyup" }, screen.world)
    end)
  end)

  describe("in " .. kind .. ", scrolling", function()
    local count, clicked, screen
    before_each(function()
      count, clicked = 100, nil
      screen = ui_driver.panel(kind, function(ui)
        ui:scroll("list", 96, function()
          for row = 1, count do
            if ui:button("Row " .. row) then clicked = row end
          end
        end)
        ui:space(64)
      end)
    end)

    it("moves the rows under the pointer, and hides the rest from it", function()
      screen:move("Row 1"):wheel(-2):press():release()
      assert.is_near(7, clicked, 1) -- three rows a notch, less the gaps between them
      clicked = nil
      screen:click(screen.x, 120)
      assert.is_nil(clicked)
    end)

    it("follows the thumb to the end, and comes back when the contents shrink", function()
      assert.is_true(screen:move(300, select(2, screen:find("Row 1"))):drag_by(0, 300):shows("Row 100"))
      count = 2
      assert.is_true(screen:frame():settle():shows("Row 1"))
    end)

    it("follows the keyboard", function()
      assert.is_true(screen:keys("f6 end"):shows("Row 100"))
      assert.is_true(screen:keys("tab"):shows("Row 1"))
    end)

    it("begins when a window is too tall for the screen, and keys can scroll plain text", function()
      screen = ui_driver.new(kind, function(ui)
        ui:window("Keys", function()
          for row = 1, 100 do ui:pair("Key " .. row, "acts") end
        end)
      end)
      assert.is_true(screen.ui.layers[1].height <= 384)
      assert.is_true(screen:keys("f6 pagedown end"):shows("Key 100") and screen:shows("Keys"))
    end)
  end)

  describe("in " .. kind .. ", windows", function()
    local open, screen
    before_each(function()
      open = { Lamp = true, Child = true, Pool = true }
      local function window(ui, name, options, contents)
        open[name] = open[name] and ui:window(name, options, contents or function() ui:space(48) end)
      end
      screen = ui_driver.new(kind, function(ui)
        window(ui, "Lamp", { x = 32, y = 32, width = 200 }, function()
          ui:space(48)
          window(ui, "Child", { width = 160 })
        end)
        window(ui, "Pool", { x = 128, y = 80, width = 200 })
      end)
    end)

    local function front_at(x, y)
      local found = require("luar.ui.layer").find(screen.ui, x, y)
      for _, entry in ipairs(screen.written) do
        if entry.layer == found.layer then return entry.text end
      end
    end

    it("move by their title, with their children, and stay on the screen", function()
      local x, y = screen:find("Lamp")
      local child_x, child_y = screen:find("Child")
      screen:move(x, y):drag_by(48, 160)
      assert.is_near(x + 48, (screen:find("Lamp")), 1)
      assert.is_near(child_x + 48, (screen:find("Child")), 1)
      assert.is_near(child_y + 160, select(2, screen:find("Child")), 1)
      screen:drag_by(-900, -900)
      assert.same({ 0, 0 }, { screen.ui.layers[2].x, screen.ui.layers[2].y })
    end)

    it("come to the front when clicked, children and all", function()
      assert.same({ "Pool", "Pool" }, { front_at(200, 100), front_at(300, 100) })
      screen:click("Lamp")
      assert.same({ "Lamp", "Child" }, { front_at(200, 100), front_at(300, 100) })
    end)

    it("keep a child over its parent", function()
      screen:move("Child"):drag_by(-160, 32):click("Lamp")
      assert.equal("Child", front_at(120, 100))
    end)

    it("close by their cross, with their children", function()
      screen:click(212, select(2, screen:find("Lamp")))
      assert.same({ false, false, true }, { open.Lamp, screen:shows("Child"), screen:shows("Pool") })
    end)
  end)

  describe("in " .. kind .. ", a modal window", function()
    local asking, pressed, screen
    before_each(function()
      asking, pressed = true, nil
      screen = ui_driver.new(kind, function(ui)
        ui:panel("tools", function() pressed = ui:button("Go") and "Go" or pressed end)
        asking = asking and ui:window("Quit?", { modal = true }, function()
          ui:row(2, function()
            pressed = ui:button("Discard") and "Discard" or pressed
            pressed = ui:button("Save", { primary = true }) and "Save" or pressed
          end)
        end)
      end)
    end)

    it("dims and shuts out everything else", function()
      screen:click("Go"):click(600, 370):wheel(1):keys("w ctrl+n")
      assert.same({ nil, {} }, { pressed, screen.world })
      assert.is_true(screen:color_at(600, 370) < ui_driver.WORLD)
    end)

    it("presses its primary button on Enter, and another after an arrow", function()
      screen:keys("return")
      assert.equal("Save", pressed)
      screen:keys("left return")
      assert.equal("Discard", pressed)
    end)

    it("closes on Escape, which the world never sees however long it is held", function()
      screen:send{ type = "keydown", key = "escape" }
      screen:send{ type = "keydown", key = "escape", repeated = true }
      assert.same({ false, {} }, { asking, screen.world })
    end)
  end)
end
