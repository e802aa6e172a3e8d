local assert = require "luassert"
local luar = require "luar"

local BLACK = luar.material.matte{ color = 0 }

--- A narrow view along -z, or from `eye`.
local function scene_with(fields, ...)
  fields.camera =
    luar.camera{ eye = fields.eye or { 0, 0, 0 }, target = fields.target or { 0, 0, -99 }, fov = 0.01 }
  fields.eye, fields.target = nil, nil
  local scene = luar.scene(fields)
  for _, shape in ipairs{ ... } do scene:add(shape) end
  return scene
end

local function seen(scene, mode)
  return luar.vec3(scene:render{ size = { 1, 1 }, mode = mode or "whitted", samples = 1 }:get(0, 0))
end

local function wall(distance, material)
  return luar.quad{ corner = { -50, -50, -distance }, u = { 100, 0, 0 }, v = { 0, 100, 0 },
    material = material }
end

local function assert_color(expected, actual)
  assert.is_near(0, (actual - luar.color(expected)):length(), 1e-4)
end

describe("fog", function()
  local FOG = { start = 10, range = 20 }

  for _, mode in ipairs{ "whitted", "path" } do
    it("eases a surface into the sky in " .. mode, function()
      for distance, share in pairs{ [9] = 0, [15] = 5 / 32, [20] = 0.5, [31] = 1 } do -- 3t² - 2t³
        local scene = scene_with({ sky = { 0.2, 0.4, 0.8 }, fog = FOG }, wall(distance, BLACK))
        assert_color(luar.vec3(0.2, 0.4, 0.8) * share, seen(scene, mode))
      end
    end)
  end

  it("has its own colour near by, and the sky's far away", function()
    local function at(distance)
      return seen(scene_with({ sky = { 0, 0, 1 }, fog = { color = { 1, 0, 0 }, range = 20 } },
        wall(distance, BLACK)))
    end
    assert_color({ 0.25, 0, 0.25 }, at(10))
    assert_color({ 0, 0, 1 }, at(20))
  end)

  it("is the same through something clear", function()
    local veil = wall(14, luar.material.matte{ opacity = 0 })
    assert_color(0.5, seen(scene_with({ sky = 1, fog = FOG }, veil, wall(20, BLACK))))
  end)

  it("fades into transparency where the sky is left out", function()
    local scene = scene_with({ sky = 1, fog = FOG }, wall(20, BLACK))
    assert.is_near(0.5, select(4, scene:render{ size = { 1, 1 }, transparent = true }:get(0, 0)), 1e-4)
  end)

  local function looking(sky, direction)
    local camera = luar.camera{ eye = { 0, 0, 0 }, target = direction, fov = 0.01 }
    local scene = luar.scene{ sky = sky, camera = camera, fog = FOG }
    scene:add(luar.sphere{ radius = 40, material = BLACK })
    return (scene:render{ size = { 1, 1 }, mode = "whitted", samples = 1 }:get(0, 0))
  end

  it("does not show a sun through a wall, wherever it stands", function()
    for _, place in ipairs{ { 0, 0, -1 }, { 0.3, 0.2, -1 }, { 0, 0.02, 1 }, { 0.01, 1, 0 } } do
      local sun = luar.vec3(place):unit()
      local function sky(direction) return direction:dot(sun) > 0.999 and 1000 or 0.25 end
      assert.is_near(0.25, looking(sky, sun), 1e-4)
    end
  end)

  it("does not show clouds through a wall", function()
    local function stripes(d) return 0.5 + 0.5 * math.sin(40 * math.atan(d.x, d.z)) end
    for x = 0, 0.2, 0.02 do assert.is_near(0.5, looking(stripes, { x, 0.1, -1 }), 0.05) end
  end)

  it("meets a gradient at the horizon without a seam", function()
    local function gradient(direction)
      return 0.1 + 0.05 * direction.x + 0.5 * math.exp(-10 * math.max(direction.y, 0))
    end
    for turn = 0, 6 do
      for _, y in ipairs{ -0.01, 0, 0.01, 0.02 } do
        local direction = luar.vec3(math.sin(turn), y, math.cos(turn)):unit()
        assert.is_near(gradient(direction), looking(gradient, direction), 0.006) -- one level of a screen
      end
    end
  end)

  it("names what is wrong with it", function()
    assert.error_matches(function() luar.scene{ fog = {} } end, "fog must be a table with a range")
    assert.error_matches(function() luar.scene{ fog = { range = 1, colour = 1 } } end, "'color'")
  end)
end)

