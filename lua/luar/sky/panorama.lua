--- A sky from an equirectangular image, turned and scaled.
local check = require "luar.check"
local image = require "luar.image"
local sky = require "luar.sky"
local vec3 = require "luar.vec3"

---@class luar.PanoramaFields
---@field image luar.Image|string or its path
---@field rotate? number degrees about y, in the sense of `shape:rotate`
---@field intensity? number

local function is_image_or_path(value)
  return type(value) == "string" or getmetatable(value) == "luar.image"
end

local SCHEMA = {
  image = check.that(is_image_or_path, "an image or its path"),
  rotate = check.number,
  intensity = check.nonnegative,
}

---@param options luar.PanoramaFields
---@return fun(direction: luar.Vec3): luar.Vec3
return function(options)
  local fields = check.fields("luar.panorama", options, SCHEMA)
  local picture = check.value("luar.panorama", "image", SCHEMA.image, fields.image)
  local radiance = sky.panorama(type(picture) == "string" and image.load(picture) or picture)
  local angle, intensity = math.rad(fields.rotate or 0), fields.intensity or 1
  local cosine, sine = math.cos(angle), math.sin(angle)
  return function(d)
    return radiance(vec3(cosine * d.x - sine * d.z, d.y, sine * d.x + cosine * d.z)) * intensity
  end
end
