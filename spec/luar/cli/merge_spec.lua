local assert = require "luassert"
local core = require "luar.core"
local luar = require "luar"
local shards = require "spec.support.shards"
local shell = require "spec.support.shell"

local FIXTURE = "spec/fuzz/seeds/shard/version-1.shard"

describe("luar merge", function()
  local folder
  before_each(function() folder = shards.project() end)
  after_each(function() folder:close() end)

  local function run(commands) return shards.run(folder, commands) end
  local function draw(count, options)
    for i = 1, count do
      run(("luar render scene.lua %s --shard %d/%d --threads %d -o %d.shard"):format(options, i, count, i, i))
    end
  end
  local function expect_same(count, options, ...)
    draw(count, options)
    for _, extension in ipairs{ ... } do
      run(("luar render scene.lua %s -o whole.%s"):format(options, extension))
      run("luar merge $(ls -r *.shard) -o merged." .. extension)
      run('for file in whole.*; do cmp "$file" "merged${file#whole}" >&2; done')
    end
  end
  local function expect_refusal(files, ...)
    local result = shards.try(folder, "luar merge -o a.png " .. files)
    assert.are.equal(1, result.status)
    for _, words in ipairs{ ... } do assert.matches(words, result.err, 1, true) end
    assert.is_nil(folder:read("a.png"))
  end

  it("gives the bytes of one render in every format", function()
    expect_same(2, "--mode whitted --size 130x70 --samples 1 --tone-map filmic --exposure 0.3",
      "png", "jpg", "ppm", "pfm", "hdr", "exr")
  end)

  it("does so with adaptive sampling and caustics", function()
    expect_same(3, "--noise 0.1 --exposure 1", "pfm")
  end)

  it("does so with what training learns in a room", function()
    folder:write("scene.lua", shell.read("spec/api/scenes/room.lua"))
    expect_same(3, "--size 96x48 --samples 32 --depth 12", "pfm")
  end)

  it("warns of noise that is left, which the shards do not", function()
    folder:write("scene.lua", [[
      local luar = require "luar"
      local scene = luar.scene{ camera = { eye = { 0, 0, 0.5 }, target = { 0, 0, -1 } }, sky = 900 }
      scene:add(luar.sphere{ radius = 1.01 } - luar.sphere() - luar.box{ size = { 5, 0.1, 0.1 } })
      return scene]])
    draw(2, "--size 32x16 --exact --noise 0.003")
    assert.matches("still noisy", shards.try(folder, "luar merge *.shard -o a.png").err)
  end)

  it("adds bloom to the whole", function()
    expect_same(2, "--mode whitted --samples 1 --bloom 0.3 --passes albedo", "png", "exr")
    local bloomed = folder:read("whole.png")
    expect_same(2, "--mode whitted --samples 1 --bloom 0.3 --transparent --exposure 1", "png", "exr")
    run("luar render scene.lua --mode whitted --samples 1 -o plain.png")
    assert.is_true(bloomed ~= folder:read("plain.png"))
  end)

  it("does so with a shadow catcher and passes", function()
    expect_same(2, "--samples 6 --transparent --set floor=shadow_catcher --passes object,depth,normal", "png")
    assert.is_string(folder:read("merged.depth.png"))
  end)

  it("does so for a frame with motion blur", function()
    expect_same(2, "--samples 8 --frames 3 --shutter 0.5 --no-caustics", "pfm")
  end)

  it("does so with more shards than tiles", function()
    expect_same(4, "--size 33x9 --samples 4 --mode flat", "png")
  end)

  it("does so with the fast denoiser", function()
    expect_same(2, "--samples 4 --denoise fast --passes albedo --bloom 0.1", "pfm")
    run "luar render scene.lua --samples 4 --bloom 0.1 -o plain.pfm"
    assert.is_true(folder:read("whole.pfm") ~= folder:read("plain.pfm"))
  end)

  if pcall(core.check_denoiser) then
    it("denoises the whole", function() expect_same(2, "--samples 4 --denoise", "pfm") end)
  end

  it("joins the work of different instruction sets, which agrees within noise", function()
    run [[LUAR_ISA=baseline luar render scene.lua --samples 8 --shard 1/2
      luar render scene.lua --samples 8 --shard 2/2
      luar merge *.shard -o mixed.pfm
      for seed in 0 1; do luar render scene.lua --samples 8 --seed $seed -o $seed.pfm; done]]
    local function distance(name)
      local one, other, sum = luar.image(folder.path .. "/0.pfm"), luar.image(folder.path .. "/" .. name), 0
      for i = 0, 70 * 40 - 1 do
        sum = sum + math.abs(one:get(i % 70, i // 70) - other:get(i % 70, i // 70))
      end
      return sum
    end
    assert.is_true(distance("mixed.pfm") < distance("1.pfm") / 2)
  end)

  it("names every shard that is missing, repeated, cut off or damaged", function()
    draw(6, "--samples 4 --mode flat")
    local bytes = folder:read("3.shard")
    folder:write("3.shard", bytes:sub(1, -2))
    bytes = folder:read("4.shard")
    folder:write("4.shard", bytes:sub(1, -5) .. "oops")
    expect_refusal("1.shard 2.shard ./2.shard 3.shard 4.shard scene.lua none.shard",
      "shard 2 of 6 is repeated: 2.shard and ./2.shard", "3.shard: the shard is cut off",
      "4.shard: the shard is damaged", "scene.lua: this is not a shard", "cannot read none.shard",
      "shards 3-6 of 6 are missing")
  end)

  it("names a foreign shard, and how it differs", function()
    local render = "luar render scene.lua --samples 4 --mode flat --shard 1/3 -o 1.shard "
    draw(3, "--samples 4 --mode flat")
    for _, case in ipairs{
      { render .. "--seed 1", "its seed is 1, not 0" },
      { render .. "--size 70x41", "its size is 70,41, not 70,40" },
      { render .. "--frames 2", "its frame is 2, not 1" },
      { render .. "--shard 1/4", "it is one of 4, not of 3" },
      { render .. "--set floor=shadow_catcher", "its --set floor is shadow_catcher, not matte" },
      { "RED_X=-2 " .. render, "its scene came out differently" },
      { "echo >>radius.lua; " .. render, "its file radius.lua differs" },
      { "echo >>scene.lua; " .. render, "its file radius.lua differs; its scene differs" },
    } do
      run(case[1])
      expect_refusal("*.shard", "1.shard is foreign to 2.shard: " .. case[2])
    end
  end)

  it("takes a shard of the same project from another path, with defaults spelt out", function()
    run [[mkdir elsewhere; cp *.lua elsewhere
      luar render scene.lua --samples 1 --shard 1/2
      luar render "$PWD/elsewhere/scene.lua" --samples 1 --shard 2/2 --set floor=matte --exposure 0
      luar merge *.shard -o a.png]]
  end)

  it("refuses what cannot be split", function()
    local function status(options) return shards.try(folder, "luar render scene.lua " .. options).status end
    assert.matches("stops by the clock", shards.try(folder, "luar render scene.lua --shard 1/2 --time 1").err)
    assert.are.equal(1, status("--shard 1/2 -o a.png"))
    for _, wrong in ipairs{ "0/2", "3/2", "2", "1/2 --frames all" } do
      assert.are.equal(2, status("--shard " .. wrong))
    end
    assert.are.equal("radius.lua scene.lua", folder:list())
  end)

  it("warns of a blank picture, and not of a blank shard", function()
    folder:write("scene.lua", 'return require("luar").scene()')
    draw(2, "--size 64x32")
    assert.matches("the scene has no shapes", shards.try(folder, "luar merge *.shard -o a.png").err)
  end)

  it("never writes over a texture that the scene read", function()
    run("luar render scene.lua --samples 1 -o sky.png")
    folder:write("scene.lua", 'return require("luar").scene{ sky = "sky.png" }')
    draw(1, "--size 8x8")
    assert.matches("the scene reads sky.png", shards.try(folder, "luar merge 1.shard -o sky.png").err)
  end)

  it("reads version 1 of the format, and names another", function()
    local bytes = shell.read(FIXTURE) -- an emitter of 0.5, one unit from a camera with a narrow view
    folder:write("old.shard", bytes)
    run("luar merge old.shard -o a.ppm")
    assert.are.equal("P6\n3 2\n255\n" .. ("\188"):rep(18), folder:read("a.ppm"))
    assert.is_string(folder:read("a.depth.ppm"))
    folder:write("new.shard", (bytes:gsub("0001", "0003", 1)))
    expect_refusal("new.shard", "format is not version 1")
    folder:write("text.shard", (bytes:gsub("\n", "\r\n")))
    expect_refusal("text.shard", "a copy in text mode")
  end)

  it("notices any change to a shard's bytes", function()
    local bytes, read = shell.read(FIXTURE), require("luar.cli.shard.reading").read
    for i = 1, #bytes do
      if i < 120 or i % 23 == 0 then
        local changed = bytes:sub(1, i - 1) .. string.char(bytes:byte(i) ~ 1 << i % 8) .. bytes:sub(i + 1)
        assert.is_nil((read(folder:write("a.shard", changed))))
        assert.matches("cut off", select(2, read(folder:write("a.shard", bytes:sub(1, i - 1)))))
      end
    end
  end)

  it("finds tiles where the manual says that they are", function()
    local width, height, count = 32 * 6 + 5, 32 * 3 + 1, 4
    local options = ("--size %dx%d --samples 4 --mode whitted"):format(width, height)
    run(("luar render scene.lua %s --shard 3/%d -o a.shard"):format(options, count))
    run(("luar render scene.lua %s -o a.pfm"):format(options))
    local bytes, whole = folder:read("a.shard"), luar.image(folder.path .. "/a.pfm")
    local at = 85 + ("<I4"):unpack(bytes, 37)
    for turn = 2, 7 * 4 - 1, count do
      local row = turn // 7
      local shift = ((row * 0x9E3779B9 & 0xFFFFFFFF) * count >> 32) + row * 7 % count
      local x, y = (turn + shift) % 7 * 32, row * 32
      assert.are.equal(whole:get(x, y), (("<f"):unpack(bytes, at)))
      at = at + 16 * math.min(32, width - x) * math.min(32, height - y)
    end
    assert.are.equal(#bytes + 1, at)
  end)
end)
