--- Images in the place of a material's functions.
local check = require "luar.check"
local core = require "luar.core"

local image_maps = {}

--- By role. Each takes an image, and returns the function that it stands for.
local MAKERS = {}

function MAKERS.color(image)
  return function(_, hit) return (image:sample(hit.uv.u, hit.uv.v)) end
end

function MAKERS.number(image)
  return function(_, hit)
    local color = image:sample(hit.uv.u, hit.uv.v)
    return (color.x + color.y + color.z) / 3
  end
end

function MAKERS.opacity(image)
  if core.is_image_opaque(image) then return MAKERS.number(image) end
  return function(_, hit) return (select(2, image:sample(hit.uv.u, hit.uv.v))) end
end

--- A normal map holds data, however it was opened.
function MAKERS.normal(image)
  local data = core.image_as_data(image)
  return function(_, hit) return data:sample(hit.uv.u, hit.uv.v) * 2 - 1 end
end

--- Whatever is not an image is returned as it is.
---@param value any
---@param role string one of those above, for an image
---@return any
function image_maps.function_of(value, role)
  return getmetatable(value) == "luar.image" and MAKERS[role](value) or value
end

--- Takes an image or a function, as well as what another reader takes, and gives a function for either.
---@param read? luar.Reader
---@param role string
---@return luar.Reader
function image_maps.reader(read, role)
  return function(value)
    value = image_maps.function_of(value, role)
    if type(value) == "function" then return check.called(value) end
    if not read then return nil, "an image or a function" end
    local constant, expected = read(value)
    return constant, expected and expected .. ", an image or a function"
  end
end

return image_maps
