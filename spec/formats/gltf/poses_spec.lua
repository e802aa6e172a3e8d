local assert = require "luassert"
local expect = require "spec.support.expect"
local gltf = require "spec.support.gltf"
local models = require "spec.support.models"

local ROOT_HALF = math.sqrt(0.5)
local QUARTER_TURN_ABOUT_X = { ROOT_HALF, 0, 0, ROOT_HALF }

local function expect_bounds(min, max, shape)
  local low, high = shape:bounds()
  expect.vector(min, low, 1e-5)
  expect.vector(max, high, 1e-5)
end

local function height(model, ...) return model:pose(...):shape():bounds().z end

local function morphed()
  local file = gltf.square()
  file.primitive.targets = {
    { POSITION = file:uniform("VEC3", { 0, 0, 2 }), NORMAL = file:uniform("VEC3", { 0.75, 0, 0 }) },
    { POSITION = file:uniform("VEC3", { 0, 0, 10 }) },
  }
  return file
end

--- The lower corners follow nodes[1], and the upper ones follow that and nodes[2] equally.
local function skinned()
  local file = gltf.square()
  file.attributes.JOINTS_0 = file:uniform("VEC4", { 0, 1, 9, 0 }, gltf.UBYTE)
  file.attributes.WEIGHTS_0 =
    file:accessor("VEC4", { 255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0, 127, 127, 0, 0 }, gltf.UBYTE, true)
  file.node.skin = file:add("skins", { joints = { file:add("nodes", {}), file:add("nodes", {}) } })
  return file, file.root.nodes[2], file.root.nodes[3]
end

describe("glTF morph targets", function()
  it("take the node's weights, or else the mesh's", function()
    local file = morphed()
    file.mesh.weights = { 1, 0 }
    expect_bounds({ -1, -1, 2 }, { 1, 1, 2 }, (file:load()))
    expect.vector({ 0.8, 0.8, 0.8 }, models.color(file:load(), 0, 0.5, { 0, 0, 1 }), 0.01)
    file:add("nodes", { mesh = 0, weights = { 0.5, -0.5 } })
    expect_bounds({ -1, -1, -4 }, { 1, 1, 2 }, (file:load()))
  end)
end)

describe("glTF skins", function()
  it("blend their joints, and ignore the mesh's own node", function()
    local file, _, upper = skinned()
    upper.translation, file.node.translation = { 0, 4, 0 }, { 99, 0, 0 }
    expect_bounds({ -1, -1, 0 }, { 1, 3, 0 }, (file:load()))
  end)

  it("undo the bind pose, in an armature that is turned and scaled", function()
    local file = skinned()
    local scale = { 0.01, 0.01, 0.01 }
    file:add("nodes", { children = { 0, 1, 2 }, scale = scale, rotation = QUARTER_TURN_ABOUT_X })
    local inverse = { 100, 0, 0, 0, 0, 0, -100, 0, 0, 100, 0, 0, 0, 0, 0, 1 }
    file.root.skins[1].inverseBindMatrices = file:accessor("MAT4", table.move(inverse, 1, 16, 17, inverse))
    expect_bounds({ -1, -1, 0 }, { 1, 1, 0 }, (file:load()))
  end)

  it("turn normals, and come after morphs", function()
    local file, lower, upper = skinned()
    lower.rotation, upper.rotation = { 0, 0.5, 0, math.sqrt(0.75) }, { 0, 0.5, 0, math.sqrt(0.75) }
    expect.vector({ 0.5, 0.5, 0.5 }, models.color(file:load(), 0, 0.5, { 0, 0, 1 }), 0.01)
    lower.rotation, upper.rotation = QUARTER_TURN_ABOUT_X, QUARTER_TURN_ABOUT_X
    file.primitive.targets, file.mesh.weights = { { POSITION = file:uniform("VEC3", { 0, 0, 2 }) } }, { 1 }
    expect_bounds({ -1, -2, -1 }, { 1, -2, 1 }, (file:load()))
  end)

  it("take more than four joints for a vertex", function()
    local file, _, upper = skinned()
    upper.translation = { 0, 0, 4 }
    file.attributes.WEIGHTS_0 = file:uniform("VEC4", { 0.75, 0, 0, 0 })
    file.attributes.JOINTS_1 = file:uniform("VEC4", { 1, 0, 0, 0 }, gltf.USHORT)
    file.attributes.WEIGHTS_1 = file:uniform("VEC4", { 0.25, 0, 0, 0 })
    expect_bounds({ -1, -1, 1 }, { 1, 1, 1 }, (file:load()))
  end)

  it("keep their front in a mirrored armature", function()
    local file = skinned()
    file:add("nodes", { children = { 0, 1, 2 }, scale = { -1, 1, 1 }, translation = { 5, 0, 0 } })
    expect.vector({ 1, 1, 1 }, models.color(file:load(), 5, 0.5), 1e-3)
  end)

  it("are refused if a vertex has a joint that they lack", function()
    local file = skinned()
    file.attributes.WEIGHTS_0 = file:uniform("VEC4", { 0, 0, 1, 0 })
    file:refuses("meshes[0].primitives[0]: a vertex has the joint 9, but its skin has 2 joints")
  end)
end)

