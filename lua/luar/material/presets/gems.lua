--- Gemstones, with their published indices, and two kinds of iridescence. Dispersion would hardly show in
--- the coloured stones, and would only add noise.
local noise = require "luar.noise"

---@type table<string, luar.Preset>
local gems = {}

local function gem(ior, absorption, dispersion)
  return { transmission = 1, roughness = 0, ior = ior, dispersion = dispersion, absorption = absorption }
end

function gems.diamond() return gem(2.417, 0, 0.025) end
function gems.ruby() return gem(1.77, { 0.06, 1.8, 1.1 }) end
function gems.emerald() return gem(1.58, { 1.4, 0.16, 0.6 }) end
function gems.sapphire() return gem(1.77, { 1.7, 0.85, 0.1 }) end

function gems.pearl()
  return {
    color = "#f6ece4", metallic = 0.45, roughness = 0.3, coat = 1, coat_roughness = 0.08,
    film = function(p) return 400 + 110 * noise.fbm(p * 1.3, 3) end, film_ior = 1.5,
  }
end

--- A film of water with air on both sides. It drains, and so is thinnest at the top.
function gems.soap_bubble()
  local function swirls(p) return noise.fbm(p * 1.2 + 0.9 * noise.fbm(p * 1.7 + 4, 2), 3) end
  return {
    transmission = 1, roughness = 0, ior = 1, thin = true, film_ior = 1.33,
    film = function(p) return 430 - 150 * math.sin(p.y) + 260 * swirls(p) end,
  }
end

return gems
