local assert = require "luassert"
local ui_driver = require "spec.support.ui_driver"
local toolkit = require "luar.ui"

local function every_widget(ui, values)
  ui:menu_bar(function()
    ui:menu("File", function()
      ui:menu("Recent", function() values.mode = ui:choice("Mode", values.mode, { "flat", "path" }) end)
      values.gain = ui:slider("Gain", values.gain)
    end)
  end)
  ui:panel("side", { dock = "left", width = 240, title = "Side" }, function()
    ui:section("Shape", function()
      values.size = ui:stepper("Size", values.size, { min = -9, max = 9 })
      values.color = ui:swatch("Colour", values.color)
      ui:row({ 80, 0.5, "fill" }, function()
        values.open = ui:checkbox("Open", values.open)
        values.asking = ui:button("Ask") or values.asking
        ui:group("more", function() ui:menu("More", function() ui:button("Less") end) end)
      end)
    end)
    ui:scroll("list", 80, function()
      for _ = 1, 9 do values.name = ui:field("Name", values.name) end
    end)
  end)
  values.open = values.open and ui:window("Lamp", function()
    ui:context_menu(function() ui:button("Delete") end)
    ui:window("Child", function() ui:text(values.name) end)
  end)
  values.asking = values.asking and ui:window("Sure?", { modal = true }, function() ui:field("Why", "") end)
  ui:context_menu(function() values.open = ui:checkbox("Open", values.open) end)
  ui:status(values.name, "4 ms", "BUDGET")
end

local function defaults()
  return { mode = "flat", gain = 0.5, size = 1, color = "#804020", name = "name", open = true }
end

