--- Shapes and scenes that the specs of the renderer share.
local luar = require "luar"

local material, vec3 = luar.material, luar.vec3
local props = {}

props.GREY = material.matte{ color = 0.5 }
props.FLOOR = luar.plane{ material = props.GREY }
--- Makes a level matte surface show its own colour.
props.NOON = luar.light.sun{ direction = { 0, 1, 0 }, intensity = math.pi }

--- The unit vector that leans from +y towards +x.
function props.leaning(angle)
  return vec3(math.sin(angle), math.cos(angle), 0)
end

--- Level, centred on the y axis and facing down.
function props.square(side, height, surface)
  local corner = { -side / 2, height, -side / 2 }
  return luar.quad{ corner = corner, u = { side, 0, 0 }, v = { 0, 0, side }, material = surface }
end

--- A wide level box.
function props.slab(bottom, top, surface, width)
  local size = { width or 100, top - bottom, width or 100 }
  return luar.box{ center = { 0, (bottom + top) / 2, 0 }, size = size, material = surface }
end

--- A level square as a mesh, with `cells` along each side.
function props.grid(side, height, cells, surface)
  local positions, indices = {}, {}
  for i = 0, (cells + 1) ^ 2 - 1 do
    local column, row = i % (cells + 1), i // (cells + 1)
    local x, z = side * (column / cells - 0.5), side * (row / cells - 0.5)
    table.move({ x, height, z }, 1, 3, #positions + 1, positions)
    if column < cells and row < cells then
      local a, b = i + 1, i + cells + 2
      table.move({ a, a + 1, b, b, a + 1, b + 1 }, 1, 6, #indices + 1, indices)
    end
  end
  return luar.mesh{ positions = positions, indices = indices, material = surface }
end

local function icosahedron()
  local function ring(i)
    local turn = i * math.pi / 5
    return vec3(2 * math.cos(turn), i % 2 == 0 and 1 or -1, 2 * math.sin(turn)):unit()
  end
  local triangles = {}
  for i = 0, 9 do
    local a, b = ring(i), ring((i + 2) % 10)
    if i % 2 == 1 then a, b = b, a end
    triangles[#triangles + 1] = { a, b, ring((i + 1) % 10) }
    triangles[#triangles + 1] = { b, a, vec3(0, i % 2 == 0 and 1 or -1, 0) }
  end
  return triangles
end

--- The unit sphere in 80 triangles.
function props.geodesic(smooth)
  local positions, indices = {}, {}
  for _, corners in ipairs(icosahedron()) do
    local a, b, c = table.unpack(corners)
    local ab, bc, ca = (a + b):unit(), (b + c):unit(), (c + a):unit()
    for _, p in ipairs{ a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca } do
      table.move({ p:unpack() }, 1, 3, #positions + 1, positions)
      indices[#indices + 1] = #indices + 1
    end
  end
  return luar.mesh{ positions = positions, indices = indices, normals = smooth and positions or nil }
end

--- One of each kind of primitive, within about a unit of the origin.
props.PRIMITIVES = {
  sphere = luar.sphere{},
  ellipsoid = luar.sphere{}:scale(1, 0.3, 0.7),
  box = luar.box{ size = { 1.2, 1, 1.4 } },
  cylinder = luar.cylinder{ from = { 0, -0.7, 0 }, to = { 0, 0.7, 0 }, radius = 0.6 },
  cone = luar.cone{ from = { 0, -0.7, 0 }, to = { 0, 0.9, 0 }, radius = 0.7 },
  torus = luar.torus{ major = 0.7, minor = 0.3 },
  paraboloid = luar.quadric.paraboloid():translate(0, -0.5, 0) & luar.sphere{},
  lathe = luar.lathe{ profile = { { 0.3, -0.8 }, { 0.7, -0.2 }, { 0.5, 0.4 }, { 0.2, 0.8 } } },
  die = luar.box{ size = { 1.4, 1.4, 1.4 } } & luar.sphere{ radius = 0.95 },
  round_box = luar.box{ size = { 1.2, 1, 1.4 }, round = 0.2 },
  round_cone = luar.cone{ from = { 0, -0.7, 0 }, to = { 0, 0.9, 0 }, radius = 0.8, round = 0.15 },
  blend = luar.blend{ luar.sphere{ radius = 0.6 }, luar.box{ size = { 1.6, 0.5, 0.5 } }, radius = 0.2 },
  mesh = props.geodesic(),
  cloud = luar.spheres{ centers = { -0.5, 0, 0, 0.5, 0.1, 0 }, radius = 0.45 },
  tube = luar.tube{ points = { -0.7, -0.4, 0, 0, 0.1, 0.1, 0.6, -0.2, -0.3 }, radius = 0.3, smooth = true },
  heightfield = luar.heightfield{ size = 1.6, resolution = 65, base = -0.6, height = function(x, z)
    return 0.4 - 0.3 * (x * x + z * z)
  end },
  field = luar.sdf{
    distance = function(p) return p:length() - 0.9 end,
    bounds = { { -1, -1, -1 }, { 1, 1, 1 } },
  },
}

--- Many kinds of shape and material on a floor, under a sun and a glowing panel, all moved by `placing`.
function props.still_life(placing)
  placing = placing or luar.transform.scale(1)
  local shapes, unit = props.PRIMITIVES, (placing * vec3(1, 0, 0) - placing * vec3()):length()
  local ruby = material.glass{ absorption = vec3(0.1, 1, 1) / unit }
  local contents = {
    props.FLOOR,
    shapes.sphere:with(ruby):translate(0, 1, 0),
    shapes.die:with(material.glass{}):rotate(30, { 0, 1, 0 }):translate(-2, 0.7, 1),
    shapes.torus:with(material.gold{ roughness = 0.2 }):translate(2, 0.3, 1),
    shapes.lathe:with(material.plastic{ color = { 0.1, 0.5, 0.2 } }):translate(2, 0.8, -1.5),
    shapes.cone:with(material.mirror{}):translate(-2, 0.7, -1.5),
    props.geodesic(true):scale(0.5):translate(-0.6, 0.5, 2.2),
    shapes.cloud:translate(1, 0.45, 2.7),
    props.square(2, 6, material.emissive{ intensity = 5 }),
    luar.light.sun{ direction = { -2, 3, 1 }, intensity = 2 },
    luar.light.point{ position = { 4, 4, 4 }, intensity = 20 * unit ^ 2 },
  }
  for i, item in ipairs(contents) do contents[i] = item:transform(placing) end
  contents.sky = { 0.2, 0.25, 0.3 }
  contents.camera = luar.camera{ eye = placing * vec3(0.3, 5, 8), target = placing * vec3(0, 0.5, 0) }
  return contents
end

return props
