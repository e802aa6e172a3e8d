local assert = require "luassert"
local expect = require "spec.support.expect"
local gltf = require "spec.support.gltf"
local luar = require "luar"
local models = require "spec.support.models"
local pictures = require "spec.support.pictures"
local shell = require "spec.support.shell"
local warnings_of = require "spec.support.warnings"

local RED, GREEN, BLUE, WHITE = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 }

--- A body at the origin, its door at x = 3, and a wheel at x = 6. The wheel is blue in the variant "night".
local function car()
  local file = gltf.square()
  file.material.name, file.node.name, file.node.children = "paint", "body", { 1 }
  file:add("nodes", { name = "door", mesh = 0, translation = { 3, 0, 0 } })
  local blue = file:add("materials", { pbrMetallicRoughness = { baseColorFactor = { 0, 0, 1, 1 } } })
  local variants = { KHR_materials_variants = { mappings = { { material = blue, variants = { 0 } } } } }
  local wheel = { name = "wheel", primitives = { pictures.with(file.primitive, { extensions = variants }) } }
  file:add("nodes", { mesh = file:add("meshes", wheel), translation = { 6, 0, 0 } })
  file.root.extensions = { KHR_materials_variants = { variants = { { name = "night" } } } }
  return file
end

local function expect_colors(model, ...)
  for i, color in ipairs{ ... } do pictures.expect(color, models.color(model:shape(), 3 * i - 3, 0.5)) end
end

local function add_light(file, light, node)
  file.root.extensions = { KHR_lights_punctual = { lights = { light } } }
  file:add("nodes", pictures.with(node, { extensions = { KHR_lights_punctual = { light = 0 } } }))
end

local function add_camera(file, name, x, lens)
  local camera = file:add("cameras", lens or { type = "perspective", perspective = { yfov = 0.01 } })
  return file:add("nodes", { name = name, camera = camera, translation = { x, 0.1, 5 } })
end

local function draw(scene, options)
  return pictures.mean(scene:render(pictures.with({ size = { 2, 2 }, mode = "whitted" }, options or {})))
end

describe("luar.load_model", function()
  it("lists what has a name", function()
    local model = car():model()
    assert.are.same({ { "body", "door", "wheel" }, { "paint" }, { "night" } },
      { model.parts, model.materials, model.variants })
  end)

  it("restyles a part with those under it, or else a material", function()
    local model = car():model()
    expect_colors(model:restyle("paint", luar.material.matte{ color = GREEN }), GREEN, GREEN, GREEN)
    expect_colors(model:restyle("body", luar.material.matte{ color = RED }), RED, RED, GREEN)
    expect_colors(model:restyle("door", luar.material.matte{ color = BLUE }), RED, BLUE, GREEN)
  end)

  it("hides and shows parts, and gives one alone", function()
    local model = car():model():hide("body")
    expect_colors(model, 0, 0, WHITE)
    assert.are.equal("4 triangles from vec3(-1, -1, 0) to vec3(4, 1, 0)", models.summary(model:shape("body")))
    expect_colors(model:show("body"):hide("door"), WHITE, 0, WHITE)
    expect.vector({ 3, 0, 0 }, model:placement("door") * luar.vec3())
  end)

  it("chooses a variant", function()
    local model = car():model()
    expect_colors(model:variant("night"), WHITE, WHITE, BLUE)
    expect_colors(model:variant(), WHITE, WHITE, WHITE)
  end)

  it("chooses a scene, and stands it up", function()
    local file = car()
    file.root.scenes = { { nodes = { 0 } }, { name = "spare", nodes = { 2 } } }
    assert.are.same({ "body", "door" }, file:model().parts)
    local shape = file:model{ scene = "spare", up = "z" }:shape()
    assert.are.equal("2 triangles from vec3(5, 0, -1) to vec3(7, 0, 1)", models.summary(shape))
  end)

  it("blames the line that gives a wrong name or value", function()
    local model = car():model()
    expect.blame(function() model:hide("weel") end, "'weel' is not in model.parts (did you mean 'wheel'?)")
    expect.blame(function() model:restyle("door", "red") end, "the material must be a material")
    expect.blame(function() model:pose("walk") end, "the time must be")
    expect.blame(function() model:pose(1, "walk") end, "'walk' is not in model.animations")
    expect.blame(function() model:pose(1, "walk") end, "(model.animations is empty)")
    expect.blame(function() model:restyle("spoiler", luar.material.gold()) end,
      "(model.parts has 'body', 'door', 'wheel'; model.materials has 'paint')")
    expect.blame(function() luar.scene():add(model) end, "a shape or a light, such as model:shape() gives")
    expect.blame(function() model:scene{ camra = "x" } end, "unknown field 'camra'")
    expect.blame(function() model.shape() end, "model:shape")
    expect.blame(function() luar.load_model("spec/api/scenes/tile.obj") end, "is not a glTF file")
  end)
end)