describe("luar.ui", function()
  it("survives random input, and gives the world a release for every press", function()
    math.randomseed(6)
    local keys = {}
    for key in ("tab return escape space up down left right home end f6 f10 backspace 1"):gmatch("%S+") do
      keys[#keys + 1] = key
    end
    for _, kind in ipairs{ "pixels", "cells" } do
      local values, held = defaults(), {}
      local screen = ui_driver.new(kind, function(ui) every_widget(ui, values) end)
      for _ = 1, 1500 do
        screen.hurried = math.random(3) > 1
        local button, action = math.random(4) == 1 and "right" or "left", math.random(5)
        screen:move(math.random(-8, math.random(2) * 330), math.random(-8, math.random(3) * 130))
        if action <= 3 then
          held[button] = not held[button]
          screen:pointer(held[button] and "press" or "release", button)
        end
        if action == 4 then screen:keys(keys[math.random(#keys)]):keys(keys[math.random(#keys)]) end
        if action == 5 then screen:wheel(math.random(-2, 2)):type("2"):paint() end
      end
      for button, down in pairs(held) do
        if down then screen:release(button) end
      end
      local counts = { press = 0, keydown = 0 }
      for _, type in ipairs(screen.world) do counts[type] = (counts[type] or 0) + 1 end
      assert.is_true(counts.press > 0)
      assert.equal(counts.press, counts.release)
      assert.equal(counts.keydown, counts.keyup)
    end
  end)

  it("fits any screen, however small", function()
    local cells, frame = toolkit.cells, toolkit.frame
    for _, canvas in ipairs{ cells(1, 1), cells(9, 3), frame(1, 1), frame(50, 7) } do
      local ui = toolkit.new()
      ui:begin(canvas)
      every_widget(ui, defaults())
      ui:finish()
      ui:paint(canvas)
      assert.is_true(ui:event{ type = "press", x = 0, y = 0, button = "left" })
    end
  end)

  it("forgets widgets that have gone, so memory stays flat", function()
    local ui, canvas = toolkit.new(), toolkit.cells(80, 24)
    local function kilobytes_after(first, last)
      for frame = first, last do
        ui:begin(canvas)
        ui:window("Window " .. frame, function() ui:slider("Gain", 0) end)
        ui:panel("steady", function() ui:button("Button " .. frame) end)
        ui:finish()
      end
      collectgarbage()
      collectgarbage()
      return collectgarbage("count")
    end
    -- A leak grows in both stretches. Lua's table of strings may double in one of them.
    local early = kilobytes_after(1, 200)
    local middle, late = kilobytes_after(201, 4200), kilobytes_after(4201, 8200)
    assert.is_true(math.min(middle - early, late - middle) < 100) -- one empty table a frame would be 220
  end)

  it("has no limit on the number of widgets", function()
    local screen = ui_driver.panel("cells", function(ui)
      for row = 1, 5000 do ui:button(row < 5000 and "Same" or "Last") end
    end)
    assert.is_true(screen:move("Same"):wheel(-5000):shows("Last"))
  end)

  it("starts afresh after an error in the middle of a panel", function()
    local broken = false
    local screen = ui_driver.panel("cells", function(ui)
      ui:row(2, function() ui:label(assert(not broken) and "Fine") end)
    end)
    broken = true
    assert.error(function() screen:frame() end)
    broken = false
    assert.matches("Fine", screen:frame():paint():text())
  end)

  it("wraps text between words, and within those too long for a line", function()
    local screen = ui_driver.new("cells", function(ui)
      ui:panel("note", { x = 0, y = 0, width = 112 }, function()
        ui:text("one two three four\r\n\r\nabcdefghijklm 日本語日本語")
      end)
    end)
    local lines = screen:paint():text():gsub(" *\n *", "|")
    assert.matches("^ *one two|three four||abcdefghij|klm|日本語日本|語|", lines)
  end)

  it("widens a panel to show all of its widgets", function()
    local screen = ui_driver.new("cells", function(ui)
      ui:panel("fit", function()
        ui:slider("A rather long label", 0.125)
        ui:row({ 0.4, "fill" }, function() return ui:button("A wide button indeed"), ui:button("OK") end)
      end)
    end)
    assert.not_matches("…", screen:paint():text())
  end)

  it("draws marks under the panels, which take no clicks", function()
    for _, kind in ipairs(ui_driver.KINDS) do
      local screen = ui_driver.new(kind, function(ui)
        ui:panel("over", { x = 0, y = 0, width = 160 }, function() ui:space(64) end)
        ui:rect(0, 0, 320, 320, { color = "#ff8000" })
        ui:line(400, 0, 400, 320, { color = "#00ff00", width = 6 })
        ui:print("X wins", 640, 336, { align = "right" })
      end)
      assert.same({ 0xff8000, 0x00ff00 }, { screen:color_at(200, 40), screen:color_at(401, 200) })
      assert.not_equal(0xff8000, screen:color_at(80, 40))
      assert.same({ "press", "release" }, screen:click(200, 40).world)
      if kind == "cells" then assert.matches("X wins\n", screen:paint():text()) end
    end
  end)

  it("names a mistake and the line that made it", function()
    local mistakes = {
      ["unknown field 'stpe'.*'step'"] = function(ui) ui:stepper("Size", 1, { stpe = 2 }) end,
      ["ui:slider: the value must be a finite number"] = function(ui) ui:slider("Gain", 0 / 0) end,
      ["min must not be above max"] = function(ui) ui:slider("Gain", 1, { min = 2 }) end,
      ["ui:button: the text must be a string"] = function(ui) ui:button() end,
      ["ui:window: the contents must be a function"] = function(ui) ui:window("Lamp", {}) end,
      ["ui:row: the columns must be"] = function(ui) ui:row({ "wide" }, print) end,
    }
    for message, mistake in pairs(mistakes) do
      assert.matches("init_spec.lua:%d+: .*" .. message, select(2, pcall(ui_driver.panel, "cells", mistake)))
    end
    assert.error_matches(function() ui_driver.new("cells", function(ui) ui:button("Go") end) end,
      "inside a panel")
  end)
end)
