local assert = require "luassert"
local compiled = require "spec.support.compiled"
local compiler = require "luar.compiler"
local luar = require "luar"

local POINTS = { table.unpack(compiled.POINTS, 30, 40) }
local MEMBERS = 60

--- Checks each closure that `make` gives against plain Lua, and says how often the compiler ran.
local function compilations(make)
  local compile, count = compiler.compile, 0
  compiler.compile = function(...)
    count = count + 1
    return compile(...)
  end
  local closures = {}
  local ran, message = pcall(function()
    for i = 1, MEMBERS do
      closures[i] = make(i)
      compiled.agrees(closures[i], 1e-4, POINTS)
    end
  end)
  compiler.compile = compile
  assert(ran, message)
  return count, closures
end

describe("many closures of one function", function()
  it("share a compilation when they differ in numbers", function()
    assert.is_true(25 > compilations(function(i)
      local tint, shift = luar.vec3(i / 60, 0.5, i % 3 / 2), { i, i % 2, 0 }
      local function grain(p) return luar.noise.perlin(p + shift) end
      return function(p) return tint * grain(p) + (math.floor(p.x) + i) % 4 end
    end))
  end)

  it("share one for stock patterns", function()
    assert.is_true(25 > compilations(function(i)
      return luar.pattern.checker{ even = { i / 60, 0.5, 0.25 }, size = 1 + i / 16 }
    end))
  end)

  it("keep doubles for what is the same at every point", function()
    assert.is_true(25 > compilations(function(i)
      return function(p)
        return p.x + math.sin(i * 12.9898) * 43758.5453 % 1 + (i * 0x9E3779B97F4A7C15 >> 60)
      end
    end))
  end)

  it("stay right where their numbers decide what is run", function()
    local shades = { 0.25, 0.5, 0.75 }
    compilations(function(i)
      local almost_one = 1 + (i % 2) * 1e-12
      return function(p) return almost_one > 1 and p.x or p.y end
    end)
    compilations(function(i) return function(p) return p.x * shades[i % 3 + 1] end end)
    compilations(function(i)
      return function(p)
        local sum = 0
        for k = 1, i % 4 do sum = sum + k * p.x end
        return sum
      end
    end)
    compilations(function(i)
      local either = i % 3 == 0 and i or i + 0.5
      return function(p) return math.type(either) == "integer" and p.x or either end
    end)
  end)

  it("stay right where they differ in which tables are the same one", function()
    for _, phase in ipairs{ 0, 1, 2 } do
      local chosen, weights = {}, {}
      local make = load([[
        local chosen, weights, own = ...
        return function(p) return (rawequal(own, chosen) and p.x or p.y) + (weights[own] or 0) + own[1] end
      ]], "=family " .. phase)
      chosen[1] = 7
      compilations(function(i)
        local own = i % 3 == phase and chosen or { i }
        if i % 5 == phase then weights[own] = i end
        return make(chosen, weights, own)
      end)
    end
  end)

  it("follow changes to their own values and to shared ones", function()
    local gain, levels = 1.5, {}
    local _, closures = compilations(function(i)
      local level = { i / 8 }
      levels[i] = level
      return function(p) return p.x * gain + level[1] end
    end)
    for _, change in ipairs{
      function() levels[50][1] = -3.0 end,
      function() gain = 2.5 end,
      function() for _, level in ipairs(levels) do level[1] = level[1] + 1 end end,
    } do
      change()
      for _, fn in ipairs(closures) do compiled.agrees(fn, 1e-4, POINTS) end
    end
  end)
end)

describe("a function whose numbers change", function()
  local STEPS = 12

  --- How often the compiler runs after the first step, while `step` is called again and again.
  local function recompilations(step)
    step(1)
    local compile = spy.on(compiler, "compile")
    local ran, message = pcall(function()
      for i = 2, STEPS do step(i) end
    end)
    compile:revert()
    assert(ran, message)
    return #compile.calls
  end

  local function checked(fn, change)
    return recompilations(function(i)
      change(i)
      compiled.agrees(fn, 1e-4, POINTS)
    end)
  end

  it("keeps its tape in every role", function()
    local k
    local function wave(p) return 0.5 + 0.1 * math.sin(p.x * k + math.cos(k)) end
    local function ray(x, y) return { x * k, y, -1 } end
    local function shade(p, _, light) return light.color * wave(p) end
    local function make_scene(own)
      local scene = luar.scene{ sky = own(wave) }
      scene:add(luar.light.sun())
      scene:add(luar.sdf{
        bounds = { luar.vec3(-1), luar.vec3(1) }, distance = own(function(p) return p:length() - wave(p) end),
        material = luar.material.plastic{ color = own(wave), opacity = own(wave), bump = own(wave) },
      })
      scene:add(luar.sphere{ center = { 1, 1, -2 }, material = luar.material.custom{ shade = own(shade) } })
      return scene
    end
    local function draw(scene, own, i)
      k = 1.1 + i / 7
      scene.camera = luar.camera{ eye = { 0.1 * i, 0.3, 3 }, ray = own(ray) }
      return scene:render{ size = { 16, 16 }, mode = "whitted", samples = 1 }:filter(own(wave)):pixels()
    end
    local function same(fn) return fn end
    local scene, pictures = make_scene(same), {}
    assert.are.equal(0, recompilations(function(i) pictures[i] = draw(scene, same, i) end))
    local function wrapped(fn) return function(...) return fn(...) end end
    assert.is_true(pictures[STEPS] == draw(make_scene(wrapped), wrapped, STEPS))
    assert.is_true(pictures[STEPS] ~= pictures[1])
  end)

  it("keeps it when vectors are replaced, and when it makes transforms and colours of them", function()
    local ball = {}
    local function fn(p)
      local turned = luar.transform.rotate(ball.angle, { 0, 1, 0 }) * (p - ball.center)
      return luar.pattern.mix(ball.center, "#ff8000", turned.x) * ball.angle ^ 0.5
    end
    assert.are.equal(0, checked(fn, function(i)
      ball.center, ball.angle = luar.vec3(i / 13, 0.2, i / 17), 7.5 * i
    end))
  end)

  it("compiles once more for an integer or a transform", function()
    local count, turn
    assert.are.equal(1, checked(function(p) return turn * p * count + math.floor(p.x) % 3 end, function(i)
      count, turn = i, luar.transform.rotate(i, { 1, 2, 3 })
    end))
  end)

  it("compiles once for each way that its numbers branch", function()
    local level
    local function fn(p) return level > 0 and p.x * level or p.y / level end
    assert.are.equal(1, checked(fn, function(i) level = (i + 0.5) * (-1) ^ i end))
  end)

  it("keeps it for tables that are read at a computed index", function()
    local small, large = {}, {}
    local function fn(p) return small[math.floor(p.x * 8) % 9 + 1] + large[math.floor(p.y * 80) % 200 + 1] end
    assert.are.equal(0, checked(fn, function(i)
      for n = 1, 9 do small[n] = n / 11 + i end
      for n = 1, 200 do large[n] = n / 7 * i end
    end))
  end)

  it("notices when two tables become one, or one becomes two", function()
    local a, b
    checked(function(p) return rawequal(a, b) and p.x * a[1] or p.y * b[1] end, function(i)
      a = { i + 0.5 }
      b = i % 3 == 0 and a or { i + 0.25 }
    end)
  end)
end)
