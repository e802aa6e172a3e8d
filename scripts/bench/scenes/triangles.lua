--- Cuts polygons into triangles, for the renderers that take nothing else.
local vec3 = require("luar").vec3

local function turn(a, b, c, normal)
  return (b - a):cross(c - a):dot(normal)
end

local function is_ear(points, left, at, normal)
  local a, b, c = points[left[(at - 2) % #left + 1]], points[left[at]], points[left[at % #left + 1]]
  if turn(a, b, c, normal) <= 0 then return false end
  for offset = 2, #left - 2 do
    local p = points[left[(at + offset - 1) % #left + 1]]
    if turn(a, b, p, normal) >= 0 and turn(b, c, p, normal) >= 0 and turn(c, a, p, normal) >= 0 then
      return false
    end
  end
  return true
end

local function clip_ears(polygon, triangles)
  local points, normals, left, normal = polygon.points, polygon.normals, {}, vec3(0, 0, 0)
  for i, point in ipairs(points) do left[i], normal = i, normal + point:cross(points[i % #points + 1]) end
  local at, tried = 1, 0
  while #left >= 3 do
    if tried == #left or is_ear(points, left, at, normal) then -- a degenerate polygon may have no ear
      local a, b, c = left[(at - 2) % #left + 1], left[at], left[at % #left + 1]
      table.insert(triangles, {
        points = { points[a], points[b], points[c] },
        normals = normals and { normals[a], normals[b], normals[c] },
        material = polygon.material,
      })
      table.remove(left, at)
      tried = -1
    end
    at, tried = at % #left + 1, tried + 1
  end
end

---@param polygons bench.Polygon[]
---@return bench.Polygon[]
return function(polygons)
  local triangles = {}
  for _, polygon in ipairs(polygons) do clip_ears(polygon, triangles) end
  return triangles
end
