--- What every kind of `luar render` starts from: the loaded scene, its options, and the files that it read.
local Inputs = require "luar.provenance.inputs"
local core = require "luar.core"
local draw = require("luar.scene").draw
local loaders = require "luar.loaders"
local outputs = require "luar.cli.outputs"
local param = require "luar.param"
local render_flags = require "luar.cli.render_flags"
local staging = require "luar.cli.staging"
local tables = require "luar.tables"

---@class luar.Job
---@field scene luar.Scene
---@field options luar.RenderOptions complete
---@field passes string[] to draw
---@field pass_files string[] those of them that have files of their own, which layers do not
---@field has_layers boolean
---@field inputs luar.Inputs
---@field private settings table<string, any> the parameters and flags that change the scene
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
  local start, inputs = core.clock(), Inputs.new(arguments.file)
  local sheet = { typed = arguments.set, chosen = {}, declared = {} }
  local scene = inputs:track(param.apply, sheet, loaders.load_scene, arguments.file)
  local settings
  scene, settings = staging.apply(scene, arguments)
  retime(scene, arguments)
  local job = { scene = scene, inputs = inputs, host = host, load_seconds = core.clock() - start }
  job.passes, job.pass_files = arguments.passes or {}, outputs.pass_files(arguments)
  job.has_layers = arguments.layers == true
  job.settings = tables.merged(settings, { ["--fps"] = arguments.fps, ["--length"] = arguments.length })
  for _, declared in ipairs(sheet.declared) do job.settings["--set " .. declared.name] = declared.value end
  job.options = render_flags.read(arguments, scene)
  job.options.frame = arguments.frames and arguments.frames[1] or job.options.frame or scene.animation and 1
  return setmetatable(job, Job)
end

---@param options luar.LiveOptions checked and complete
---@return luar.Image, luar.RenderReport, luar.RenderExtras
function Job:draw(options)
  return self.inputs:track(draw, self.scene, options)
end

local function seek(scene, options)
  require("luar.animation.player").of(scene, options.threads):seek(options)
end

--- Steps to the frame that is wanted, if any, so that the files which `update` reads are known.
function Job:seek()
  if self.options.frame then self.inputs:track(seek, self.scene, self.options) end
end

--- Whether frames after those that are wanted are likely to read an output. Always stepping on to find out
--- would make each picture of a simulation as slow as its last.
---@return boolean
function Job:must_look_ahead()
  return self.scene.update ~= nil and self.scene:frame_count() ~= nil and self.inputs:has_output_in_series()
end

--- If it must, steps to the last frame, and raises an error if the scene reads an output on the way.
--- Nothing can be drawn afterwards. The scene's own errors do not matter, as those frames are not wanted.
function Job:look_ahead()
  if not self:must_look_ahead() then return end
  local options = tables.merged(self.options, { frame = self.scene:frame_count() })
  local reached_end, problem = self.inputs:track(pcall, seek, self.scene, options)
  if not reached_end and self.host.interrupted() then error(problem, 0) end
end

--- The fields of a recipe, but for the files and the thumbnail.
---@return luar.Recipe
function Job:recipe()
  local recipe = require "luar.provenance.recipe"
  local fields = recipe.of(self.options, self.passes)
  fields["--layers"] = self.has_layers and "true" or nil
  for name, value in pairs(self.settings) do fields[recipe.escape(name)] = recipe.format_value(value) end
  return fields
end

--- Declares a picture and its passes as outputs, which the scene may not read.
---@param output string
function Job:guard_picture(output)
  for _, path in ipairs(outputs.with_passes(output, self.pass_files)) do self.inputs:guard(path) end
end

--- The same for frames. One that cannot be replaced is reported now, and not after the last is drawn.
---@param store luar.FrameStore
---@param first integer
---@param last integer
function Job:guard_frames(store, first, last)
  for frame = first, last do
    for _, path in ipairs(store:published(frame)) do
      self.inputs:guard(path)
      if core.real_path(path) then core.check_output_path(path) end
    end
  end
end

--- Why a render has stopped before its end.
---@return string
function Job:stop_reason()
  return self.host.interrupted() or "the time ran out"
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
