--- Joins shards into the picture and the passes that one render would have written.
local core = require "luar.core"
local denoise = require "luar.render.denoise"
local files = require "luar.files"
local outputs = require "luar.cli.outputs"
local recipe = require "luar.provenance.recipe"
local render_options = require "luar.render.options"
local shard = require "luar.cli.shard.reading"

local MOST_PROBLEMS = 20

local function format_problems(problems)
  if #problems == 1 then return problems[1] end
  local text = "these shards cannot be merged:"
  for i, problem in ipairs(problems) do
    if i < MOST_PROBLEMS or i == #problems then text = text .. "\n  " .. problem end
    if i == MOST_PROBLEMS and i < #problems then text = text .. ("\n  (%d more)"):format(#problems - i) end
  end
  return text
end

--- The options of a recipe that the merge has to apply, and its passes.
local function read_options(first)
  local fields, passes = first.recipe, {}
  local options = render_options.read(first.path, {
    pass = fields.pass or "picture", tone_map = fields.tone_map, exposure = tonumber(fields.exposure or "0"),
    bloom = tonumber(fields.bloom or "0"), transparent = fields.transparent ~= nil,
  })
  options.denoise = fields.denoise == "fast" and "fast" or fields.denoise ~= nil
  for pass in (fields.passes or ""):gmatch("[^,]+") do passes[#passes + 1] = shard.LAYERS[pass] and pass end
  return options, passes
end

--- One shard may well be blank, so a warning is repeated only if they all have it.
local function common_warning(shards)
  local warning = shards[1].recipe["note warning"]
  for _, one in ipairs(shards) do
    if (one.recipe["note warning"] or warning) ~= warning then return nil end
  end
  return warning ~= "" and warning or nil
end

--- Shards that drew anything have about as many pixels each.
local function noisy_share(shards)
  local sum, count = 0, 0
  for _, one in ipairs(shards) do
    local share = tonumber(one.recipe["note noisy"] or "")
    if share then sum, count = sum + share, count + 1 end
  end
  return sum / math.max(count, 1)
end

local function check_output(output, paths, fields)
  core.check_image_path(output)
  outputs.check_not_given(output, paths)
  if recipe.reads(fields, output) then
    error(("the scene reads %s, or a copy of it, so name another file with -o"):format(output), 0)
  end
end

---@param paths string[]
---@param output string
---@param has_layers? boolean the passes go within the picture's file
return function(paths, output, has_layers)
  core.check_image_path(output)
  local shards, problems = shard.gather(paths)
  if problems[1] then error(format_problems(problems), 0) end
  local first = shards[1]
  local options, passes = read_options(first)
  local function join(pass)
    local layer = { layer = shard.LAYERS[pass] or 1, width = first.width, height = first.height }
    layer.pass = pass ~= "moments" and pass or nil
    return core.join_shards(paths, setmetatable(layer, { __index = options }))
  end
  if has_layers and not passes[1] then error("--layers needs shards that were drawn with --passes", 0) end
  local pass_files = has_layers and {} or passes
  for _, path in ipairs(outputs.with_passes(output, pass_files)) do
    check_output(path, paths, first.recipe)
  end
  denoise.check(options)

  local image = join()
  local warning = common_warning(shards) or render_options.noise_warning(options, noisy_share(shards))
  if warning then warn(warning) end
  denoise.apply(image, join, options)
  if render_options.has_bloom(options) then core.bloom(image, options, image) end
  local layers = {}
  for _, pass in ipairs(has_layers and passes or {}) do layers[pass] = join(pass) end
  core.save_image(image, output, { layers = layers })
  for _, pass in ipairs(pass_files) do core.save_image(join(pass), files.with_suffix(output, pass), {}) end
end
