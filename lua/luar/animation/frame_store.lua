--- Numbered pictures on disk, with their passes and recipes. A frame is saved as a draft in a hidden folder,
--- and is published, or moved to its name, when all its files are whole. Its recipe stays in that folder.
local check = require "luar.check"
local core = require "luar.core"
local files = require "luar.files"
local frame_names = require "luar.animation.frame_names"
local read_image = require("luar.image").read
local recipe = require "luar.provenance.recipe"
local tables = require "luar.tables"

--- The files of one frame, as a draft or published.
---@class luar.FrameFiles
---@field [integer] string the picture, and then its passes
---@field recipe string

---@class luar.FrameStore
---@field folder string the hidden one
---@field passes string[]
---@field private pattern string
---@field private keys string[] under which a recipe has the checksum of each file
---@field private has_drafted? boolean
---@field private backup_folder? string
local Store = {}
Store.__index = Store

--- Close the result after use.
---@param pattern string for `frame_names.of`
---@param passes string[]
---@return luar.FrameStore
function Store.new(pattern, passes)
  local folder, name = frame_names.of(pattern, 0):match("^(.-)([^/]*)$")
  local self = { pattern = pattern, folder = folder .. "." .. name .. ".luar", passes = {} }
  self.keys = { "note checksum" }
  for _, pass in ipairs(passes) do
    if not tables.index_of(self.passes, pass) then
      table.insert(self.passes, pass)
      table.insert(self.keys, "note checksum " .. pass)
    end
  end
  return setmetatable(self, Store)
end

--- Removes the hidden folder if nothing came of it.
function Store:__close()
  if self.has_drafted then os.remove(self.folder) end
end

local function list_files(self, picture, recipe_name)
  local list = { picture, recipe = self.folder .. "/" .. recipe_name }
  for i, pass in ipairs(self.passes) do list[i + 1] = files.with_suffix(picture, pass) end
  return list
end

---@param frame integer
---@return luar.FrameFiles
function Store:published(frame)
  return list_files(self, frame_names.of(self.pattern, frame), frame .. ".recipe")
end

---@param frame integer
---@return luar.FrameFiles
function Store:draft(frame)
  local name = files.name_of(frame_names.of(self.pattern, frame))
  return list_files(self, self.folder .. "/" .. name, frame .. ".draft-recipe")
end

--- Call this before saving a draft.
function Store:make_folder()
  local made, problem = core.make_folder(self.folder, true)
  if not made then check.raise("cannot write %s", problem) end
  self.has_drafted = true
end

local function read_recipe(frame_files)
  local text = files.read(frame_files.recipe)
  return text and recipe.parse(text)
end

--- Stores the recipe of files that have just been saved, with their checksums.
---@param frame_files luar.FrameFiles
---@param fields luar.Recipe
function Store:write_recipe(frame_files, fields)
  fields = tables.merged(fields)
  for i, path in ipairs(frame_files) do fields[self.keys[i]] = recipe.checksum(path) end
  core.write_file(frame_files.recipe, recipe.format(fields))
end

--- Gives the recipe of a frame if all its files are as they were saved.
---@param frame_files luar.FrameFiles
---@return luar.Recipe?
function Store:verify(frame_files)
  local fields = read_recipe(frame_files)
  if not fields then return nil end
  for i, path in ipairs(frame_files) do
    local recorded = fields[self.keys[i]]
    if not recorded or recorded ~= recipe.checksum(path) then return nil end
  end
  return fields
end

--- Whether publishing the frame would replace a file.
---@param frame integer
---@return boolean
function Store:is_occupied(frame)
  for _, path in ipairs(self:published(frame)) do
    if files.exists(path) then return true end
  end
  return false
end

local function move(from, to)
  local moved, problem = os.rename(from, to)
  if not moved then check.raise("cannot write %s: %s", to, problem) end
end

local function remove(frame_files)
  for _, path in ipairs(frame_files) do os.remove(path) end
  os.remove(frame_files.recipe)
end

local function make_backup_folder(beside)
  local number = 0
  local folder
  repeat
    number = number + 1
    folder = ("%sold-frames-%d"):format(beside:match("^.*/") or "", number)
  until not files.exists(folder)
  local made, problem = core.make_folder(folder, true)
  if not made then check.raise("cannot write %s", problem) end
  warn(("%s has no record of what it was drawn from, or was changed since: such frames are drawn again, "
    .. "and the old files are moved to %s"):format(beside, folder))
  return folder
end

--- Moves away the files of a frame that may be someone's work: with no recipe, or edited and readable.
---@param frame integer
function Store:back_up_unknown(frame)
  local published = self:published(frame)
  local fields = read_recipe(published) or {}
  for i, path in ipairs(published) do
    local recorded = fields[self.keys[i]]
    if files.exists(path) and (not recorded or recorded ~= recipe.checksum(path) and read_image(path)) then
      self.backup_folder = self.backup_folder or make_backup_folder(path)
      move(path, self.backup_folder .. "/" .. files.name_of(path))
    end
  end
end

--- A file that exists is copied over, which keeps its permissions and any link that leads to it.
---@param frame integer
function Store:publish(frame)
  local draft, published = self:draft(frame), self:published(frame)
  for i, path in ipairs(published) do
    (files.exists(path) and core.copy_file or move)(draft[i], path)
  end
  move(draft.recipe, published.recipe)
  remove(draft)
end

---@param frame integer
function Store:remove_draft(frame)
  remove(self:draft(frame))
end

--- Deletes published frames, and the hidden folder if it is then empty.
---@param first integer
---@param last integer
function Store:discard(first, last)
  for frame = first, last do remove(self:published(frame)) end
  os.remove(self.folder)
end

--- Deletes every frame that is as its recipe says, with the passes that it lists. Other files are left.
---@param is_needed fun(path: string): boolean spares a file
function Store:discard_recorded(is_needed)
  for _, name in ipairs(core.list_folder(self.folder)) do
    local frame, kind = name:match("^(%d+)%.(.*)recipe$")
    local fields, passes = frame and read_recipe{ recipe = self.folder .. "/" .. name }, {}
    if fields then
      for pass in (fields.passes or ""):gmatch("%a+") do passes[#passes + 1] = pass end
      local store, number = Store.new(self.pattern, passes), tonumber(frame) --[[@as integer]]
      local frame_files = kind == "" and store:published(number) or store:draft(number)
      for i, path in ipairs(frame_files) do
        if fields[store.keys[i]] == recipe.checksum(path) and not is_needed(path) then os.remove(path) end
      end
      os.remove(frame_files.recipe)
    end
  end
  os.remove(self.folder)
end

return Store
