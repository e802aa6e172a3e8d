--- Models to and from the Neutral File Format.
local Model = require "scenes.model"
local Text = require "scenes.text"
local vec3 = require("luar").vec3

local nff = {}

local function write_polygon(text, polygon)
  text:line("$ $", polygon.normals and "pp" or "p", #polygon.points)
  for i, point in ipairs(polygon.points) do
    text:line("$ $", point, polygon.normals and polygon.normals[i] or "")
  end
end

--- Shapes are grouped by their material.
---@param model bench.Model
---@param path string
---@return string path
function nff.write(model, path)
  local text, by_material = Text.new(" "), {}
  text:line("v\nfrom $\nat $\nup $\nangle $\nhither 0.01\nresolution 512 512\nb $",
    model.eye, model.target, model.up, model.fov, model.sky)
  for _, light in ipairs(model.lights) do text:line("l $ $", light.position, light.color) end
  for i, m in ipairs(model.materials) do
    by_material[i] = Text.new(" ")
    by_material[i]:line("f $ $ $ $ $ $", m.color, m.diffuse, m.specular, m.shine, m.transmit, m.ior)
  end
  for _, s in ipairs(model.spheres) do by_material[s.material]:line("s $ $", s.center, s.radius) end
  for _, c in ipairs(model.cones) do
    by_material[c.material]:line("c\n$ $\n$ $", c.from, c.from_radius, c.to, c.to_radius)
  end
  for _, polygon in ipairs(model.polygons) do write_polygon(by_material[polygon.material], polygon) end
  for _, part in ipairs(by_material) do text:line("$", tostring(part)) end
  return text:save(path)
end

local function read_polygon(model, numbers, stride)
  local points, normals = {}, {}
  for i = 1, numbers[1] do
    local first = 2 + (i - 1) * stride
    points[i] = vec3(table.unpack(numbers, first, first + 2))
    normals[i] = stride == 6 and vec3(table.unpack(numbers, first + 3, first + 5)) or nil
  end
  model:polygon(points, normals[1] and normals)
end

--- Each takes the numbers that follow its word.
local READERS = {
  from = function(model, n) model.eye = vec3(n[1], n[2], n[3]) end,
  at = function(model, n) model.target = vec3(n[1], n[2], n[3]) end,
  up = function(model, n) model.up = vec3(n[1], n[2], n[3]) end,
  angle = function(model, n) model.fov = n[1] end,
  b = function(model, n) model.sky = n end,
  l = function(model, n) model:light(vec3(n[1], n[2], n[3]), n[4] and { n[4], n[5], n[6] }) end,
  f = function(model, n)
    model:paint{
      color = { n[1], n[2], n[3] },
      diffuse = n[4], specular = n[5], shine = n[6], transmit = n[7], ior = n[8],
    }
  end,
  s = function(model, n) model:sphere(vec3(n[1], n[2], n[3]), n[4]) end,
  c = function(model, n) model:cone(vec3(n[1], n[2], n[3]), n[4], vec3(n[5], n[6], n[7]), n[8]) end,
  p = function(model, n) read_polygon(model, n, 3) end,
  pp = function(model, n) read_polygon(model, n, 6) end,
}

--- For a file that luar has accepted.
---@param text string
---@return bench.Model
function nff.parse(text)
  local model, read, numbers = Model.new{}, nil, {}
  model:paint{ color = { 1, 1, 1 }, diffuse = 1, specular = 0, shine = 1, transmit = 0, ior = 1 }
  for word in (text:gsub("#[^\n]*", "") .. " end"):gmatch("%S+") do
    if tonumber(word) then
      numbers[#numbers + 1] = tonumber(word)
    else
      if read then read(model, numbers) end
      read, numbers = READERS[word:lower()], {}
    end
  end
  assert(model.eye and model.target and model.fov, "an NFF file needs a view to be timed")
  return model
end

return nff
