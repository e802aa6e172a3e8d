--- Many lights, many materials and large textures.
local core = require "luar.core"
local luar = require "luar"
local scatter = require "scaling.scatter"

local chance, spot, vec3 = scatter.chance, scatter.spot, luar.vec3

local function tint(i)
  return vec3(chance(i, 5), chance(i, 6), chance(i, 7))
end

local POVRAY_TINT = "#macro Tint(I) <Chance(I, 5), Chance(I, 6), Chance(I, 7)> #end\n"

local function add_balls(scene, count, material_of)
  for i = 1, count do
    scene:add(luar.sphere{ center = spot(i), radius = 2.5 / count ^ (1 / 3), material = material_of(i) })
  end
end

local function add_props(scene)
  add_balls(scene, 50, function() end)
end

local function lamp_place(i)
  return spot(-i - 50) + vec3(0, 1, 0)
end

-- POV-Ray's lights fade as 2 / (1 + (d / fade_distance)^2).
local lamps = { name = "lamps", count = 100, at_night = true, povray = POVRAY_TINT .. [[
#for (I, 1, 50) sphere { Spot(I), 2.5 / pow(50, 1 / 3) } #end
#for (I, 1, Count)
  light_source { Spot(-I - 50) + y rgb Tint(I) * 60 / Count * 5000 / pi fade_distance 0.01 fade_power 2 }
#end]] }

function lamps.fill(scene, count)
  add_props(scene)
  for i = 1, count do
    scene:add(luar.light.point{ position = lamp_place(i), color = tint(i), intensity = 60 / count })
  end
end

local embers = { name = "embers", count = 1000, at_night = true }

function embers.fill(scene, count)
  add_props(scene)
  for i = 1, count do
    local glow = luar.material.emissive{ color = tint(i), intensity = 50000 / count }
    scene:add(luar.sphere{ center = lamp_place(i), radius = 0.02, material = glow })
  end
end

local paints = { name = "paints", count = 5000, povray = POVRAY_TINT .. [[
#for (I, 1, Count)
  sphere { Spot(I), 2.5 / pow(Count, 1 / 3) pigment { rgb Tint(I) } finish { specular 0.3 } }
#end]] }

function paints.fill(scene, count)
  add_balls(scene, count, function(i) return luar.material.plastic{ color = tint(i) } end)
end

local marbles = { name = "marbles", count = 1000, povray = POVRAY_TINT .. [[
#for (I, 1, Count)
  sphere { Spot(I), 2.5 / pow(Count, 1 / 3)
    pigment { bozo color_map { [0 rgb 0] [1 rgb Tint(I)] } scale 1 / (10 + 10 * Chance(I, 8)) } }
#end]] }

function marbles.fill(scene, count)
  add_balls(scene, count, function(i)
    local color, grain = tint(i), 10 + 10 * chance(i, 8)
    return luar.material.matte{
      color = function(p) return color * (0.5 + 0.5 * luar.noise.perlin(p * grain)) end,
    }
  end)
end

-- A picture of `count` thousand pixels.
local poster = { name = "poster", count = 4000, povray = [[
box { 0, <1, 1, 0.001> pigment { image_map { png concat("poster-", str(Count, 0, 0), ".png") interpolate 2 } }
  rotate -90 * x scale 10 translate <-5, 0.01, 5> }]] }

--- In full, since a scene's relative paths start from its own folder.
local function poster_path(count)
  return ("%s/bench/poster-%d.png"):format(core.real_path(os.getenv("LUAR_BUILD") or "build"), count)
end

function poster.prepare(count)
  local scene, side = luar.scene(), math.floor(math.sqrt(1000 * count))
  paints.fill(scene, paints.count)
  scene:render{ size = { side, side }, mode = "whitted", samples = 1 }:save(poster_path(count))
end

function poster.fill(scene, count)
  local picture = luar.image(poster_path(count))
  local paper = luar.material.matte{ color = function(_, hit) return picture:sample(hit.uv.u, hit.uv.v) end }
  scene:add(luar.quad{ corner = { -5, 0.02, 5 }, u = { 10, 0, 0 }, v = { 0, 0, -10 }, material = paper })
end

return { lamps, embers, paints, marbles, poster }
