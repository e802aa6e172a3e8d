--- OSPRay 3. Its `scivis` renderer traces no reflection or refraction, and its path tracer lets shadow rays
--- through glass, so it draws no caustic. It loads a binary file, with nothing to parse.
local Job = require "peers.ospray_job"
local harness = require "harness"
local luar = require "luar"
local triangles = require "scenes.triangles"

local PROGRAM = harness.path("ospray")
local POINT_FILTER, BOX_FILTER, DISJOINT, LINEAR, RADIANCE = 0, 1, 3, 0, 0 -- from OSPEnums.h
local MOST_LIGHT_SAMPLES = 16

local ospray = { name = "OSPRay", installed = harness.exists(PROGRAM), lacks_caustics = true }

local function push(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

local function spheres(model)
  local centers, radii, materials = {}, {}, {}
  for i, s in ipairs(model.spheres) do
    centers[i], radii[i], materials[i] = s.center, s.radius, s.material - 1
  end
  return "sphere", { ["vec3f[] sphere.position"] = centers, ["float[] sphere.radius"] = radii }, materials
end

local function cones(model)
  local ends, firsts, materials = {}, {}, {}
  for i, c in ipairs(model.cones) do
    ends[i], firsts[i], materials[i] = { c.from, c.from_radius, c.to, c.to_radius }, 2 * i - 2, c.material - 1
  end
  return "curve", {
    ["vec4f[] vertex.position_radius"] = ends, ["uint[] index"] = firsts,
    ["uint type"] = DISJOINT, ["uint basis"] = LINEAR,
  }, materials
end

local function faces(model)
  local positions, normals, indices, materials, is_smooth = {}, {}, {}, {}, false
  for i, triangle in ipairs(triangles(model.polygons)) do
    local a, b, c = table.unpack(triangle.points)
    local flat = (b - a):cross(c - a)
    positions[i], normals[i] = triangle.points, triangle.normals or { flat, flat, flat }
    push(indices, 3 * i - 3, 3 * i - 2, 3 * i - 1)
    materials[i], is_smooth = triangle.material - 1, is_smooth or triangle.normals ~= nil
  end
  local vertex_count = #indices
  for _, mesh in ipairs(model.meshes) do
    push(positions, mesh.positions)
    for _, index in ipairs(mesh.indices) do indices[#indices + 1] = vertex_count + index - 1 end
    for _ = 1, #mesh.indices // 3 do materials[#materials + 1] = mesh.material - 1 end
    vertex_count = vertex_count + #mesh.positions // 3
  end
  return "mesh", {
    ["vec3f[] vertex.position"] = positions, ["vec3f[] vertex.normal"] = is_smooth and normals or nil,
    ["vec3ui[] index"] = indices,
  }, materials
end

local function packed_samples(grid)
  local rows, row, last, format = {}, {}, grid.size - 1, ("f"):rep(grid.size)
  for i = 0, grid.size * grid.size - 1 do
    local y, z = 2 * (i % grid.size) / last - 1, 2 * (i // grid.size) / last - 1
    for x = 0, last do row[x + 1] = grid.value(2 * x / last - 1, y, z) end
    rows[i + 1] = format:pack(table.unpack(row))
  end
  return rows
end

local function add_volume(job, volume)
  local samples = job:add("volume", "structuredRegular", {
    ["float[] data"] = packed_samples(volume.grid), ["vec3f gridOrigin"] = luar.vec3(-1),
    ["vec3f gridSpacing"] = luar.vec3(2 / (volume.grid.size - 1)),
  })
  local transfer = job:add("transfer", "piecewiseLinear", {
    ["vec3f[] color"] = { volume.color, volume.color }, ["float[] opacity"] = { 0, 1 },
    ["box1f value"] = { 0, 1 },
  })
  return job:add("medium", "", {
    ["volume volume"] = samples, ["transfer transferFunction"] = transfer,
    ["float densityScale"] = volume.scale, ["float anisotropy"] = volume.anisotropy,
  })
end

local function add_shapes(job, model)
  local models = {}
  for _, describe in ipairs{ spheres, cones, faces } do
    local subtype, parameters, materials = describe(model)
    if materials[1] then
      local geometry = job:add("geometry", subtype, parameters)
      local fields = { ["geometry geometry"] = geometry, ["uint[] material"] = materials }
      push(models, job:add("model", "", fields))
    end
  end
  local volume = model.volume and add_volume(job, model.volume)
  local group = job:add("group", "", { ["model[] geometry"] = models, ["medium[] volume"] = volume })
  return job:add("instance", "", { ["group group"] = group })
end

local function add_view(job, model, view, lights, renderer, settings)
  local instance = add_shapes(job, model)
  job:add("renderer", renderer, settings)
  job:add("camera", "perspective", {
    ["vec3f position"] = model.eye, ["vec3f direction"] = model.target - model.eye,
    ["vec3f up"] = view.up, ["float fovy"] = view.fov,
  })
  job:add("world", "", { ["instance[] instance"] = instance, ["light[] light"] = lights })
end

local function ambient_light(job, color)
  return job:add("light", "ambient", { ["vec3f color"] = color, ["uint intensityQuantity"] = RADIANCE })
end

---@type bench.WhittedPeer
function ospray.whitted(model, settings)
  local job, intensity, materials = Job.new(), model:intensity(), {}
  for i, m in ipairs(model.materials) do
    materials[i] = job:add("material", "obj", {
      ["vec3f kd"] = luar.vec3(table.unpack(m.color)) * m.diffuse, ["vec3f ks"] = luar.vec3(m.specular),
      ["float ns"] = m.shine, ["float d"] = 1 - m.transmit,
    })
  end
  local lights = { ambient_light(job, luar.vec3(intensity)) }
  for _, light in ipairs(model.lights) do -- these fade with distance, so they match only at the target
    push(lights, job:add("light", "sphere", {
      ["vec3f position"] = light.position, ["vec3f color"] = light.color,
      ["float intensity"] = math.pi * intensity * (light.position - model.target):length() ^ 2,
    }))
  end
  local view = { up = model.up, fov = 2 * math.deg(math.atan(model:half_height(settings.size))) }
  add_view(job, model, view, lights, "scivis", {
    ["material[] material"] = materials, ["vec3f backgroundColor"] = model.sky, ["bool shadows"] = 1,
    ["int maxPathLength"] = settings.depth, ["uint pixelFilter"] = POINT_FILTER,
  })
  local source = job:save(settings.stem .. ".ospray")
  return { PROGRAM, source, settings.size, source .. ".ppm" }, source .. ".ppm"
end

local PATH_MATERIALS = {
  matte = function(m) return "obj", { ["vec3f kd"] = m.color } end,
  mirror = function(m)
    return "alloy", { ["vec3f color"] = m.color, ["vec3f edgeColor"] = m.color, ["float roughness"] = 0 }
  end,
  glass = function(m) return "glass", { ["float eta"] = m.ior } end,
}

--- -1 is one for each light. Shadow rays to an even sky alone cost more than they gain.
local function count_light_samples(lamps)
  return lamps == 0 and 0 or lamps <= MOST_LIGHT_SAMPLES and -1 or MOST_LIGHT_SAMPLES
end

local function write_path_job(model, settings, up)
  local job, materials, lights = Job.new(), {}, {}
  for i, m in ipairs(model.materials) do materials[i] = job:add("material", PATH_MATERIALS[m.kind](m)) end
  for i, lamp in ipairs(model.lamps) do
    lights[i] = job:add("light", "quad", {
      ["vec3f position"] = lamp.corner, ["vec3f edge1"] = lamp.u, ["vec3f edge2"] = lamp.v,
      ["vec3f color"] = lamp.radiance,
    })
  end
  local sun = model.sun
  if sun then
    push(lights, job:add("light", "distant", {
      ["vec3f direction"] = -sun.direction, ["vec3f color"] = sun.irradiance,
      ["float angularDiameter"] = sun.degrees,
    }))
  end
  local light_samples = count_light_samples(#lights)
  if math.max(table.unpack(model.sky)) > 0 then push(lights, ambient_light(job, model.sky)) end
  add_view(job, model, { up = up, fov = model.fov }, lights, "pathtracer", {
    ["material[] material"] = materials, ["uint pixelFilter"] = BOX_FILTER,
    ["int pixelSamples"] = settings.samples, ["int maxPathLength"] = settings.depth,
    ["int lightSamples"] = light_samples, ["int maxScatteringEvents"] = settings.depth,
  })
  return job:save(settings.stem .. ".ospray")
end

--- It has no seed but a pixel's place, so the second picture is taken upside down.
---@type bench.PathPeer
function ospray.path(model, settings)
  local takes = {}
  for i, up in ipairs{ model.up, -model.up } do
    local picture = ("%s.ospray%d.pfm"):format(settings.stem, i)
    local output = harness.output{ PROGRAM, write_path_job(model, settings, up), settings.size, picture }
    takes[i] = { seconds = tonumber(output:match("(%S+)\n$")), picture = picture, upside_down = i == 2 }
  end
  return takes
end

return ospray
