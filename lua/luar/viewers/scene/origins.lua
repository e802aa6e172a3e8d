--- Where a script made each shape and material, and what it called them.
local core = require "luar.core"
local files = require "luar.files"
local finally = require "luar.finally"
local source_line = require "luar.viewers.source_line"
local srgb = require "luar.srgb"

---@class luar.Origin
---@field key string the same for all that one call made
---@field called string what the script called, such as "sphere" or "bor"
---@field within string the name of the function that it was in, or ""
---@field line integer
---@field path string

local origins = {}

local recorded = core.record_origins(false)

--- Records until the result is closed.
---@return table
function origins.record()
  core.record_origins(true)
  return finally(function() core.record_origins(false) end)
end

--- What the library makes as it is loaded has none.
---@param object luar.Shape|luar.Material
---@return luar.Origin?
function origins.of(object)
  local key = recorded[object]
  local called, within, line, path = (key or ""):match("^(.-)\n(.-)\n(%d+)\n(.*)$")
  if not called or called == "require" then return nil end
  return { key = key, called = called, within = within, line = math.tointeger(line), path = path }
end

--- The shape that a slot was first given. A scene keeps only a copy of a simple one.
---@param scene luar.Scene
---@param slot integer
---@return luar.Shape?
function origins.original(scene, slot)
  return (recorded[scene.world] or {})[slot]
end

---@param origin luar.Origin
---@return string
function origins.place(origin)
  return ("%s:%d"):format(files.name_of(origin.path), origin.line)
end

--- The variable that a line assigns to, or the function that it returns from.
---@param origin luar.Origin
---@return string? name
---@return string? rest of the line
function origins.name(origin)
  local line = source_line(origin.path, origin.line) or ""
  local name, rest = line:gsub("^local%s+", ""):match("^([%a_][%w_.]*)[%w_,%s]*=([^=].*)")
  if name then return name, rest end
  rest = origin.within ~= "" and line:match("^return%s(.*)") or nil
  return rest and origin.within, rest
end

local function hex(color)
  local function byte(linear) return math.floor(255 * srgb.from_linear(math.min(linear, 1)) + 0.5) end
  return ("#%02x%02x%02x"):format(byte(color.x), byte(color.y), byte(color.z))
end

--- Such as "IVORY: principled #eadfc8", and where it was made.
---@param material? luar.Material
---@return string description
---@return string? place
function origins.describe_material(material)
  if not material then return "the default grey" end
  local origin = origins.of(material)
  local kind, color = core.describe_material(material)
  local text = origin and origin.called ~= "" and origin.called or kind
  if color and kind ~= "emissive" and kind ~= "volume" then text = text .. " " .. hex(color) end
  if not origin then return text end
  local name, rest = origins.name(origin)
  local assigned = rest and rest:match("^%s*[%w_.]-([%w_]+)%s*[({]")
  local is_own_name = assigned == origin.called and name ~= "material"
  return is_own_name and name .. ": " .. text or text, origins.place(origin)
end

return origins
