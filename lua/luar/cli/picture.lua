--- `luar render` of one picture, with its passes.
local Job = require "luar.cli.job"
local core = require "luar.core"
local outputs = require "luar.cli.outputs"
local render_options = require "luar.render.options"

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

local function printed_if_possible(options, output)
  local prints = render_options.can_print(options, output)
  return prints and setmetatable({ print_to = output }, { __index = options }) or options
end

--- The core knows only the formats of pictures.
local function check_output(output)
  local is_fit, problem = pcall(core.check_image_path, output)
  if not is_fit then error(tostring(problem):gsub("must end in .*", "%0, or for a video .gif or .mp4"), 0) end
end

---@param arguments table
---@param host luar.Host
function picture.run(arguments, host)
  local output, passes = arguments.output or outputs.default(arguments.file), arguments.passes or {}
  check_output(output)
  for _, pass in ipairs(passes) do core.check_image_path(outputs.of_pass(output, pass)) end

  local job = Job.load(arguments, host)
  output = outputs.spare_inputs(job.inputs, output, passes, not arguments.output)
  local image, report = render(job, printed_if_possible(job.options, output))

  local start = core.clock()
  local effort = { threads = job.options.threads, isa = job.options.isa }
  -- Someone who presses Ctrl+C sees what becomes of the older picture, but nobody watches a job time out.
  local is_unattended = report.stopped and host.interrupted() ~= "interrupted"
  if is_unattended then output = outputs.of_pass(output, "unfinished") end
  image:save(output, effort)
  if arguments.stats then print(job:format_stats(report, core.clock() - start)) end
  for _, pass in ipairs(passes) do
    if not host.interrupted() then image = render(job, render_options.for_pass(job.options, pass)) end
    if not host.interrupted() then image:save(outputs.of_pass(output, pass), effort) end
  end
  local reason = host.interrupted() or report.stopped and "the time ran out"
  if reason then error(reason .. "; the picture so far is in " .. output, 0) end
end

return picture
