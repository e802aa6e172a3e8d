local assert = require "luassert"
local luar = require "luar"

local function scene_of(centers, radii)
  local scene = luar.scene{}
  scene:add(luar.spheres{ centers = centers, radii = radii })
  return scene
end

--- Down the z axis from 10, by trying every sphere.
local function nearest(centers, radii, x, y)
  local least
  for i, center in ipairs(centers) do
    local square = radii[i] ^ 2 - (center[1] - x) ^ 2 - (center[2] - y) ^ 2
    if square > 0 then least = math.min(least or math.huge, 10 - center[3] - math.sqrt(square)) end
  end
  return least
end

describe("BVHs", function()
  local centers, radii = {}, {}
  math.randomseed(2)
  for i = 1, 40000 do -- enough to be built in pieces, on several threads
    centers[i], radii[i] = { math.random(), math.random() ^ 4, math.random() }, 0.004 * math.random() + 1e-4
  end

  it("find what trying every item finds", function()
    local scene = scene_of(centers, radii)
    for _ = 1, 30 do
      local x, y = math.random(), math.random()
      local hit = scene:raycast({ x, y, 10 }, { 0, 0, -1 })
      assert.is_near(nearest(centers, radii, x, y) or 0, hit and hit.distance or 0, 1e-6)
    end
  end)

  it("give the same picture however many threads built them", function()
    local function draw(threads)
      local options = { size = { 32, 32 }, mode = "whitted", samples = 1, threads = threads }
      return scene_of(centers, radii):render(options):pixels()
    end
    assert.is_true(draw(1) == draw(5))
  end)

  it("hold items that are all alike", function()
    local same, ones = {}, {}
    for i = 1, 5000 do same[i], ones[i] = { 0, 0, 0 }, 1 end
    assert.is_near(9, scene_of(same, ones):raycast({ 0, 0, 10 }, { 0, 0, -1 }).distance, 1e-9)
  end)

  it("hold items of every size, which the heuristic would peel off one at a time", function()
    local chain, sizes = {}, {}
    for i = 1, 300 do
      local reach = 2.0 ^ (i // 3 - 55)
      chain[i], sizes[i] = { 0, 0, 0 }, reach / 8
      chain[i][i % 3 + 1] = i % 2 == 0 and reach or -reach
    end
    local spheres = luar.spheres{ centers = chain, radii = sizes }
    for _, center in ipairs(chain) do assert.is_true(spheres:contains(center)) end
  end)
end)
