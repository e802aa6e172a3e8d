--- Prints the C source of the tables that src/shading/bsdf/microfacet_tables.h declares, and explains.
local header <close> = assert(io.open(arg[1]))
local STEPS = assert(math.tointeger(header:read("a"):match("LUAR_MICROFACET_STEPS = (%d+)")))
local SAMPLES, ITERATIONS = 384, 40
local SIDE = STEPS + 1
local sqrt, floor = math.sqrt, math.floor

local function alpha_at(step) return math.max((step / STEPS) ^ 2, 1e-3) end
local function cosine_at(step) return math.max((step / STEPS) ^ 2, 2e-3) end
local function eta_at(step)
  local root_f0 = math.min(math.max((step / STEPS) ^ 2, 2.5e-4), 0.999)
  return (1 + root_f0) / (1 - root_f0)
end

--- Samples the facets that a direction sees. Gives their cosines with it, and with the normal.
local function visible_normals(alpha, cosine)
  local sine, with_wo, with_normal = sqrt(1 - cosine ^ 2), {}, {}
  local length = sqrt((alpha * sine) ^ 2 + cosine ^ 2)
  for i = 1, SAMPLES do
    local z = 1 - (i - 0.5) / SAMPLES * (1 + cosine / length)
    local radius, turn = sqrt(1 - z * z), math.pi * (i * 0.6180339887 % 1) -- the other half is a mirror image
    local x, y = alpha * (radius * math.cos(turn) + alpha * sine / length), alpha * radius * math.sin(turn)
    z = z + cosine / length
    local size = sqrt(x * x + y * y + z * z)
    with_wo[i], with_normal[i] = (x * sine + z * cosine) / size, z / size
  end
  return with_wo, with_normal
end

--- Gives the reflectance, and the cosine of the refracted ray unless there is none.
local function fresnel(cosine, eta)
  local square = 1 - (1 - cosine * cosine) / (eta * eta)
  if square <= 0 then return 1 end
  local beyond = sqrt(square)
  local s = (cosine - eta * beyond) / (cosine + eta * beyond)
  local p = (eta * cosine - beyond) / (eta * cosine + beyond)
  return (s * s + p * p) / 2, beyond
end

local function zeros(count)
  local list = {}
  for i = 0, count - 1 do list[i] = 0 end
  return list
end

local function smith_term(alpha, cosine) return sqrt(alpha ^ 2 + (1 - alpha ^ 2) * cosine ^ 2) end

--- G2 / G1(wo) for reflection, and for transmission, as in src/shading/bsdf/microfacet.h.
local function shadowing(alpha, cosine, out)
  if out <= 0 then return 0, 0 end
  local near, far = smith_term(alpha, cosine), smith_term(alpha, out)
  local seen = out * (cosine + near)
  return seen / (cosine * far + out * near), math.min(seen / (cosine * (out + far)), 1)
end

--- The shares of the light that one event reflects, and loses.
local function dielectric_shares(alpha, cosine, eta, with_wo, with_normal)
  local reflected, transmitted = 0, 0
  for i = 1, SAMPLES do
    local facing, height = with_wo[i], with_normal[i]
    local reflectance, beyond = fresnel(facing, eta)
    reflected = reflected + reflectance * shadowing(alpha, cosine, 2 * facing * height - cosine)
    if beyond then
      local _, unshadowed = shadowing(alpha, cosine, cosine / eta + (beyond - facing / eta) * height)
      transmitted = transmitted + (1 - reflectance) * unshadowed
    end
  end
  return reflected / SAMPLES, math.max(1 - (reflected + transmitted) / SAMPLES, 0)
end

--- How one reflection from a white conductor shares out the light among the table's cosines.
local function conductor_shares(alpha, cosine, with_wo, with_normal)
  local shares = zeros(SIDE)
  for i = 1, SAMPLES do
    local out = 2 * with_wo[i] * with_normal[i] - cosine
    local weight = shadowing(alpha, cosine, out) / SAMPLES
    local place = sqrt(math.min(math.abs(out), 0.999999)) * STEPS
    local step = floor(place)
    shares[step] = shares[step] + weight * (1 + step - place)
    shares[step + 1] = shares[step + 1] + weight * (place - step)
  end
  return shares
end

--- Sinkhorn's iteration: finds the gains with which the shares of every cosine add up to 1.
local function balance(shares)
  local gains = {}
  for i = 0, STEPS do gains[i] = 1 end
  for _ = 1, ITERATIONS do
    local better = {}
    for i = 0, STEPS do
      local sum = 0
      for k = 0, STEPS do sum = sum + shares[i][k] * gains[k] end
      better[i] = sqrt(gains[i] / sum)
    end
    gains = better
  end
  return gains
end

--- The mean of a row over the hemisphere, weighted by the cosine, as the kernels interpolate it.
local function mean_of(row)
  local sum, count = 0, 16 * STEPS
  for i = 0.5, count do
    local place = i / 16
    local step = floor(place)
    sum = sum + (row[step] + (place - step) * (row[step + 1] - row[step])) * 4 * (i / count) ^ 3
  end
  return sum / count
end

--- Each is a list of slices, each of those a list of rows by roughness, and each row a list by cosine.
local albedo, loss, mean_loss, gain = {}, {}, { [0] = {}, {} }, { [0] = {} }
for slice = 0, STEPS do albedo[slice], loss[slice], loss[SIDE + slice] = {}, {}, {} end

for row = 0, STEPS do
  local alpha, facets, shares = alpha_at(row), {}, {}
  for column = 0, STEPS do
    facets[column] = { visible_normals(alpha, cosine_at(column)) }
    shares[column] = conductor_shares(alpha, cosine_at(column), table.unpack(facets[column]))
  end
  gain[0][row], mean_loss[0][row], mean_loss[1][row] = balance(shares), {}, {}
  for slice = 0, STEPS do
    for side, eta in pairs{ [0] = eta_at(slice), 1 / eta_at(slice) } do
      local reflected, lost = {}, {}
      for k = 0, STEPS do
        reflected[k], lost[k] = dielectric_shares(alpha, cosine_at(k), eta, table.unpack(facets[k]))
      end
      loss[side * SIDE + slice][row], mean_loss[side][row][slice] = lost, mean_of(lost)
      if side == 0 then albedo[slice][row] = reflected end
    end
  end
end

local function print_table(name, slices)
  print(("const luar_microfacet_cell luar_%s[] = {"):format(name))
  for slice = 0, #slices do
    for row = 0, STEPS - 1 do
      local low, high = slices[slice][row], slices[slice][row + 1]
      for k = 0, STEPS - 1 do
        print(("{%.5f,%.5f,%.5f,%.5f},"):format(low[k], low[k + 1], high[k], high[k + 1]))
      end
    end
  end
  print("};")
end

print('#include "shading/bsdf/microfacet_tables.h"')
print_table("dielectric_albedo", albedo)
print_table("conductor_gain", gain)
print_table("dielectric_loss", loss)
print_table("dielectric_mean_loss", mean_loss)
