--- Judges what lobes.c measures.
local expect_chi_square = require "spec.support.chi_square"
local luar = require "luar"
local physics = require "spec.support.physics"
local shell = require "spec.support.shell"

local SUBJECTS, ANGLES = 25, 3

--- The index on the far side over that on the side where lobes.c begins.
local function eta_of(name)
  local index = name:find("glass") and 1.5 or name:find("water") and 1.33
    or name:find("diamond") and 2.42 or 1
  return name:find("inside") and 1 / index or index
end

--- Lobes with no multiple scattering, whose values are those of the textbook: roughness, and index.
local SINGLE_SCATTERING = {
  ["satin dielectric reflection"] = { 0.4, 1.5 },
  ["satin coat"] = { 0.4, 1.5 },
  ["rough dielectric reflection"] = { 0.8, (1 + math.sqrt(0.2)) / (1 - math.sqrt(0.2)) },
}

local function direction(degrees, turn)
  local angle = math.rad(degrees)
  return luar.vec3(math.sin(angle) * math.cos(turn), math.sin(angle) * math.sin(turn), math.cos(angle))
end

--- Torrance and Sparrow's BRDF with GGX and height-correlated masking, in the tangents of Heitz's paper.
local function ggx(wo, wi, roughness, index)
  local alpha, half = roughness ^ 2, (wo + wi):unit()
  local function tan_squared(w) return 1 / w.z ^ 2 - 1 end
  local function lambda(w) return (math.sqrt(1 + alpha ^ 2 * tan_squared(w)) - 1) / 2 end
  local distribution = 1 / (math.pi * alpha ^ 2 * half.z ^ 4 * (1 + tan_squared(half) / alpha ^ 2) ^ 2)
  local reflectance = physics.fresnel(math.acos(math.min(wo:dot(half), 1)), 1, index)
  return distribution * reflectance / (1 + lambda(wo) + lambda(wi)) / (4 * wo.z * wi.z)
end

local function ggx_albedo(wo, roughness, index)
  local steps, sum = 120, 0
  for i = 0.5, steps do
    for k = 0.5, steps do
      local wi = direction(90 * i / steps, math.pi * k / steps)
      sum = sum + ggx(wo, wi, roughness, index) * wi.z * math.sqrt(1 - wi.z ^ 2)
    end
  end
  return sum * (math.pi / steps) ^ 2
end

for _, isa in ipairs(luar.isas()) do
  describe("every lobe, on " .. isa .. ",", function()
    local output

    lazy_setup(function() output = shell.output(shell.quote(shell.build .. "/spec/lobes-" .. isa)) end)

    local function each(kind, visit)
      local count = 0
      for line in ("\n" .. output):gmatch("\n" .. kind .. "\t([^\n]+)") do
        local numbers = {}
        for field in line:gmatch("\t([^\t]+)") do numbers[#numbers + 1] = tonumber(field) end
        visit(line, line:match("^[^\t]+"), table.unpack(numbers))
        count = count + 1
      end
      assert.is_true(count >= SUBJECTS * ANGLES)
    end

    it("samples directions with the pdf that it claims", function()
      each("chi%-square", function(line) expect_chi_square(line) end)
    end)

    it("returns all the light of a white furnace, or what Fresnel's equations reflect", function()
      each("albedo", function(line, name, degrees, albedo)
        if name == "lone sheen" then return end -- "layered sheen" has what lies beneath it too
        local single = SINGLE_SCATTERING[name]
        local expected = single and ggx_albedo(direction(degrees, 0), table.unpack(single)) or 1
        assert.is_near(expected, albedo, 0.01 * expected, line) -- the tables' interpolation, and noise
      end)
    end)

    -- Layers are not: what lies beneath is scaled by the albedo for wo alone, as OpenPBR does.
    it("is reciprocal, but for the square of the indices", function()
      each("value", function(line, name, _, other, _, forth, back)
        if name:find("^layered") then return end
        assert.is_near(forth, back * (other > 90 and eta_of(name) ^ 2 or 1), 2e-3 * forth + 1e-7, line)
      end)
    end)

    it("has the values of GGX", function()
      each("value", function(line, name, degrees, other, turn, value)
        local single = SINGLE_SCATTERING[name]
        if not single then return end
        local wo, wi = direction(degrees, 0), direction(other, math.rad(turn))
        local expected = other < 90 and ggx(wo, wi, table.unpack(single)) or 0
        assert.is_near(expected, value, 1e-3 * expected, line)
      end)
    end)
  end)
end
