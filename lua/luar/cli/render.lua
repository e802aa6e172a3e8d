--- `luar render`: draws a file to a picture.
local core = require "luar.core"
local loaders = require "luar.loaders"
local param = require "luar.param"
local render_options = require "luar.render_options"
local sources = require "luar.sources"

local command = { summary = "Render a scene to a picture file." }

local function parse_size(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  return { tonumber(width), tonumber(height) }
end

--- The options that `scene:render` takes too. What they leave out, the scene decides.
local OPTIONS = {
  { "size", "WxH", "The picture's size in pixels (1280x720).", parse_size },
  { "mode", "MODE", "path (physically based; the default), whitted (quick) or flat (unlit).", string.lower },
  { "samples", "N", "Exactly N samples for each pixel. Left out, sampling adapts.", tonumber },
  { "noise", "X", "The noise at which adaptive sampling stops, such as 0.02 for a draft.", tonumber },
  { "time", "SECONDS", "Go on refining for about this long.", tonumber },
  { "depth", "N", "How many surfaces along a path are lit (12).", tonumber },
  { "seed", "N", "Chooses the sampling pattern (0).", tonumber },
  { "threads", "N", "How many threads to work on (one for each core).", tonumber },
  { "tone_map", "NAME", "For 8-bit files: none (the default), filmic or raw.", string.lower },
  { "exposure", "STOPS", "For 8-bit files: each stop doubles the light (0).", tonumber },
}

local function declare_option(parser, name, placeholder, help, parse)
  local flag = "--" .. name:gsub("_", "-")
  parser:option(flag, help):argname(placeholder):convert(function(text)
    local value, expected = render_options.schema[name](parse(text))
    if value then return value end
    return nil, ("%s %s must be %s, got '%s'"):format(flag, placeholder, expected, text)
  end)
end

local function parse_passes(text)
  local passes = {}
  for pass in (text:lower() .. ","):gmatch("%s*([^,]-)%s*,") do
    if pass == "picture" or not render_options.schema.pass(pass) then
      return nil, ("--passes takes depth, normal, albedo and object, joined by commas, got '%s'"):format(text)
    end
    passes[#passes + 1] = pass
  end
  return passes
end

function command.declare(parser)
  parser:argument("file", "A Lua scene, an NFF scene, a model (OBJ, glTF, PLY, STL...), boxels or a CSV.")
  parser:option("-o --output", "A .png, .jpg, .ppm, .pfm, .hdr or .exr (the file's name with .png, here).")
    :argname("OUT")
  for _, option in ipairs(OPTIONS) do declare_option(parser, table.unpack(option)) end
  parser:option("--passes", "Also write these beside OUT, as in a.depth.png: depth,normal,albedo,object.")
    :argname("LIST"):convert(parse_passes)
  require("luar.cli.options").declare_set(parser)
  parser:flag("--denoise", "Remove the noise that is left, with Open Image Denoise.")
  parser:flag("--no-caustics", "Leave out photon mapping."):target("caustics"):action("store_false")
  parser:flag("--transparent", "Leave the sky out of the picture.")
  parser:flag("--exact", "Trace every ray, however faint.")
  parser:flag("--stats", "Print times and ray counts as one line of JSON.")
  parser:epilog("LUAR_ISA=avx512|avx2|baseline chooses the instruction set. "
    .. "Ctrl+C saves the picture so far.")
end

local function default_output(file)
  return file:gsub("^.*/", ""):gsub("(.)%.[^.]*$", "%1") .. ".png"
end

local function format_stats(report, load_seconds, write_seconds)
  local rays = report.rays
  local format = '{"isa": "%s", "load_seconds": %.6f, "render_seconds": %.6f, "write_seconds": %.6f, '
    .. '"rays": {"eye": %d, "eye_hits": %d, "reflect": %d, "refract": %d, "shadow": %d}}'
  return format:format(report.isa, load_seconds + report.build_seconds, report.render_seconds, write_seconds,
    rays.eye, rays.eye_hits, rays.reflect, rays.refract, rays.shadow)
end

local function path_of_pass(output, pass)
  return (output:gsub("%.[^.]*$", "." .. pass .. "%0"))
end

--- Gives the scene, and the files that it was made from.
local function load_scene(arguments)
  local sheet, inputs = { typed = arguments.set, chosen = {}, declared = {} }, {}
  local _ <close> = sources.record(inputs)
  return param.apply(sheet, loaders.load_scene, arguments.file), inputs
end

local function input_at_risk(inputs, output, passes)
  if sources.include(inputs, output) then return output end
  for _, pass in ipairs(passes) do
    if sources.include(inputs, path_of_pass(output, pass)) then return path_of_pass(output, pass) end
  end
end

--- cow.obj often has a texture called cow.png, which its picture must not replace.
local function spare_inputs(inputs, output, passes, is_default)
  local input = input_at_risk(inputs, output, passes)
  if not input then return output end
  if not is_default then error(("the scene reads %s, so name another file with -o"):format(input), 0) end
  output = spare_inputs(inputs, path_of_pass(output, "render"), passes, false)
  warn(("the scene reads %s, so the picture goes to %s"):format(input, output))
  return output
end

--- Once there is a picture to lose, Ctrl+C only stops the tracing.
local function render(scene, options, host)
  local bar <close> = host.on_terminal and require("luar.cli.progress").new(io.stderr, core.clock) or nil
  options.progress = function(done)
    host.defer_interrupt()
    if bar then bar:show(done) end
    return not host.interrupted()
  end
  return scene:render(options)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local output, passes = arguments.output or default_output(arguments.file), arguments.passes or {}
  core.check_image_path(output)
  for _, pass in ipairs(passes) do core.check_image_path(path_of_pass(output, pass)) end

  local start = core.clock()
  local scene, inputs = load_scene(arguments)
  local load_seconds = core.clock() - start
  output = spare_inputs(inputs, output, passes, not arguments.output)
  local options = {}
  for name in pairs(render_options.schema) do options[name] = arguments[name] end
  options = render_options.complete(options, scene.options)
  local image, report = render(scene, options, host)

  start = core.clock()
  local effort = { threads = options.threads, isa = options.isa }
  image:save(output, effort)
  if arguments.stats then print(format_stats(report, load_seconds, core.clock() - start)) end
  for _, pass in ipairs(passes) do
    if not host.interrupted() then image = render(scene, render_options.for_pass(options, pass), host) end
    if not host.interrupted() then image:save(path_of_pass(output, pass), effort) end
  end
  if host.interrupted() then error("interrupted; the picture so far is in " .. output, 0) end
end

return command
