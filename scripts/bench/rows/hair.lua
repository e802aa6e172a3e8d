--- A million strands of hair on a ball, path traced beside Cycles' curves.
local Model = require "scenes.model"
local cycles = require "peers.cycles"
local harness = require "harness"
local luar = require "luar"
local measure = require "report.efficiency"
local ours = require "peers.ours"

local vec3 = luar.vec3
local STRANDS, SEGMENTS, LENGTH, RADIUS = 1000000, 4, 0.25, 0.0002
local SAMPLES, DEPTH, MOST_BYTES = 16, 4, 60

--- Each leaves the ball at a slant of its own, and droops.
local function strands()
  local packed = {}
  math.randomseed(1)
  for i = 1, STRANDS do
    local y, angle = 2 * math.random() - 1, 2 * math.pi * math.random()
    local x, z = math.sqrt(1 - y * y) * math.cos(angle), math.sqrt(1 - y * y) * math.sin(angle)
    local dx, dy, dz = x + 0.3 * (math.random() - 0.5), y, z + 0.3 * (math.random() - 0.5)
    local points = {}
    for k = 0, SEGMENTS do
      local t = k / SEGMENTS
      points[k + 1] = ("fff"):pack(x + LENGTH * t * dx, y + LENGTH * t * (dy - 0.25 * t), z + LENGTH * t * dz)
    end
    packed[i] = table.concat(points)
  end
  return table.concat(packed)
end

local function furry_ball()
  local model = Model.new{ eye = vec3(0, 1, 4), target = vec3(), fov = 38, sky = { 0.4, 0.5, 0.7 } }
  model.sun = { direction = vec3(-1, 1, 0.8), irradiance = { 3, 2.8, 2.4 }, degrees = 2 }
  model:paint{ kind = "matte", color = { 0.6, 0.4, 0.25 } }
  model:sphere(vec3(), 1)
  model.hair = { points = strands(), count = SEGMENTS + 1, radius = RADIUS, material = #model.materials }
  return model
end

--- What the shape and its BVH add to the process.
local function bytes_a_segment(hair)
  local function resident()
    collectgarbage()
    return harness.mebibytes("VmRSS")
  end
  local before, shape = resident(), ours.hair(hair)
  shape:contains{ 0, 0, 0 } -- which builds the BVH
  return (resident() - before) * 2 ^ 20 / (STRANDS * SEGMENTS)
end

---@type bench.Row
return function(options, sheet)
  local model, seconds = furry_ball(), {}
  local bytes = bytes_a_segment(model.hair)
  local job = { stem = harness.path("hair"), size = options.size(384), samples = SAMPLES, depth = DEPTH }
  sheet:line("A million strands", "Seconds", "Error", "Brightness", "Bytes a segment")
  for i, tracer in ipairs(harness.present{ ours, cycles }) do
    local found = measure(tracer.path(model, job))
    sheet:line(tracer.name, found.seconds, found.error, found.brightness, tracer == ours and bytes or "")
    seconds[i] = found.seconds
  end
  sheet:verdict{
    work = "A million strands, time", beside = cycles.name,
    ratios = { seconds[2] and seconds[2] / seconds[1] }, each = 2,
  }
  sheet:verdict{
    work = "A million strands, memory", beside = MOST_BYTES .. " bytes a segment",
    ratios = { MOST_BYTES / bytes }, each = 1,
  }
end
