--- Volumes in each kind of solid, and among other things. They only absorb, by Beer's law.
local assert = require "luassert"
local luar = require "luar"
local pictures = require "spec.support.pictures"

local expect, meter, material = pictures.expect, pictures.meter, luar.material
local DENSITY, WHITE, BLACK = 0.5, material.matte{ color = 1 }, material.matte{ color = 0 }
local ALONG_Z = meter({ 0.002, 0.001, 9 }, { 0.002, 0.001, 0 })
local SMALL = { size = { 4, 4 } }
local SUN = luar.light.sun{ direction = { 0, 0, 1 }, intensity = math.pi }

local function backlight(direction) return direction.z < 0 and 1 or 0 end
local function cone(p) return 1 - p:length() end
local function beer(length) return math.exp(-DENSITY * length) end
local function slab(from, to, made_of, width)
  return luar.box{
    center = { 0, 0, (from + to) / 2 }, size = { width or 4, width or 4, to - from }, material = made_of,
  }
end
local function wall(z, made_of)
  return luar.plane{ normal = { 0, 0, 1 }, point = { 0, 0, z }, material = made_of }
end

local function octahedron()
  return luar.mesh{
    positions = { 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1 },
    indices = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 },
  }
end

local function row_of(shape, count)
  local copies = {}
  for i = 1, count do copies[i] = shape:scale(1 / count):translate(0, 0, 4 * i / count - 2) end
  return luar.group(copies)
end

--- Each with the length of the z axis that is in it.
local SOLIDS = {
  ["a union"] = { luar.sphere() | luar.sphere{ center = { 0, 0, 1 } }, 3 },
  ["a difference"] = { luar.sphere() - luar.sphere{ radius = 0.5 }, 1 },
  ["an intersection of half-spaces"] = { wall(1) & ~wall(-1), 2 },
  ["a mesh"] = { octahedron(), 2 },
  ["a mesh with a hole"] = { octahedron() - luar.sphere{ radius = 0.25 }, 1.5 },
  ["a lathe"] = { luar.lathe{ profile = { { 0, -1 }, { 1, -1 }, { 0.5, 1 }, { 0, 1 } } }, 1.5 },
  ["a torus"] = { luar.torus(), 1 },
  ["an endless cylinder"] = { luar.quadric.cylinder(), 2 },
  ["a distance field"] = {
    luar.sdf{ distance = function(p) return p:length() - 1 end, bounds = { { -2, -2, -2 }, { 2, 2, 2 } } }, 2,
  },
  ["an isosurface"] = {
    luar.isosurface{ grid = luar.grid{ size = 32, values = cone }, level = 0.5 },
    1,
  },
  ["a set of spheres"] = { luar.spheres{ centers = { 0, 0, -1, 0, 0, 1 }, radius = 0.5 }, 2 },
  ["a set of spheres that overlap"] = { luar.spheres{ centers = { 0, 0, -0.5, 0, 0, 0.5 } }, 3 },
  ["a stretched mesh"] = { octahedron():scale(1, 1, 2):rotate(30, { 0, 0, 1 }), 4 },
  ["a mirrored mesh"] = { octahedron():scale(-1, 1, 1), 2 },
  ["many copies of a mesh"] = { row_of(octahedron(), 10):scale(10, 10, 1), 2 },
  ["many copies of a boolean"] = { row_of(luar.sphere() & luar.box{ size = 1.5 }, 40):scale(10, 10, 1), 1.5 },
  ["a group that overlaps"] = { luar.group{ slab(-1, 1), slab(0, 2, nil, 3) }, 4 },
  ["a group that nests"] = { luar.group{ luar.sphere(), luar.sphere{ radius = 0.5 } }, 3 },
  ["a group that abuts"] = { luar.group{ slab(-1, 0), slab(0, 1) }, 2 },
  ["a group that coincides"] = { luar.group{ slab(-1, 1), slab(-1, 1) }, 4 },
}

describe("a ray cast", function()
  it("passes through volumes, to a surface that is flush with one", function()
    local haze = material.volume()
    local scene = pictures.scene{ luar.sphere{ material = haze }, octahedron():with(haze), slab(-3, 2, haze) }
    assert.is_nil(scene:raycast({ 0, 0, 9 }, { 0.01, 0, -1 }))
    local node = scene:add(wall(-3, WHITE))
    local hit = scene:raycast({ 0.1, 0, 9 }, { 0, 0, -1 })
    assert.are.equal(node, hit.node)
    assert.near(12, hit.distance, 1e-9)
  end)
end)

