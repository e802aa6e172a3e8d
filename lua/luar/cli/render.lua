--- `luar render`: draws a file to a picture.
local core = require "luar.core"
local loaders = require "luar.loaders"
local render_options = require "luar.render_options"

local command = { summary = "Render a scene to a picture file." }

local function parse_size(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  return { tonumber(width), tonumber(height) }
end

--- The options that `scene:render` takes too. What they leave out, the scene decides.
local OPTIONS = {
  { "size", "WxH", "The picture's size in pixels (1280x720).", parse_size },
  { "mode", "MODE", "flat (unlit colours) or whitted (the default).", string.lower },
  { "samples", "N", "Exactly N samples for each pixel. Left out, sampling adapts.", tonumber },
  { "depth", "N", "How many surfaces along a path are lit (12).", tonumber },
  { "seed", "N", "Chooses the sampling pattern (0).", tonumber },
  { "threads", "N", "How many threads to work on (one for each core).", tonumber },
}

local function declare_option(parser, name, placeholder, help, parse)
  parser:option("--" .. name, help):argname(placeholder):convert(function(text)
    local value, expected = render_options.schema[name](parse(text))
    if value then return value end
    return nil, ("--%s %s must be %s, got '%s'"):format(name, placeholder, expected, text)
  end)
end

function command.declare(parser)
  parser:argument("file", "A Lua scene, an NFF scene, a model (OBJ, glTF, PLY, STL...), boxels or a CSV.")
  parser:option("-o --output", "The picture: .png, .jpg, .ppm or .pfm (the file's name with .png, here).")
    :argname("OUT")
  for _, option in ipairs(OPTIONS) do declare_option(parser, table.unpack(option)) end
  parser:flag("--transparent", "Leave the sky out of the picture.")
  parser:flag("--exact", "Trace every ray, however faint.")
  parser:flag("--stats", "Print times and ray counts as one line of JSON.")
  parser:epilog("LUAR_ISA=avx512|avx2|baseline chooses the instruction set.")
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

local function render(scene, arguments, host)
  local options = {}
  for name in pairs(render_options.schema) do options[name] = arguments[name] end
  local bar <close> = host.on_terminal and require("luar.cli.progress").new(io.stderr, core.clock) or nil
  if bar then options.progress = function(done) bar:show(done) end end
  return scene:render(options)
end

---@param arguments table
---@param host luar.Host
function command.run(arguments, host)
  local output = arguments.output or default_output(arguments.file)
  core.check_image_path(output)

  local start = core.clock()
  local scene = loaders.load_scene(arguments.file)
  local load_seconds = core.clock() - start
  local image, report = render(scene, arguments, host)

  start = core.clock()
  image:save(output, { threads = arguments.threads or scene.options.threads })
  if arguments.stats then print(format_stats(report, load_seconds, core.clock() - start)) end
end

return command
