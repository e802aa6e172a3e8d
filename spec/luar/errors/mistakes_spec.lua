local assert = require "luassert"
local chess = require "luar.chess"
local levels = require "luar.level"
local luar = require "luar"
local sweep = require "spec.support.sweep"
local toolkit = require "luar.ui"

local draw, finite = sweep.draw, sweep.finite
local CAMERA = { eye = { 1, 2, 5 }, target = { 0, 0, 0 } }

local function stage(fields)
  fields = fields or { camera = CAMERA }
  local scene = luar.scene(fields)
  scene:add(luar.plane{ point = { 0, -1, 0 } })
  scene:add(luar.sphere{ center = { -2, 0, 0 }, material = luar.material.glass() })
  scene:add(luar.light.point{ position = { 2, 4, 3 }, intensity = 20 })
  return scene
end

--- Puts a shape, light, material, pattern or camera to its use.
local function use(made)
  local kind, scene = getmetatable(made), stage()
  if kind == "luar.daylight" then
    scene.sky = made
    return draw(scene)
  end
  if kind == "luar.grid" then
    local grid = made
    finite("a sample", grid:sample{ 0, 0, 0 }, grid:range())
    made = function(p) return grid:sample(p) end
  end
  if kind == "luar.transform" then made, kind = luar.box():transform(made), "luar.shape" end
  if type(made) == "function" or kind == "luar.image" then
    made, kind = luar.material.matte{ color = made }, "luar.material"
  end
  if kind == "luar.material" then made = luar.sphere{ material = made } end
  if type(made) == "table" then scene.camera = made else scene:add(made) end
  draw(scene)
  if kind ~= "luar.shape" then return end
  made:contains{ 0, 0.1, 0 }
  scene.camera = nil
  draw(scene)
  local hit = scene:raycast({ 0.1, 5, 0.1 }, { 0, -1, 0 })
  if hit then finite("a hit", hit.distance, hit.normal:unpack()) end
end

local function using(make)
  return function(...) use(make(...)) end
end

