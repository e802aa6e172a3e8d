--- A list of OSPRay objects, in the binary form that ospray.c reads.
local harness = require "harness"

local RECORD = "c32c32I4I4"
---@type table<string, [string, integer]>
local LAYOUTS = {
  bool = { "I4", 1 }, int = { "i4", 1 }, uint = { "I4", 1 }, float = { "f", 1 },
  box1f = { "f", 2 }, vec3f = { "f", 3 }, vec4f = { "f", 4 }, vec3ui = { "I4", 3 },
}
local OBJECT = { "T", 1 }

---@class bench.OsprayJob
---@field count integer
local Job = {}
Job.__index = Job

---@return bench.OsprayJob
function Job.new()
  return setmetatable({ count = 0 }, Job)
end

local function pack(format, value, pieces)
  if type(value) == "string" then
    pieces[#pieces + 1] = value
  elseif type(value) == "number" then
    pieces[#pieces + 1] = format:pack(value)
  else
    for _, item in ipairs(value.x and { value:unpack() } or value) do pack(format, item, pieces) end
  end
  return pieces
end

--- Keys are as "vec3f position", or "uint[] index" for an array. Values are numbers, vectors, packed
--- strings, or lists of those. An empty array is left out.
---@param kind string
---@param subtype string
---@param parameters table<string, any>
---@return integer object
function Job:add(kind, subtype, parameters)
  table.insert(self, RECORD:pack(kind, subtype, 0, 0))
  for key, value in pairs(parameters) do
    local type, brackets, name = key:match("^(%w+)(%S*) (.*)")
    local layout = LAYOUTS[type] or OBJECT
    local format, width = layout[1], layout[2]
    local pieces = pack(format, value, {})
    local bytes = table.concat(pieces)
    local count = brackets == "" and 0 or #bytes // (width * format:packsize())
    if pieces[1] then table.insert(self, RECORD:pack(name, type, count, #bytes) .. bytes) end
  end
  self.count = self.count + 1
  return self.count - 1
end

--- The last three objects are the renderer, the camera and the world.
---@param path string
---@return string path
function Job:save(path)
  return harness.write(path, ("T"):pack(self.count) .. table.concat(self))
end

return Job
