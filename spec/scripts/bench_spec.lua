local luar = require "luar"

package.path = package.path .. ";scripts/bench/?.lua"
local Model = require "scenes.model"
local nff = require "scenes.nff"
local triangles = require "scenes.triangles"
local verdict = require "report.verdict"

local vec3 = luar.vec3

describe("the benchmark", function()
  it("cuts a concave polygon into triangles that cover it once", function()
    local u, points, area = { 0, 0, 3, 0, 3, 2, 2, 2, 2, 1, 1, 1, 1, 2, 0, 2 }, {}, 0
    for i = 1, #u, 2 do table.insert(points, vec3(u[i], u[i + 1], 7)) end
    for _, triangle in ipairs(triangles{ { points = points } }) do
      local a, b, c = table.unpack(triangle.points)
      area = area + (b - a):cross(c - a):length() / 2
    end
    assert.equal(3 * 2 - 1, area)
  end)

  it("gives peers the shapes and materials that it gave luar", function()
    local model, path = Model.new{ eye = vec3(0, 1, 5), target = vec3(0, 0, 0), fov = 40 }, os.tmpname()
    model:paint{ color = { 1, 0.5, 0 }, diffuse = 1, specular = 0.25, shine = 9, transmit = 0.5, ior = 1.5 }
    model:cone(vec3(1, 2, 3), 4, vec3(5, 6, 7), 8)
    model:polygon({ vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0) }, { vec3(1), vec3(2), vec3(3) })
    local read = nff.parse(require("harness").read(nff.write(model, path)))
    os.remove(path)
    local cone = read.cones[1]
    assert.same(model.materials[1], read.materials[cone.material])
    assert.same({ 4, 8, 5, 6, 7 }, { cone.from_radius, cone.to_radius, cone.to:unpack() })
    assert.equal(vec3(3), read.polygons[1].normals[3])
  end)

  it("does not let a good mean hide a case that is behind", function()
    assert.is_true(verdict.is_met{ ratios = { 1, 9 }, mean = 2, each = 1 })
    assert.is_false(verdict.is_met{ ratios = { 0.9, 9 }, mean = 2, each = 1 })
    assert.is_false(verdict.is_met{ ratios = { 1, 3.9 }, mean = 2, each = 1 })
  end)
end)
