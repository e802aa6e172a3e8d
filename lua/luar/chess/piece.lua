--- What the pieces share. A piece stands on the origin, and a square of the board is one unit wide.
local check = require "luar.check"
local luar = require "luar"

local COUNT = check.integer(0, 100000)

local piece = {}

---@alias luar.chess.Piece fun(options?: { material?: luar.Material }): luar.Shape

--- Makes a shape into a constructor, to be called as `chess.pawn{ material = ... }` is. Parts that
--- have a material of their own keep it.
---@param name string for error messages, and for `luar view`
---@param shape luar.Shape
---@return luar.chess.Piece
function piece.new(name, shape)
  check.value("piece.new", "the name", check.string, name)
  check.value("piece.new", "the shape", check.shape, shape)
  return check.public(function(options)
    local material = check.fields("chess." .. name, options, { material = check.material }).material
    return luar.group{ shape, material = material, name = name }
  end)
end

--- The turned foot of a piece: a plinth and a cushion, up to a flat top that is 0.68 times as wide.
---@param radius number
---@return luar.Shape foot
---@return number height
function piece.foot(radius)
  check.value("piece.foot", "the radius", check.positive, radius)
  local foot = luar.lathe{ profile = {
    { 1, 0 }, { 1, 0.12 }, { 1, 0.12 }, { 0.94, 0.15 }, { 0.94, 0.15 },
    { 0.98, 0.24 }, { 0.88, 0.38 }, { 0.68, 0.48 }, { 0.68, 0.48 }, { 0.68, 0.54 },
  } }
  return foot:scale(radius), 0.54 * radius
end

--- A round-edged ring, such as sits under a piece's head.
---@param y number
---@param radius number
---@param thickness number
---@return luar.Shape
function piece.collar(y, radius, thickness)
  check.value("piece.collar", "y", check.number, y)
  check.value("piece.collar", "the radius", check.positive, radius)
  check.value("piece.collar", "the thickness", check.positive, thickness)
  return luar.sphere():scale(radius, thickness / 2, radius):translate(0, y, 0)
end

--- Copies of a shape, spaced evenly round the y axis.
---@param count integer
---@param shape luar.Shape
---@return luar.Shape
function piece.around(count, shape)
  count = check.value("piece.around", "the count", COUNT, count)
  check.value("piece.around", "the shape", check.shape, shape)
  local copies = {}
  for i = 1, count do copies[i] = shape:rotate(360 * i / count, { 0, 1, 0 }) end
  return luar.group(copies)
end

return check.publish(piece)
