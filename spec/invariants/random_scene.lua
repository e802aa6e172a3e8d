--- Seeded random scenes. A plan names what a scene holds, and can be built with changes that should not show.
local luar = require "luar"
local parts = require "spec.invariants.parts"
local tables = require "luar.tables"

local between, transform, vec3 = parts.between, luar.transform, luar.vec3

local ROOM = vec3(14, 8, 18)
local SHAPES = tables.merged(parts.solids, parts.sheets)
local MATERIALS = tables.merged(parts.surfaces, parts.fillings, parts.lamps)
local LIGHTS = tables.merged(parts.lights, parts.small_lights)

local function pick(...)
  local names = tables.sorted_keys(tables.merged(...))
  return names[math.random(#names)]
end

local random_scene = {}

--- Each thing has a seed of its own, so that the others stay as they are when it is taken out.
function random_scene.plan(seed)
  math.randomseed(seed)
  local plan = {
    sky = pick(parts.skies), lens = pick(parts.lenses), floor = pick(parts.surfaces), seed = seed,
  }
  for i = 1, math.random(2, 5) do
    local material = pick(MATERIALS)
    local needs_solid = parts.fillings[material] or material == "flame"
    plan[i] = {
      shape = pick(needs_solid and parts.solids or SHAPES), material = material, seed = math.random(1e9),
    }
  end
  for _ = 1, math.random(2) do plan[#plan + 1] = { light = pick(LIGHTS), seed = math.random(1e9) } end
  plan.nothing, plan.nothing_shape = pick(parts.nothings), pick(parts.solids)
  return plan
end

function random_scene.describe(plan)
  local words = { plan.sky .. " sky", plan.lens, (plan.floor or "no") .. " floor" }
  for _, thing in ipairs(plan) do words[#words + 1] = thing.light or thing.material .. " " .. thing.shape end
  return table.concat(words, ", ")
end

local function placed(shape)
  local axis = vec3(between(-1, 1), between(-1, 1), between(-1, 1))
  local place = vec3(between(-2, 2), between(0.6, 1.8), between(-1.5, 1.5))
  return shape:rotate(between(0, 360), axis):scale(between(0.7, 1.2)):translate(place)
end

local function look_of(change)
  local function color(least) return vec3(between(least, 0.9), between(least, 0.9), between(least, 0.9)) end
  local unit = change.unit or 1
  return {
    unit = unit, is_lamp = not change.is_unsampled,
    tint = function() return color(0.2):max(change.is_white and 1 or 0) end,
    loss = function() return color(0) * (change.is_white and 0 or 1 / unit) end,
  }
end

--- Enough copies, far out of sight, that the first becomes an instance.
local function add_with_copies(scene, group, to_world)
  local filler = {}
  for i = 1, 3000 do filler[i] = luar.sphere{ center = { i % 50, -1e4, i // 50 }, radius = 1e-3 } end
  group = luar.group{ group, luar.group(filler) }
  for i = 8, 0, -1 do scene:add(group:translate(0, -1e4 * i, 0):transform(to_world)) end
end

--- The glass outside stands well away, since caustics are blurred by a few pixels, which here is metres.
local function add_room(scene, change, to_world)
  local walls = luar.box{ size = ROOM + 0.2 } - luar.box{ size = ROOM }
  walls = walls:with(luar.material.matte{ color = 0.6 }):translate(0, ROOM.y / 2 - 0.5, 0)
  scene:add(walls:transform(to_world))
  if not change.has_outside then return end
  scene.sky = luar.daylight()
  scene:add(luar.plane{ point = { 0, -0.7, 0 } })
  scene:add(luar.sphere{ center = { 18, 2, 0 }, radius = 1.5, material = luar.material.glass() })
  scene:add(luar.sphere{
    center = { -8, 2, 0 }, radius = 0.8, material = luar.material.emissive{ intensity = 500 },
  })
  for side = -3, 3, 2 do scene:add(luar.light.spot{ position = { 5 * side, 12, 3 }, intensity = 1e4 }) end
end

--- Changes are `unit`, `offset`, `is_mirrored`, `is_instanced`, `has_nothing`, `is_white`, `is_indoors`,
--- `has_outside` and `is_unsampled`.
function random_scene.build(plan, change)
  local unit, hand, look = change.unit or 1, change.is_mirrored and -1 or 1, look_of(change)
  local to_world = transform.translate(change.offset or vec3()) * transform.scale(hand * unit, unit, unit)
  local camera = parts.lenses[plan.lens](unit)
  camera.eye, camera.target = to_world * { 1, 3.2, 7.5 }, to_world * { 0, 1, 0 }
  local sky = change.is_white and 1 or change.is_indoors and 0 or parts.skies[plan.sky](hand)
  local scene, shapes = luar.scene{ camera = camera, sky = sky }, {}
  for _, thing in ipairs(plan) do
    math.randomseed(thing.seed)
    if thing.shape and not (change.is_white and parts.lamps[thing.material]) then
      shapes[#shapes + 1] = placed(SHAPES[thing.shape]():with(MATERIALS[thing.material](look)))
    elseif thing.light and not change.is_white and not (change.is_indoors and thing.light:find("sun")) then
      local at = vec3(between(-4, 4), between(3.5, 6), between(-3, 4))
      scene:add(LIGHTS[thing.light](at, unit ^ 2):transform(to_world))
    end
  end
  math.randomseed(plan.seed)
  if plan.floor then
    local floor = luar.quad{ corner = { -6, 0, -6 }, u = { 0, 0, 12 }, v = { 12, 0, 0 } }
    shapes[#shapes + 1] = floor:with(parts.surfaces[plan.floor](look))
  end
  if change.has_nothing then
    shapes[#shapes + 1] = placed(parts.nothings[plan.nothing](parts.solids[plan.nothing_shape]()):scale(1.5))
  end
  if change.is_indoors then add_room(scene, change, to_world) end
  if change.is_instanced then
    add_with_copies(scene, luar.group(shapes), to_world)
  else
    for _, shape in ipairs(shapes) do scene:add(shape:transform(to_world)) end
  end
  return scene
end

return random_scene
