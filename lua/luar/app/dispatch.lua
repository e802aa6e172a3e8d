--- Hands an event to the UI, then to the app, and last to the keys that every app has.
local CALLBACKS = {
  keydown = "keypressed", keyup = "keyreleased", text = "textinput",
  press = "mousepressed", release = "mousereleased", move = "mousemoved", wheel = "wheelmoved",
}

local function ask_to_quit(loop)
  if not loop:run_callback("quitting") then loop.ended = true end
end

local function toggle_help(loop)
  loop.chrome.shows_help = not loop.chrome.shows_help
end

local function take_screenshot(loop)
  local app = loop.app
  local saved, result = pcall(app.screenshot, app)
  app:notify(saved and "Saved " .. result or result)
end

local USUAL_KEYS = {
  f1 = toggle_help,
  h = toggle_help,
  f11 = function(loop) loop.app.fullscreen = not loop.app.fullscreen end,
  f12 = take_screenshot,
  p = take_screenshot,
  escape = ask_to_quit,
  ["ctrl+z"] = function(loop) return loop.backend.suspend and loop.backend:suspend() end,
}

local function press_key(loop, event)
  local closes_help = event.key == "escape" and loop.chrome.shows_help
  if not closes_help and loop:run_callback("keypressed", event) or event.repeated then return end
  local usual = closes_help and toggle_help or USUAL_KEYS[(event.ctrl and "ctrl+" or "") .. event.key]
  if not usual or loop.app.textinput and #event.key == 1 and not event.ctrl then return end
  usual(loop)
  loop.screen_is_stale = true
end

local function deliver(loop, event, taken)
  if not loop.input:follow(event, taken) then return end
  if event.type == "keydown" then return press_key(loop, event) end
  loop:run_callback(CALLBACKS[event.type], event)
end

---@param loop luar.Loop
---@param event luar.AppEvent
return function(loop, event)
  if event.type == "quit" then return ask_to_quit(loop) end
  if event.type == "expose" then
    loop.screen_is_stale = true
    return
  end
  loop.input:locate(event, loop.shape)
  local is_captured = event.x and loop.app.relative_mouse
  local taken = not is_captured and loop.ui:event(event)
  if event.type ~= "blur" then return deliver(loop, event, taken) end
  for _, release in ipairs(loop.input:releases()) do deliver(loop, release, false) end
end
