--- Draws a scene: resolves its camera and lighting, and passes the job to the core.
local camera = require "luar.camera"
local core = require "luar.core"
local denoise = require "luar.render.denoise"
local render_options = require "luar.render.options"
local sky = require "luar.sky"
local tables = require "luar.tables"
local time_limit = require "luar.time_limit"
local vec3 = require "luar.vec3"

local UNBLURRED = { depth = true, object = true, element = true } -- a mean of these would mean nothing

---@class luar.RenderReport
---@field isa string the instruction set that drew the picture
---@field rays { eye: integer, eye_hits: integer, reflect: integer, refract: integer, shadow: integer }
---@field stopped boolean by `progress`, or by `time` in the first round, so that the picture is unfinished
---@field build_seconds number
---@field render_seconds number
---@field photon_seconds number of processor time, on all threads together
---@field sky_seconds number surveying a sky function; 0 if it has not changed
---@field noisy number the share of the pixels that adaptive sampling left well above its noise target
---@field passes? table<string, luar.Image> those that were asked for, unless it was stopped
---@field only_color? luar.Vec3 of a picture that has no other
---@field warning? string why the picture is blank, unfinished or noisy

--- A list of lights, with what surrounds the scene.
---@class luar.Lighting
---@field is_plain_studio? boolean the studio lights it, and nothing is metal or glass
---@field [integer] luar.Light
---@field sky? luar.Color|luar.Program
---@field sky_survey? userdata of a sky that is a program
---@field ambient? luar.Color
---@field fog? luar.Fog

--- A scene can replace its world, which must not get hold of the command's options.
local function prepare_world(world, focus, reach, options)
  return world:prepare(focus, reach, { threads = options.threads, isa = options.isa })
end

local function find_subject(world, options)
  local summary = prepare_world(world, vec3(), math.huge, options)
  local min, max = summary.min, summary.max
  if min then -- far from the origin, the first bounds are only rough
    summary = prepare_world(world, (min + max) / 2, (max - min):length(), options)
  end
  return require("luar.camera.framing").subject(world, summary.min, summary.max), summary.min, summary.max
end

--- Prepares the world around what the camera looks at. Returns the viewport, and a summary of the world.
local function prepare(scene, seen_by, options)
  local world = scene.world
  local subject = not seen_by.eye and (scene.subject or find_subject(world, options)) or nil
  local viewport = camera.viewport(seen_by, options.shape or options.size, subject)
  local reach = (viewport.target - viewport.position):length()
  return viewport, prepare_world(world, viewport.target, reach, options)
end

local function gather_lights(scene, lighting)
  for i, slot in ipairs(tables.sorted_keys(scene.lights)) do lighting[i] = scene.lights[slot] end
  return lighting
end

