--- Cloth. Threads run along u and v.
local noise = require "luar.noise"
local pattern = require "luar.pattern"
local vec3 = require "luar.vec3"

local floor, mix = math.floor, pattern.mix

---@type table<string, luar.Preset>
local weaves = {}

--- A twill, whose warp goes over `over` threads in every `period`. 1 in 2 is a plain weave. Gives a function
--- for what is on top at a hit: whether it is the warp, which runs along v, how far across that thread the
--- hit is, from -1 to 1, and the unevenness of the thread there, from -1 to 1.
local function twill(threads, over, period)
  return function(hit)
    local u, v = hit.uv.u * threads, hit.uv.v * threads
    if (floor(u) + floor(v)) % period < over then
      return true, u % 1 * 2 - 1, noise.perlin(floor(u) * 0.73, v * 0.07, 0.5)
    end
    return false, v % 1 * 2 - 1, noise.perlin(u * 0.07, floor(v) * 0.73, 7.5)
  end
end

--- The normal map of round threads.
local function relief(thread_at, steepness)
  return function(_, hit)
    local is_warp, across = thread_at(hit)
    return is_warp and vec3(steepness * across, 0, 1) or vec3(0, steepness * across, 1)
  end
end

function weaves.velvet(color)
  color = color or vec3(0.05, 0.001, 0.006)
  local gleam = mix(color / math.max(color.x, color.y, color.z, 0.04), 1, 0.07)
  --- The pile lies a little differently from place to place.
  local function nap(p) return 0.8 + 0.25 * noise.fbm(p * 3, 4, 2.2, 0.6) + 0.2 * noise.perlin(p * 110) end
  return {
    color = color, specular = 0,
    sheen = function(p) return gleam * nap(p) end, sheen_roughness = 0.3,
    bump = function(p) return 0.012 * noise.fbm(p * 3.5, 3) end,
  }
end

function weaves.satin(color, size)
  return {
    color = color or "#3558a8", metallic = 0.65, roughness = 0.45, anisotropy = 0.8,
    normal = relief(twill(420 / size, 4, 5), 0.2),
    bump = function(p) return 0.035 * noise.perlin(p.x * 3.5 + p.y, p.y * 1.2, p.z * 3.5) end,
  }
end

function weaves.linen(_, size)
  local thread_at = twill(230 / size, 1, 2)
  return {
    color = function(_, hit)
      local _, across, slub = thread_at(hit)
      return mix("#a89878", "#e2d8c2", 0.6 + 0.7 * slub) * (1 - 0.4 * across ^ 4)
    end,
    normal = relief(thread_at, 0.6), specular = 0, sheen = 0.3,
  }
end

function weaves.denim(_, size)
  local thread_at = twill(440 / size, 3, 4)
  return {
    color = function(p, hit)
      local is_warp, _, slub = thread_at(hit)
      local fading = 0.3 + 0.5 * slub + 0.3 * noise.fbm(p * 1.5, 3)
      if is_warp then return mix("#16223e", "#405a84", pattern.clamp(fading)) end
      return mix("#4c5c7c", "#8c98ac", 0.5 + slub)
    end,
    normal = relief(thread_at, 0.5), specular = 0, sheen = { 0.15, 0.2, 0.3 },
  }
end

function weaves.carbon_fiber(_, size)
  local thread_at = twill(88 / size, 2, 4)
  return {
    color = function(_, hit)
      local _, across = thread_at(hit)
      return 0.11 * (1 - 0.8 * across ^ 6)
    end,
    anisotropy_angle = function(_, hit) return thread_at(hit) and 0 or 90 end,
    metallic = 1, roughness = 0.5, anisotropy = 0.85, coat = 1,
  }
end

return weaves
