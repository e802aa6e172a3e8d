--- Reads shard files, and finds what keeps a list of them from making one picture.
local core = require "luar.core"
local recipe = require "luar.shard.recipe"
local thumbnail = require "luar.shard.thumbnail"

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
shard.LAYERS = { depth = 2, normal = 3, albedo = 4, object = 5 }

--- Checks the whole file.
---@param path string
---@return luar.Shard?
---@return string? problem
function shard.read(path)
  local ok, found = pcall(core.read_shard, path)
  if not ok then return nil, tostring(found) end
  found.path, found.recipe = path, recipe.parse(found.recipe)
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
  if thumbnail.are_alike(one.recipe["note thumbnail"], model.recipe["note thumbnail"]) then return nil end
  return "its scene came out differently from the same files (does it depend on the clock, the environment, "
    .. "the order of pairs, or a module from elsewhere?)"
end

--- One of the kind that there are most of.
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

--- As in "shards 2, 5-9 of 16 are missing".
local function name_missing(by_number, count)
  local runs, total, first = {}, 0, nil
  for number = 1, count do
    if not by_number[number] then first, total = first or number, total + 1 end
    if first and (number == count or by_number[number + 1]) then
      runs[#runs + 1], first = first == number and number or first .. "-" .. number, nil
    end
  end
  local format = total == 1 and "shard %s of %d is missing" or "shards %s of %d are missing"
  return total > 0 and format:format(table.concat(runs, ", "), count) or nil
end

---@class luar.ShardSurvey
---@field shards table<integer, luar.Shard> the sound ones, by number
---@field rejects string[] the paths of the others
---@field problems string[] none if the shards make a picture

---@param paths string[]
---@return luar.ShardSurvey
function shard.survey(paths)
  local readable, by_number, rejects, problems = {}, {}, {}, {}
  local function reject(path, problem)
    rejects[#rejects + 1], problems[#problems + 1] = path, problem
  end
  for _, path in ipairs(paths) do
    local one, problem = shard.read(path)
    if one then readable[#readable + 1] = one else reject(path, problem) end
  end
  local model = find_model(readable)
  for _, one in ipairs(readable) do
    local cause, twin = why_foreign(one, model), by_number[one.number]
    if cause then
      reject(one.path, ("%s is foreign to %s: %s"):format(one.path, model.path, cause))
    elseif twin then
      local format = "shard %d of %d is repeated: %s and %s"
      problems[#problems + 1] = format:format(one.number, one.count, twin.path, one.path)
    else
      by_number[one.number] = one
    end
  end
  problems[#problems + 1] = model and name_missing(by_number, model.count)
  return { shards = by_number, rejects = rejects, problems = problems }
end

return shard
