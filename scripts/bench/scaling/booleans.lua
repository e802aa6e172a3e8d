--- Deep booleans.
local luar = require "luar"
local scatter = require "scaling.scatter"

local spot, vec3 = scatter.spot, luar.vec3

local plate = { name = "plate", count = 1000, povray = [[
#declare Side = ceil(sqrt(Count));
difference { box { <-5, 1, -5>, <5, 1.2, 5> } union {
  #for (I, 0, Count - 1)
    cylinder { 0, 2 * y, 3 / Side
      translate <mod(I, Side) + 0.5, 0, div(I, Side) + 0.5> * 10 / Side - <5, 0, 5> }
  #end
} }]] }

local function drilled(count)
  local side = math.ceil(math.sqrt(count))
  local solid = luar.box{ center = { 0, 1.1, 0 }, size = { 10, 0.2, 10 } }
  local drill = luar.cylinder{ from = { 0, 0, 0 }, to = { 0, 2, 0 }, radius = 3 / side }
  for i = 0, count - 1 do
    solid = solid - drill:translate((i % side + 0.5) * 10 / side - 5, 0, (i // side + 0.5) * 10 / side - 5)
  end
  return solid
end

function plate.fill(scene, count)
  scene:add(drilled(count))
end

-- Menger's, with as many levels as leave about `count` cubes.
local sponge = { name = "sponge", count = 8000, povray = [[
#macro Bars(U, V, Width, Level)
  #local Low = <U - Width / 6, V - Width / 6, -4>;
  #local High = <U + Width / 6, V + Width / 6, 4>;
  box { Low, High } box { Low, High rotate 90 * x } box { Low, High rotate 90 * y }
  #local I = 0;
  #while (Level > 1 & I < 9)
    #if (I != 4)
      Bars(U + (mod(I, 3) - 1) * Width / 3, V + (div(I, 3) - 1) * Width / 3, Width / 3, Level - 1)
    #end
    #local I = I + 1;
  #end
#end
difference { box { -2.5, 2.5 } union { Bars(0, 0, 5, int(ln(Count) / ln(20) + 0.5)) } translate 2.5 * y }]] }

local function without_bars(solid, u, v, width, level)
  local bar = luar.box{ center = { u, v, 0 }, size = { width / 3, width / 3, 8 } }
  solid = solid - bar - bar:rotate(90, { 1, 0, 0 }) - bar:rotate(90, { 0, 1, 0 })
  for i = 0, level > 1 and 8 or -1 do
    local across, up = (i % 3 - 1) * width / 3, (i // 3 - 1) * width / 3
    if i ~= 4 then solid = without_bars(solid, u + across, v + up, width / 3, level - 1) end
  end
  return solid
end

function sponge.fill(scene, count)
  local levels = math.floor(math.log(count, 20) + 0.5)
  scene:add(without_bars(luar.box{ size = { 5, 5, 5 } }, 0, 0, 5, levels):translate(0, 2.5, 0))
end

-- A block less bubbles that run into one another.
local cheese = { name = "cheese", count = 500, povray = [[
difference { box { <-4.5, 0, -4.5>, <4.5, 2.5, 4.5> } union {
  #for (I, 1, Count) sphere { Spot(I), 4 / pow(Count, 1 / 3) } #end
} }]] }

function cheese.fill(scene, count)
  local solid = luar.box{ center = { 0, 1.25, 0 }, size = { 9, 2.5, 9 } }
  for i = 1, count do solid = solid - luar.sphere{ center = spot(i), radius = 4 / count ^ (1 / 3) } end
  scene:add(solid)
end

-- Glass, cut by planes all round.
local gem = { name = "gem", count = 100, povray = [[
intersection {
  #for (I, 1, Count)
    #local H = (2 * I - 1) / Count - 1;
    plane { <sqrt(1 - H * H) * cos(2.39996 * I), H, sqrt(1 - H * H) * sin(2.39996 * I)>, 3 }
  #end
  bounded_by { sphere { 0, 3.3 } } translate 3 * y material { Glass }
}]] }

function gem.fill(scene, count)
  local solid
  for i = 1, count do
    local height = (2 * i - 1) / count - 1
    local radius = math.sqrt(1 - height ^ 2)
    local normal = vec3(radius * math.cos(2.39996 * i), height, radius * math.sin(2.39996 * i))
    local cut = luar.plane{ point = normal * 3, normal = normal }
    solid = solid and solid & cut or cut
  end
  scene:add(solid:translate(0, 3, 0):with(luar.material.glass{ ior = 1.5 }))
end

-- Balls of glass, each of which overlaps a few others.
local froth = { name = "froth", count = 200, povray = [[
#for (I, 1, Count) sphere { Spot(I), 3 / pow(Count, 1 / 3) material { Glass } } #end]] }

function froth.fill(scene, count)
  local glass = luar.material.glass{ ior = 1.5 }
  for i = 1, count do
    scene:add(luar.sphere{ center = spot(i), radius = 3 / count ^ (1 / 3), material = glass })
  end
end

-- One solid of glass, so that what is inside it matters as well as its faces.
local sieve = { name = "sieve", count = 300 }
sieve.povray = plate.povray:gsub("} }$", "} material { Glass } }")

function sieve.fill(scene, count)
  scene:add(drilled(count):with(luar.material.glass{ ior = 1.5 }))
end

return { plate, sponge, cheese, gem, froth, sieve }
