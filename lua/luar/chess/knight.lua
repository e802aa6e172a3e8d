--- The knight: a horse's head that faces +x. Its large forms are blended first, and then the features onto
--- them with a smaller radius. What should look carved, as the mane and the mouth do, is a plain boolean.
local luar = require "luar"
local piece = require "luar.chess.piece"

local X, Z = { 1, 0, 0 }, { 0, 0, 1 }

local function ellipsoid(center, radii, degrees)
  return luar.sphere():scale(radii):rotate(degrees, Z):translate(center)
end

local function both_sides(shape)
  return shape | shape:scale(1, 1, -1)
end

local function as_ears(shape)
  return both_sides(shape:rotate(9, X):rotate(-18, Z):translate(-0.02, 1, 0.052))
end

--- The head is modelled level, from the top of the neck at the origin, and then tipped down.
local function on_head(shape)
  return shape:rotate(-40, Z):translate(0.005, 1.035, 0)
end

local foot, ankle = piece.foot(0.35)
local collar = piece.collar(ankle + 0.015, 0.255, 0.085)

local crest = ellipsoid({ -0.08, 0.6, 0 }, { 0.165, 0.46, 0.118 }, -4)
local chest = ellipsoid({ 0.04, 0.34, 0 }, { 0.195, 0.225, 0.168 }, 12)
local neck = luar.blend{ crest, chest, radius = 0.12 }

local skull = ellipsoid({ 0.11, -0.075, 0 }, { 0.165, 0.11, 0.103 }, 0)
local nose = ellipsoid({ 0.28, -0.058, 0 }, { 0.19, 0.074, 0.068 }, -2)
local muzzle = ellipsoid({ 0.43, -0.07, 0 }, { 0.072, 0.063, 0.066 }, 0)
local jaw = ellipsoid({ 0.27, -0.13, 0 }, { 0.175, 0.06, 0.052 }, 0)
local chin = ellipsoid({ 0.405, -0.162, 0 }, { 0.056, 0.038, 0.052 }, 0)
local head = luar.blend{ skull, nose, muzzle, jaw, chin, radius = 0.045 }

local cheek = ellipsoid({ 0.175, -0.15, 0.068 }, { 0.11, 0.095, 0.053 }, 20)
local brow = ellipsoid({ 0.158, -0.01, 0.073 }, { 0.056, 0.023, 0.032 }, 8)
local flare = ellipsoid({ 0.438, -0.042, 0.046 }, { 0.046, 0.034, 0.031 }, -20)
local ear = luar.lathe{ profile = { { 0.028, 0 }, { 0.042, 0.06 }, { 0.031, 0.112 }, { 0, 0.175 } } }
local horse = luar.blend{
  neck, as_ears(ear), on_head(head), on_head(both_sides(cheek)), on_head(both_sides(brow | flare)),
  radius = 0.025,
}

local hollow = ellipsoid({ 0.025, 0.1, 0.02 }, { 0.024, 0.054, 0.021 }, 4)
local socket = ellipsoid({ 0.178, -0.04, 0.114 }, { 0.046, 0.024, 0.026 }, 12)
local eye = ellipsoid({ 0.176, -0.04, 0.085 }, { 0.033, 0.024, 0.024 }, 12)
local nostril = ellipsoid({ 0.452, -0.04, 0.066 }, { 0.031, 0.017, 0.024 }, -32)
local mouth = ellipsoid({ 0.48, -0.132, 0 }, { 0.135, 0.013, 0.3 }, -4)
local forelock = ellipsoid({ 0.05, 0.006, 0 }, { 0.12, 0.045, 0.04 }, 0)

local locks = { on_head(forelock) }
for i = 0, 18 do
  local angle = math.rad(88 + 7.6 * i)
  local root = { -0.06 + 0.16 * math.cos(angle) + 0.03 * math.sin(angle), 0.6 + 0.42 * math.sin(angle), 0 }
  locks[#locks + 1] = ellipsoid(root, { 0.13, 0.06, 0.056 }, 135 + 5.5 * i)
end

local above_foot = luar.plane{ point = { 0, ankle, 0 }, normal = { 0, -1, 0 } }
local carved = horse - as_ears(hollow) - on_head(both_sides(socket | nostril) | mouth) & above_foot
return piece.new("knight", foot | collar | carved | on_head(both_sides(eye)) | luar.group(locks))
