local assert = require "luassert"
local shards = require "spec.support.shards"

describe("an 8-bit file that is drawn tile by tile", function()
  local folder
  before_each(function() folder = shards.project() end)
  after_each(function() folder:close() end)

  local function run(commands) return shards.run(folder, commands) end

  it("has the bytes of the whole image, saved afterwards", function()
    folder:write("save.lua", [[
      local options = { size = { 150, 131 }, samples = 3, mode = "whitted", frame = 1 }
      options.transparent = ... ~= ""
      local image = require("luar").load_scene("scene.lua"):render(options)
      for _, extension in ipairs{ "png", "ppm", "jpg" } do image:save("saved." .. extension) end]])
    for _, flag in ipairs{ "", "--transparent" } do
      run(("luar run save.lua '%s'"):format(flag))
      for _, extension in ipairs{ "png", "ppm", "jpg" } do
        run("luar render scene.lua --size 150x131 --samples 3 --mode whitted --threads 3 " .. flag
          .. (" -o drawn.%s; cmp saved.%s drawn.%s >&2"):format(extension, extension, extension))
      end
    end
  end)

  it("has alpha only if some pixel needs it, be that in the last rows", function()
    folder:write("roof.lua", [[
      local luar = require "luar"
      local rise = luar.param{ name = "rise", default = 9 }
      local camera = luar.camera{ eye = { 0, 0, 0 }, target = { 0, rise, -1 } }
      local scene = luar.scene{ camera = camera, render = { size = { 8, 200 }, samples = 1, mode = "flat" } }
      scene:add(luar.plane{ material = luar.material.emissive{ color = 0.5 } }
        :rotate(180, { 1, 0, 0 }):translate(0, 1, 0))
      return scene]])
    local RGB, RGBA = 2, 6
    for rise, kind in pairs{ [9] = RGB, [0.3] = RGBA } do
      run("luar render roof.lua --transparent --set rise=" .. rise)
      assert.are.equal(kind, folder:read("roof.png"):byte(26))
      local image = require("luar").image(folder.path .. "/roof.png")
      assert.is_near(0.5, image:get(7, 100), 0.004)
      assert.are.equal(kind == RGB and 1 or 0, select(4, image:get(7, 199)))
    end
  end)

  it("needs far less memory than its picture in floats", function()
    folder:write("peak.lua", [[
      local scene = require("luar").load_scene("scene.lua")
      local function peak() return io.open("/proc/self/status"):read("a"):match("VmHWM:%s*(%d+)") // 1024 end
      local before = peak()
      KEPT = setmetatable({}, { __gc = function() print(peak() - before) end })
      return scene]])
    local growth = run("ASAN_OPTIONS=quarantine_size_mb=0 luar render peak.lua --size 2000x2000 --samples 1 "
      .. "--mode flat --threads 1 --trust")
    assert.is_true(tonumber(growth) < 2000 * 2000 * 16 / 2 ^ 20 / 3)
  end)

  it("leaves no picture when it is killed, and no temporary file once it is run again", function()
    local render = "luar render scene.lua -o a.ppm --mode flat --threads 1 "
    local has_written = "[ $(sed -n 's/^wchar: //p' /proc/$!/io) -gt 0 ]"
    local await = ("while kill -0 $! && ! %s; do sleep 0.02; done"):format(has_written)
    shards.try(folder, ("%s --size 6400x30000 --samples 4 & %s; kill -9 $!; wait"):format(render, await))
    assert.is_nil(folder:read("a.ppm"))
    folder:write(".luar-6a507dae-0.tmp", "as on NFS") -- after the CRC-32 of "a.ppm"
    run(render .. "--samples 1")
    assert.are.equal("a.ppm radius.lua scene.lua", folder:list())
  end)
end)
