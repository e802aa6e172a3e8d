--- luar's traversal kernels beside Embree at its best. The timing is in ../rays.
local chess = require "luar.chess"
local harness = require "harness"
local knot = require "scenes.knot"
local luar = require "luar"
local sphereflake = require "scenes.sphereflake"

local KINDS = { "eye", "shadow", "diffuse" }
local BUILDS = {
  { isa = "avx512", name = "AVX-512", target = 2 },
  { isa = "avx2", name = "AVX2", target = 1.5 },
}
local MOST_DISAGREEMENTS = 0.001 -- as a share of the rays; those that graze an edge may go either way

local SCENES = {
  {
    name = "chess", eye = { 9, 6, 7 }, target = { 0.4, -0.3, 0.3 }, fov = 38, lamp = { -8, 14, 9 },
    fill = function(scene)
      scene:add(chess.board())
      scene:add(chess.position():translate(0, 0.001, 0))
    end,
  },
  {
    name = "spheres", eye = { 4.2, 3.4, 2.6 }, target = { 0, 0.2, 0 }, fov = 38, lamp = { 2, 9, 7 },
    fill = function(scene)
      sphereflake(4, function(center, radius) scene:add(luar.sphere{ center = center, radius = radius }) end)
    end,
  },
  {
    name = "mesh", eye = { 3, 7, 5 }, target = { 0, -0.3, 0 }, fov = 38, lamp = { -7, 10, 6 },
    fill = function(scene) scene:add(luar.mesh(knot(2000, 125))) end,
  },
}

local function compare_build(compare_rays, build, options, sheet)
  local ratios = {}
  for _, view in ipairs(options.pick(SCENES)) do
    local scene = luar.scene()
    view.fill(scene)
    local results = { compare_rays(scene.world, {
      eye = view.eye, target = view.target, fov = view.fov, lamp = view.lamp, isa = build.isa,
      tiles = options.size(1024) // 64, rounds = options.rounds(5),
    }) }
    for kind in ipairs(KINDS) do
      local result = results[kind]
      assert(result.disagreements <= MOST_DISAGREEMENTS * result.rays, ("%s: %d of %d %s rays disagree")
        :format(view.name, result.disagreements, result.rays, KINDS[kind]))
      local millions = result.rays / 1e6
      ratios[#ratios + 1] = result.embree_seconds / result.luar_seconds
      sheet:line(("%s, %s, %s"):format(build.name, view.name, KINDS[kind]), millions / result.luar_seconds,
        millions / result.embree_seconds, sheet.times(ratios[#ratios]),
        ("%.0f%%"):format(100 * result.hits / result.rays), result.disagreements, result.embree_method)
    end
  end
  sheet:verdict{
    work = "Ray kernels, " .. build.name, beside = "Embree", ratios = ratios, mean = build.target, each = 1,
  }
end

---@type bench.Row
return function(options, sheet)
  local module = harness.path("compare_rays.so")
  if not harness.present{ { name = "Embree", installed = harness.exists(module) } }[1] then return end
  local compare_rays = assert(package.loadlib(module, "luaopen_compare_rays"))()
  local runs_here = {}
  for _, isa in ipairs(luar.isas()) do runs_here[isa] = not options.isa or options.isa == isa end
  sheet:line("Million rays a second", "luar", "Embree", "Ratio", "Hits", "Disagree", "Embree's best")
  for _, build in ipairs(BUILDS) do
    if runs_here[build.isa] then compare_build(compare_rays, build, options, sheet) end
  end
end
