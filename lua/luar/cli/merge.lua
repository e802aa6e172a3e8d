--- `luar merge`: joins shards into the picture that one render would have drawn.
local Video = require "luar.animation.video"
local core = require "luar.core"
local outputs = require "luar.cli.outputs"
local video = require "luar.cli.video"

local MOST_PROBLEMS = 20

local command = { summary = "Join the shards of a picture, or numbered pictures into a video." }

function command.declare(parser)
  parser:argument("files", "Every shard that 'luar render --shard I/N' wrote, or every frame, in any order.")
    :args("+"):argname("FILE")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr or .exr, with passes beside it; a .gif or .mp4.")
    :argname("OUT")
  video.declare(parser)
  parser:flag("--list-bad", "Only print the names of those that are damaged or foreign, one a line.")
end

function command.find_fault(arguments)
  return not arguments.output and not arguments.list_bad and "missing option '-o OUT'" or nil
end

local function format_problems(problems)
  if #problems == 1 then return problems[1] end
  local text = "these shards cannot be merged:"
  for i, problem in ipairs(problems) do
    if i < MOST_PROBLEMS or i == #problems then text = text .. "\n  " .. problem end
    if i == MOST_PROBLEMS and i < #problems then text = text .. ("\n  (%d more)"):format(#problems - i) end
  end
  return text
end

--- What the merge needs of a recipe.
local function read_options(first)
  local fields, passes = first.recipe, {}
  local options = require("luar.render_options").read(first.path, {
    pass = fields.pass or "picture", tone_map = fields.tone_map, exposure = tonumber(fields.exposure or "0"),
  })
  options.denoise = fields.denoise and options.pass == "picture" or false
  for pass in (fields.passes or ""):gmatch("[^,]+") do
    passes[#passes + 1] = require("luar.shard").LAYERS[pass] and pass
  end
  return options, passes
end

--- A shard that shows nothing is no cause for alarm, unless they all say the same.
local function common_warning(shards)
  local warning = shards[1].recipe["note warning"]
  for _, one in ipairs(shards) do
    if (one.recipe["note warning"] or warning) ~= warning then return nil end
  end
  return warning ~= "" and warning or nil
end

local function check_output(output, fields)
  core.check_image_path(output)
  if require("luar.shard.recipe").reads(fields, output) then
    error(("the scene reads %s, so name another file with -o"):format(output), 0)
  end
end

local function merge(shards, output)
  local first, paths = shards[1], {}
  local options, passes = read_options(first)
  for i, one in ipairs(shards) do paths[i] = one.path end
  local function join(pass)
    local layer = { layer = require("luar.shard").LAYERS[pass] or 1, pass = pass }
    layer.width, layer.height = first.width, first.height
    return core.join_shards(paths, setmetatable(layer, { __index = options }))
  end
  check_output(output, first.recipe)
  for _, pass in ipairs(passes) do check_output(outputs.of_pass(output, pass), first.recipe) end
  if options.denoise then core.check_denoiser() end

  local image, warning = join(), common_warning(shards)
  if warning then warn(warning) end
  if options.denoise then core.denoise(image, join("albedo"), join("normal"), options) end
  image:save(output)
  for _, pass in ipairs(passes) do join(pass):save(outputs.of_pass(output, pass)) end
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  if Video.is_video(arguments.output or "") then return video.run(arguments.files, arguments, host) end
  require "luar.image"
  local survey = require("luar.shard").survey(arguments.files)
  if arguments.list_bad then
    for _, path in ipairs(survey.rejects) do print(path) end
  elseif survey.problems[1] then
    error(format_problems(survey.problems), 0)
  else
    merge(survey.shards, arguments.output)
  end
end

return command
