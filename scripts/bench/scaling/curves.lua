--- Lathes, tori and distance fields.
local luar = require "luar"
local scatter = require "scaling.scatter"

local sin, cos = math.sin, math.cos

local POVRAY_VASE = [[
#macro Vase(Points)
  sor { Points + 2
    #for (I, -1, Points)
      #local H = I / (Points - 1);
      , <0.4 + 0.15 * sin(7 * H) + 0.01 * sin(90 * H), H>
    #end
  }
#end
]]

local function vase(points)
  local profile = {}
  for i = 1, points do
    local height = (i - 1) / (points - 1)
    profile[i] = { 0.4 + 0.15 * sin(7 * height) + 0.01 * sin(90 * height), height }
  end
  return luar.lathe{ profile = profile }
end

local urn = { name = "urn", count = 200, povray = POVRAY_VASE .. "object { Vase(Count) scale 5 }" }

function urn.fill(scene, count)
  scene:add(vase(count):scale(5))
end

local goblet = { name = "goblet", count = 50 }
goblet.povray = POVRAY_VASE .. "object { Vase(Count) scale 5 material { Glass } }"

function goblet.fill(scene, count)
  scene:add(vase(count):scale(5):with(luar.material.glass{ ior = 1.5 }))
end

local vases = { name = "vases", count = 1000, povray = POVRAY_VASE .. [[
#declare One = Vase(12)
#for (I, 1, Count) object { One scale 4 / pow(Count, 1 / 3) translate Spot(I) } #end]] }

function vases.fill(scene, count)
  local one = vase(12):scale(4 / count ^ (1 / 3))
  for i = 1, count do scene:add(one:translate(scatter.spot(i):unpack())) end
end

local mail = { name = "mail", count = 2000, povray = [[
#declare Side = ceil(sqrt(Count));
#for (I, 0, Count - 1)
  #local Row = div(I, Side);
  torus { 0.45, 0.08 rotate (mod(Row, 2) * 60 - 30) * z
    translate <mod(I, Side) * 0.7 + mod(Row, 2) * 0.35, 1, Row * 0.55> scale 14 / Side translate <-5, 0, -4>
    finish { ambient 0 diffuse 0 reflection 0.8 } }
#end]] }

function mail.fill(scene, count)
  local side = math.ceil(math.sqrt(count))
  local ring = luar.torus{ major = 0.45, minor = 0.08, material = luar.material.mirror{ color = 0.8 } }
  for i = 0, count - 1 do
    local row = i // side
    local linked = ring:rotate(row % 2 * 60 - 30, { 0, 0, 1 })
      :translate(i % side * 0.7 + row % 2 * 0.35, 1, row * 0.55)
    scene:add(linked:scale(14 / side):translate(-5, 0, -4))
  end
end

-- A ball of about `count` cells.
local gyroid = { name = "gyroid", count = 100, povray = [[
#declare K = pow(Count, 1 / 3);
isosurface {
  function { max(sqrt(x * x + y * y + z * z) - 3,
    (abs(sin(K * x) * cos(K * y) + sin(K * y) * cos(K * z) + sin(K * z) * cos(K * x)) - 0.3) / (1.8 * K)) }
  contained_by { box { -3.1, 3.1 } } max_gradient 1 translate 3 * y
}]] }

function gyroid.fill(scene, count)
  local k = count ^ (1 / 3)
  local function distance(p)
    local x, y, z = k * p.x, k * p.y, k * p.z
    local wall = math.abs(sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x)) - 0.3
    return math.max(p:length() - 3, wall / (1.8 * k))
  end
  local bounds = { { -3.1, -3.1, -3.1 }, { 3.1, 3.1, 3.1 } }
  scene:add(luar.sdf{ distance = distance, bounds = bounds }:translate(0, 3, 0))
end

local pebbles = { name = "pebbles", count = 300, povray = [[
#declare One = isosurface {
  function { 0.7 * (sqrt(x * x + y * y + z * z) - 1 + 0.1 * sin(4 * x) * sin(4 * y) * sin(4 * z)) }
  contained_by { box { -1.1, 1.1 } } max_gradient 1
}
#for (I, 1, Count) object { One scale 2.5 / pow(Count, 1 / 3) translate Spot(I) } #end]] }

function pebbles.fill(scene, count)
  local one = luar.sdf{
    distance = function(p)
      return 0.7 * (p:length() - 1 + 0.1 * sin(4 * p.x) * sin(4 * p.y) * sin(4 * p.z))
    end,
    bounds = { { -1.1, -1.1, -1.1 }, { 1.1, 1.1, 1.1 } },
  }:scale(2.5 / count ^ (1 / 3))
  for i = 1, count do scene:add(one:translate(scatter.spot(i):unpack())) end
end

return { urn, goblet, vases, mail, gyroid, pebbles }
