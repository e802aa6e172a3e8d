--- Prints the C source of the tables that src/shading/bsdf/microfacet_tables.h declares, and explains.
local header <close> = assert(io.open(arg[1]))
local declarations = header:read("a")
local function steps_of(name) return assert(math.tointeger(declarations:match(name .. "_STEPS = (%d+)"))) end
local STEPS = steps_of("MICROFACET")
local ANISOTROPY_STEPS, AZIMUTH_STEPS = steps_of("ANISOTROPY"), steps_of("AZIMUTH")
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
  for i = 0, #shares do gains[i] = 1 end
  for _ = 1, ITERATIONS do
    local better = {}
    for i = 0, #shares do
      local sum, row = 0, shares[i]
      for k = 0, #shares do sum = sum + row[k] * gains[k] end
      better[i] = sqrt(gains[i] / sum)
    end
    gains = better
  end
  return gains
end

--- Calls visit with the mirror images of wo in the facets that it sees, of an ellipsoid with these widths.
--- `depth` is 2 for flakes. For a surface, whose facets all face up, it is left out.
local function each_reflection(wo, widths, count, depth, visit)
  local a, b, c = table.unpack(widths)
  local x, y, z = a * wo[1], b * wo[2], c * wo[3]
  local length = sqrt(x * x + y * y + z * z)
  x, y, z = x / length, y / length, z / length
  for i = 1, count do
    local height = 1 - (i - 0.5) / count * (depth or (1 + z))
    local radius, turn = sqrt(1 - height * height), 2 * math.pi * (i * 0.6180339887 % 1)
    local mx, my, mz = a * (x + radius * math.cos(turn)), b * (y + radius * math.sin(turn)), c * (z + height)
    local scale = 2 * (mx * wo[1] + my * wo[2] + mz * wo[3]) / (mx * mx + my * my + mz * mz)
    local ix, iy, iz = scale * mx - wo[1], scale * my - wo[2], scale * mz - wo[3]
    if iz > 0 then visit(ix, iy, iz, length, sqrt((a * ix) ^ 2 + (b * iy) ^ 2 + (c * iz) ^ 2)) end
  end
end

--- The gains of an anisotropic conductor, in one list by azimuth and then by cosine.
local function anisotropic_gains(alpha, anisotropy)
  local along = alpha * sqrt(2 / (1 + (1 - anisotropy) ^ 2))
  local widths, shares = { along, math.max(along * (1 - anisotropy), 9e-4), 1 }, {}
  for node = 0, (AZIMUTH_STEPS + 1) * SIDE - 1 do
    local cosine, azimuth = cosine_at(node % SIDE), (node // SIDE / AZIMUTH_STEPS) ^ 2
    local sine, row = sqrt(1 - cosine ^ 2), zeros((AZIMUTH_STEPS + 1) * SIDE)
    local wo = { sine * azimuth, sine * sqrt(1 - azimuth ^ 2), cosine }
    each_reflection(wo, widths, SAMPLES // 2, nil, function(x, y, z, near, far)
      local weight = z * (cosine + near) / (cosine * far + z * near) / (SAMPLES // 2)
      local up = sqrt(sqrt(x * x / (x * x + y * y + 1e-20))) * AZIMUTH_STEPS * 0.999999
      local across = sqrt(z) * STEPS * 0.999999
      local at = floor(up) * SIDE + floor(across)
      up, across = up % 1, across % 1
      row[at] = row[at] + weight * (1 - up) * (1 - across)
      row[at + 1] = row[at + 1] + weight * (1 - up) * across
      row[at + SIDE] = row[at + SIDE] + weight * up * (1 - across)
      row[at + SIDE + 1] = row[at + SIDE + 1] + weight * up * across
    end)
    shares[node] = row
  end
  return balance(shares)
end

--- As in src/shading/bsdf/sheen.simd.c.
local function sheen_albedo(alpha, cosine)
  local sum, count = 0, 8 * SAMPLES
  each_reflection({ sqrt(1 - cosine ^ 2), 0, cosine }, { 1, 1, alpha }, count, 2, function(_, _, z, near, far)
    local depth = far * cosine + near * z
    sum = sum + near * z * (1 - math.exp(-depth / (cosine * z))) / depth
  end)
  return sum / count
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

local anisotropic_gain, sheen = {}, { [0] = {} }
for slice = 0, (ANISOTROPY_STEPS + 1) * (AZIMUTH_STEPS + 1) - 1 do anisotropic_gain[slice] = {} end
for row = 0, STEPS do
  for step = 0, ANISOTROPY_STEPS do
    local gains = anisotropic_gains(alpha_at(row), step / ANISOTROPY_STEPS)
    for azimuth = 0, AZIMUTH_STEPS do
      local first, slice = azimuth * SIDE, step * (AZIMUTH_STEPS + 1) + azimuth
      anisotropic_gain[slice][row] = table.move(gains, first, first + STEPS, 0, {})
    end
  end
  sheen[0][row] = {}
  for column = 0, STEPS do sheen[0][row][column] = sheen_albedo(alpha_at(row), cosine_at(column)) end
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
print_table("anisotropic_gain", anisotropic_gain)
print_table("sheen_albedo", sheen)
print_table("dielectric_loss", loss)
print_table("dielectric_mean_loss", mean_loss)
