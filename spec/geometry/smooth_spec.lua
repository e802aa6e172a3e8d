local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local shell = require "spec.support.shell"

local vec3 = luar.vec3
local BY_NORMAL = luar.material.matte{ color = function(_, hit) return hit.normal / 2 + vec3(0.5) end }

local function color_at(shape, point, outward)
  local camera = { eye = point + outward, target = point, orthographic = true, height = 1e-4 }
  local scene = luar.scene{ camera = camera }
  scene:add(shape)
  return vec3(scene:render{ size = { 1, 1 }, mode = "flat", samples = 1 }:get(0, 0))
end

local function normal_at(shape, point, outward)
  return color_at(shape:with(BY_NORMAL), point, outward) * 2 - vec3(1)
end

local function rim(turns, z) return vec3(math.cos(2 * math.pi * turns), math.sin(2 * math.pi * turns), z) end

--- A can along z, as loose triangles. Its seam does not quite close, since the sine of 2 pi is not 0.
local function can(sides)
  local positions = {}
  for i = 1, sides do
    local a, b, c, d = rim((i - 1) / sides, 0), rim(i / sides, 0), rim(i / sides, 1), rim((i - 1) / sides, 1)
    local corners = { a, b, c, a, c, d, d, c, vec3(0, 0, 1), b, a, vec3(0), a, a, b } -- the last has no area
    table.move(corners, 1, 15, #positions + 1, positions)
  end
  return positions
end

describe("a mesh with smooth", function()
  it("is round where its edges are gentle, across seams too, and keeps those that are sharper", function()
    for _, sides in ipairs{ 12, 100 } do
      local shape = luar.mesh{ positions = can(sides), smooth = 30 }
      for i = 0, 3 do
        local outward = rim(i / sides + 1e-6, 0)
        expect.vector(outward, normal_at(shape, outward + vec3(0, 0, 0.95), outward), 1e-3)
      end
      expect.vector({ 0, 0, 1 }, normal_at(shape, vec3(0.9, 0.1, 1), vec3(0, 0, 1)), 1e-5)
    end
  end)

  it("stays flat below the angle of its edges", function()
    local shape = luar.mesh{ positions = can(12), smooth = 29 }
    expect.vector(rim(1 / 24, 0), normal_at(shape, rim(0.01, 0.5), vec3(1, 0, 0)), 1e-5)
  end)

  it("weighs faces by their angles, and so not by how they are cut into triangles", function()
    local positions = { 0, 0, 0, -1, 0, 0, 0, -3, 0, 0, 0, -1, -1, -3, 0 }
    local indices = { 1, 2, 5, 1, 5, 3, 1, 3, 4, 1, 4, 2 }
    local shape = luar.mesh{ positions = positions, indices = indices, smooth = 90 }
    expect.vector(vec3(1):unit(), normal_at(shape, vec3(-1e-4, -2e-4, 0), vec3(1)), 0.01)
  end)

  it("keeps the colours of the vertices that it splits, and stays closed", function()
    local corners, indices = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, { 1, 2, 3, 4, 2, 1, 4, 3, 2, 4, 1, 3 }
    local shape = luar.mesh{ positions = corners, colors = corners, indices = indices, smooth = 10 }
    expect.vector({ 0.2, 0.3, 0.5 }, color_at(shape, vec3(0.2, 0.3, 0.5), vec3(1)), 1e-4)
    expect.vector({ 0.2, 0.3, 0 }, color_at(shape, vec3(0.2, 0.3, 0), vec3(0, 0, -1)), 1e-4)
    assert.is_true(shape:contains{ 0.1, 0.1, 0.1 })
  end)

  it("can come from a model file, but not from a script", function()
    local folder <close> = shell.folder()
    local lines = {}
    for i, p in ipairs(can(12)) do
      table.insert(lines, ("v %.17g %.17g %.17g"):format(p:unpack()) .. (i % 3 == 0 and "\nf -3 -2 -1" or ""))
    end
    folder:write("can.obj", table.concat(lines, "\n"))
    local shape = luar.load(folder.path .. "/can.obj", { smooth = 40 })
    expect.vector({ 1, 0, 0 }, normal_at(shape, rim(1e-6, 0.5), vec3(1, 0, 0)), 1e-3)
    expect.blame(function() luar.load("scenes/toon.lua", { smooth = 40 }) end, "smooth is for model files")
  end)

  it("cannot also have normals", function()
    local points = can(3)
    expect.blame(function() luar.mesh{ positions = points, normals = points, smooth = 30 } end, "not both")
  end)
end)
