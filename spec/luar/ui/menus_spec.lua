local assert = require "luassert"
local ui_driver = require "spec.support.ui_driver"

for _, kind in ipairs(ui_driver.KINDS) do
  describe("in " .. kind .. ", menus", function()
    local chosen, rain, detail, screen
    local function item(ui, label, options)
      if ui:button(label, options) then chosen[#chosen + 1] = label end
    end
    local function game(ui)
      item(ui, "New", { shortcut = "Ctrl+N" })
      item(ui, "Undo", { disabled = true })
      ui:menu("Move", function()
        for square = 1, 60 do item(ui, "Square " .. square) end
      end)
      ui:menu("Options", function()
        rain = ui:checkbox("Rain", rain)
        detail = ui:choice("Detail", detail, { "low", "high" })
      end)
      ui:separator()
      item(ui, "Quit")
    end

    before_each(function()
      chosen, rain, detail = {}, false, "low"
      screen = ui_driver.new(kind, function(ui)
        ui:menu_bar(function()
          ui:menu("Game", game)
          ui:menu("Help", function() item(ui, "About") end)
        end)
        ui:context_menu(game)
      end)
    end)

    after_each(function() assert.same({}, screen.world) end)

    it("drop from the bar, report a choice once, and close", function()
      assert.is_false(screen:shows("New"))
      screen:click("Game"):click("New"):frame()
      assert.same({ "New" }, chosen)
      assert.is_false(screen:shows("New"))
    end)

    it("follow the pointer along the bar, and close at a second click", function()
      screen:click("Game"):move("Help")
      assert.same({ false, true }, { screen:shows("New"), screen:shows("About") })
      assert.is_false(screen:click("Help"):shows("About"))
    end)

    it("choose by pressing, dragging and letting go", function()
      screen:move("Game"):press():move("Quit"):release()
      assert.same({ "Quit" }, chosen)
    end)

    it("stay open for a disabled item and a checkbox", function()
      screen:click("Game"):click("Undo"):move("Options"):click("Rain")
      assert.same({ {}, true, true }, { chosen, rain, screen:shows("Rain") })
    end)

    it("close at a click outside", function()
      assert.is_false(screen:click("Game"):click(600, 350):shows("New"))
    end)

    it("open at a right click, and are operated by the right button too", function()
      screen:right_click(200, 100):right_click("Options"):right_click("Detail"):right_click("high")
      assert.same({ "high", false }, { detail, screen:shows("New") })
    end)

    it("stay on the screen in its corner, and choose nothing as they open under the pointer", function()
      screen:right_click(630, 370):move("Options"):move("Detail")
      assert.same({}, chosen)
      assert.equal(4, #screen.ui.layers)
      for _, layer in ipairs(screen.ui.layers) do
        assert.is_true(layer.x >= 0 and layer.x + layer.width <= 640 and layer.y + layer.height <= 384)
      end
      assert.is_true(screen:find("Rain") < screen:find("Quit"))
    end)

    it("keep a submenu open while the pointer heads for it over other items", function()
      screen:click("Game"):move("Move")
      local _, options_y = screen:find("Options")
      assert.is_true(screen:move(screen.x + 40, options_y):shows("Square 1"))
      assert.is_false(screen:move(screen.x - 16, options_y):shows("Square 1"))
    end)

    it("scroll when long, by the wheel or by the scrollbar with either button", function()
      screen:click("Game"):move("Move"):move("Square 2")
      assert.is_false(screen:shows("Square 60"))
      assert.is_true(screen:wheel(-50):shows("Square 60"))
      local menu = screen.ui.layers[3]
      screen:move(menu.x + menu.width - 4, menu.y + menu.height - 20):drag_by(-40, -400, "right")
      assert.same({ {}, true }, { chosen, screen:shows("Square 1") })
    end)

    it("are operated by keys alone", function()
      screen:keys("f10 down right end")
      assert.is_true(screen:shows("Square 60"))
      screen:keys("up return f10 right return f10 o right space escape q return")
      assert.same({ "Square 59", "About", "Quit" }, chosen)
      assert.is_true(rain)
      assert.is_false(screen:keys("f10 escape"):shows("New"))
    end)

    it("follow keys that are typed faster than frames are drawn", function()
      screen.hurried = true
      screen:keys("f10 down right down down return"):settle()
      assert.same({ "Square 3" }, chosen)
    end)
  end)

  describe("in " .. kind, function()
    it("a choice drops its list down, marking the present one", function()
      local mode = "path"
      local screen = ui_driver.panel(kind, function(ui)
        mode = ui:choice("Mode", mode, { "flat", "path" })
      end)
      screen:click("path"):click("flat")
      assert.same({ "flat", false }, { mode, screen:shows("path") })
      screen:keys("f6 return down return")
      assert.equal("path", mode)
    end)

    it("a menu is as wide as its longest item on its first frame", function()
      local long = ("A long name "):rep(4)
      local screen = ui_driver.new(kind, function(ui) ui:context_menu(function() ui:button(long) end) end)
      screen.hurried = true
      screen:right_click(10, 10):frame()
      assert.is_true(screen.ui.layers[1].width > screen.ui:text_width(long))
    end)

    it("a panel has a context menu of its own, and the world keeps its right clicks", function()
      local screen = ui_driver.panel(kind, function(ui)
        ui:label("Lamp")
        ui:context_menu(function() ui:button("Delete") end)
      end)
      assert.is_false(screen:right_click(600, 300):shows("Delete"))
      assert.same({ "press", "release" }, screen.world)
      assert.is_true(screen:right_click("Lamp"):shows("Delete"))
    end)

    it("a menu that the app stops showing lets go of the input", function()
      local playing = true
      local screen = ui_driver.new(kind, function(ui)
        if playing then ui:context_menu(function() ui:button("Quit") end) end
      end)
      screen:right_click(10, 10):move("Quit")
      playing = false
      screen:frame():keys("w"):click(300, 300)
      assert.same({ "keydown", "keyup", "press", "release" }, screen.world)
    end)
  end)
end
