--- A blend of 50 parts beside their plain union: making the shape, building the scene and drawing it.
local harness = require "harness"
local luar = require "luar"

local vec3 = luar.vec3
local PARTS, MOST_TIMES, SIDE = 50, 4, 512

local function ball(_, to) return luar.sphere{ center = to, radius = 0.2 + 0.1 * math.random() } end
local function rod(from, to) return luar.cylinder{ from = from, to = to, radius = 0.13 } end
local function block(from, to)
  return luar.box{ size = 0.35 }:rotate(360 * math.random(), to - from):translate(to)
end

--- With the larger radius, nearly all the surface is fillet.
local SCENES = {
  { name = "balls", radius = 0.05, ball },
  { name = "balls", radius = 0.1, ball },
  { name = "mixed", radius = 0.05, ball, rod, block },
  { name = "mixed", radius = 0.1, ball, rod, block },
}

--- A clump, in which each part grows from one of the last few.
local function clump(makers, radius)
  math.randomseed(5)
  local parts, places = { radius = radius, material = luar.material.plastic{ color = "orange" } }, { vec3(0) }
  for i = 1, PARTS do
    local from = places[math.random(math.max(1, i - 6), i)]
    local direction = (vec3(math.random(), math.random(), math.random()) - vec3(0.5)):unit()
    places[i + 1] = (from + direction * 0.45) * 0.93
    parts[i] = makers[i % #makers + 1](from, places[i + 1])
  end
  return luar.blend(parts)
end

local function draw(makers, radius, view, settings)
  local scene = luar.scene{ camera = view.camera, sky = 0.5 }
  scene:add(clump(makers, radius))
  scene:add(view.floor)
  scene:add(luar.light.point{ position = { 3, 6, 4 }, intensity = 40 })
  scene:render(settings)
end

---@type bench.Row
return function(options, sheet)
  local ratios, side = {}, options.size(SIDE)
  sheet:line("Processor milliseconds", "Union", "Blend", "Ratio")
  for _, scene in ipairs(options.pick(SCENES)) do
    local min, max = clump(scene, 0):bounds()
    local middle = (min + max) / 2
    local view = {
      camera = luar.camera{ eye = middle + vec3(0, 1, 4), target = middle, fov = 40 },
      floor = luar.plane{ point = min },
    }
    for _, mode in ipairs{ "whitted", "path" } do
      local settings, times = { size = { side, side }, mode = mode, samples = 4, threads = 1 }, {}
      for i, radius in ipairs{ 0, scene.radius } do
        times[i] = harness.least(options.rounds(3), harness.processor_seconds,
          draw, scene, radius, view, settings)
      end
      sheet:line(("%s, radius %g, `%s`"):format(scene.name, scene.radius, mode), 1000 * times[1],
        1000 * times[2], ("%.2f×"):format(times[2] / times[1]))
      ratios[#ratios + 1] = MOST_TIMES * times[1] / times[2]
    end
  end
  sheet:verdict{
    work = "A blend of 50 parts", beside = "4 times their plain union", ratios = ratios, each = 1,
  }
end