describe("glTF animations", function()
  local LIFT = { node = 0, path = "translation" }

  it("interpolate in steps, linearly or by cubic splines, and hold their ends", function()
    local file = gltf.square()
    file:animate(LIFT, "VEC3", { 1, 3 }, { 0, 0, 2, 0, 0, 6 }, "STEP").name = "step"
    file:animate(LIFT, "VEC3", { 1, 3 }, { 0, 0, 2, 0, 0, 6 }).name = "linear"
    -- z = t ^ 3, whose slopes are 3 and 27.
    local keys = { 0, 0, 99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99 }
    file:animate(LIFT, "VEC3", { 1, 3 }, keys, "CUBICSPLINE").name = "cubic"
    local model = file:model()
    for name, heights in pairs{ step = { 2, 2, 6 }, linear = { 2, 3, 6 }, cubic = { 1, 1.5 ^ 3, 27 } } do
      for i, time in ipairs{ 0, 1.5, 4 } do
        assert.is_near(heights[i], height(model, time, name), 1e-6, name)
      end
    end
    assert.are.equal(3, model:length("cubic"))
    assert.are.equal(0, height(model))
  end)

  it("turn the shorter way, at a steady speed", function()
    local file = gltf.square()
    file.node.name = "square"
    local keys = { 0, 0, 0, 1, 0, 0, -math.sqrt(0.75), -0.5 } -- 120 degrees, with the other sign
    file:animate({ node = 0, path = "rotation" }, "VEC4", { 0, 1 }, keys)
    local placement = file:model():pose(0.25):placement("square")
    expect.vector({ math.cos(math.pi / 6), 0.5, 0 }, placement:direction{ 1, 0, 0 }, 1e-6)
  end)

  it("move morph targets and joints", function()
    local file = morphed()
    file:animate({ node = 0, path = "weights" }, "SCALAR", { 0, 1 }, { 0, 0, 1, 1 })
    assert.is_near(6, height(file:model(), 0.5), 1e-6)
    file = skinned()
    file:animate({ node = 2, path = "translation" }, "VEC3", { 0, 1 }, { 0, 0, 0, 0, 8, 0 })
    local model = file:model()
    for _, time in ipairs{ 0.5, 0.25 } do
      expect_bounds({ -1, -1, 0 }, { 1, 1 + 4 * time, 0 }, model:pose(time):shape())
    end
  end)

  it("play together by default, but for those that would fight", function()
    local file = gltf.square()
    file:animate(LIFT, "VEC3", { 0, 1 }, { 0, 0, 0, 0, 0, 1 })
    file:animate(LIFT, "VEC3", { 0, 9 }, { 0, 0, 5, 0, 0, 5 })
    file:animate({ node = 0, path = "scale" }, "VEC3", { 0, 2 }, { 1, 1, 1, 3, 3, 3 })
    local model = file:model()
    assert.are.same({ "animation 1", "animation 2", "animation 3" }, model.animations)
    assert.are.equal(2, model:length())
    expect_bounds({ -2, -2, 1 }, { 2, 2, 1 }, model:pose(1):shape())
    expect_bounds({ -1, -1, 5 }, { 1, 1, 5 }, model:pose(1, "animation 2"):shape())
  end)

  it("reach materials, single weights and visibility through pointers", function()
    local file = morphed()
    local colors = { 1, 0, 0, 1, 0, 0, 1, 1 }
    local clip = file:animate("/materials/0/pbrMetallicRoughness/baseColorFactor", "VEC4", { 0, 1 }, colors)
    file:animate("/nodes/0/weights/1", "SCALAR", { 0, 1 }, { 0, 1 }, nil, clip)
    local visible = "/nodes/0/extensions/KHR_node_visibility/visible"
    file:animate(visible, "SCALAR", { 0, 2 }, { 1, 0 }, "STEP", clip)
    local model = file:model()
    for _, time in ipairs{ 0.25, 0.5 } do
      expect.vector({ 1 - time, 0, time }, models.color(model:pose(time):shape(), 0, 0.5), 1e-3)
      assert.is_near(10 * time, height(model, time), 1e-6)
    end
    assert.are.equal(0, model:pose(2):shape():triangle_count())
  end)

  it("change only what they point to, even where that has its default", function()
    local file = gltf.square()
    file:add("nodes", { mesh = 0 })
    file:animate("/nodes/0/extensions/KHR_node_visibility/visible", "SCALAR", { 0 }, { 0 }, "STEP")
    assert.are.equal(2, file:model():pose(0):shape():triangle_count())
  end)

  it("blur what bends, and the rigid primitives beside it", function()
    local file = gltf.square()
    local above = file:accessor("VEC3", { -1, 2, 0, 1, 2, 0, 1, 4, 0, -1, 4, 0 })
    file.mesh.primitives[2] = { attributes = { POSITION = above }, indices = file.primitive.indices }
    file.primitive.targets = { { POSITION = file:uniform("VEC3", { 10, 0, 0 }) } }
    local clip = file:animate({ node = 0, path = "weights" }, "SCALAR", { 0, 10 }, { 0, 1 })
    file:animate(LIFT, "VEC3", { 0, 10 }, { 0, 0, 0, 10, 0, 0 }, nil, clip)
    local function coverage(x, y)
      local scene = file:model():scene()
      scene.animation.fps = 1
      scene.camera = { eye = { x, y, 9 }, target = { x, y, 0 }, orthographic = true, height = 0.02 }
      local options = { size = { 1, 1 }, samples = 256, frame = 1, shutter = 1, transparent = true }
      return (select(4, scene:render(options):get(0, 0)))
    end
    -- In the first second, the square's right edge goes from 1 to 3, and the rigid one's from 1 to 2.
    assert.is_near(0.75, coverage(1.5, 0), 0.05)
    assert.is_near(0.5, coverage(1.5, 3), 0.05)
  end)

  it("are refused if their keyframes do not add up", function()
    local file = gltf.square()
    file:animate(LIFT, "VEC3", { 0, 1, 2 }, { 0, 0, 0, 0, 0, 1 })
    assert.error_matches(function() file:model():pose(0) end, "has 3 keyframes, which need 9 numbers")
    file = gltf.square()
    file:animate(LIFT, "VEC3", { 1, 0 }, { 0, 0, 0, 0, 0, 1 })
    assert.error_matches(function() file:model():pose(0) end, "times that run backwards")
  end)
end)
