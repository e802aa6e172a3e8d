local assert = require "luassert"
local compiled = require "spec.support.compiled"
local luar = require "luar"
local shell = require "spec.support.shell"

local vec2, vec3 = luar.vec2, luar.vec3

describe("vectors, as shaders have them", function()
  it("have swizzles", function()
    local p = vec3(1, 2, 3)
    assert.are.equal(vec2(1, 3), p.xz)
    assert.are.equal(vec3(3, 2, 1), p.zyx)
    assert.are.equal(vec3(3, 1, 1), p.xz.yxx)
    assert.are.equal(vec3(1, 3, 9), vec3(p.xz, 9))
    assert.are.equal(vec3(9, 1, 3), vec3(9, p.xz))
    assert.are.equal(p.xy, vec2(p))
    assert.is_nil(p.xw or p[1] or p.xy.xz)
    assert.is_false(p == p.xy or p.xy == p)
  end)

  it("work on each coordinate", function()
    assert.are.equal(vec3(1, 2.5, 0), vec3(-1, 2.5, 0):abs())
    assert.are.equal(vec3(-2, 2, 7), vec3(-1.5, 2.5, 7):floor())
    assert.are.equal(vec3(-1, 1, 3), vec3(-1.5, 2.5, 7) // 2)
    assert.are.equal(vec3(0, 2, 2), vec3(-1, 2, 3):max(0):min{ 5, 5, 2 })
    assert.are.equal(vec2(2, 3), vec2(4, 9):sqrt())
    assert.are.equal(vec2(1, 1), vec2():cos() + vec2():sin() * vec2():exp())
    assert.are.equal(vec2(0.5, -1), (2 - vec2(1, 3)) / { 2, 1 })
    assert.are.same({ 5, 11, 2 }, { vec2(3, 4):length(), vec2(3, 4):dot{ 1, 2 }, vec2(3, 4):cross{ 1, 2 } })
    assert.are.equal(vec2(1, 0.5), luar.pattern.clamp(luar.pattern.mix(vec2(0, 1), vec2(4, 0), 0.5)))
  end)

  it("are alike when called and compiled", function()
    compiled.agrees(function(p) return vec2(p.xz:length() - 1, p.y):length() end)
    compiled.agrees(function(p) return (p:abs() - 0.5):max(0).zyx + (p * 3):floor():min(p // 0.7) end)
    compiled.agrees(function(p) return vec3((p.xy:sin() * p.zz:cos() % 1):unit(), p:exp():sqrt().y) end)
    compiled.agrees(function(p) return (p.x > 0 and p.xy or p.zy).yxy + luar.noise.perlin(p.xz) end)
  end)

  it("serve as the points of a profile", function()
    local _, max = luar.lathe{ profile = { vec2(2, 0), vec2(2, 3) } }:bounds()
    assert.is_near(3, max.y, 1e-9)
  end)

  it("refuse to mix two coordinates with three", function()
    assert.error_matches(function() return vec3(1, 2, 3) + vec2(1, 2) end, "a vec2 has no z")
    assert.error_matches(function() return vec2(1, 2) * vec3(1, 2, 3) end, "got three coordinates")
    assert.error_matches(function() return vec2(1, 2, 3) end, "expected two numbers")
    assert.error_matches(function() luar.sphere{ center = vec2(1, 2) } end, "center must be a vector")
  end)

  it("suggest unit for normalize, called or compiled", function()
    local folder <close> = shell.folder()
    folder:write("a.lua", 'local luar = require "luar"\nreturn luar.vec3(1):normalize()')
    folder:write("b.lua", [[local luar = require "luar"
      return luar.sphere{ material = luar.material.matte{ color = function(p) return p:normalize() end } }]])
    for _, name in ipairs{ "a.lua", "b.lua" } do
      assert.matches(name .. ":2: .*write v:unit", folder:luar{ "render", name, "--size", "8x8" }.err)
    end
  end)
end)

describe("a distance function", function()
  it("gets the time of the scene that it is in, and 0 outside one", function()
    local ball = luar.sdf{ bounds = { -4, 4 }, distance = function(p, time) return p:length() - 1 - time end }
    local early, late = luar.scene(), luar.scene{ camera = { eye = { 0, 0, 9 } } }
    early:add(ball)
    late:add(ball)
    early:step(0.5)
    late:step(2)
    assert.is_near(1.5, early:raycast({ 9, 0, 0 }, { -1, 0, 0 }).position.x, 1e-3)
    assert.is_near(6, late:render{ size = { 3, 3 }, pass = "depth" }:get(1, 1), 1e-2)
    assert.is_false(ball:contains{ 1.2, 0, 0 })
    assert.is_near(3, late:raycast({ 9, 0, 0 }, { -1, 0, 0 }).position.x, 1e-3)
  end)
end)