for _, options in ipairs{ { mode = "path", samples = 512 }, { mode = "whitted", samples = 32 } } do
  for kind, density in pairs{ constant = DENSITY, tracked = function() return DENSITY end } do
    local haze = material.volume{ density = density, color = 0 }

    local function radiance(contents, more)
      contents.camera, contents.ambient = contents.camera or ALONG_Z, 0
      return pictures.radiance(contents, pictures.with(options, more or {}))
    end
    local function seen(contents)
      contents.sky = backlight
      return radiance(contents)
    end
    --- The sunlight on a white wall at z = -3.
    local function shadow(contents, light)
      table.move({ wall(-3, WHITE), light or SUN }, 1, 2, #contents + 1, contents)
      contents.camera = meter({ 0.002, 0.001, -2.999 }, { 0.002, 0.001, -3 })
      return radiance(contents, { depth = 1 })
    end
    local function near(expected, actual, note) expect(expected, actual, 0.05, note) end

    describe(("a %s volume in %s mode"):format(kind, options.mode), function()
      for name, case in pairs(SOLIDS) do
        it("fills " .. name, function()
          near(beer(case[2]), seen{ case[1]:with(haze) }, "the view")
          near(beer(case[2]), shadow{ case[1]:with(haze) }, "the shadow")
        end)
      end

      it("fills a half-space, with the eye outside or inside", function()
        local glowing = wall(-2, material.emissive{ lamp = false })
        near(beer(2), radiance{ wall(0, haze), glowing })
        near(beer(3), radiance{ wall(20, haze), glowing, camera = meter({ 0, 0, 1 }, { 0, 0, 0 }) }, "inside")
      end)

      it("works far from the origin", function()
        local camera = meter({ 1e6, 0, 9 }, { 1e6, 0, 0 })
        near(beer(2), seen{ luar.sphere{ center = { 1e6, 0, 0 }, material = haze }, camera = camera })
      end)

      it("is added, moved and removed between renders", function()
        local scene = pictures.scene{ luar.sphere{ center = { 5, 0, 0 } }, sky = 1, camera = ALONG_Z }
        local function drawn()
          return pictures.mean((scene:render(pictures.with(options, { size = { 4, 4 } }))))
        end
        near(1, drawn())
        local node = scene:add(luar.sphere{ material = haze })
        near(beer(2), drawn())
        node:translate(0, 0, 9)
        near(beer(1), drawn())
        node:scale(1, 1, 2):translate(0, 0, -18)
        near(beer(4), drawn())
        node:remove()
        near(1, drawn())
      end)

      it("rests on a wall", function()
        near(beer(2), shadow{ slab(-3, -1, haze) })
        local glowing = slab(-2, -1, material.emissive(), 3)
        near(beer(2), radiance{ slab(-1, 1, haze), glowing })
      end)

      it("lets no light through a wall that it is flush with", function()
        local sheet = luar.quad{ corner = { -2, -2, 1 }, u = { 4, 0, 0 }, v = { 0, 4, 0 }, material = BLACK }
        for _, blocker in ipairs{ sheet, slab(1, 1.5, BLACK), slab(0.5, 1, BLACK) } do
          expect(0, shadow{ slab(-1, 1, haze), blocker })
          expect(0, seen{ slab(-1, 1, haze), blocker })
          expect(0, seen{ blocker, slab(-1, 1, haze) })
        end
      end)

      for name, case in pairs{
        ["cut-out"] = { material.matte{ color = 0, opacity = 0.5 }, 0.5 },
        ["thin pane"] = { material.glass{ thin = true }, 0.96 / 1.04 },
      } do
        it("is flush with a " .. name, function()
          for _, z in ipairs{ -1, 0, 1 } do
            local sheet = luar.quad{
              corner = { -2, -2, z }, u = { 4, 0, 0 }, v = { 0, 4, 0 }, material = case[1],
            }
            near(case[2] * beer(2), seen{ slab(-1, 1, haze), sheet }, "the view at " .. z)
            near(case[2] * beer(2), shadow{ sheet, slab(-1, 1, haze) }, "the shadow at " .. z)
          end
        end)
      end

      it("is flush with a solid window", function()
        for _, pane in ipairs{ slab(1, 1.02, material.glass()), slab(-1.5, -1, material.glass()) } do
          near(0.96 / 1.04 * beer(2), seen{ slab(-1, 1, haze), pane }, "the view")
        end
        near(0.96 / 1.04 * beer(2), shadow{ slab(-1, 1, haze), slab(1, 1.02, material.glass()) })
      end)

      it("is displaced by glass, and lies in glass", function()
        local clear = material.glass{ ior = 1.01 }
        near(beer(1), seen{ slab(-1, 1, haze), slab(-0.5, 0.5, clear, 1) }, "displaced")
        near(beer(1), seen{ slab(-1, 1, clear), slab(-0.5, 0.5, haze, 1) }, "held")
        near(beer(2), seen{ slab(-1, 1, material.glass{ ior = 1.01, medium = haze }) }, "murky")
      end)

      it("holds lamps of each kind", function()
        for name, lamp in pairs{
          point = luar.light.point{ position = { 0, 0, -1 }, intensity = 4 * math.pi },
          ball = luar.light.point{ position = { 0, 0, -1 }, radius = 0.02, intensity = 4 * math.pi },
          area = luar.light.area{
            position = { 0, 0, -1 }, target = { 0, 0, -3 }, size = 0.05, intensity = 4 * math.pi,
          },
          shape = luar.sphere{
            center = { 0, 0, -1 }, radius = 0.02, material = material.emissive{ intensity = 1e4 },
          },
        } do
          near(beer(2), shadow({ slab(-5, 1, haze) }, lamp), name)
          near(beer(1), shadow({ slab(-2, 1, haze) }, lamp), name .. " alone")
        end
      end)

      it("dims the light that passes through paper", function()
        local paper = material.matte{ color = 1, translucency = 1 }
        local sheet = luar.quad{ corner = { -1, -1, 0 }, u = { 2, 0, 0 }, v = { 0, 2, 0 }, material = paper }
        local behind = luar.light.sun{ direction = { 0, 0, -1 }, intensity = math.pi }
        near(beer(2), radiance{ slab(-1, 1, haze), sheet, behind }, "inside")
        near(beer(2), radiance{ slab(-2, 0, haze), sheet, behind }, "flush, before it")
        near(beer(2), radiance{ slab(0, 2, haze), sheet, behind }, "flush, after it")
      end)

      it("holds a mix", function()
        near(0.5 * beer(2), radiance{ slab(-1, 1, haze), wall(0, material.mix(WHITE, BLACK, 0.5)), SUN })
      end)

      it("is hidden from the camera", function()
        near(1, seen{ slab(-1, 1, haze):visibility{ camera = false } })
        near(beer(2), shadow{ slab(-1, 1, haze):visibility{ camera = false } })
      end)

      it("is hidden from shadows", function()
        near(beer(2), seen{ slab(-1, 1, haze):visibility{ shadow = false } })
        near(1, shadow{ slab(-1, 1, haze):visibility{ shadow = false } })
      end)

      it("is hidden from reflections", function()
        local camera = meter({ 0, 0, -2 }, { 0, 0, -3 })
        local hidden = slab(-1, 1, haze):visibility{ reflection = false }
        near(1, radiance{ hidden, wall(-3, material.mirror()), camera = camera, sky = 1 })
        near(beer(2), seen{ hidden })
      end)

      it("has its opacity in a transparent picture", function()
        local contents = { slab(-1, 1, haze), sky = 1, camera = ALONG_Z }
        local image = pictures.draw(contents, pictures.with(options, { size = { 1, 1 }, transparent = true }))
        expect(1 - beer(2), select(4, image:get(0, 0)), 0.08)
      end)

      it("shades a shadow catcher", function()
        local camera = meter({ 0, 0, -2 }, { 0, 0, -3 })
        local contents = {
          slab(-1, 1, haze), wall(-3, material.shadow_catcher()), SUN, camera = camera, ambient = 0,
        }
        local image = pictures.draw(contents, pictures.with(options, { size = { 1, 1 }, transparent = true }))
        expect(1 - beer(2), select(4, image:get(0, 0)), 0.08)
      end)

      it("is faded by fog together with what is behind it", function()
        local scene = pictures.scene{ slab(-1, 1, haze), wall(-3, material.emissive()), camera = ALONG_Z }
        local function drawn() return pictures.mean((scene:render(pictures.with(options, SMALL)))) end
        scene.fog = { range = 20 }
        local hazy = drawn()
        scene = pictures.scene{ wall(-3, material.emissive()), camera = ALONG_Z }
        scene.fog = { range = 20 }
        near(drawn() * beer(2), hazy)
      end)

      it("is left out of the depth pass", function()
        near(12, radiance({ slab(-1, 1, haze), wall(-3, WHITE) }, { pass = "depth" }).x)
      end)
    end)
  end
end
