local assert = require "luar.testing"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

--- The spec fails, at its own line, with each of these texts.
local function fails(assertion, ...)
  for _, text in ipairs{ ... } do expect.blame(assertion, text) end
end

describe("assert.near_vector", function()
  it("measures the distance between vectors and colours in any form", function()
    assert.near_vector({ 1, 2, 3 }, luar.vec3(1, 2, 3 + 1e-7))
    assert.near_vector("#ffffff", 1)
    assert.is_near_vector(0, { 3, 4, 0 }, 5)
    assert.is_not.near_vector(0, { 3, 4, 0 }, 4.99)
  end)

  it("shows both, their distance and the spec's note", function()
    fails(function() assert.near_vector(0, { 3, 4, 0 }, 1, "the tip") end,
      "the tip\nexpected vec3(0, 0, 0), got vec3(3, 4, 0), which is 5 away (tolerance 1)")
    fails(function() assert.is_not.near_vector(1, 1) end, "expected further than 1e-06")
  end)

  it("passes neither NaN nor nil", function()
    fails(function() assert.near_vector(0, { 0 / 0, 0, 0 }, 1e9) end, "nan")
    fails(function() assert.near_vector(0, nil) end, "the actual value must be a vector")
    fails(function() assert.is_not.near_vector(1, nil) end, "the actual value must be a vector")
  end)
end)

describe("assert.hits and assert.misses", function()
  local ball, eye, down = luar.sphere(), { 0.6, 5, 0 }, { 0, -2, 0 }

  it("cast a ray at a shape or a scene", function()
    assert.hits(ball, eye, down)
    assert.hits(ball, eye, down, { distance = 4.2, position = { 0.6, 0.8, 0 }, normal = { 3, 4, 0 } })
    assert.misses(ball, eye, { 0, 1, 0 })
    local scene = luar.scene()
    local near, far = scene:add(ball), scene:add(ball:translate(0, -3, 0))
    assert.hits(scene, eye, down, { node = near, distance = 4, tolerance = 0.3 })
    fails(function() assert.hits(scene, eye, down, { node = far }) end, "node: it hit another")
  end)

  it("say what the ray did", function()
    fails(function() assert.hits(ball, eye, { 1, 0, 0 }) end, "along vec3(1, 0, 0) hit nothing")
    fails(function() assert.misses(ball, eye, down) end, "hit at vec3(0.6, 0.8, 0), after 4.2")
    fails(function() assert.hits(ball, eye, down, { distance = 4, normal = { 0, 1, 0 } }) end,
      "distance: expected 4, got 4.2", "normal: expected vec3(0, 1, 0), got vec3(0.6, 0.8, 0)")
  end)

  it("refuse a misspelt field, which would check nothing", function()
    fails(function() assert.hits(ball, eye, down, { distanse = 1 }) end, "'distance'")
    fails(function() assert.misses(nil, eye, down) end, "must be a scene or a shape")
  end)
end)

describe("assert.same_picture", function()
  --- A grey of 4 x 3 pixels, in which the one at 2, 1 may be another.
  local function picture(odd, width)
    local blank = luar.scene{ sky = 0.5 }:render{ size = { width or 4, 3 }, mode = "flat", samples = 1 }
    return blank:filter(function(color, pixel) return pixel.x == 2 and pixel.y == 1 and odd or color end)
  end
  local plain, marked = picture(0.5), picture(0.75)

  it("allows a tolerance, and a number of pixels beyond it", function()
    assert.same_picture(plain, picture(0.505))
    assert.same_picture(plain, marked, { tolerance = 0.25 })
    assert.same_picture(plain, marked, { strays = 1 })
    assert.is_not.same_picture(plain, marked, { tolerance = 0.24 })
    assert.is_not.same_picture(plain, picture(0 / 0), { tolerance = 100 })
    fails(function() assert.same_picture(plain, picture(0.5, 5)) end, "of 4 x 3, got 5 x 3")
  end)

  it("takes a render as it comes, with its report", function()
    assert.same_picture(plain, luar.scene{ sky = 0.5 }:render{ size = { 4, 3 }, mode = "flat", samples = 1 })
  end)

  it("names the worst pixel, and marks the strays in a picture", function()
    local message = tostring(select(2, pcall(assert.same_picture, plain, marked)))
    assert.matches("1 of 12 pixels differ by more than 0.01, and 0 may", message, 1, true)
    assert.matches("at 2, 1: expected (0.5, 0.5, 0.5, 1), got (0.75, 0.75, 0.75, 1)", message, 1, true)
    local path = message:match("difference: (.*)")
    local difference = luar.image(path)
    os.remove(path)
    assert.are.equal(1, (difference:get(2, 1)))
    assert.is_true(difference:get(1, 1) < 0.1)
  end)

  for _, format in ipairs{ "png", "pfm", "exr" } do
    it("fails until a person makes the reference, as " .. format, function()
      local folder <close> = shell.folder()
      local path = folder.path .. "/new/grey." .. format
      for _ = 1, 2 do fails(function() assert.same_picture(path, plain) end, "no reference picture yet") end
      fails(function() assert.is_not.same_picture(path, plain) end, "cannot read")
      assert(os.rename(folder.path .. "/new/grey.actual." .. format, path))
      assert.same_picture(path, plain, { tolerance = 0 })

      local reference = shell.read(path)
      fails(function() assert.same_picture(path, marked) end, "1 of 12", "new/grey.diff.png")
      assert.same_picture(folder.path .. "/new/grey.actual." .. format, marked)
      assert.are.equal(reference, shell.read(path))
      assert.same_picture(path, plain)
      assert.are.equal("grey." .. format .. "\n", folder:run("ls new").out)
    end)
  end

  it("compares with an 8-bit file as the picture would be shown", function()
    local folder <close> = shell.folder()
    local path = folder:write("grey.ppm", "P6 1 1 255\n\188\188\188") -- 0.5 in sRGB
    local scene = luar.scene{ sky = 0.25 }
    assert.same_picture(path, (scene:render{ size = { 1, 1 }, exposure = 1 }), { tolerance = 0 })
    assert.is_not.same_picture(path, (scene:render{ size = { 1, 1 } }))
  end)
end)
