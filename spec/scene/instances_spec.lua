--- After 20,000 faces of one shape have been copied, further copies share one BVH.
local luar = require "luar"
local pictures = require "spec.support.pictures"
local props = require "spec.support.props"

local material, shapes = luar.material, props.PRIMITIVES

local by_point = material.matte{ color = function(p) return p * 0.15 + 0.5 end }
local by_uv = material.matte{ color = function(_, hit) return { hit.uv.x, hit.uv.y, 0.5 } end }
local bumpy = material.plastic{ bump = function(p, hit) return 0.05 * math.sin(9 * p.x + 9 * hit.uv.y) end }

--- Of 200 faces or more. `special` is the material of one member.
local function ornament(special)
  local members = {
    shapes.sphere:with(by_point):translate(-2, 0, 0),
    shapes.box:with(by_uv):rotate(30, { 1, 1, 0 }),
    shapes.torus:with(bumpy):translate(2, 0, 0),
    shapes.die:translate(-2, 0, 2),
    shapes.cylinder:with(special):translate(0, 0, 2),
    props.grid(1.5, 0, 2, by_point):translate(2, 0, 2),
  }
  for i = 1, 200 do table.insert(members, shapes.sphere:scale(0.1):translate(i / 40 - 2.5, 0, -1.5)) end
  return luar.group(members)
end

local function expect_same_as_copy(shape, place, options)
  local function draw(unseen)
    local contents = { luar.plane{ point = { 0, -1.5, 0 } }, luar.light.sun{}, sky = 0.2,
                       camera = luar.camera{ eye = { 1, 7, 8 } } }
    for i = 1, unseen do contents[#contents + 1] = shape:translate(i, -9, 0) end
    contents[#contents + 1] = place(shape)
    return pictures.draw(contents, pictures.with({ size = { 64, 64 } }, options or {}))
  end
  pictures.expect_alike(draw(0), draw(105), 0.01, 4)
end

describe("an instance looks like a copy", function()
  local PLACINGS = {
    ["where it stands"] = function(shape) return shape end,
    ["turned and stretched"] = function(shape) return shape:rotate(40, { 1, 3, 0 }):scale(1.2, 0.7, 0.9) end,
    mirrored = function(shape) return shape:scale(-1, 1, 1) end,
    repainted = function(shape) return shape:translate(0.3, 0, 0):with(by_point):scale(0.8) end,
    ["repainted by uv"] = function(shape) return shape:with(by_uv) end,
    ["repainted as glass"] = function(shape) return shape:with(material.glass{}) end,
    ["filled in by a group"] = function(shape)
      return luar.group{ shape:translate(0.3, 0, 0), material = by_point }:rotate(20, { 0, 1, 0 })
    end,
  }
  for name, place in pairs(PLACINGS) do
    it(name, function() expect_same_as_copy(ornament(material.gold()), place) end)
  end

  local SPECIALS = { glass = material.glass{ absorption = 1 }, veil = material.matte{ opacity = 0.5 },
                     lamp = material.emissive{ intensity = 3 } }
  for name, special in pairs(SPECIALS) do
    it("when it holds a " .. name, function()
      local buried = name == "lamp" and { mode = "flat" } or nil
      expect_same_as_copy(ornament(special), PLACINGS.mirrored, buried)
    end)
  end
end)
