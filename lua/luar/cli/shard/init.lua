--- `luar render --shard`: draws one part of a picture, and of its passes, to a shard file.
local Job = require "luar.cli.job"
local core = require "luar.core"
local files = require "luar.files"
local outputs = require "luar.cli.outputs"
local plan_shards = require "luar.cli.shard.plan"

local command = {}

local function choose_output(arguments)
  local number, count = table.unpack(arguments.shard)
  local output = arguments.output
    or outputs.default(arguments.file):gsub("png$", ("%d-of-%d.shard"):format(number, count))
  if files.extension_of(output) ~= "shard" then
    error(("cannot write %s: a shard's name must end in .shard"):format(output), 0)
  end
  core.check_output_path(output)
  return output
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local output, number, count = choose_output(arguments), table.unpack(arguments.shard)
  local job = Job.load(arguments, host)
  job.inputs:guard(output)
  local plan = plan_shards(job)
  if arguments.resume and plan:is_drawn(output, number, count) then return end
  local report, write_seconds = plan:draw(output, number, count)
  if arguments.stats then print(job:format_stats(report, write_seconds)) end
end

return command
