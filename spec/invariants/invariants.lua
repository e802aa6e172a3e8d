--- What must hold for any scene. Each compares two pictures, over the whole and in blocks.
local parts = require "spec.invariants.parts"
local random_scene = require "spec.invariants.random_scene"
local tables = require "luar.tables"

local WIDTH, HEIGHT, BLOCK, SAMPLES = 32, 24, 8, 64
local WHOLE_TOLERANCE, BLOCK_TOLERANCE, DEVIATIONS = 0.03, 0.08, 4.5

--- For each pixel, the mean of two pictures in one of the three colours, and its variance.
local function draw(plan, change, options)
  local scene, means, variances = random_scene.build(plan, change), {}, {}
  local function render(seed)
    local all = tables.merged({ size = { WIDTH, HEIGHT }, seed = seed, quiet = true }, options)
    return (require("luar.scene").draw(scene, tables.merged(require("luar.render.options").defaults, all)))
  end
  local first, second, channel = render(1), render(2), plan.seed % 3 + 1
  for i = 0, WIDTH * HEIGHT - 1 do
    local x, y = change.is_mirrored and WIDTH - 1 - i % WIDTH or i % WIDTH, i // WIDTH
    local a, b = select(channel, first:get(x, y)), (select(channel, second:get(x, y)))
    means[i], variances[i] = (a + b) / 2, (a - b) ^ 2 / 4
  end
  return { means = means, variances = variances, image = first }
end

local WHITE = { means = setmetatable({}, { __index = function() return 1 end }), variances = {} }

local function block_of(picture, left, top, width, height)
  local sum, variance = 0, 0
  for y = top, top + height - 1 do
    for i = y * WIDTH + left, y * WIDTH + left + width - 1 do
      sum, variance = sum + picture.means[i], variance + (picture.variances[i] or 0)
    end
  end
  return sum / (width * height), variance / (width * height) ^ 2
end

--- Says how the second differs from the first by more than bias and noise allow, if it does.
local function difference(expected, actual)
  local overall = block_of(expected, 0, 0, WIDTH, HEIGHT)
  local function compare(name, tolerance, ...)
    local wanted, its_variance = block_of(expected, ...)
    local got, variance = block_of(actual, ...)
    local noise = DEVIATIONS * math.sqrt(its_variance + variance)
    local allowed = tolerance * math.max(wanted, overall / 2) + noise
    if math.abs(got - wanted) <= allowed + 1e-4 then return nil end
    return ("%s is %.4g and not %.4g (%+.0f%%)"):format(name, got, wanted, 100 * (got / wanted - 1))
  end
  local fault = compare("the whole", WHOLE_TOLERANCE, 0, 0, WIDTH, HEIGHT)
  for top = 0, HEIGHT - 1, BLOCK do
    for left = 0, WIDTH - 1, BLOCK do
      fault = fault or compare(("block %d, %d"):format(left, top), BLOCK_TOLERANCE, left, top, BLOCK, BLOCK)
    end
  end
  return fault, expected.image, actual.image
end

local FIXED, EXACT = { samples = SAMPLES }, { samples = 4 * SAMPLES, exact = true }
local WHITTED = { samples = 16, mode = "whitted" }

--- Whitted's mode has little noise, and so shows faults of geometry that paths would hide.
local function unchanged_by(change)
  local function compare(plan, options)
    return difference(draw(plan, {}, options), draw(plan, change, options))
  end
  return function(plan)
    local fault, expected, actual = compare(plan, WHITTED)
    if fault then return "in whitted mode, " .. fault, expected, actual end
    return compare(plan, FIXED)
  end
end

local function has_small_light(plan)
  for _, thing in ipairs(plan) do
    if parts.small_lights[thing.light or ""] then return true end
  end
  return plan.sky == "daylight"
end

--- Each takes a plan. It gives nil, or what is wrong and the two images.
return {
  exact = function(plan) return difference(draw(plan, {}, EXACT), draw(plan, {}, {})) end,
  exact_indoors = function(plan)
    return difference(draw(plan, { is_indoors = true }, EXACT), draw(plan, { is_indoors = true }, {}))
  end,
  no_caustics = function(plan)
    if has_small_light(plan) then return nil end
    return difference(draw(plan, {}, tables.merged(EXACT, { caustics = false })), draw(plan, {}, {}))
  end,
  furnace = function(plan) return difference(WHITE, draw(plan, { is_white = true }, FIXED)) end,
  shut_room = function(plan) -- in Whitted's mode the sky is ambient light, which no wall stops
    local indoors = draw(plan, { is_indoors = true }, FIXED)
    return difference(indoors, draw(plan, { is_indoors = true, has_outside = true }, FIXED))
  end,
  unsampled = function(plan) -- lamps that only paths find give the same light
    local glowing = tables.merged(plan, {})
    table.insert(glowing, tables.merged(plan[1], { material = "glow", seed = plan.seed }))
    if not glowing[#glowing].shape then return nil end
    return difference(draw(glowing, { is_unsampled = true }, EXACT), draw(glowing, {}, FIXED))
  end,
  small = unchanged_by{ unit = 1e-3 },
  large = unchanged_by{ unit = 1e3 },
  moved = unchanged_by{ offset = { 1e5, -2e4, 3e5 } },
  mirrored = unchanged_by{ is_mirrored = true },
  instanced = unchanged_by{ is_instanced = true },
  invisible = unchanged_by{ has_nothing = true },
}
