--- `luar render --shard`: draws one part of a picture, and of its passes, to a shard file.
local Job = require "luar.cli.job"
local core = require "luar.core"
local outputs = require "luar.cli.outputs"
local recipe = require "luar.shard.recipe"
local render_options = require "luar.render_options"
local shard = require "luar.shard"
local thumbnail = require "luar.shard.thumbnail"

local command = {}

local function choose_output(arguments)
  local number, count = table.unpack(arguments.shard)
  local output = arguments.output
    or outputs.default(arguments.file):gsub("png$", ("%d-of-%d.shard"):format(number, count))
  if not output:lower():find("%.shard$") then
    error(("cannot write %s: a shard's name must end in .shard"):format(output), 0)
  end
  core.check_output_path(output)
  return output
end

local function is_drawn(output, job, fields, part)
  local found = shard.read(output)
  return found and found.number == part[1] and found.count == part[2]
    and not recipe.difference(found.recipe, fields)
    and thumbnail.are_alike(found.recipe["note thumbnail"], thumbnail.of(job))
end

--- Ctrl+C ends it with nothing written, since an unfinished shard would spoil the picture.
local function draw_layer(job, options, part)
  local bar <close> = job:progress_bar()
  local changes = { shard = part[1], shards = part[2], denoise = false, quiet = true, diagnose = true }
  changes.progress = bar and function(done) bar:show(done) end
  return job:draw(setmetatable(changes, { __index = options }))
end

--- Denoising is left to the merge, which needs two passes for it.
local function passes_for(options, asked)
  local passes = options.denoise and options.pass == "picture" and { albedo = true, normal = true } or {}
  for _, pass in ipairs(asked or {}) do passes[pass] = true end
  return passes
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local output, part = choose_output(arguments), arguments.shard
  local job = Job.load(arguments, host)
  if job.options.time then
    error("a render that stops by the clock cannot be split into shards: use --samples or --noise", 0)
  end
  output = outputs.spare_inputs(job.inputs, output, {}, false)
  local fields = recipe.of(job, arguments)
  if arguments.resume and is_drawn(output, job, fields, part) then return end

  local picture, report = draw_layer(job, job.options, part)
  local layers = { picture }
  for pass in pairs(passes_for(job.options, arguments.passes)) do
    layers[shard.LAYERS[pass]] = draw_layer(job, render_options.for_pass(job.options, pass), part)
  end
  fields["note isa"], fields["note thumbnail"] = report.isa, thumbnail.of(job)
  if report.rays.eye > 0 then fields["note warning"] = report.warning or "" end
  local start = core.clock()
  core.write_shard(output, layers, recipe.format(fields))
  if arguments.stats then print(job:format_stats(report, core.clock() - start)) end
end

---@param arguments table
---@param host luar.Host
function command.print_recipe(arguments, host)
  io.write(recipe.format(recipe.of(Job.load(arguments, host), arguments)))
end

return command
