--- Wavefront OBJ models. C reads the geometry, and this gives it the materials of its libraries.
local core = require "luar.core"
local files = require "luar.files"
local mtl = require "luar.formats.mtl"
local new_texture_cache = require "luar.formats.texture_cache"
local references = require "luar.formats.references"
local surface = require "luar.formats.surface"

--- A `mtllib` line names one file, which may have spaces in its name, or several.
local function library_names(folder, line)
  if #line > references.LONGEST_NAME or references.find(folder, line) then return { line } end
  local names = {}
  local rest = (line .. " "):gsub("%s*(.-%.[Mm][Tt][Ll])%s", function(name)
    names[#names + 1] = name
    return ""
  end)
  for word in rest:gsub("#.*", ""):gmatch("%S+") do names[#names + 1] = word end
  return names
end

--- Returns the surfaces by name, the first library to have a name winning, and whether every library was
--- found.
local function read_libraries(path, lines)
  local folder, surfaces, complete = files.folder_of(path), {}, true
  for _, line in ipairs(lines) do
    for _, name in ipairs(library_names(folder, line)) do
      local library = references.find(folder, name)
      if not library then
        warn(("%s: cannot find the material library '%s'"):format(path, name))
        complete = false
      end
      for key, found in pairs(library and mtl.read(library) or {}) do
        surfaces[key] = surfaces[key] or found
      end
    end
  end
  return surfaces, complete
end

local obj = {}

---@param path string
---@return luar.Shape
function obj.shape(path)
  local model, part_names, libraries = core.read_obj(path)
  local surfaces, complete = read_libraries(path, libraries)
  local parts, unknown = {}, {}
  for i, name in ipairs(part_names) do
    parts[i] = surfaces[name] or surfaces[mtl.without_comment(name)] or false
    if not parts[i] and name ~= "" then unknown[#unknown + 1] = name end
  end
  if complete and #unknown > 0 then
    local others = #unknown > 1 and (" or %d more"):format(#unknown - 1) or ""
    warn(("%s: no library has the material '%s'%s"):format(path, unknown[1], others))
  end
  return surface.apply_materials(model, parts, new_texture_cache())
end

return obj