describe("a glTF file's own", function()
  it("cameras look along -z, with their field of view or height", function()
    local file = gltf.square()
    add_camera(file, "wide", 0, { type = "perspective", perspective = { yfov = 1, aspectRatio = 2 } })
    add_camera(file, nil, 0, { type = "orthographic", orthographic = { xmag = 1, ymag = 4 } })
    file.root.nodes[3].rotation = { 0, 0, math.sqrt(0.5), math.sqrt(0.5) }
    local model = file:model()
    local wide, parallel = model:camera(), model:camera("camera 2")
    expect.vector({ 0, 0.1, 5 }, wide.eye, 1e-6)
    expect.vector({ 0, 0.1, 0 }, wide.target, 1e-6)
    assert.is_near(math.deg(1), wide.fov, 1e-9)
    assert.are.same({ true, 8 }, { parallel.orthographic, parallel.height })
    expect.vector({ -1, 0, 0 }, parallel.up, 1e-6)
    assert.are.same({ 1280, 640 }, model:scene().options.size)
  end)

  it("lights have their intensity, direction and cone", function()
    local function lit(light, node)
      local file = gltf.square()
      add_camera(file, nil, 0)
      add_light(file, light, node)
      return draw(file:model():scene())
    end
    local above, aside = { translation = { 0, 0.1, 2 } }, { translation = { 1, 0.1, 2 } }
    local turned = { rotation = { 0, 0.5, 0, math.sqrt(0.75) } }
    pictures.expect({ 1 / math.pi, 0, 0 }, lit({ type = "directional", intensity = 2, color = RED }, turned))
    pictures.expect(2 / math.pi, lit({ type = "point", intensity = 8 }, above), 0.01)
    local spot = { type = "spot", intensity = 8, spot = { innerConeAngle = 0.3, outerConeAngle = 0.4 } }
    pictures.expect(2 / math.pi, lit(spot, above), 0.01)
    pictures.expect(0, lit(spot, aside))
    pictures.expect(1, lit({ type = "directional", intensity = 100000 }, {})) -- daylight is exposed for
  end)

  it("lights come back to Blender's watts", function()
    local file = gltf.square()
    file.root.asset.generator = "Khronos glTF Blender I/O v4.2.57"
    add_camera(file, nil, 0)
    add_light(file, { type = "directional", intensity = 2 * 683 }, {})
    pictures.expect(2 / math.pi, draw(file:model():scene()))
  end)

  it("lights give way to the studio's when they are turned off", function()
    local file = gltf.square()
    add_camera(file, nil, 0)
    add_light(file, { type = "directional", color = RED }, {})
    assert.is_true(draw(file:model():scene{ lights = false }).y > 0.2)
  end)

  it("lights warn that they pass their range", function()
    local file = gltf.square()
    add_light(file, { type = "point", range = 1 }, { translation = { 0, 0, 2 } })
    local model = file:model()
    local warnings, lights = warnings_of(model.lights, model)
    assert.are.equal(1, #lights)
    assert.matches("past their range", warnings[1])
  end)

  it("camera gets a lamp if it stands indoors", function()
    local file = gltf.square()
    file.material.doubleSided, file.node.scale, file.node.translation = true, { 99, 99, 1 }, { 0, 0, 4 }
    file:add("nodes", { mesh = 0, scale = { 99, 99, 1 }, translation = { 0, 0, 6 } })
    add_camera(file, nil, 0)
    assert.is_true(draw(file:model():scene{}, { mode = "path", samples = 16 }).x > 0.5)
  end)

  it("animation moves its parts and camera in a scene", function()
    local file = car()
    file.material.extensions.KHR_materials_unlit = {}
    local camera = add_camera(file, nil, 0)
    local clip = file:animate({ node = camera, path = "translation" }, "VEC3", { 0, 1 }, { 0, 0, 5, 0, 9, 5 })
    file:animate({ node = 2, path = "translation" }, "VEC3", { 0, 1 }, { 0, 0, 1, 0, 9, 1 }, nil, clip)
    local scene = file:model():restyle("wheel", luar.material.emissive{ color = RED }):scene()
    assert.are.equal(30, scene:frame_count())
    pictures.expect(RED, draw(scene, { frame = 21 }))
    assert.is_near(6, scene.camera.eye.y, 1e-6)
  end)
end)

describe("luar render, given a glTF file,", function()
  it("takes its camera and variant by name, with no more rights than a scene has", function()
    local file = car()
    add_camera(file, "first", 0)
    add_camera(file, "wheel cam", 6)
    local folder <close> = shell.folder()
    folder:write("car.glb", file:glb())
    local function rendered(...)
      local result = folder:luar{ "render", "car.glb", "-o", "a.pfm", "--size", "1x1", "--mode", "flat", ... }
      assert.are.equal(0, result.status, result.err)
      return { luar.image(folder.path .. "/a.pfm"):get(0, 0) }
    end
    pictures.expect(WHITE, rendered("--set", "variant=night"))
    pictures.expect(BLUE, rendered("--set", "variant=night", "--camera", "wheel cam"))
    local result = folder:luar{ "render", "car.glb", "--camera", "third" }
    assert.matches("camera must be one of default, first, wheel cam, none, got 'third'", result.err, 1, true)
  end)
end)
