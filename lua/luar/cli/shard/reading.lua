--- Reads shard files, and finds what keeps a list of them from making one picture.
local core = require "luar.core"
local recipe = require "luar.provenance.recipe"

---@class luar.Shard
---@field path string
---@field number integer from 1
---@field count integer
---@field width integer
---@field height integer
---@field sides integer[] of each layer's tiles; 0 where there is no layer
---@field recipe luar.Recipe

local shard = {}

--- A file's first layer is the picture, and these follow.
shard.LAYERS = { depth = 2, normal = 3, albedo = 4, object = 5, element = 6, guide = 7, moments = 8 }

--- Checks the whole file.
---@param path string
---@return luar.Shard?
---@return string? problem
function shard.read(path)
  local ok, found = pcall(core.read_shard, path)
  if not ok then return nil, tostring(found) end
  found.path, found.recipe = path, recipe.parse(found.text)
  return found
end

local function layout_of(one)
  return ("%d %d %s"):format(one.width, one.height, table.concat(one.sides, " "))
end

local function why_foreign(one, model)
  if one.count ~= model.count then return ("it is one of %d, not of %d"):format(one.count, model.count) end
  local difference = recipe.difference(one.recipe, model.recipe)
  if difference then return difference end
  if layout_of(one) ~= layout_of(model) then return "its tiles are laid out differently" end
end

--- A shard of the largest group that match each other.
local function find_model(shards)
  local kinds, best = {}, nil
  for _, one in ipairs(shards) do
    local own
    for _, kind in ipairs(kinds) do own = own or not why_foreign(one, kind.model) and kind end
    if not own then
      own = { model = one, votes = 0 }
      kinds[#kinds + 1] = own
    end
    own.votes = own.votes + 1
    if not best or own.votes > best.votes then best = own end
  end
  return best and best.model
end

--- As in "2, 5-9".
---@param numbers integer[] rising
---@return string
function shard.format_runs(numbers)
  local runs, first = {}, nil
  for i, number in ipairs(numbers) do
    first = first or number
    if numbers[i + 1] ~= number + 1 then
      runs[#runs + 1], first = first == number and number or first .. "-" .. number, nil
    end
  end
  return table.concat(runs, ", ")
end

local function name_missing(by_number, count)
  local missing = {}
  for number = 1, count do
    if not by_number[number] then missing[#missing + 1] = number end
  end
  local format = missing[2] and "shards %s of %d are missing" or "shard %s of %d is missing"
  return missing[1] and format:format(shard.format_runs(missing), count)
end

---@param paths string[]
---@return table<integer, luar.Shard> shards the valid ones, by number
---@return string[] problems none if they make a picture
function shard.gather(paths)
  local readable, by_number, problems = {}, {}, {}
  for _, path in ipairs(paths) do
    local one, problem = shard.read(path)
    if one then readable[#readable + 1] = one else problems[#problems + 1] = problem end
  end
  local model = find_model(readable)
  for _, one in ipairs(readable) do
    local cause, twin = why_foreign(one, model), by_number[one.number]
    if cause then
      problems[#problems + 1] = ("%s is foreign to %s: %s"):format(one.path, model.path, cause)
    elseif twin then
      local format = "shard %d of %d is repeated: %s and %s"
      problems[#problems + 1] = format:format(one.number, one.count, twin.path, one.path)
    else
      by_number[one.number] = one
    end
  end
  problems[#problems + 1] = model and name_missing(by_number, model.count)
  return by_number, problems
end

return shard
