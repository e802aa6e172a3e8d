--- The editor's tools: those in `tools/`, and any that a user has dropped into a folder.
local check = require "luar.check"
local core = require "luar.core"
local script = require "luar.script"
local settings = require "luar.editor.settings"

local BUILT_IN = {
  "box", "wall", "water", "stairs", "tunnel", "pit", "spawn", "light", "select", "paint", "erase",
}

--- A click: where it fell, the way that the surface faces there, and what it fell on.
---@class luar.editor.Cursor
---@field position luar.Vec3
---@field normal luar.Vec3
---@field thing? luar.editor.Item

---@class luar.editor.Tool
---@field name? string that of its file
---@field hint? string
---@field clicks? integer|fun(settings: table): integer 1 or 2
---@field settings? (string|luar.editor.Setting)[] for the panel, where "material" is the material and colour
---@field picks? boolean it works on the thing under the cursor, be that a lamp or the pool
---@field build fun(draft: luar.editor.Draft, from: luar.editor.Cursor, to: luar.editor.Cursor)

---@class luar.editor.Toolbox
---@field tools luar.editor.Tool[]
---@field settings table<string, luar.editor.Setting>
---@field problems string[] why some files are not among the tools

local TOOL = {
  name = check.string, hint = check.string, clicks = check.or_function(check.integer(1, 2)),
  settings = check.table, picks = check.boolean, build = check.callback,
}
local SETTING = {
  key = check.string, label = check.string, min = check.number, max = check.number, step = check.positive,
  integer = check.boolean, names = check.table,
  default = check.that(function(value) return value == true or value == false or check.number(value) end,
    "a number or a boolean"),
}

--- Returns the setting's key.
local function declare(self, setting)
  if setting == "material" or self.settings[setting] then return setting end
  if type(setting) ~= "table" then check.raise("there is no setting '%s'", tostring(setting)) end
  check.fields("a setting", setting, SETTING)
  if not setting.key or setting.default == nil then check.raise("a setting needs a key and a default") end
  self.settings[setting.key] = self.settings[setting.key] or setting
  return setting.key
end

local function add(self, name, fields)
  if type(fields) ~= "table" or not fields.build then check.raise("a tool returns a table with `build`") end
  local tool, keys = check.fields("a tool", fields, TOOL), {}
  for i, setting in ipairs(tool.settings or {}) do keys[i] = declare(self, setting) end
  tool.name, tool.settings = tool.name or name, keys
  local place = 1
  while self.tools[place] and self.tools[place].name ~= tool.name do place = place + 1 end
  self.tools[place] = tool
end

local function add_folder(self, folder)
  local names = core.list_folder(folder)
  table.sort(names)
  for _, file in ipairs(names) do
    local name, path = file:match("^(.*)%.lua$"), folder .. "/" .. file
    if name then
      local added, problem = pcall(function() add(self, name, script.load(path)()) end)
      if not added then table.insert(self.problems, ("%s was left out: %s"):format(file, problem)) end
    end
  end
end

--- A tool with the name of an earlier one takes its place.
---@param folders string[]
---@return luar.editor.Toolbox
return function(folders)
  local self = { tools = {}, settings = {}, problems = {} }
  for _, setting in ipairs(settings.STANDARD) do declare(self, setting) end
  for _, name in ipairs(BUILT_IN) do add(self, name, require("luar.editor.tools." .. name)) end
  for _, folder in ipairs(folders) do add_folder(self, folder) end
  return self
end
