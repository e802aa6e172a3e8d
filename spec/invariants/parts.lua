--- What random scenes are made of. Each maker draws on math.random. A shape is about two units across.
local luar = require "luar"

local M, vec3 = luar.material, luar.vec3

local function between(low, high) return low + (high - low) * math.random() end

local function octahedron(smooth)
  return luar.mesh{
    positions = { 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1 }, smooth = smooth,
    indices = { 1, 3, 5, 3, 2, 5, 2, 4, 5, 4, 1, 5, 3, 1, 6, 2, 3, 6, 4, 2, 6, 1, 4, 6 },
  }
end

local function scattered(count)
  local points = {}
  for i = 1, count do points[i] = vec3(between(-0.7, 0.7), between(-0.7, 0.7), between(-0.7, 0.7)) end
  return points
end

local function lumpy(p) return 0.7 * (p:length() - 0.85 + 0.15 * math.sin(4 * p.x) * math.sin(4 * p.y)) end
local function hills(x, z) return 0.8 + 0.3 * math.sin(3 * x) * math.cos(3 * z) end

local parts = { between = between }

parts.solids = {
  sphere = function() return luar.sphere() end,
  box = function() return luar.box{ size = { 1.6, between(0.3, 1.6), 1.2 } } end,
  rounded_box = function() return luar.box{ size = 1.5, round = 0.25 } end,
  cone = function() return luar.cone{ from = { 0, -1, 0 }, to = { 0, 1, 0 }, top_radius = between(0, 1) } end,
  rounded_cylinder = function()
    return luar.cylinder{ to = { 0, 1.4, 0 }, round = 0.2 }:translate(0, -0.7, 0)
  end,
  torus = function() return luar.torus{ major = 0.75, minor = 0.35 } end,
  paraboloid = function() return luar.quadric{ xx = 1, zz = 1, y = 0.6, c = -0.5 } & luar.box{ size = 2 } end,
  lathe = function()
    return luar.lathe{ profile = { { 0.5, -1 }, { 0.9, -0.2 }, { 0.4, 0.5 }, { 0.6, 1 } } }
  end,
  cup = function() return luar.sphere() - luar.sphere{ center = { 0, 0.3, 0 }, radius = 0.9 } end,
  union = function()
    return luar.box{ size = 1.3 } | luar.sphere{ center = { 0.4, 0.4, 0 }, radius = 0.7 }
  end,
  mesh = function() return octahedron() end,
  smooth_mesh = function() return octahedron(180) end,
  drilled_mesh = function()
    return octahedron() - luar.cylinder{ from = { 0, 0, -2 }, to = { 0, 0, 2 }, radius = 0.3 }
  end,
  spheres = function() return luar.spheres{ centers = scattered(8), radius = 0.4 } end,
  field = function() return luar.sdf{ distance = lumpy, bounds = { -1.2, 1.2 } } end,
  isosurface = function()
    local grid = luar.grid{
      size = { 12, 12, 12 }, bounds = { -1.2, 1.2 }, values = function(p) return -lumpy(p) end,
    }
    return luar.isosurface{ grid = grid, level = 0 }
  end,
  extrusion = function()
    return luar.extrude{ outline = "M-1-1H1V1Q0 0-1 1Z", depth = 0.8, bevel = 0.1 }:translate(0, 0, -0.4)
  end,
  text = function() return luar.text{ text = "B", size = 2.4, depth = 0.6 }:translate(-0.8, -0.9, -0.3) end,
  tube = function() return luar.tube{ points = scattered(4), radius = 0.3, smooth = math.random(2) == 1 } end,
  tubes = function() return luar.tubes{ points = scattered(9), counts = { 3, 3, 3 }, radius = 0.2 } end,
  heightfield = function()
    return luar.heightfield{ height = hills, size = { 2, 2 }, resolution = 24 }:translate(0, -0.6, 0)
  end,
  water = function()
    local pool = luar.water{ size = 24, extent = 2, depth = 1 }
    pool:splash{ x = 0.2, z = 0, radius = 0.4, depth = 0.1 }
    pool:step(0.1)
    return pool:shape():translate(0, 0.5, 0) & luar.box{ size = 1.7 }
  end,
  blend = function()
    local ball = luar.sphere{ center = { 0, 0.5, 0 }, radius = 0.5 }
    return luar.blend{ luar.box{ size = { 1.6, 0.6, 1.6 } }, ball, radius = 0.3 }
  end,
}

parts.sheets = {
  quad = function() return luar.quad{ corner = { -1, 0, -1 }, u = { 0, 0, 2 }, v = { 2, 0, 0 } } end,
  pipe = function()
    return luar.cylinder{ from = { 0, -1, 0 }, to = { 0, 1, 0 }, radius = 0.7, open = true }
  end,
  dome = function() return luar.sphere():clip(luar.plane{ normal = { 0, -1, 0 } }) end,
}

local function ripples(p) return 0.02 * math.sin(9 * p.x) * math.sin(9 * p.z) end
local function tilted(p) return vec3(0.2 * math.sin(7 * p.x), 0.2 * math.cos(7 * p.z), 1) end
local function stripes(p) return 0.5 + 0.5 * math.sin(6 * p.y) end

