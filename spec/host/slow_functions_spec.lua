local shell = require "spec.support.shell"

-- Every case would run for hours, so `timeout` fails one that does not stop.
local LUAR = "timeout -s KILL 60 " .. shell.luar
local PRELUDE = [[
local luar = require "luar"
local function slow(p)
  local sum = 0
  for _ = 1, 99 do
    for _ = 1, 99999 + math.floor(p.x * 0) do sum = luar.noise.fbm(p + sum, 32) end
  end
  return 0.001 + sum * 0
end
local scene = luar.scene{ camera = luar.camera{ eye = { 0, 0, 3 } } }
local ball, field = luar.sphere(), luar.sdf{ distance = slow, bounds = { { -1, -1, -1 }, { 1, 1, 1 } } }
]]

local SCENES = {
  ["a colour"] = "scene:add(ball:with(luar.material.matte{ color = slow }))",
  ["a shadow's opacity"] = [[scene:add(ball) scene:add(luar.light.point{ position = { 0, 0, 9 } })
    scene:add(ball:translate(0, 0, 6):with(luar.material.matte{ opacity = slow }))]],
  ["a distance field"] = "scene:add(field)",
  ["a sky"] = "scene:add(ball) scene.sky = slow",
  ["a camera"] = [[scene:add(ball)
    local function ray(x) return { slow(luar.vec3(x)), 0, -1 } end
    scene.camera = luar.camera{ eye = { 0, 0, 3 }, ray = ray }]],
}

local CALLS = {
  ["a render"] = "scene:add(field) scene:render{ size = { 256, 256 } }",
  ["a ray cast"] = "scene:add(field) scene:raycast({ 0, 0, 3 }, { 0, 0, -1 })",
  ["a test of containment"] = "for i = 1, 1000 do field:contains{ 0, 0, i / 1000 } end",
  ["a filter"] = "scene:add(ball) scene:render{ size = { 64, 64 }, mode = 'flat' }:filter(slow)",
  ["the pipeline"] = [[scene:add(field:scale(20))
    local stages = luar.pipeline.stages()
    stages[2] = function() return { scene = scene } end
    luar.pipeline(stages){ width = 256, height = 256 }]],
}

describe("a slow compiled function", function()
  local folder
  before_each(function() folder = shell.folder() end)
  after_each(function() folder:close() end)

  for name, source in pairs(SCENES) do
    it("is stopped by --time in " .. name, function()
      folder:write("a.lua", PRELUDE .. source .. " return scene")
      local result = folder:run(LUAR .. " render a.lua --size 99x99 --time 0.01")
      assert.are.equal(1, result.status)
      assert.matches("the time ran out", result.err)
      assert.is_nil(folder:read("a.png"))
    end)
  end

  for name, source in pairs(CALLS) do
    it("is stopped by Ctrl+C in " .. name, function()
      folder:write("a.lua", PRELUDE .. 'local signal = io.popen("sleep 0.3; kill -INT $PPID") ' .. source)
      local result = folder:run(LUAR .. " run a.lua")
      assert.are.equal(130, result.status)
      assert.matches("^luar: a%.lua:%d+: interrupted\n", result.err) -- a forced exit would name no line
    end)
  end

  it("is stopped by progress while only another thread is running it", function()
    folder:write("a.lua", PRELUDE .. [[
      scene:add(ball:scale(0.02):translate(0.3, 0.3, 0):with(luar.material.matte{ color = slow }))
      for _ = 1, 3 do -- any thread may get the one slow tile
        local calls = 0
        local function progress()
          calls = calls + 1
          return calls < 5
        end
        local _, report = scene:render{ size = { 512, 512 }, mode = "flat", threads = 8, progress = progress }
        assert(report.stopped)
      end]])
    local result = folder:run(LUAR .. " run a.lua")
    assert.are.same({ status = 0, out = "", err = "" }, result)
  end)
end)
