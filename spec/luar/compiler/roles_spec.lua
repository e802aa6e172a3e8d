--- Each place that a function can go, seen in a picture.
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

local material, vec3 = luar.material, luar.vec3

--- A 4 x 4 view of the plane z = 0 from in front. Pixel (3, 1) is centred on x = 1.5, y = 0.5.
local function wall(look)
  local scene = luar.scene{ camera = { eye = { 0, 0, 5 }, orthographic = true, height = 4 }, sky = 0 }
  scene:add(luar.quad{ corner = { -2, -2, 0 }, u = { 4, 0, 0 }, v = { 0, 4, 0 }, material = look })
  return scene
end

local function pixel(scene, mode, x, y)
  local red, green, blue = scene:render{ size = { 4, 4 }, mode = mode, samples = 1 }:get(x or 3, y or 1)
  return vec3(red, green, blue)
end

local function sunlit(look, direction)
  local scene = wall(look)
  scene:add(luar.light.sun{ direction = direction, intensity = math.pi })
  return pixel(scene, "whitted")
end

describe("a function", function()
  it("gives a colour from the point and the hit", function()
    local function shown(color)
      local scene = wall(material.matte{ color = color })
      scene.time = 0.25
      return pixel(scene, "flat")
    end
    expect.vector({ 1.5, 0.5, 0 }, shown(function(p) return p end), 1e-5)
    expect.vector({ 0.875, 0.625, 0.25 }, shown(function(_, hit)
      return hit.uv.u, hit.uv.v, hit.time
    end), 1e-5)
    expect.vector({ 1.5, 0.5, 2 }, shown(function(_, hit)
      return hit.position + hit.normal + hit.view
    end), 1e-5)
  end)

  it("is carried along by later moves, and shows a changed upvalue in the next render", function()
    local gain, scene = 1, wall()
    scene:add(luar.plane{ normal = { 0, 0, 1 }, material = material.matte{ color = function(p)
      return p * gain
    end } }
      :translate(1, 0, 1))
    expect.vector({ 0.5, 0.5, 0 }, pixel(scene, "flat"), 1e-5)
    gain = 0.5
    expect.vector({ 0.25, 0.25, 0 }, pixel(scene, "flat"), 1e-5)
  end)

  it("gives a surface number as the constant would", function()
    local constant = sunlit(material.plastic{ specular = 0.5, shininess = 15 }, { 1, 0, 3 })
    local varying = material.plastic{
      specular = function(p) return p.y end,
      shininess = function(p) return 10 * p.x end,
    }
    expect.vector(constant, sunlit(varying, { 1, 0, 3 }), 1e-4)
    local glow = material.emissive{
      color = function() return "#ff0000" end,
      intensity = function(p) return p.x end,
    }
    expect.vector({ 1.5, 0, 0 }, pixel(wall(glow), "whitted"), 1e-5)
  end)

  it("tilts the normal by the slope of a bump", function()
    local slope = material.matte{ color = 1, bump = function(p) return 0.75 * p.x end }
    expect.vector(0.8, sunlit(slope, { 0, 0, 1 }), 1e-4) -- the normal is (-0.6, 0, 0.8)
    expect.vector(1, sunlit(slope, { -0.6, 0, 0.8 }), 1e-4)
  end)

  it("shades a custom material", function()
    local look = material.custom{ shade = function(p, _, light)
      return light.direction * light.color * p.y
    end }
    expect.vector(vec3(0.6, 0, 0.8) * math.pi / 2, sunlit(look, { 3, 0, 4 }), 1e-4)
    expect.blame(function() material.custom{} end, "shade must be a function")
  end)

  it("paints the sky, as does a panorama with its middle towards -z", function()
    local function towards(target, sky)
      local camera = luar.camera{ eye = { 0, 0, 0 }, target = target, fov = 0.01 }
      return pixel(luar.scene{ camera = camera, sky = sky }, "flat")
    end
    expect.vector({ 0.6, 0.8, 0 }, towards({ 3, 4, 0 }, function(direction) return direction end), 1e-3)
    local folder <close> = shell.folder()
    local path = folder:write("sky.ppm", "P6 3 2 255\n" .. ("\255\0\0"):rep(3) .. "\0\0\0\0\255\0\0\0\255")
    expect.vector({ 1, 0, 0 }, towards({ 0, 1, 0 }, path), 1e-3)
    expect.vector({ 0, 1, 0 }, towards({ 0, -1, -1 }, path), 1e-3)
    expect.vector({ 0, 0, 1 }, towards({ math.sqrt(0.75), -1, 0.5 }, path), 1e-3) -- 120 degrees to the right
  end)

  it("is a shape, as a distance field", function()
    local radius, scene = 1, luar.scene()
    local function distance(p) return p:length() - radius end
    local ball = luar.sdf{ distance = distance, bounds = { vec3(-3), vec3(3) } }
    scene:add(ball)
    local hit = scene:raycast({ 0.6, 0, 5 }, { 0, 0, -1 })
    assert.is_near(4.2, hit.distance, 1e-3)
    expect.vector({ 0.6, 0, 0.8 }, hit.normal, 1e-3)
    assert.is_false(ball:translate(1, 0, 0):contains{ 2.5, 0, 0 })
    radius = 2
    assert.is_true(ball:translate(1, 0, 0):contains{ 2.5, 0, 0 })
    assert.is_near(3, scene:raycast({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-3)
    expect.blame(function() luar.sdf{ distance = print, bounds = { 1, 2, 3 } } end, "two corners")
    local named = luar.sdf{ distance = function() return -1 end, bounds = { min = vec3(-1), max = vec3(2) } }
    assert.are.same({ true, false }, { named:contains{ 1.5, 0, 0 }, named:contains{ -1.5, 0, 0 } })
  end)

  it("aims a camera's rays, in the camera's own axes", function()
    local scene = wall(material.matte{ color = function(p) return p + 2 end })
    local function ray(x, y) return x > -0.5 and { x / 4, 0, -1 } or nil, { 0, y, 0 } end
    scene.camera = luar.camera{ eye = { 0, 0, -4 }, ray = ray }
    expect.vector({ 2 - 0.75, 2.25, 2 }, pixel(scene, "flat"), 1e-5) -- from behind, right is -x
    expect.vector(0, pixel(scene, "flat", 0, 1))
  end)

  it("stops the render at its own line when it fails", function()
    local function color(p) return 1 // math.floor(p.x) end
    local _, message = pcall(pixel, wall(material.matte{ color = color }), "flat")
    local line = debug.getinfo(color).linedefined
    assert.matches(("roles_spec.lua:%d: attempt to perform 'n//0'"):format(line), message, 1, true)
  end)
end)
