--- The flags that say how a picture is drawn.
local render_options = require "luar.render.options"
local shared = require "luar.cli.options"
local staging = require "luar.cli.staging"

local render_flags = {}

--- The options that `scene:render` takes too. What they leave out, the scene decides.
local OPTIONS = {
  { "size", "WxH", "The picture's size in pixels (1280x720).", shared.parse_size },
  { "mode", "MODE", "path (physically based; the default), whitted (quick) or flat (unlit).", string.lower },
  { "samples", "N", "Exactly N samples for each pixel. Left out, sampling adapts." },
  { "noise", "X", "The noise at which adaptive sampling stops, such as 0.02 for a draft." },
  { "time", "SECONDS", "Go on refining for about this long." },
  { "depth", "N", "How many surfaces along a path are lit (64 in path mode, or 12; not counting glass)." },
  { "filter", "NAME", "The pixel filter: gaussian (the default) or box.", string.lower },
  { "shutter", "SHARE", "Blur what moves over this share of a frame's time, such as 0.5 (0)." },
  { "seed", "N", "Chooses the sampling pattern (0)." },
  { "threads", "N", "How many threads to work on (one for each core)." },
  { "bloom", "SHARE", "Spread this share of the light as glare, such as 0.05 (0)." },
  { "tone_map", "NAME", "For 8-bit files: none (the default), filmic or raw.", string.lower },
  { "exposure", "STOPS", "For 8-bit files: each stop doubles the light (0)." },
}

local function declare_option(parser, name, placeholder, help, parse)
  local flag = "--" .. name:gsub("_", "-")
  shared.declare_checked(parser, flag, placeholder, help, render_options.schema[name], parse)
end

local function parse_passes(text)
  local passes = {}
  for pass in (text:lower() .. ","):gmatch("%s*([^,]-)%s*,") do
    if pass == "picture" or not render_options.schema.pass(pass) then
      local format = "--passes takes depth, normal, albedo, object and element, joined by commas, got '%s'"
      return nil, format:format(text)
    end
    passes[#passes + 1] = pass
  end
  return passes
end

local function parse_memory(text)
  local number, unit = text:upper():match("^([%d.]+) ?([MGT])I?B?$")
  local bytes = tonumber(number or "") and tonumber(number) * 1024.0 ^ (("MGT"):find(unit) + 1)
  if bytes and bytes >= 1 << 20 and bytes < 1 << 62 then return math.floor(bytes) end
  return nil, ("--memory takes a size such as 500M or 2G, got '%s'"):format(text)
end

function render_flags.declare(parser)
  for _, option in ipairs(OPTIONS) do declare_option(parser, table.unpack(option)) end
  parser:option("--passes", "Also write these, as in a.depth.png: depth,normal,albedo,object,element.")
    :argname("LIST"):convert(parse_passes)
  parser:flag("--layers", "Put the passes within OUT, an .exr, as named layers.")
  parser:option("--memory", "Fail rather than use more than this, such as 500M or 2G."):argname("SIZE")
    :convert(parse_memory)
  shared.declare_set(parser)
  staging.declare(parser)
  parser:option("--denoise", "Remove the noise that is left: oidn (Open Image Denoise; the default) or fast.")
    :args("?"):argname("METHOD"):choices{ "oidn", "fast" }
    :action(function(arguments, _, given) arguments.denoise = given[1] == "fast" and "fast" or true end)
  parser:flag("--no-caustics", "Leave out photon mapping."):target("caustics"):action("store_false")
  parser:flag("--transparent", "Leave the sky out of the picture.")
  parser:flag("--exact", "Turn off the shortcuts that bias a picture, such as the radiance cache.")
end

--- What the flags ask for, completed by the scene's own options.
---@param arguments table
---@param scene luar.Scene
---@return luar.RenderOptions
function render_flags.read(arguments, scene)
  local options = {}
  for name in pairs(render_options.schema) do options[name] = arguments[name] end
  options = render_options.complete(options, scene.options)
  if (arguments.shutter or 0) > 0 and options.mode ~= "path" then
    warn(("--shutter blurs nothing in %s mode: add --mode path"):format(options.mode))
  end
  return options
end

return render_flags