describe("luar.night_sky", function()
  it("runs from the horizon's colour to the top's, with a moon of the given size", function()
    local sky = luar.night_sky{ top = 0.01, horizon = 0.1, stars = 0, moon = { 0, 0, 1 }, moon_angle = 10 }
    local function off_moon(degrees)
      return sky(luar.transform.rotate(degrees, { 0, 1, 0 }) * luar.vec3(0, 0, 1)).z
    end
    assert_color(0.01, sky(luar.vec3(0, 1, 0)))
    assert_color(0.1, sky(luar.vec3(1, 0, 0)))
    assert.is_true(off_moon(4.7) > 0.6 and off_moon(5.1) < 0.3)
  end)

  it("has sparse stars, and none below the horizon", function()
    local function starry_share(height)
      local scene = luar.scene{ sky = luar.night_sky{ top = 0, horizon = 0 } }
      scene.camera = luar.camera{ eye = { 0, 0, 0 }, target = { 0, height, 0 } }
      local image, count = scene:render{ size = { 100, 100 }, mode = "whitted", samples = 1 }, 0
      for i = 0, 9999 do count = count + (image:get(i % 100, i // 100) > 0 and 1 or 0) end
      return count / 10000
    end
    assert.is_true(starry_share(1) > 0.001 and starry_share(1) < 0.02)
    assert.equal(0, starry_share(-1))
  end)
end)

describe("materials of buildings", function()
  local function backlit(material, x, y)
    local panel = luar.box{ center = { 0, 0, -2 }, size = { 9, 9, 0.5 }, material = material }
    return seen(scene_with({ sky = 1, ambient = 0, eye = { x, y, 0 }, target = { x, y, -1 } }, panel))
  end

  it("tile reflects 0.3, but for grout 0.06 wide every 0.8", function()
    for x, reflected in pairs{ [0.4] = 0.3, [0.76] = 0.3, [0.78] = 0, [-0.82] = 0, [-0.84] = 0.3 } do
      assert_color(reflected, backlit(luar.material.tile{}, x, 0.4))
    end
  end)

  it("shoji has a solid lattice, and paper that tints what it passes", function()
    local shoji = luar.material.shoji{ color = { 1, 0.5, 0.25 } }
    assert_color(0, backlit(shoji, 0.4, 0.2))
    local ghost = backlit(shoji, 0.2, 0.2)
    assert.is_true(ghost.x > 0.1 and ghost.x < 0.5)
    assert_color({ 1, 0.5, 0.25 }, ghost / ghost.x)
  end)

  it("thin glass glints where it mirrors a lamp", function()
    local function glint(x)
      local scene = scene_with({ sky = 0 }, wall(2, luar.material.glass{ thin = true }))
      scene:add(luar.light.point{ position = { x, 0, 0 } })
      return seen(scene).x
    end
    assert.is_true(glint(0) > 1 and glint(2) < 0.01)
  end)

  it("thin glass bends nothing, even as a ball", function()
    local ball = luar.sphere{ center = { 0.7, 0, -3 }, material = luar.material.glass{ thin = true } }
    local function sky(direction) return direction.z < -0.99999 and 1 or 0 end
    assert.is_true(seen(scene_with({ sky = sky }, ball)).x > 0.7)
  end)
end)
