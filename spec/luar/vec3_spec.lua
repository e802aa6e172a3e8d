local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"

local vec3 = luar.vec3

describe("luar.vec3", function()
  it("is made from three numbers, one, a list, named fields or nothing", function()
    assert.are.same({ 1, 2, 3 }, { vec3(1, 2, 3):unpack() })
    assert.are.equal(vec3(2, 2, 2), vec3(2))
    assert.are.equal(vec3(1, 2, 3), vec3{ 1, 2, 3 })
    assert.are.equal(vec3(1, 2, 3), vec3{ x = 1, y = 2, z = 3 })
    assert.are.equal(vec3(0, 0, 0), vec3())
  end)

  it("does arithmetic with vectors, lists and numbers on either side", function()
    local v = vec3(1, 2, 4)
    assert.are.equal(vec3(2, 2, 4), v + { 1, 0, 0 })
    assert.are.equal(vec3(0, -2, -4), { 1, 0, 0 } - v)
    assert.are.equal(vec3(2, 4, 8), 2 * v)
    assert.are.equal(vec3(1, 4, 16), v * v)
    assert.are.equal(vec3(4, 2, 1), 4 / v)
    assert.are.equal(vec3(2, 1, 2), -v % 3)
    assert.are.equal(vec3(1, 8, 2), v ^ { 2, 3, 0.5 })
    assert.are.equal(vec3(-1, -2, -4), -v)
    assert.are.equal(vec3(3, 6, 12), v:add(v):sub(v):scale(3))
    assert.are.equal(vec3(1, 2, 4), v)
  end)

  it("is right-handed", function()
    assert.are.equal(vec3(0, 0, 1), vec3(1, 0, 0):cross{ 0, 1, 0 })
    assert.are.equal(vec3(-3, 6, -3), vec3(1, 2, 3):cross{ 4, 5, 6 })
  end)

  it("measures", function()
    assert.are.equal(32, vec3(1, 2, 3):dot{ 4, 5, 6 })
    assert.are.equal(13, vec3(3, 4, 12):length())
    assert.are.equal(2 ^ 40, vec3(1 << 40, 0, 0):length())
    expect.vector({ 0.6, 0, 0.8 }, vec3(3, 0, 4):unit())
    assert.are.equal(vec3(), vec3():unit())
  end)

  it("blames the line that passes something else", function()
    expect.blame(function() vec3(1, 2) end, "expected three numbers")
    expect.blame(function() vec3(1, 2, 3):add{ 1, 2 } end, "expected a vector")
  end)
end)

describe("luar.color", function()
  it("decodes sRGB, and takes numbers as linear", function()
    expect.vector({ 1, 0.21586, 0 }, luar.color("#FF8000"), 1e-5)
    assert.are.equal(luar.color("#ff8800"), luar.color("#f80"))
    for name, hex in pairs{ aliceblue = "#f0f8ff", Teal = "#008080", YELLOWGREEN = "#9acd32" } do
      assert.are.equal(luar.color(hex), luar.color(name))
    end
    for _, text in ipairs{ "", "red\0", "reddish", ("red"):rep(9) } do
      assert.error_matches(function() luar.color(text) end, "a CSS name")
    end
    assert.are.equal(vec3(0.5, 0.5, 0.5), luar.color(0.5))
  end)
end)

describe("luar.transform", function()
  local transform = luar.transform

  it("applies the right-hand factor first", function()
    expect.vector({ 3, 0, 0 }, transform.translate(1, 0, 0) * transform.scale(2) * { 1, 0, 0 })
    expect.vector({ 4, 0, 0 }, transform.scale(2) * transform.translate{ 1, 0, 0 } * { 1, 0, 0 })
  end)

  it("turns anticlockwise, in degrees", function()
    assert.are.equal(vec3(0, 1, 0), transform.rotate(90, { 0, 0, 5 }) * { 1, 0, 0 })
  end)

  it("has an inverse", function()
    local t = transform.translate(1, 2, 3) * transform.rotate(33, { 1, 1, 0 }) * transform.scale(1, -2, 3)
    expect.vector({ 4, 5, 6 }, t:inverse() * (t * { 4, 5, 6 }))
  end)

  it("leaves the shift out of a direction", function()
    local t = transform.frame{ x = { 0, 0, 2 }, z = { 1, 0, 0 }, origin = { 5, 5, 5 } }
    expect.vector({ 0, 0, 2 }, t:direction{ 1, 0, 0 })
    expect.vector({ 5, 5, 7 }, t * { 1, 0, 0 })
  end)
end)
