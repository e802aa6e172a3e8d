--- Every widget of luar.ui, editing the appearance of a die. Usage: luar run scripts/widgets.lua [--terminal]
local luar = require "luar"

local FINISHES = { "Plastic", "Metal", "Matte" }
local KEYS = {
  { "Right click", "Menu" }, { "F10", "Menu bar" }, { "F6", "Into a panel" }, { "Tab", "Next widget" },
  { "Enter", "Land a number" }, { "Escape", "Drop it" }, { "H", "Help" }, { "P", "Screenshot" },
}

local function defaults()
  return { name = "Die", finish = "Plastic", color = "#c8402e", roundness = 0.5, size = 2, turning = true }
end

local die, angle = defaults(), 30
local shown = { about = true, child = false, question = false }

local scene = luar.scene{
  camera = luar.camera{ eye = { 0.6, 5, 8 }, target = { 0.6, 0.9, 0 }, fov = 32 },
  sky = "#bcd4ee",
}
scene:add(luar.plane{ material = luar.material.plastic{ color = luar.pattern.wood() } })
scene:add(luar.light.sun{ direction = { -1, 2, 1.5 } })
local node = scene:add(luar.sphere{})

local function update(_, dt)
  if die.turning then angle = angle + 20 * dt end
  local shape = luar.box{ size = 1 } & luar.sphere{ radius = 0.85 - 0.33 * die.roundness }
  node:replace(shape:with(luar.material[die.finish:lower()]{ color = die.color })
    :translate(0, 0.5, 0):scale(die.size):rotate(angle, { 0, 1, 0 }))
end

local function die_menu(ui)
  die.turning = ui:checkbox("Turning", die.turning)
  die.finish = ui:choice("Finish", die.finish, FINISHES)
  ui:menu("Face towards", function()
    for degrees = 0, 355, 5 do
      if ui:button(degrees .. "°") then angle, die.turning = degrees, false end
    end
  end)
  ui:separator()
  if ui:button("Reset…") then shown.question = true end
end

local function side_panel(ui)
  ui:heading("Finish")
  ui:row(#FINISHES, function()
    for _, finish in ipairs(FINISHES) do
      if ui:button(finish, { selected = finish == die.finish }) then die.finish = finish end
    end
  end)
  die.color = ui:swatch("Colour", die.color)
  ui:separator()
  ui:section("Shape", function()
    die.name = ui:field("Name", die.name)
    die.size = ui:stepper("Size", die.size, { min = 0.25, max = 4, step = 0.25 })
    die.roundness = ui:slider("Roundness", die.roundness)
    die.turning = ui:checkbox("Turning", die.turning)
  end)
  ui:separator()
  ui:heading("Keys")
  ui:scroll("keys", 120, function()
    for _, key in ipairs(KEYS) do ui:pair(key[1], key[2]) end
  end)
end

local function about(ui)
  ui:text("Drag a window by its title. Click any number to type it.", { tone = "dim" })
  shown.child = ui:checkbox("Child window", shown.child)
  shown.child = shown.child and ui:window("Child", function() ui:label("It follows its parent.") end)
end

local function question(ui)
  ui:text(("Your changes to %s will be lost."):format(die.name))
  ui:row(2, function()
    if ui:button("Cancel") then shown.question = false end
    if ui:button("Reset", { primary = true }) then die, shown.question = defaults(), false end
  end)
end

local function overlay(app, ui)
  ui:menu_bar(function()
    ui:menu("App", function()
      shown.about = ui:checkbox("About", shown.about)
      app.mode = ui:choice("Mode", app.mode, { "flat", "whitted", "path" })
      if ui:button("Quit", { shortcut = "Esc" }) then app:quit() end
    end)
    ui:menu("Die", die_menu)
  end)
  ui:context_menu(die_menu)
  ui:panel("side", { dock = "right", width = 272 }, side_panel)
  shown.about = shown.about and ui:window("About", { anchor = "bottom_left", width = 240 }, about)
  shown.question = shown.question and ui:window("Start again?", { modal = true }, question) and shown.question
end

local app = luar.app{ title = "Widgets", scene = scene, update = update, overlay = overlay }
app:run{ terminal = arg[1] == "--terminal" }
