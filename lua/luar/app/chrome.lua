--- What every app has around its picture: the status line and the list of keys.

---@class luar.Chrome
---@field shows_help boolean
---@field changed boolean since it was last drawn
---@field private clock fun(): number
---@field private message? string
---@field private message_until number
---@field private seconds? number that a frame takes, smoothed so that it can be read
local Chrome = {}
Chrome.__index = Chrome

local MESSAGE_SECONDS = 3
local COMMON_KEYS = {
  { "P, F12", "Screenshot" }, { "F11", "Full screen" }, { "H, F1", "Help" }, { "Esc", "Quit" },
}

---@param clock fun(): number
---@return luar.Chrome
function Chrome.new(clock)
  return setmetatable({ clock = clock, shows_help = false, changed = false, message_until = 0 }, Chrome)
end

---@param text string
function Chrome:notify(text)
  self.message, self.message_until, self.changed = text, self.clock() + MESSAGE_SECONDS, true
end

--- Ends the message early.
function Chrome:dismiss()
  self.message_until = -math.huge
end

---@param seconds number
function Chrome:time_frame(seconds)
  local is_like_the_last = self.seconds and math.abs(seconds - self.seconds) < self.seconds / 2
  self.seconds, self.changed = is_like_the_last and 0.8 * self.seconds + 0.2 * seconds or seconds, true
end

---@return boolean
function Chrome:needs_frame()
  return self.changed or self.message ~= nil and self.clock() >= self.message_until
end

local function counted(count, thing)
  return ("%d %s%s"):format(count, thing, count > 1 and "s" or "")
end

local function describe_cost(self, picture)
  if not self.seconds then return "" end
  local rays = counted(picture.rays, "ray")
  if picture.samples > 0 then rays = "path, " .. counted(picture.samples, "sample") end
  if picture.scale < 1 then rays = ("%s at %.0f%%"):format(rays, 100 * picture.scale) end
  local depth = picture.depth and " · depth " .. picture.depth or ""
  return ("%.1f ms · %s%s"):format(1000 * self.seconds, rays, depth)
end

---@param app luar.App
---@param picture luar.Picture
---@param over_budget boolean
function Chrome:draw_status(ui, app, picture, over_budget)
  self.changed = false
  if self.clock() >= self.message_until then self.message = nil end
  if app.status == false and not self.message then return end
  local usual = (app.status or app.title) .. (app.help and " · H for help" or "")
  local text = self.message or picture.warning or usual
  if not app.statistics then return ui:status(text) end
  ui:status(text, describe_cost(self, picture), over_budget and "BUDGET" or nil)
end

---@param app luar.App
function Chrome:draw_help(ui, app)
  if not self.shows_help then return end
  self.shows_help = ui:window("Keys", { anchor = "center", width = 400, closable = true }, function()
    local own = {}
    for _, row in ipairs(app.help or {}) do
      ui:pair(row[1], row[2])
      own[row[1] .. ", "] = ""
    end
    if app.help then ui:separator() end
    for _, row in ipairs(COMMON_KEYS) do ui:pair((row[1]:gsub("^%a, ", own)), row[2]) end
  end)
  self.changed = not self.shows_help
end

return Chrome
