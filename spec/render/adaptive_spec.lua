local luar = require "luar"
local pictures = require "spec.support.pictures"
local warnings_of = require "spec.support.warnings"

local material = luar.material

--- A shut room, lit by the sky through a square hole in one wall.
local function room(hole, sky)
  local walls = luar.box{ size = { 4.2, 3.2, 4.2 } } - luar.box{ size = { 4, 3, 4 } }
    - luar.box{ center = { -2, 0.3, 0.5 }, size = { 1, hole, hole } }
  local camera = luar.camera{ eye = { 0, 0, 1.9 }, target = { 0.6, -0.3, -2 }, fov = 50 }
  return { walls:with(material.matte{ color = 0.6 }), camera = camera, sky = sky }
end

--- Gives the image, the report with the mean number of `samples`, and the warnings.
local function render(contents, options)
  local warnings, drawn = warnings_of(function()
    return { pictures.scene(contents):render(pictures.with({ size = { 32, 32 } }, options or {})) }
  end)
  local image, report = table.unpack(drawn)
  report.samples = report.rays.eye / (image.width * image.height)
  return image, report, warnings
end

local function mean_of(...)
  return pictures.mean((render(...)))
end

describe("adaptive sampling", function()
  it("gives the same picture when exposure makes up for less light", function()
    local bright, bright_report = render(room(2, 1), { noise = 0.02 })
    local dim, dim_report = render(room(2, 1 / 64), { noise = 0.02, exposure = 6 })
    assert.is_near(bright_report.samples, dim_report.samples, 0.05 * bright_report.samples)
    pictures.expect(pictures.mean(bright), 64 * pictures.mean(dim), 0.01)
  end)

  it("follows the tone map: without gamma, noise in the dark shows less", function()
    local function samples(name)
      return select(2, render(room(2, 0.5), { tone_map = name, exact = true })).samples
    end
    assert.is_true(samples("raw") < samples("none") / 2)
  end)

  it("keeps refining light above white, which a float file holds", function()
    local _, report = render(room(2, 1000), { exact = true })
    assert.is_true(report.samples > 128, report.samples)
  end)

  it("goes on where few paths have found the light", function()
    local contents = room(0.1, 500)
    -- At the most samples, these are the same paths.
    local at_most = mean_of(contents, { samples = 512, exact = true })
    pictures.expect(at_most, mean_of(contents, { exact = true }), 0.03)
  end)

  it("goes on where few shadow rays have found a thin lamp, even over an ambient light", function()
    local glow = material.emissive{ intensity = 80 }
    local tube = luar.cylinder{ from = { -2, 2, 0 }, to = { 2, 2, 0 }, radius = 0.015, material = glow }
    local camera = pictures.meter({ 0, 1, 1 }, { 0, 0, 0 }, 2)
    for _, ambient in ipairs{ 0, 0.02 } do
      local contents = { luar.plane(), tube, ambient = ambient, camera = camera }
      local at_most = mean_of(contents, { mode = "whitted", samples = 64 })
      pictures.expect(at_most, mean_of(contents, { mode = "whitted" }), 0.03)
    end
  end)

  it("does not darken a picture whose pixels stop at different times", function()
    local contents, options = room(1, 1), { size = { 96, 96 }, exact = true, noise = 0.02 }
    local image, report = render(contents, options)
    assert.is_true(report.samples > 48 and report.samples < 400, report.samples)
    -- Either mean has a standard error of under 0.5%.
    pictures.expect(mean_of(contents, pictures.with(options, { samples = 256 })), pictures.mean(image), 0.015)
  end)

  it("spends the least on a black background, be it the sky or a black surface", function()
    local camera = pictures.meter({ 0, 0, 5 }, { 0, 0, 0 }, 16)
    local ball = luar.sphere{ center = { 2, 2, 0 }, radius = 0.5 }
    local sun = luar.light.sun{ direction = { 0, 0, 1 } }
    local black = material.matte{ color = 0 }
    local wall = luar.quad{ corner = { -9, -9, -1 }, u = { 18, 0, 0 }, v = { 0, 18, 0 }, material = black }
    for mode, least in pairs{ path = 32, whitted = 4 } do
      for _, backdrop in ipairs{ {}, { wall } } do
        local contents = { ball, sun, backdrop[1], camera = camera }
        local _, report = render(contents, { mode = mode, size = { 128, 128 } })
        assert.is_true(report.samples < 1.5 * least, report.samples)
      end
    end
  end)
end)

describe("a time limit", function()
  it("that has already passed gives a whole picture of about one sample", function()
    local _, report = render(room(2, 1), { time = 1e-9, exact = true, threads = 1 })
    assert.is_false(report.stopped)
    assert.is_true(report.samples >= 1 and report.samples < 2, report.samples)
  end)
end)

describe("a render that stops at the most samples", function()
  local noisy, options = room(0.2, 200), { exact = true, noise = 0.003 }

  it("says how much is still noisy, and what to do", function()
    local _, report, warnings = render(noisy, options)
    assert.is_true(report.noisy > 0.5)
    assert.same({ report.warning }, warnings)
    assert.matches("%d+%% of the picture still noisy.*%-%-samples.*%-%-denoise fast", report.warning)
  end)

  it("says nothing if the samples or the time were given", function()
    assert.same({}, select(3, render(noisy, pictures.with(options, { samples = 8 }))))
    assert.same({}, select(3, render(noisy, pictures.with(options, { time = 600 }))))
  end)

  it("says so once for an animation", function()
    local folder <close> = require("spec.support.shell").folder()
    local scene, run = pictures.scene(noisy), pictures.with(options, { size = { 16, 16 }, frames = { 1, 3 } })
    assert.equal(1, #warnings_of(scene.record, scene, folder.path .. "/a.png", run))
  end)

  it("says nothing of the edges of a lamp", function()
    local lamp = luar.sphere{ material = material.emissive{ intensity = 100 } }
    for _, mode in ipairs{ "flat", "whitted", "path" } do
      local _, report, warnings = render({ lamp, camera = luar.camera{ eye = { 0, 0, 5 } } }, { mode = mode })
      assert.same({}, warnings)
      assert.equal(0, report.noisy)
    end
  end)
end)
