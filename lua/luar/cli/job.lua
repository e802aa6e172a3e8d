--- What every kind of `luar render` starts from: the loaded scene, its options, and the files that it read.
local core = require "luar.core"
local draw = require("luar.scene").draw
local loaders = require "luar.loaders"
local param = require "luar.param"
local render_flags = require "luar.cli.render_flags"
local sources = require "luar.sources"

---@class luar.Job
---@field scene luar.Scene
---@field options luar.RenderOptions complete
---@field inputs luar.Stamps
---@field parameters luar.Param[]
---@field load_seconds number
---@field host luar.Host
local Job = {}
Job.__index = Job

local function retime(scene, arguments)
  if not (arguments.fps or arguments.length) then return end
  local animation = scene.animation or {}
  animation.fps, animation.length = arguments.fps or animation.fps, arguments.length or animation.length
  scene.animation = animation
end

---@param arguments table
---@param host luar.Host
---@return luar.Job
function Job.load(arguments, host)
  local start, inputs = core.clock(), {}
  local _ <close> = sources.record(inputs)
  local sheet = { typed = arguments.set, chosen = {}, declared = {} }
  local scene = param.apply(sheet, loaders.load_scene, arguments.file)
  if arguments.turntable then scene = require("luar.animation.turntable").around(scene) end
  retime(scene, arguments)
  local job = { scene = scene, inputs = inputs, host = host, load_seconds = core.clock() - start }
  job.parameters = sheet.declared
  job.options = render_flags.read(arguments, scene)
  job.options.frame = arguments.frames and arguments.frames[1] or job.options.frame or scene.animation and 1
  return setmetatable(job, Job)
end

---@param options luar.LiveOptions checked and complete
---@return luar.Image, luar.RenderReport
function Job:draw(options)
  return draw(self.scene, options)
end

--- A bar to close after use, or nil where nobody would see one.
---@return luar.ProgressBar?
function Job:progress_bar()
  return self.host.on_terminal and require("luar.cli.progress").new(io.stderr, core.clock) or nil
end

--- The line of JSON that `--stats` prints.
---@param report luar.RenderReport
---@param write_seconds number
---@return string
function Job:format_stats(report, write_seconds)
  local rays = report.rays
  local format = '{"isa": "%s", "load_seconds": %.6f, "render_seconds": %.6f, "write_seconds": %.6f, '
    .. '"rays": {"eye": %d, "eye_hits": %d, "reflect": %d, "refract": %d, "shadow": %d}%s}'
  local photons = report.photon_seconds > 0 and (', "photon_seconds": %.6f'):format(report.photon_seconds)
  return format:format(report.isa, self.load_seconds + report.build_seconds, report.render_seconds,
    write_seconds, rays.eye, rays.eye_hits, rays.reflect, rays.refract, rays.shadow, photons or "")
end

return Job
