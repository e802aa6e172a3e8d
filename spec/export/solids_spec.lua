local assert = require "luassert"
local chess = require "luar.chess"
local closed_meshes = require "spec.support.closed_meshes"
local exported_solids = require "spec.support.exported_solids"
local luar = require "luar"
local shell = require "spec.support.shell"

local pi, vec3 = math.pi, luar.vec3

describe("an exported solid", function()
  local folder, path
  before_each(function()
    folder = shell.folder()
    path = folder.path .. "/solid.stl"
  end)
  after_each(function() folder:close() end)

  local function export(shape, tolerance)
    shape:save(path, { tolerance = tolerance })
    local mesh = closed_meshes.read_stl(path)
    assert.is_nil(closed_meshes.find_fault(mesh))
    return mesh
  end

  local function expect(shape, volume, euler, tolerance)
    local mesh = export(shape, tolerance)
    assert.is_near(1, closed_meshes.volume(mesh) / volume, 0.005)
    assert.are.equal(euler, closed_meshes.euler(mesh))
    return mesh
  end

  it("has just the corners of a box, exactly", function()
    local mesh = expect(luar.box{ min = { 0, 0, -1 }, max = { 1, 2, 2 } }, 6, 2)
    assert.are.equal(12, #mesh.faces)
    for _, p in ipairs(mesh.points) do
      assert.are.same({ 0, 0, 0 }, { p[1] % 1, p[2] % 2, (p[3] + 1) % 3 })
    end
  end)

  it("keeps a cone's tip, and its base flat", function()
    local mesh, top = expect(luar.cone(), pi / 3, 2), 0
    for _, p in ipairs(mesh.points) do
      top = math.max(top, p[2])
      assert.is_true(p[2] == 0 or p[2] > 1e-3)
    end
    assert.is_near(1, top, 1.5e-3)
  end)

  it("is within the tolerance all over, and has fewer triangles for a larger one", function()
    local counts = {}
    for i, tolerance in ipairs{ 0.02, 0.004 } do
      local mesh, worst = export(luar.torus{ major = 1, minor = 0.4 }, tolerance), 0
      for _, face in ipairs(mesh.faces) do
        local a, b, c = vec3(mesh.points[face[1]]), vec3(mesh.points[face[2]]), vec3(mesh.points[face[3]])
        for _, p in ipairs{ a, (a + b) / 2, (b + c) / 2, (c + a) / 2, (a + b + c) / 3 } do
          worst = math.max(worst, math.abs((p - vec3(p.x, 0, p.z):unit()):length() - 0.4))
        end
      end
      assert.is_true(worst < tolerance and worst > tolerance / 3, worst)
      counts[i] = #mesh.faces
    end
    assert.is_true(counts[2] > 3 * counts[1])
  end)

  it("keeps a plate that is thinner than the tolerance", function()
    expect(luar.box{ size = { 1, 0.004, 0.2 } }, 0.0008, 2, 0.01)
  end)

  it("keeps a narrow slanting hole, and a speck far from the rest", function()
    local drill = luar.cylinder{ from = { -1, -1, -0.3 }, to = { 1, 1, 0.4 }, radius = 0.006 }
    expect(luar.box() - drill, 1, 0, 0.05)
    expect(luar.box() | luar.spheres{ centers = { 0, 3, 0, 0, 2, 1, 2, 1, 0 }, radius = 0.01 }, 1, 8)
  end)

  it("parts solids that touch along an edge or at a corner", function()
    expect(luar.box() | luar.box{ center = { 1, 1, 0 } } | luar.box{ center = { -1, -1, -1 } }, 3, 6)
  end)

  it("joins the members of a group, and keeps a cavity", function()
    local members = { luar.box{ size = 2 }, luar.box{ center = { 1, 0, 0 } }, luar.box{ size = 0.2 } }
    expect(luar.group(members), 8.5, 2)
    expect(luar.box{ size = 2 } - luar.box(), 7, 4)
  end)

  it("has no faces where a mesh lies on another solid", function()
    local tile = luar.extrude{ outline = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, depth = 1 }
    local block = luar.box{ min = { -1, -1, 0 }, max = { 2, 2, 1 } }
    expect(block - tile, 8.5, 0)
    expect(block | tile:translate(0, 0, 1), 9.5, 2)
  end)

  it("closes a distance field where its bounds cut it, however loose the rest are", function()
    local function ball(p) return p:length() - 1 end
    expect(luar.sdf{ distance = ball, bounds = { { -20, -20, -20 }, { 20, 0, 20 } } }, 2 * pi / 3, 2)
  end)

  it("may be a tube, or rounded", function()
    expect(luar.tube{ points = { 0, 0, 0, 0, 2, 0 }, radius = 0.5 }, 2 * pi / 3, 2)
    expect(luar.box{ size = 2, round = 0.5 }, 1 + 3 + 3 * pi / 4 + pi / 6, 2)
  end)

  it("has no sliver along a knife edge", function()
    local mesh = export((exported_solids.make(118)))
    for _, face in ipairs(mesh.faces) do
      local a, b, c = vec3(mesh.points[face[1]]), vec3(mesh.points[face[2]]), vec3(mesh.points[face[3]])
      assert.is_true((b - a):cross(c - a):length() > 1e-6 * (b - a):length())
    end
  end)

  it("has no tiny handles where a fillet runs out along an edge", function()
    local blend = luar.blend{ luar.sphere(), luar.box{ center = { 1, 0, 0 }, size = 1.2 }, radius = 0.3 }
    assert.are.equal(2, closed_meshes.euler(export(blend)))
  end)

  it("may be of any size, and away from the origin", function()
    for _, scale in ipairs{ 1e-4, 1e4 } do
      expect(luar.cylinder():translate(100, 0, 0):scale(scale), pi * scale ^ 3, 2)
    end
  end)

  it("is the same on any number of threads", function()
    local rook = chess.rook{ material = luar.material.gold() }
    rook:save(folder.path .. "/one.glb", { threads = 1, tolerance = 0.002 })
    rook:save(folder.path .. "/five.glb", { threads = 5, tolerance = 0.002 })
    assert.is_true(folder:read("one.glb") == folder:read("five.glb"))
  end)

  it("is closed, with the right volume, for random booleans", function()
    for seed = 3, 8 do
      local shape, solid = exported_solids.make(seed)
      assert.is_nil((exported_solids.check(shape, solid, path, 200) or {}).fault, "seed " .. seed)
    end
  end)

  it("is refused by name if it is endless, open or empty", function()
    local cases = {
      ["endless, because of a plane"] = luar.group{ luar.box(), luar.plane() },
      ["endless, because of a quadric"] = luar.quadric.cylinder(),
      ["endless, because of a complement"] = ~luar.box(),
      ["open, because of a quad"] = luar.group{ luar.box(), luar.quad():scale(2) },
      ["open, because of an open cylinder"] = luar.cylinder{ open = true },
      ["open, because of a surface made by :clip"] = luar.sphere():clip(luar.plane()),
      ["open, because of a mesh that is not closed"] = luar.mesh{ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } },
      ["the shape is empty"] = luar.box() - luar.sphere(),
      ["too far from the origin"] = luar.box():translate(1e6, 0, 0),
    }
    for message, shape in pairs(cases) do
      assert.error_matches(function() shape:save(path) end, message, 1, true)
    end
    assert.are.equal("", folder:list())
  end)

  it("names a wrong path or option", function()
    local box = luar.box()
    assert.error_matches(function() box:save(folder.path .. "/a.3mf") end, "must end in .stl, .obj")
    assert.error_matches(function() box:save(path, { tolerence = 1 }) end, "did you mean 'tolerance'")
    assert.error_matches(function() box:save(path, { tolerance = 0 }) end, "tolerance must be")
    assert.error_matches(function() box:save(path, { tolerance = 1e-9 }) end, "tolerance must be at least")
  end)

  it("reports its progress, and leaves the old file when that stops it", function()
    local last = 0
    luar.cone():save(path, { progress = function(done)
      assert.is_true(done >= last and done <= 1)
      last = done
    end })
    assert.is_true(last > 0.9)
    local before = shell.read(path)
    local function stop_halfway(done) return done < 0.5 end
    assert.error_matches(function() luar.box():save(path, { progress = stop_halfway }) end, "stopped")
    assert.is_true(before == shell.read(path))
  end)
end)
