--- Draws the shards of one picture, and tells whether a file is one of them.
local core = require "luar.core"
local denoise = require "luar.render.denoise"
local recipe = require "luar.provenance.recipe"
local render_options = require "luar.render.options"
local shard = require "luar.cli.shard.reading"
local tables = require "luar.tables"
local thumbnail = require "luar.provenance.thumbnail"

---@class luar.ShardPlan
---@field private job luar.Job
---@field private passes table<string, true>
---@field private known_recipe? luar.Recipe
local Plan = {}
Plan.__index = Plan

local function itemized_inputs(job)
  local fields = job.inputs:itemized()
  if job.inputs.changed then error(job.inputs.changed .. " changed while the scene was being read", 0) end
  return fields
end

--- It covers the files that the scene reads on its way to the frame.
---@private
function Plan:recipe()
  local job = self.job
  if not self.known_recipe then
    job:seek()
    local notes = { [recipe.THUMBNAIL] = job.inputs:track(thumbnail.of, job.scene, job.options) }
    self.known_recipe = tables.merged(job:recipe(), itemized_inputs(job), notes)
  end
  return self.known_recipe
end

---@param path string
---@param number integer
---@param count integer
---@return boolean
function Plan:is_drawn(path, number, count)
  local found = shard.read(path)
  return found ~= nil and found.number == number and found.count == count
    and not recipe.difference(found.recipe, self:recipe())
end

--- A signal ends it with nothing written, since an unfinished shard would spoil the picture.
local function draw_layer(job, options, number, count, aov)
  local bar <close> = job:progress_bar()
  local changes = { shard = number, shards = count, denoise = false, quiet = true, diagnose = true }
  changes.aov = aov
  changes.progress = bar and function(done) bar:show(done) end
  return job:draw(setmetatable(changes, { __index = options }))
end

---@param path string
---@param number integer
---@param count integer
---@return luar.RenderReport
---@return number write_seconds
function Plan:draw(path, number, count)
  local job = self.job
  core.check_output_path(path)
  job:seek()
  itemized_inputs(job) -- now, since the user may edit them during a long render
  local _, aov = denoise.inputs(job.options)
  local picture, report, extras = draw_layer(job, job.options, number, count, aov)
  local layers = { picture, [shard.LAYERS.moments] = extras.aov }
  for pass in pairs(self.passes) do
    layers[shard.LAYERS[pass]] = draw_layer(job, render_options.for_pass(job.options, pass), number, count)
  end
  local notes = { ["note isa"] = report.isa }
  if report.rays.eye > 0 then
    notes["note warning"], notes["note noisy"] = report.warning or "", recipe.format_value(report.noisy)
  end
  local text = recipe.format(tables.merged(self:recipe(), notes))
  local start = core.clock()
  core.write_shard(path, layers, text)
  return report, core.clock() - start
end

---@param job luar.Job
---@return luar.ShardPlan
return function(job)
  local options = job.options
  if options.time then
    error("a render that stops by the clock cannot be split into shards: use --samples or --noise", 0)
  end
  -- Denoising is left to the merge, which needs two passes for it.
  local passes = {}
  for _, pass in ipairs((denoise.inputs(options))) do passes[pass] = true end
  for _, pass in ipairs(job.passes) do passes[pass] = true end
  return setmetatable({ job = job, passes = passes }, Plan)
end
