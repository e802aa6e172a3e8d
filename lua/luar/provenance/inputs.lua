--- The files that a scene has read so far, at load or later, and the outputs that must not replace them.
local core = require "luar.core"
local files = require "luar.files"
local sources = require "luar.sources"

--- One version of a file.
---@class luar.Input
---@field path string absolute
---@field real string with every link followed
---@field stamp string from just before it was read

---@class luar.Inputs
---@field changed? string a file that changed between being read and being hashed
---@field private scene? string the real path of the scene's file
---@field private folder? string the scene's, with its last slash
---@field private seen table<string, true> by path and stamp
---@field private identities table<string, true> the real path and the stamp of each input
---@field private outputs table<string, string> the paths of outputs that exist, by real path and by stamp
---@field private series table<string, true> the series of the inputs
---@field private unhashed luar.Input[]
---@field private checksums table<string, table<string, string>> by key in a recipe, and then by version
---@field private hashed table<string, true> by name in the project and checksum
---@field private hash integer
local Inputs = {}
Inputs.__index = Inputs

---@param scene_file string
---@return luar.Inputs
function Inputs.new(scene_file)
  local path = files.absolute(scene_file)
  return setmetatable({
    scene = core.real_path(scene_file), folder = path and path:match("^.*/"),
    seen = {}, identities = {}, outputs = {}, series = {},
    unhashed = {}, checksums = {}, hashed = {}, hash = 0,
  }, Inputs)
end

--- What clip.0001.png and clip.0002.png have in common.
local function series_of(real)
  return (real:gsub("%d+", "#"))
end

local function refuse(output)
  error(("the scene reads %s, so name another file with -o"):format(output), 0)
end

--- The real path still matches after the file is edited, and the stamp matches its hard links.
---@private
function Inputs:add(path, stamp)
  local real, version = core.real_path(path), path .. "\0" .. stamp
  if not real or self.seen[version] then return end
  self.seen[version], self.identities[real] = true, true
  self.series[series_of(real)] = true
  if stamp ~= "" then self.identities[stamp] = true end
  table.insert(self.unhashed, { path = files.absolute(path) or real, real = real, stamp = stamp })
  local output = self.outputs[real] or self.outputs[stamp]
  if output then refuse(output) end
end

--- Calls a function that may run the scene's code, and adds the files that it reads.
---@param action function
---@return any ... its results
function Inputs:track(action, ...)
  local stamps = {}
  local results
  do
    local _ <close> = sources.record(stamps)
    results = table.pack(action(...))
  end
  for path, stamp in pairs(stamps) do
    if stamp then self:add(path, stamp) end
  end
  return table.unpack(results, 1, results.n)
end

--- Whether the scene has read this file, under any name.
---@param path string
---@return boolean
function Inputs:include(path)
  return self.identities[core.file_stamp(path)] or self.identities[core.real_path(path)] or false
end

--- Declares an output. Raises an error if the scene has read the file that is there, or as soon as it does.
---@param path string
function Inputs:guard(path)
  local real = core.real_path(path)
  if not real then return end
  if self:include(path) then refuse(path) end
  self.outputs[real], self.outputs[core.file_stamp(path)] = path, path
end

--- Whether an output that exists differs from an input only in its numbers.
---@return boolean
function Inputs:has_output_in_series()
  for identity in pairs(self.outputs) do
    if self.series[series_of(identity)] then return true end
  end
  return false
end

--- A name that stays the same when the project is moved.
---@private
function Inputs:name_in_project(input)
  if input.real == self.scene then return "" end
  local is_inside = self.folder and input.path:sub(1, #self.folder) == self.folder
  return is_inside and input.path:sub(#self.folder + 1) or files.name_of(input.path)
end

---@private
function Inputs:add_checksum(input, checksum)
  local recipe = require "luar.provenance.recipe"
  if core.file_stamp(input.real) ~= input.stamp then
    self.changed = input.path
    checksum = checksum .. " after " .. input.stamp -- so that it matches no other run
  end
  local key = input.real == self.scene and "scene" or recipe.key_of_file(input.path)
  self.checksums[key] = self.checksums[key] or {}
  self.checksums[key][input.real .. "\0" .. checksum] = checksum
  local entry = self:name_in_project(input) .. "\0" .. checksum
  -- A sum does not depend on the order of reading.
  if not self.hashed[entry] then self.hashed[entry], self.hash = true, self.hash + recipe.hash(entry) end
end

--- Hashes the files that are new. It is left until asked for, as a single picture does not need it.
function Inputs:hash_new_files()
  for _, input in ipairs(self.unhashed) do
    local checksum = require("luar.provenance.recipe").checksum(input.real)
    if checksum then self:add_checksum(input, checksum) end
  end
  self.unhashed = {}
end

--- Fields of a recipe, with the checksum of each file.
---@return luar.Recipe
function Inputs:itemized()
  self:hash_new_files()
  local fields = {}
  for key, versions in pairs(self.checksums) do
    local list = {}
    for _, checksum in pairs(versions) do list[#list + 1] = checksum end
    table.sort(list)
    fields[key] = table.concat(list, ",")
  end
  return fields
end

--- One field for them all, which stays short when each of thousands of frames reads another file.
---@return luar.Recipe
function Inputs:summarized()
  self:hash_new_files()
  return { inputs = ("%016x"):format(self.hash) }
end

return Inputs
