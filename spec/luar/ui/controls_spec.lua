local assert = require "luassert"
local ui_driver = require "spec.support.ui_driver"

for _, kind in ipairs(ui_driver.KINDS) do
  describe("in " .. kind .. ", a button", function()
    local clicks, screen
    before_each(function()
      clicks = {}
      screen = ui_driver.panel(kind, function(ui)
        ui:row(2, function()
          if ui:button("Go") then clicks[#clicks + 1] = "first" end
          if ui:button("Off", { disabled = true }) then clicks[#clicks + 1] = "disabled" end
          if ui:button("Go") then clicks[#clicks + 1] = "second" end
        end)
      end)
    end)

    it("reports a click once, on release", function()
      screen:move("Go"):press()
      assert.same({}, clicks)
      screen:release():frame()
      assert.same({ "first" }, clicks)
    end)

    it("is told apart from another with its label, on the next row", function()
      local x, y = screen:find("Go")
      screen:click(x, y + 20)
      assert.same({ "second" }, clicks)
    end)

    it("ignores a release elsewhere, the right button, and any click when disabled", function()
      screen:move("Go"):drag_by(400, 200):right_click("Go"):click("Off")
      assert.same({}, clicks)
      assert.same({}, screen.world)
    end)

    it("loses none of the clicks that come within one slow frame", function()
      screen.hurried = true
      screen:click("Go"):click("Go"):click("Go"):settle()
      assert.equal(3, #clicks)
    end)

    it("looks different at rest, under the pointer and pressed", function()
      local x, y = screen:find("Go")
      local rest = screen:color_at(x - 40, y)
      local hover = screen:move(x, y):color_at(x - 40, y)
      local pressed = screen:press():color_at(x - 40, y)
      assert.is_true(pressed < rest and rest < hover)
      assert.equal(rest, screen:release():move(600, 300):color_at(x - 40, y))
    end)
  end)

  describe("in " .. kind, function()
    it("a checkbox toggles from its label, and shows it", function()
      local rain, changes = false, 0
      local screen = ui_driver.panel(kind, function(ui)
        local changed
        rain, changed = ui:checkbox("Rain", rain)
        changes = changes + (changed and 1 or 0)
      end)
      local _, y = screen:find("Rain")
      local unchecked = screen:color_at(17, y - 4)
      screen:click("Rain"):move(600, 300)
      assert.same({ true, 1 }, { rain, changes })
      assert.not_equal(unchecked, screen:color_at(17, y - 4))
      screen:click("Rain")
      assert.same({ false, 2 }, { rain, changes })
    end)

    it("a slider follows the pointer to both ends, in round steps, wherever the pointer strays", function()
      local gain = 5
      local screen = ui_driver.panel(kind, function(ui)
        gain = ui:slider("Gain", gain, { min = 2, max = 12 })
      end)
      local _, y = screen:find("Gain")
      screen:move(220, y):press()
      assert.is_near(9, gain, 1)
      assert.equal(gain, tonumber(("%.1f"):format(gain)))
      assert.is_true(screen.ui:is_held())
      screen:move(600, 300)
      assert.equal(12, gain)
      screen:move(0, 0):release():move(220, y)
      assert.equal(2, gain)
      assert.same({}, screen.world)
    end)

    it("a slider of whole numbers gives integers, and leaves alone a value outside its range", function()
      local count = 99
      local screen = ui_driver.panel(kind, function(ui)
        count = ui:slider("Count", count, { min = 1, max = 8, integer = true })
      end)
      assert.equal(99, count)
      screen:click(190, select(2, screen:find("Count")))
      assert.equal("integer", math.type(count))
      screen:click(tostring(count)):type("6.7"):keys("return")
      assert.equal(7, count)
    end)

    it("a section folds its contents away", function()
      local screen = ui_driver.panel(kind, function(ui)
        ui:section("Lamp", function() ui:label("Power") end)
      end)
      assert.is_true(screen:shows("Power"))
      assert.is_false(screen:click("Lamp"):shows("Power"))
      assert.is_true(screen:click("Lamp"):shows("Power"))
    end)
  end)

  describe("in " .. kind .. ", a stepper", function()
    local height, rays, screen, y
    before_each(function()
      height, rays = 0.2, 1
      screen = ui_driver.panel(kind, function(ui)
        height = ui:stepper("Height", height, { step = 0.1, min = -5, max = 5000 })
        rays = ui:stepper("Rays", rays, { min = 0, max = 4, names = { [0] = "auto" } })
      end)
      y = select(2, screen:find("Height"))
    end)

    it("steps without gathering rounding errors", function()
      screen:click(296, y)
      assert.equal(0.3, height)
      for _ = 1, 3 do screen:click(144, y) end
      assert.equal(0, height)
      assert.is_true(screen:shows("0"))
    end)

    it("goes on stepping while held, after a pause", function()
      screen:move(296, y):press()
      for hundredths = 1, 100 do
        screen.time = hundredths / 100
        screen:frame()
        if hundredths == 30 then assert.equal(0.3, height) end
      end
      screen:release()
      assert.is_near(1.3, height, 0.15) -- about ten more, in the last 0.6 s
    end)

    it("stops at its limit, where it may show a name", function()
      local row = select(2, screen:find("Rays"))
      screen:click(144, row):click(144, row)
      assert.equal(0, rays)
      screen:click("auto"):type("3"):keys("return"):click("3"):type("Auto"):keys("return")
      assert.equal(0, rays)
    end)

    it("commits a typed number on Enter, and no key reaches the world", function()
      screen:click("0.2"):type("1.234")
      assert.equal(0.2, height)
      screen:keys("return")
      assert.equal(1.234, height)
      assert.same({}, screen.world)
      screen:keys("w")
      assert.same({ "keydown", "keyup" }, screen.world)
    end)

    it("drops it on Escape", function()
      screen:click("0.2"):type("7"):keys("escape")
      assert.equal(0.2, height)
      assert.is_true(screen:shows("0.2"))
      assert.same({}, screen.world)
    end)

    it("commits it on a click in the world, which the world does not see", function()
      screen:click("0.2"):type("7"):click(600, 300)
      assert.equal(7, height)
      assert.same({}, screen.world)
    end)

    it("takes a click and all of the typing within one frame", function()
      screen.hurried = true
      screen:click("0.2"):type("42"):keys("return"):settle()
      assert.equal(42, height)
      assert.same({}, screen.world)
    end)

    it("reads numbers as people type them, within its limits", function()
      local typed = { ["2,5"] = 2.5, [" 1e2 "] = 100, ["-.5"] = -0.5, ["-80"] = -5, ["0,125"] = 0.125 }
      for text, value in pairs(typed) do
        screen:click(220, y):type(text):keys("return")
        assert.equal(value, height)
      end
    end)

    it("keeps text that is not one number open, to be mended", function()
      for _, text in ipairs{ "1x", "1e999", "nan", "1,000", "--1" } do
        screen:click(220, y):type(text):keys("return")
        assert.is_true(screen:shows(text))
        screen:keys("escape")
        assert.equal(0.2, height)
      end
    end)

    it("does not round a number that was opened but not changed", function()
      height = 1 / 3
      screen:frame():click(220, y):keys("return")
      assert.equal(1 / 3, height)
    end)

    it("goes on to the next number on Tab", function()
      screen:click("0.2"):type("9"):keys("tab"):type("2"):keys("return")
      assert.same({ 9, 2 }, { height, rays })
    end)
  end)

  describe("in " .. kind .. ", a text field", function()
    local name, entered, screen
    before_each(function()
      name, entered = "größe", false
      screen = ui_driver.panel(kind, function(ui)
        local text, _, enter = ui:field("Name", name)
        name, entered = text, entered or enter
      end)
    end)

    it("edits by whole characters", function()
      screen:click("größe"):keys("end left backspace left delete"):type("ü")
      screen:keys("home shift+right"):type("G")
      assert.is_false(entered)
      screen:keys("return")
      assert.same({ "Grüe", true }, { name, entered })
    end)

    it("puts the caret where it is clicked again, and can be emptied", function()
      screen:click("größe"):click(290, screen.y):type("!"):keys("return")
      assert.equal("größe!", name)
      screen:click("größe!"):keys("left ctrl+a backspace return")
      assert.equal("", name)
    end)

    it("leaves control characters out of what is pasted, and lets shortcuts through", function()
      screen:click("größe"):send{ type = "text", text = "a\27[2J\r\n" }:keys("ctrl+s return")
      assert.equal("a[2J", name)
      assert.same({ "keydown", "keyup" }, screen.world)
    end)

    it("keeps long text inside its box", function()
      local function outside()
        local canvas, seen = screen:paint(), {}
        for x = 0, 639, 2 do
          if x < 120 or x > 312 then seen[#seen + 1] = { canvas:get(screen:to_canvas(x, screen.y)) } end
        end
        return seen
      end
      screen:click("größe")
      local before = outside()
      screen:send{ type = "text", text = ("W"):rep(200) }
      assert.same(before, outside())
      screen:keys("home")
      assert.same(before, outside())
    end)
  end)

  describe("in " .. kind .. ", a swatch", function()
    local color, screen
    before_each(function()
      color = "#ff0000"
      screen = ui_driver.panel(kind, function(ui) color = ui:swatch("Paint", color) end)
    end)

    it("shows its colour, and gives it back as it came until it is changed", function()
      assert.equal(0xff0000, screen:color_at(150, select(2, screen:find("Paint"))))
      screen:click("#ff0000"):click(600, 350)
      assert.equal("#ff0000", color)
      assert.same({}, screen.world)
    end)

    it("takes a typed colour as sRGB, and gives linear light", function()
      screen:click("#ff0000"):click("#ff0000"):type("BC00ff"):click(600, 350)
      assert.is_near(0.5, color.x, 0.004) -- half of white is 188
      assert.same({ 0, 1 }, { color.y, color.z })
    end)

    it("picks from its square and its strip, and keeps the hue while the colour is black", function()
      local x, y = screen:click("#ff0000"):find("Hex")
      screen:move(x + 40, y - 90):drag_by(0, 250)
      assert.is_true(screen:shows("#000000"))
      screen:move(x, y - 20):drag_by(48, 0) -- a third of the way along is green
      screen:move(x + 40, y - 90):press():move(639, 0):release()
      assert.is_true(color.y > 0.99 and color.x < 0.1 and color.z < 0.1)
    end)
  end)
end
