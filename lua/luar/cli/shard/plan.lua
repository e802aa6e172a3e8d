--- Draws the shards of one picture, and tells whether a file is one of them.
local core = require "luar.core"
local recipe = require "luar.cli.shard.recipe"
local render_options = require "luar.render.options"
local shard = require "luar.cli.shard.reading"
local thumbnail = require "luar.cli.shard.thumbnail"

---@class luar.ShardPlan
---@field recipe luar.Recipe
---@field private job luar.Job
---@field private passes table<string, true>
---@field private known_thumbnail? string
local Plan = {}
Plan.__index = Plan

---@private
function Plan:thumbnail()
  self.known_thumbnail = self.known_thumbnail or thumbnail.of(self.job)
  return self.known_thumbnail
end

---@param path string
---@param number integer
---@param count integer
---@return boolean
function Plan:is_drawn(path, number, count)
  local found = shard.read(path)
  return found ~= nil and found.number == number and found.count == count
    and not recipe.difference(found.recipe, self.recipe)
    and thumbnail.are_alike(found.recipe["note thumbnail"], self:thumbnail())
end

--- A signal ends it with nothing written, since an unfinished shard would spoil the picture.
local function draw_layer(job, options, number, count)
  local bar <close> = job:progress_bar()
  local changes = { shard = number, shards = count, denoise = false, quiet = true, diagnose = true }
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
  local picture, report = draw_layer(job, job.options, number, count)
  local layers = { picture }
  for pass in pairs(self.passes) do
    layers[shard.LAYERS[pass]] = draw_layer(job, render_options.for_pass(job.options, pass), number, count)
  end
  local notes = { ["note isa"] = report.isa, ["note thumbnail"] = self:thumbnail() }
  if report.rays.eye > 0 then notes["note warning"] = report.warning or "" end
  local start = core.clock()
  core.write_shard(path, layers, recipe.format(self.recipe) .. recipe.format(notes))
  return report, core.clock() - start
end

---@param job luar.Job
---@param arguments table
---@return luar.ShardPlan
return function(job, arguments)
  local options = job.options
  if options.time then
    error("a render that stops by the clock cannot be split into shards: use --samples or --noise", 0)
  end
  -- Denoising is left to the merge, which needs two passes for it.
  local passes = options.denoise and options.pass == "picture" and { albedo = true, normal = true } or {}
  for _, pass in ipairs(arguments.passes or {}) do passes[pass] = true end
  return setmetatable({ job = job, passes = passes, recipe = recipe.of(job, arguments) }, Plan)
end
