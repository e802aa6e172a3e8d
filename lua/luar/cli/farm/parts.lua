--- The folder in which tasks leave their parts. A part's name begins with a digest of its recipe, so one that
--- is stale is never taken for another, even if the scene changes while tasks are running.
local core = require "luar.core"
local recipe = require "luar.cli.shard.recipe"

local DIGEST = "^" .. ("%x"):rep(16) .. "%-"

---@class luar.Parts
---@field private folder string
---@field private prefix string
local Parts = {}
Parts.__index = Parts

--- FNV-1a.
local function digest(text)
  local sum = 0xCBF29CE484222325
  for i = 1, #text do sum = (sum ~ text:byte(i)) * 0x100000001B3 end
  return sum
end

---@param output string
---@param fields luar.Recipe
---@return luar.Parts
function Parts.of(output, fields)
  local prefix = ("%016x-"):format(digest(recipe.format(fields)))
  return setmetatable({ folder = output .. ".parts", prefix = prefix }, Parts)
end

---@param name string
---@return string
function Parts:path(name)
  return self.folder .. "/" .. self.prefix .. name
end

function Parts:make_folder()
  local made, problem = core.make_folder(self.folder)
  if not made then error("cannot make " .. problem, 0) end
end

---@return string[] paths
function Parts:list_stale()
  local stale = {}
  for _, name in ipairs(core.list_folder(self.folder)) do
    local prefix = name:match(DIGEST)
    if prefix and prefix ~= self.prefix then stale[#stale + 1] = self.folder .. "/" .. name end
  end
  return stale
end

function Parts:remove_stale()
  for _, path in ipairs(self:list_stale()) do os.remove(path) end
end

return Parts
