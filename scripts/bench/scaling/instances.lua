--- Many instances, and shapes with loose bounding boxes.
local luar = require "luar"
local scatter = require "scaling.scatter"

local chance, spot, vec3 = scatter.chance, scatter.spot, luar.vec3

local LEAVES = 1000

local POVRAY_TREE = [[
#macro Leaves()
  #for (I, 1, 1000)
    #local P = Spot(I) * <0.1, 1 / 3, 0.1>;
    #local P = P * <1 - P.y, 1, 1 - P.y> + 0.3 * y;
    Leaf(P, I)
  #end
#end
#macro Plant(Crown)
  #local Tree = union { cylinder { 0, y, 0.03 } object { Crown } }
  #for (I, 1, Count)
    object { Tree rotate I * y scale 14 / sqrt(Count) translate Spot(I) * <1, 0, 1> }
  #end
#end
]]

local function leaf_place(i)
  local p = spot(i) * vec3(0.1, 1 / 3, 0.1)
  return vec3(p.x * (1 - p.y), p.y + 0.3, p.z * (1 - p.y))
end

local function plant(scene, count, crown)
  local tree = luar.group{ luar.cylinder{ from = { 0, 0, 0 }, to = { 0, 1, 0 }, radius = 0.03 }, crown }
  for i = 1, count do
    local at = spot(i)
    scene:add(tree:rotate(i, { 0, 1, 0 }):scale(14 / math.sqrt(count)):translate(at.x, 0, at.z))
  end
end

---@param corners fun(i: integer): luar.Vec3, luar.Vec3, luar.Vec3
local function loose_triangles(count, corners)
  local positions, indices = {}, {}
  for i = 1, count do
    for _, p in ipairs{ corners(i) } do
      table.move({ p:unpack() }, 1, 3, #positions + 1, positions)
      indices[#indices + 1] = #indices + 1
    end
  end
  return luar.mesh{ positions = positions, indices = indices }
end

local forest = { name = "forest", count = 1000, povray = POVRAY_TREE .. [[
#macro Leaf(P, I) triangle { P, P + Spot(I + 1) / 60, P + Spot(I + 2) / 60 } #end
Plant(mesh { Leaves() })]] }

function forest.fill(scene, count)
  plant(scene, count, loose_triangles(LEAVES, function(i)
    local p = leaf_place(i)
    return p, p + spot(i + 1) / 60, p + spot(i + 2) / 60
  end))
end

local orchard = { name = "orchard", count = 200, povray = POVRAY_TREE .. [[
#macro Leaf(P, I) sphere { P, 0.03 } #end
Plant(union { Leaves() })]] }

function orchard.fill(scene, count)
  local crown = {}
  for i = 1, LEAVES do crown[i] = luar.sphere{ center = leaf_place(i), radius = 0.03 } end
  plant(scene, count, luar.group(crown))
end

-- Tiny things on a floor that is a million times as wide.
local grit = { name = "grit", count = 10000, povray = [[
box { <-1e4, -1, -1e4>, <1e4, 0.01, 1e4> }
#for (I, 1, Count) sphere { Spot(I) * <1, 0, 1> + 0.02 * y, 0.01 } #end]] }

function grit.fill(scene, count)
  scene:add(luar.box{ center = { 0, -0.495, 0 }, size = { 2e4, 1.01, 2e4 } })
  for i = 1, count do
    local at = spot(i)
    scene:add(luar.sphere{ center = { at.x, 0.02, at.z }, radius = 0.01 })
  end
end

local bricks = { name = "bricks", count = 10000, povray = [[
#declare Half = 1.5 / pow(Count, 1 / 3);
#for (I, 1, Count) box { Spot(I) - Half, Spot(I) + Half } #end]] }

function bricks.fill(scene, count)
  for i = 1, count do scene:add(luar.box{ center = spot(i), size = 3 / count ^ (1 / 3) }) end
end

local wires = { name = "wires", count = 500, povray = [[
#for (I, 1, Count) cylinder { Spot(I), Spot(I + Count), 3 / Count } #end]] }

function wires.fill(scene, count)
  for i = 1, count do scene:add(luar.cylinder{ from = spot(i), to = spot(i + count), radius = 3 / count }) end
end

local hair = { name = "hair", count = 10000, povray = [[
#for (I, 1, Count)
  #local Root = vnormalize(Spot(I) - 1.5 * y);
  cone { Root * 2 + 2 * y, 100 / Count, Root * 4 + <Chance(I, 5), 2, 0>, 0 }
#end]] }

function hair.fill(scene, count)
  for i = 1, count do
    local root = (spot(i) - vec3(0, 1.5, 0)):unit()
    local from, to = root * 2 + vec3(0, 2, 0), root * 4 + vec3(chance(i, 5), 2, 0)
    scene:add(luar.cone{ from = from, to = to, radius = 100 / count })
  end
end

local straw = { name = "straw", count = 500, povray = [[
mesh { #for (I, 1, Count) triangle { Spot(I), Spot(I + Count), Spot(I) + 10 / Count } #end }]] }

function straw.fill(scene, count)
  scene:add(loose_triangles(count, function(i)
    return spot(i), spot(i + count), spot(i) + vec3(1, 1, 1) * (10 / count)
  end))
end

return { forest, orchard, grit, bricks, wires, hair, straw }
