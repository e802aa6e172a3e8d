--- luar itself, driven as its peers are.
local Model = require "scenes.model"
local harness = require "harness"
local luar = require "luar"

local ours = { name = "luar", installed = true }

--- Draws a file as a .ppm.
---@param source string
---@param job { size: integer, stem: string, threads?: integer }
---@param ... any more options
---@return any[] command, string picture
function ours.command(source, job, ...)
  local picture = job.stem .. ".luar.ppm"
  return { harness.LUAR, "render", source, "-o", picture, "--size", job.size .. "x" .. job.size,
    "--threads", job.threads or 1, ... }, picture
end

--- Draws the job's NFF file, with every ray, however faint.
---@param job bench.WhittedJob
---@return any[] command, string picture
function ours.whitted(job)
  return ours.command(job.nff, job, "--samples", 1, "--depth", job.depth, "--exact")
end

---@param volume bench.Volume
local function filled_cube(volume)
  local scale, cloud, grid = volume.scale, volume.cloud, volume.grid
  local density = cloud and function(p)
    return scale * math.max(luar.noise.fbm(p * cloud.frequency, cloud.octaves) + 1 - 2 * p:dot(p), 0)
  end
  local values = grid and luar.grid{
    size = { grid.size, grid.size, grid.size }, bounds = { { -1, -1, -1 }, { 1, 1, 1 } },
    values = function(p) return scale * grid.value(p.x, p.y, p.z) end,
  }
  local fields = { density = values or density, color = volume.color, anisotropy = volume.anisotropy }
  return luar.box{ size = 2, material = luar.material.volume(fields) }
end

local function principled(m, images)
  for _, path in ipairs{ m.color_map, m.roughness_map } do images[path] = images[path] or luar.image(path) end
  local colors, roughnesses, tint = images[m.color_map], images[m.roughness_map], luar.vec3(m.color)
  local roughness, u, v = m.roughness, table.unpack(Model.MAP_AXES)
  return luar.material.principled{
    color = function(_, hit) return tint * colors:sample(u:dot(hit.position), v:dot(hit.position)) end,
    roughness = function(_, hit)
      return roughness * roughnesses:sample(u:dot(hit.position), v:dot(hit.position)).x
    end,
    metallic = m.metallic, coat = m.coat, coat_roughness = Model.COAT_ROUGHNESS,
  }
end

---@param hair bench.Hair
---@return luar.Shape
function ours.hair(hair)
  local points = luar.array("float", hair.points)
  return luar.tubes{ points = points, counts = hair.count, radius = hair.radius, smooth = true }
end

local function scene_of(model)
  local scene = luar.scene{
    camera = { eye = model.eye, target = model.target, up = model.up, fov = model.fov }, sky = model.sky,
  }
  local materials, images = {}, {}
  for i, m in ipairs(model.materials) do
    materials[i] = m.kind == "principled" and principled(m, images)
      or luar.material[m.kind](m.kind == "glass" and { ior = m.ior } or { color = m.color })
  end
  for _, s in ipairs(model.spheres) do
    scene:add(luar.sphere{ center = s.center, radius = s.radius, material = materials[s.material] })
  end
  for _, quad in ipairs(model.polygons) do
    local p, material = quad.points, materials[quad.material]
    if not quad.is_of_box then
      scene:add(luar.quad{ corner = p[1], u = p[2] - p[1], v = p[4] - p[1], material = material })
    end
  end
  for _, b in ipairs(model.boxes) do
    local center, size = (b.min + b.max) / 2, b.max - b.min
    scene:add(luar.box{ center = center, size = size, material = materials[b.material] })
  end
  if model.volume then scene:add(filled_cube(model.volume)) end
  if model.hair then scene:add(ours.hair(model.hair):with(materials[model.hair.material])) end
  local sun = model.sun
  if sun then
    scene:add(luar.light.sun{
      direction = sun.direction, color = sun.irradiance, intensity = 1, angle = sun.degrees,
    })
  end
  for _, m in ipairs(model.meshes) do
    scene:add(luar.mesh{ positions = m.positions, indices = m.indices, material = materials[m.material] })
  end
  for _, l in ipairs(model.lamps) do
    local glow = luar.material.emissive{ color = l.radiance }
    scene:add(luar.quad{ corner = l.corner, u = l.u, v = l.v, material = glow })
  end
  return scene
end

--- The model's polygons are parallelograms.
---@type bench.PathPeer
function ours.path(model, job)
  local takes = {}
  for seed = 1, 2 do
    local image, report = scene_of(model):render{
      size = { job.size, job.size }, mode = "path", samples = job.samples, depth = job.depth,
      seed = seed, threads = 1, filter = "box",
    }
    takes[seed] = { seconds = report.render_seconds, picture = ("%s.luar%d.pfm"):format(job.stem, seed) }
    image:save(takes[seed].picture)
  end
  return takes
end

return ours