---@return luar.Lighting
local function gather_lighting(scene, settings, viewport, summary, mode)
  local surroundings, sun = sky.prepare(settings.sky)
  local lighting = gather_lights(scene, { sky = surroundings })
  lighting[#lighting + 1] = sun
  local unlit = #lighting == 0 and not settings.sky and (settings.studio or not summary.has_emitters)
  if unlit then lighting = require("luar.render.studio")(viewport, summary.has_mirrors, mode) end
  lighting.ambient = settings.ambient or lighting.ambient
  if getmetatable(lighting.sky) == "luar.program" then
    local survey_for = require "luar.render.sky_surveys"
    lighting.sky_survey = survey_for(scene.world, lighting.sky --[[@as luar.Program]], mode)
  end
  lighting.fog = settings.fog
  return lighting
end

--- Wide lamps leave a little noise on the underside of a floor, so that blank picture has several colours.
local function is_under_studio_floor(scene, viewport, lighting, rays)
  if not lighting.is_plain_studio or rays.eye_hits < rays.eye then return false end
  local ahead = viewport.target - viewport.position
  local hit = scene:raycast(viewport.position, ahead)
  return hit and hit.normal:dot(ahead) > 0
end

--- Running any Lua at all during a render is what lets Ctrl+C stop it.
local function should_continue()
  return not core.caught_signal()
end

local function explain_yield(problem)
  if problem ~= "attempt to yield across a C-call boundary" then return problem end
  return core.users_line() .. "progress may not yield, as a render cannot pause: give false to stop it"
end

local function forbid_yield(progress)
  return function(done)
    local finished, result = xpcall(progress, explain_yield, done)
    if not finished then error(result, 0) end
    return result
  end
end

--- What only apps ask for.
---@class luar.LiveOptions: luar.RenderOptions
---@field shape? number[] the size as it looks, where pixels are not square
---@field into? luar.Image to draw in again
---@field first_sample? integer how many `into` has already; with this, `bloom` is left to the caller
---@field quiet? boolean a blank picture gets no warning, and no diagnosis either unless `diagnose` is set
---@field hurried? boolean whitted mode gives up more of its faint rays
---@field diagnose? boolean
---@field aov? "hits"|"moments" a second picture, as src/render/render.h describes
---@field aov_into? luar.Image
---@field jitter? number[] x, y and the scale, as it describes too
---@field denoise_strength? number from 0 to 1, of the fast filter
---@field pass_samples? integer for the denoiser's passes
---@field learning? table what `path` mode learns, to keep for later pictures
---@field planned_samples? integer that it should learn for
---@field encode_to? string an 8-bit file: what is drawn can only be saved, once, there or beside it
---@field shard? integer with `shards`: draw only this part, and give it as a layer for a shard file
---@field shards? integer

--- What apps and shards need besides the picture.
---@alias luar.RenderExtras { viewport: luar.Viewport, aov?: luar.Image }

local render = {}

--- What a camera with no eye would frame, and the bounds of all that is finite.
---@param scene luar.Scene
---@return luar.Shape?, luar.Vec3? min, luar.Vec3? max
function render.measure(scene)
  local subject, min, max = find_subject(scene.world, {})
  return scene.subject or subject, min, max
end

--- Prepares the world for an animation. A camera with no eye goes on framing what it does now.
---@param scene luar.Scene
---@param settings luar.SceneFields checked
---@param options { size: integer[], threads?: integer }
function render.settle(scene, settings, options)
  local seen_by = settings.camera or {}
  if not seen_by.eye then rawset(scene, "subject", scene.subject or (find_subject(scene.world, options))) end
  prepare(scene, seen_by, options)
end

---@param scene luar.Scene
---@param settings luar.SceneFields checked
---@param options luar.LiveOptions checked and complete
---@return luar.Viewport
function render.viewport(scene, settings, options)
  return (prepare(scene, settings.camera or {}, options))
end

---@param scene luar.Scene
---@param settings luar.SceneFields checked
---@param options luar.LiveOptions checked and complete
---@param time? number in place of the scene's
---@param motion? luar.Motion to blur
---@return luar.Image, luar.RenderReport, luar.RenderExtras
function render.draw(scene, settings, options, time, motion)
  denoise.check(options)
  local aov_name = options.aov or select(2, denoise.inputs(options))
  local start = core.clock()
  local halfway = motion and motion:pose(0.5)
  local viewport, summary = prepare(scene, settings.camera or {}, options)
  viewport = halfway or viewport
  local lighting = gather_lighting(scene, settings, viewport, summary, options.mode)
  local function pose(share)
    local posed = motion and motion:pose(share)
    gather_lights(scene, lighting)
    return posed
  end
  local function draw(chosen, progress, aov)
    local width, height = table.unpack(chosen.size)
    local job = { width = width, height = height, aov = aov or "none" }
    function job.progress(done)
      time_limit.renew()
      return progress(done)
    end
    job.scene_time = time or scene.time
    if motion and not UNBLURRED[chosen.pass] then job.instants, job.pose = motion.instants, pose end
    return core.render(scene.world, setmetatable(job, { __index = chosen }), viewport, lighting)
  end

  local built = core.clock()
  local progress = options.progress and forbid_yield(options.progress) or should_continue
  local image, report, aov = draw(options, progress, aov_name)
  local function denoisers_input(name)
    if name == "moments" then return aov_name == name and aov or nil end
    return (draw(render_options.for_pass(options, name), should_continue))
  end
  local finished = options.pass == "picture" and not report.stopped
  local may_diagnose = finished and (options.diagnose or not options.quiet)
  local is_blank = report.rays.eye_hits == 0 or report.only_color
  if may_diagnose and (is_blank or is_under_studio_floor(scene, viewport, lighting, report.rays)) then
    report.warning = require("luar.render.diagnosis")(scene, viewport, lighting, report)
  end
  report.warning = report.warning or render_options.noise_warning(options, report.noisy)
  if report.warning and not options.quiet then warn(report.warning) end
  if finished and options.denoise then
    denoise.apply(image, denoisers_input, options)
    report.stopped = core.caught_signal()
  end
  -- Glare needs the whole picture, and one that is still being refined must stay without it.
  if render_options.has_bloom(options) and not (options.shards or options.first_sample) then
    core.bloom(image, options, image)
  end
  report.build_seconds, report.render_seconds = built - start, core.clock() - built
  return image, report, { aov = aov, viewport = viewport }
end

return render