--- Defines a spec, whose body is given the three ways to sweep.
local function withstands(title, body)
  it(title, function()
    local faults = {}
    local function noting(way) return function(...) way(faults, ...) end end
    body(noting(sweep.fields), noting(sweep.arguments), noting(sweep.results))
    table.sort(faults)
    assert(#faults == 0, table.concat(faults, "\n"))
  end)
end

local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
local REQUIRED = {
  lathe = { profile = { { 1, 0 }, { 0.5, 1 } } },
  extrude = { outline = "M0 0H1L0 1" },
  text = { text = "L" },
  mesh = { positions = TRIANGLE },
  spheres = { centers = { 0, 0, 0 } },
  heightfield = { height = function(x, z) return x * z end, resolution = 4 },
  blend = { luar.sphere(), luar.box{ size = 1.6 }, radius = 0.2 },
  tube = { points = TRIANGLE },
  tubes = { points = TRIANGLE, counts = { 3 } },
  sdf = { distance = function(p) return p:length() - 1 end, bounds = { { -1, -1, -1 }, { 1, 1, 1 } } },
  panorama = { image = "spec/fuzz/seeds/pfm/colour.pfm" },
  grid = { size = 2, values = { 1, 2, 3, 4, 5, 6, 7, 8 } },
  image = { size = { 2, 1 }, pixels = { 0, 1 } },
  quadric = { xx = 1, yy = 1, zz = 1, c = -1 },
  custom = { shade = function(_, _, light) return light.color end },
  spot = { position = { 0, 3, 0 } },
  area = { position = { 0, 3, 0 } },
  camera = CAMERA,
}
REQUIRED.isosurface = { grid = luar.grid(REQUIRED.grid), level = 4 }
local SWEPT_APART = { app = true, fluid = true, param = true, scene = true, sound = true, water = true }

describe("a bad value gets a clear error at its line, or else a sound result,", function()
  for prefix, module in pairs{
    luar = luar, material = luar.material, light = luar.light, pattern = luar.pattern,
    quadric = luar.quadric, transform = luar.transform, chess = chess,
  } do
    withstands("in the constructors of " .. prefix, function(fields)
      for name, make in pairs(module) do
        if not SWEPT_APART[name] and sweep.fields_of(make)[1] then
          fields(prefix .. "." .. name, using(make), REQUIRED[name])
        end
      end
    end)
  end

  withstands("in the items of lists", function(_, arguments)
    arguments("lathe", function(radius, y) use(luar.lathe{ profile = { { 1, 0 }, { radius, y } } }) end, 1, 1)
    arguments("extrude", function(x, point, contour)
      use(luar.extrude{ outline = { { { 0, 0 }, { x, 0 }, point }, contour }, bevel = 0.1 })
    end, 1, { 0, 1 }, { { 0, 0 }, { 1, 1 }, { -1, 1 } })
    arguments("mesh", function(x, index, normal, u, red)
      use(luar.mesh{
        positions = { 0, 0, 0, x, 0, 0, 0, 1, 0 }, indices = { 1, 2, index }, uvs = { u, 0, 0, 0, 0, 0 },
        normals = { 0, 0, 1, 0, 0, normal, 0, 0, 1 }, colors = { red, 1, 1, 1, 1, 1, 1, 1, 1 },
      })
    end, 1, 3, 1, 0, 1)
    arguments("spheres", function(x, radius)
      use(luar.spheres{ centers = { 0, 0, 0, x, 0, 0 }, radii = { 1, radius } })
    end, 1, 1)
    arguments("tubes", function(x, radius, count)
      local points = { 0, 0, 0, x, 0, 0, 0, 1, 0 }
      use(luar.tubes{ points = points, radii = { 1, radius, 0 }, counts = { count }, smooth = true })
    end, 1, 1, 3)
    arguments("heightfield", function(height, width, count)
      use(luar.heightfield{ height = { 0, 1, 0, height }, size = { width, 1 }, resolution = { 2, count } })
    end, 1, 1, 2)
    arguments("sdf", function(min, max)
      use(luar.sdf{ distance = REQUIRED.sdf.distance, bounds = { min, max } })
    end, { -1, -1, -1 }, { 1, 1, 1 })
    arguments("falloff", function(...) use(luar.light.point{ falloff = { ... } }) end, 1, 1)
    arguments("ramp", function(...) luar.pattern.ramp{ { 0, 0 }, { ... } }(0.5) end, 1, 1)
  end)

  withstands("in the methods of shapes and nodes", function(fields, arguments)
    local motion, paint = luar.transform.identity(), luar.material.gold()
    local solid = (luar.box() & luar.sphere{ radius = 0.7 }) - luar.torus{ major = 0.5 }
    local moves = {
      translate = { 1, 1, 1 }, rotate = { 30, { 0, 1, 0 } }, scale = { 2 }, transform = { motion },
    }
    for name, usual in pairs(moves) do
      arguments(name, function(...) use(solid[name](solid, ...)) end, table.unpack(usual))
    end
    moves.place, moves.restyle, moves.replace = { motion }, { paint }, { solid }
    for name, usual in pairs(moves) do
      arguments("node:" .. name, function(...)
        local scene = stage()
        local node = scene:add(name == "restyle" and solid or luar.light.spot(REQUIRED.spot))
        node[name](node, ...)
        draw(scene)
      end, table.unpack(usual))
    end
    for name, usual in pairs{ mesh = REQUIRED.mesh, spheres = REQUIRED.spheres, tubes = REQUIRED.tubes } do
      local function update(values) use(stage():add(luar[name](usual)):update(values):get()) end
      arguments("node:update", update, {})
      fields("node:update", update)
    end
    arguments("stretch", function(x) use(solid:scale(x, 1, 1)) end, 2)
    arguments("with", function(material) solid:with(material) end, paint)
    arguments("visibility", function(kinds) use(solid:visibility(kinds)) end, { shadow = false })
    arguments("clip", function(clipper) solid:clip(clipper) end, solid)
    arguments("distance", function(point) solid:distance(point) end, { 0, 0, 0 })
    arguments("contains", function(point) solid:contains(point) end, { 0, 0, 0 })
    arguments("array", luar.array, "uint8", "word")
    arguments("color", luar.color, 1)
    arguments("kelvin", luar.kelvin, 3000)
  end)

  withstands("in a scene and its pictures", function(fields, arguments)
    fields("scene", function(given) draw(stage(given)) end)
    fields("scene's", function(given)
      local scene = stage{ camera = CAMERA, sky = 1, ambient = 1 }
      for name, value in pairs(given) do scene[name] = value end
      scene:step(0.1)
      draw(scene)
    end, {}, { "camera", "sky", "fog", "ambient", "time", "options" })
    fields("fog", function(fog) draw(stage{ fog = fog }) end, { range = 5 })
    fields("framing", using(luar.camera))
    fields("plan", using(luar.camera), { orthographic = true })
    fields("render", function(options) draw(stage(), options) end)
    arguments("add", function(item) stage():add(item) end, luar.box())
    arguments("step", function(dt) stage():step(dt) end, 1)
    arguments("raycast", function(...)
      local hit = stage():raycast(...)
      if hit then finite("a hit", hit.distance, hit.normal:unpack()) end
    end, { 0, 5, 0 }, { 0, -1, 0 })
    local image = stage():render{ size = { 4, 4 }, mode = "flat" }
    arguments("get", function(...) image:get(...) end, 0, 0)
    arguments("filter", function(filter) image:filter(filter) end, function(color) return color end)
    arguments("sample", function(...) luar.grid(REQUIRED.grid):sample(...) end, { 0, 0, 0 })
    arguments("load_grid", using(luar.load_grid), "spec/fuzz/seeds/npy/floats.npy", { bounds = { -1, 1 } })
    arguments("load", function(path) luar.load(path) end, "assets/boxels/fox.boxels")
    arguments("image", function(path) luar.image(path) end, "docs/images/ui.jpg")
    fields("param", luar.param, { name = "a", default = 1 })
  end)

  withstands("in an animation", function(fields, arguments)
    local function blur(scene)
      local image = scene:render{ size = { 4, 4 }, samples = 1, frame = 2, shutter = 1 }
      finite("a pixel", image:get(2, 2))
    end
    fields("animation", function(animation) blur(stage{ animation = animation }) end, { length = 1 })
    fields("turntable", function(options) blur(luar.turntable(luar.box(), options)) end)
    arguments("turntable", luar.turntable, luar.box())
    for name, usual in pairs{ translate = { 1, 0, 0 }, scale = 2 } do
      arguments("a step's " .. name, function(by)
        local scene = stage()
        local node = scene:add(luar.box())
        function scene.update() node[name](node, by) end
        blur(scene)
      end, usual)
    end
    local folder <close> = require("spec.support.shell").folder()
    fields("record", function(options) stage():record(folder.path .. "/a.ppm", options) end,
      { size = { 2, 2 }, mode = "flat", frames = { 1, 1 } }, { "frames", "resume", "on_frame", "frame" })
  end)

  withstands("in what functions return", function(_, _, returning)
    for _, kind in ipairs{ "plastic", "metal", "glass", "phong", "emissive", "custom" } do
      local make = luar.material[kind]
      for _, name in ipairs(sweep.fields_of(make)) do
        if pcall(make, { [name] = print }) then
          returning(kind .. "." .. name, function(fn) use(make{ [name] = fn }) end)
        end
      end
    end
    returning("sky", function(fn) draw(stage{ sky = fn }) end)
    returning("ray", function(fn) use(luar.camera{ eye = { 0, 0, 5 }, ray = fn }) end)
    returning("distance", function(fn) use(luar.sdf{ distance = fn, bounds = REQUIRED.sdf.bounds }) end)
  end)

  local function with_water(make, act)
    return function(...)
      local scene = stage()
      local pool <close> = make(...)
      scene:add(act and act(pool, scene, ...) or pool:shape())
      for _ = 1, 2 do pool:step(0.05) end
      finite("the height", pool:height(0.1, 0.1))
      draw(scene)
    end
  end

  withstands("in water", function(fields, arguments)
    local function on_pool(act) return with_water(function() return luar.water{ size = 16 } end, act) end
    fields("water", with_water(luar.water), { size = 16 })
    arguments("heights", with_water(function(y)
      return luar.water{ size = 2, heights = { y, 0, 0, 0 } }
    end), 1)
    fields("set", on_pool(function(pool, _, options) pool:set(options) end))
    fields("shape", on_pool(function(pool, _, options) return pool:shape(options) end))
    fields("splash", on_pool(function(pool, _, options) pool:splash(options) end))
    fields("rain", on_pool(function(pool, scene, options) pool:rain(scene, options) end), { height = 0.5 })
    fields("float", on_pool(function(pool, scene, options) pool:float(scene:add(luar.box()), options) end),
      { position = { 0, 0.001, 0 } })
    arguments("step", on_pool(function(pool, _, dt) pool:step(dt) end), 0.1)
    arguments("normal", on_pool(function(pool, _, x) finite("normal", pool:normal(x, 0):unpack()) end), 0)
  end)

  withstands("in a fluid", function(fields, arguments)
    local SMALL = { min = { -0.5, -0.4, -0.5 }, max = { 0.5, 0, 0.5 }, spacing = 0.2, heat = 1, threads = 1 }
    local function stirred(options)
      local pool = luar.fluid(options)
      pool:spout{ position = { 0, 0.1, 0 } }
      return pool
    end
    local function on_pool(act) return with_water(function() return stirred(SMALL) end, act) end
    fields("fluid", with_water(stirred), SMALL)
    fields("spout", on_pool(function(pool, _, options) pool:spout(options) end), { position = { 0, 1, 0 } })
    local obstacle = on_pool(function(pool, _, options) pool:obstacle(options) end)
    fields("box", obstacle, { size = { 0.3, 0.3, 0.3 } }, { "center", "size", "turn" })
    fields("ball", obstacle, { radius = 0.3 }, { "center", "radius" })
    fields("plane", obstacle, { normal = { 1, 1, 0 } }, { "point", "normal" })
    fields("body", on_pool(function(pool, _, options) pool:body(options):move{ 0.1, 0, 0 } end))
    arguments("move", on_pool(function(pool, _, position) pool:body():move(position) end), { 0, 0, 0 })
    arguments("step", on_pool(function(pool, _, dt) pool:step(dt) end), 0.1)
    arguments("height", on_pool(function(pool, _, x) finite("the height", pool:height(x, 0)) end), 0)
  end)

  withstands("in levels, boxels and chess", function(fields, arguments)
    local function show(level)
      levels.format(level)
      draw(levels.scene(level))
    end
    fields("block", function(block)
      local level = levels.new()
      level.blocks[1] = levels.block(block)
      show(level)
    end)
    fields("level", function(given)
      local level = levels.new()
      for name, value in pairs(given) do level[name] = value end
      show(level)
    end, {}, { "spawn", "ambient", "fog", "sky", "water", "spouts", "meshes", "blocks", "lights" })
    arguments("parse", levels.parse, "iota 1", "name")
    arguments("scene", levels.scene, levels.new())
    fields("boxel", function(box) require("luar.boxels").shape{ box } end,
      { center = { 0, 0, 0 }, size = { 1, 1, 1 } }, { "center", "size", "color" })
    arguments("position", chess.position, "8/8/8/8/8/8/8/K7", {})
    fields("position", function(options) chess.position("8/8/8/8/8/8/8/K7", options) end)
    arguments("square", chess.square, "e4")
    arguments("moves", chess.moves, "1. e4")
    local piece = require "luar.chess.piece"
    arguments("foot", piece.foot, 0.3)
    arguments("collar", piece.collar, 0.5, 0.3, 0.1)
    arguments("around", piece.around, 3, luar.box())
    arguments("piece", function(...) piece.new(...)() end, "pawn", luar.box())
    arguments("best_move", require("luar.tictactoe").best_move,
      { "x", "o", "x", "o", false, false, false, false, false }, "x")
  end)

  withstands("in the pipeline", function(fields, arguments)
    local run = luar.pipeline(luar.pipeline.stages())
    fields("pipeline", run, { width = 4, height = 4 }, { "width", "height", "background", "threads", "isa" })
    local results = run{ width = 4, height = 4 }
    arguments("new_rays", luar.pipeline.new_rays, 2, 2)
    arguments("new_bitmap", luar.pipeline.new_bitmap, 2, 2)
    arguments("rays:set", function(...)
      results.rays:set(...)
      luar.pipeline.trace(results)
    end, 0, 0, { 0, 0, -9 }, { 0, 0, 1 })
    arguments("hits:set_color", function(...) results.hits:set_color(...) end, 2, 2, 1)
    arguments("bitmap:set", function(...) results.bitmap:set(...) end, 0, 0, 1)
  end)

  withstands("in the interface", function(fields, arguments)
    local function nothing() end
    local function shown(method)
      return function(...)
        for _, canvas in ipairs{ toolkit.frame(96, 64), toolkit.cells(20, 6) } do
          local ui, given = toolkit.new(), table.pack(...)
          ui:begin(canvas)
          ui:panel("outer", function() ui[method](ui, table.unpack(given, 1, given.n)) end)
          ui:finish()
          ui:paint(canvas)
        end
      end
    end
    for method, usual in pairs{
      button = { "a", {} }, checkbox = { "a", true }, slider = { "a", 0.5, {} }, stepper = { "a", 1, {} },
      swatch = { "a", 1 }, choice = { "a", "b", { "b" } }, field = { "a", "b" }, label = { "a", {} },
      text = { "a", {} }, heading = { "a" }, pair = { "a", "b" }, space = { 8 }, row = { 2, nothing },
      window = { "a", {}, nothing }, panel = { "a", {}, nothing }, section = { "a", {}, nothing },
      menu = { "a", {}, nothing }, scroll = { "a", 20, nothing }, group = { "a", nothing },
      rect = { 0, 0, 8, 8, {} }, line = { 0, 0, 8, 8, {} }, print = { "a", 0, 0, {} },
    } do
      arguments("ui:" .. method, shown(method), table.unpack(usual))
      for i, argument in ipairs(usual) do
        if type(argument) == "table" and not argument[1] then
          fields("ui:" .. method, function(options)
            local given = { table.unpack(usual) }
            given[i] = options
            shown(method)(table.unpack(given))
          end)
        end
      end
    end
    arguments("frame", toolkit.frame, 8, 8)
    arguments("cells", toolkit.cells, 8, 8)
    arguments("begin", function(...) toolkit.new():begin(...) end, toolkit.frame(8, 8), 1)
  end)

  withstands("in an app", function(fields, arguments)
    local function play(app, act, options)
      local driver <close> = app:headless(options or { size = { 32, 24 } })
      if act then act(driver) end
      driver:press("h"):frames(2)
    end
    local names = sweep.fields_of(luar.app)
    fields("app", function(given) play(luar.app(given)) end, { scene = stage() }, names)
    fields("app's", function(given)
      play(luar.app{ scene = stage() }, function(driver)
        for name, value in pairs(given) do driver.app[name] = value end
      end)
    end, {}, { "scene", "camera", "title", "status", "help", "mode", "step", "budget", "rays", "update" })
    fields("headless", function(options) play(luar.app(), nil, options) end, { size = { 32, 24 } })
    local beep = { wave = math.sin, length = 0.001 }
    fields("sound", luar.sound, beep)
    fields("play_sound", function(options)
      play(luar.app(), function(driver) driver.app:play_sound(luar.sound(beep), options) end)
    end)
    arguments("pick", function(...)
      local u, v = ...
      play(luar.app{ scene = stage() }, function(driver) driver.app:pick(u, v) end)
    end, 0.5, 0.5)
  end)
end)
