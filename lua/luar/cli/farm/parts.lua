--- The folder in which tasks leave their parts. A part's name begins with a hash of the options and of the
--- files read at load, so tasks of different versions of a scene never write to the same file.
local Store = require "luar.animation.frame_store"
local core = require "luar.core"
local recipe = require "luar.provenance.recipe"
local tables = require "luar.tables"

local PREFIX = ("%x"):rep(16) .. "%-"

---@class luar.Parts
---@field private folder string
---@field private prefix string
---@field private inputs luar.Inputs
local Parts = {}
Parts.__index = Parts

---@param output string
---@param job luar.Job that has not stepped its scene yet
---@param changes luar.Recipe to the job's recipe
---@return luar.Parts
function Parts.of(output, job, changes)
  local fields = tables.merged(job:recipe(), job.inputs:itemized(), changes)
  local prefix = ("%016x-"):format(recipe.hash(recipe.format(fields)))
  return setmetatable({ folder = output .. ".parts", prefix = prefix, inputs = job.inputs }, Parts)
end

--- For `frame_names.of`.
---@param extension string
---@param prefix? string that of another version
---@return string
function Parts:frame_pattern(extension, prefix)
  return ("%s/%s######.%s"):format(self.folder, prefix or self.prefix, extension)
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

--- Gives the shards and the stores of frames that have another prefix.
---@private
function Parts:list_stale()
  local shards, stores = {}, {}
  for _, name in ipairs(core.list_folder(self.folder)) do
    local prefix = name:match("^%.?(" .. PREFIX .. ")")
    if prefix and prefix ~= self.prefix then
      local extension = name:match("^%..*%-0+%.(%w+)%.luar$")
      if extension then table.insert(stores, Store.new(self:frame_pattern(extension, prefix), {})) end
      if name:find("^" .. PREFIX .. "%d+%.shard$") then table.insert(shards, self.folder .. "/" .. name) end
    end
  end
  return shards, stores
end

---@return boolean
function Parts:has_stale()
  local shards, stores = self:list_stale()
  return #shards + #stores > 0
end

--- Frames with no recipe are left, and so is anything that the scene reads.
function Parts:remove_stale()
  local shards, stores = self:list_stale()
  local function is_input(path) return self.inputs:include(path) end
  for _, path in ipairs(shards) do
    if not is_input(path) then os.remove(path) end
  end
  for _, store in ipairs(stores) do store:discard_recorded(is_input) end
end

return Parts
