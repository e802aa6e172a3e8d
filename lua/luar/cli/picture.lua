--- `luar render` of one picture, with its passes.
local Job = require "luar.cli.job"
local core = require "luar.core"
local files = require "luar.files"
local outputs = require "luar.cli.outputs"
local render_options = require "luar.render.options"
local tables = require "luar.tables"

local picture = {}

--- Once there is a picture to lose, Ctrl+C only stops the tracing.
local function render(job, options)
  local bar <close> = job:progress_bar()
  options.progress = function(done)
    job.host.defer_interrupt()
    if bar then bar:show(done) end
    return not job.host.interrupted()
  end
  return job:draw(options)
end

--- An 8-bit file is encoded as its tiles are finished.
local function streamed_if_possible(options, output)
  local encode_to = render_options.can_encode_tiles(options, output) and output or nil
  return tables.merged(options, { encode_to = encode_to })
end

--- An unfinished picture replaces no finished one and no input. It takes OUT, if that is free, only after
--- Ctrl+C: nobody watches a job time out, and a later step would take the file for the result.
local function name_unfinished(job, output)
  if job.host.interrupted() == "interrupted" and not files.exists(output) then return output end
  repeat output = files.with_suffix(output, "unfinished") until not job.inputs:include(output)
  return output
end

local function render_pass(job, pass)
  return render(job, render_options.for_pass(job.options, pass))
end

--- Passes are drawn before the picture is saved if they go within its file, or if looking ahead will step
--- past the frame. Gives their images and reports.
local function draw_early_passes(job)
  local drawn = {}
  if not (job.has_layers or job:must_look_ahead()) then return drawn end
  for _, pass in ipairs(job.passes) do drawn[pass] = { render_pass(job, pass) } end
  job:look_ahead()
  return drawn
end

--- Gives the layers that were finished, and whether one was not.
local function finished_layers(drawn)
  local layers, stopped = {}, false
  for pass, result in pairs(drawn) do
    if result[2].stopped then stopped = true else layers[pass] = result[1] end
  end
  return layers, stopped
end

local function save_passes(job, output, drawn, effort)
  for _, pass in ipairs(job.pass_files) do
    local image, report = table.unpack(drawn[pass] or { render_pass(job, pass) })
    if report.stopped then
      error(("%s; %s is finished, but not its %s pass"):format(job:stop_reason(), output, pass), 0)
    end
    image:save(files.with_suffix(output, pass), effort)
  end
end

---@param arguments table
---@param host luar.Host
function picture.run(arguments, host)
  local output = arguments.output or outputs.default(arguments.file)
  local paths = outputs.with_passes(output, outputs.pass_files(arguments))
  for _, path in ipairs(paths) do core.check_image_path(path) end

  local job = Job.load(arguments, host)
  if arguments.output then job:guard_picture(output) end
  job:seek()
  if not arguments.output then output = outputs.avoid_inputs(job.inputs, output, job.pass_files) end
  job:guard_picture(output)
  local image, report = render(job, streamed_if_possible(job.options, output))
  local drawn_passes = report.stopped and {} or draw_early_passes(job)

  local start = core.clock()
  local effort = { threads = job.options.threads, isa = job.options.isa }
  local layers, lacks_layer = finished_layers(job.has_layers and drawn_passes or {})
  local is_unfinished = report.stopped or lacks_layer
  if is_unfinished then output = name_unfinished(job, output) end
  image:save(output, tables.merged(effort, { layers = layers }))
  if arguments.stats then print(job:format_stats(report, core.clock() - start)) end
  if is_unfinished then error(job:stop_reason() .. "; the picture so far is in " .. output, 0) end
  save_passes(job, output, drawn_passes, effort)
  if host.interrupted() then error(host.interrupted() .. "; the finished picture is in " .. output, 0) end
end

return picture