--- Each is given `tint`, which gives a colour, `loss`, which gives an absorption, and the length of a unit.
--- With a tint of 1 and no loss, none of these absorbs anything.
parts.surfaces = {
  matte = function(look) return M.matte{ color = look.tint() } end,
  bumpy = function(look) return M.matte{ color = look.tint(), bump = ripples } end,
  paper = function(look) return M.matte{ color = look.tint(), translucency = 0.5 } end,
  veil = function(look) return M.matte{ color = look.tint(), opacity = stripes } end,
  plastic = function(look) return M.plastic{ color = look.tint(), roughness = between(0, 0.6) } end,
  mirror = function(look) return M.mirror{ color = look.tint() } end,
  metal = function(look) return M.metal{ color = look.tint(), roughness = between(0, 0.7) } end,
  pane = function(look) return M.glass{ color = look.tint(), thin = true } end,
  brushed = function(look) return M.principled{ color = look.tint(), metallic = 1, anisotropy = 0.7 } end,
  coated = function(look)
    return M.principled{ color = look.tint(), coat = 1, metallic = math.random(0, 1), roughness = 0.5 }
  end,
  pictured = function(look)
    local dark = look.tint()
    return M.plastic{
      color = luar.image{ size = { 2, 1 }, pixels = { 1, 1, 1, dark:unpack() } }, normal = tilted,
    }
  end,
  soapy = function(look)
    return M.principled{ color = look.tint(), film = 400, transmission = 0.5, thin = true }
  end,
  cloth = function(look) return M.principled{ color = look.tint(), sheen = 0.8, roughness = 0.8 } end,
  mixed = function(look)
    return M.mix(M.matte{ color = look.tint() }, M.metal{ color = look.tint() }, stripes)
  end,
}

--- These need a solid.
parts.fillings = {
  glass = function(look) return M.glass{ absorption = look.loss(), ior = between(1.2, 1.8) } end,
  frosted = function(look) return M.glass{ absorption = look.loss(), roughness = between(0.1, 0.5) } end,
  prism = function() return M.glass{ dispersion = 0.03 } end,
  murky = function(look)
    return M.glass{ medium = M.volume{ density = 1 / look.unit, color = look.tint() } }
  end,
  wax = function(look)
    return M.principled{ color = look.tint(), subsurface = 1, subsurface_radius = 0.3 * look.unit }
  end,
  smoke = function(look)
    return M.volume{
      density = between(0.5, 3) / look.unit, color = look.tint(), anisotropy = between(-0.3, 0.6),
    }
  end,
  tinted_smoke = function(look)
    return M.volume{ density = vec3(0.5, 1.5, 4) / look.unit, color = look.tint() }
  end,
  cloud = function(look)
    local density = 3 / look.unit
    return M.volume{ density = function(p) return density * stripes(p) end, color = look.tint() }
  end,
}

parts.lamps = {
  glow = function(look) return M.emissive{ color = look.tint(), intensity = 3, lamp = look.is_lamp } end,
  striped_glow = function(look) return M.matte{ color = look.tint(), emission = stripes } end,
  flame = function(look) return M.volume{ density = 0.5 / look.unit, emission = 1.5 / look.unit } end,
}

--- Each is given its place, and the square of a unit. Those of no size are listed apart, since only photons
--- can bring their caustics.
parts.lights = {
  area = function(at, square) return luar.light.area{ position = at, size = 2, intensity = 40 * square } end,
  bulb = function(at, square)
    return luar.light.point{ position = at, radius = 0.6, intensity = 30 * square }
  end,
  wide_spot = function(at, square)
    return luar.light.spot{ position = at, radius = 0.5, angle = 70, intensity = 40 * square }
  end,
  wide_sun = function(at) return luar.light.sun{ direction = at, angle = 25, intensity = 2 } end,
}
parts.small_lights = {
  point = function(at, square) return luar.light.point{ position = at, intensity = 30 * square } end,
  spot = function(at, square)
    return luar.light.spot{ position = at, angle = 70, intensity = 40 * square }
  end,
  sun = function(at) return luar.light.sun{ direction = at, intensity = 2 } end,
}

--- Each is given 1, or -1 in a mirrored scene.
parts.skies = {
  black = function() return 0 end,
  grey = function() return 0.4 end,
  gradient = function(hand) return function(d) return 0.5 + 0.3 * d.y + 0.2 * hand * d.x end end,
  daylight = function(hand) return luar.daylight{ elevation = 40, azimuth = 120 * hand } end,
}

local function fisheye(x, y) return vec3(math.sin(0.4 * x), math.sin(0.4 * y), -math.cos(0.4 * x)) end

--- Each is given the length of a unit, and gives fields of a camera.
parts.lenses = {
  pinhole = function() return { fov = 40 } end,
  aperture = function(unit) return { fov = 40, aperture = 0.3 * unit } end,
  orthographic = function(unit) return { orthographic = true, height = 4 * unit } end,
  fisheye = function() return { ray = fisheye } end,
}

local UNSEEN = { camera = false, shadow = false, reflection = false }

--- None of these may change a picture.
parts.nothings = {
  clear = function(solid) return solid:with(M.matte{ opacity = 0 }) end,
  hidden = function(solid) return solid:visibility(UNSEEN) end,
  hidden_filling = function(solid)
    local murky = M.glass{ absorption = 1, medium = M.volume() }
    return solid:scale(math.random(6)):with(murky):visibility(UNSEEN)
  end,
  vacuum = function(solid) return solid:with(M.volume{ density = 0 }) end,
}

return parts
