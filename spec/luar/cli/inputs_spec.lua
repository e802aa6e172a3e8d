local assert = require "luassert"
local footage = require "spec.support.footage"

describe("a command spares its inputs:", function()
  local project
  before_each(function()
    project = footage.project()
    project:run("luar render ball.lua --frames all -o clip.png")
  end)
  after_each(function() project:close() end)

  local function expect_refusal(command, message)
    local before = project:sums("clip.*.png")
    local result = project:try(command)
    assert.are.equal(1, result.status, command)
    assert.matches(message or "the scene reads", result.err, 1, true)
    assert.are.equal(before, project:sums("clip.*.png"))
    return result
  end

  it("frames that merge is given, even in the video's own folder", function()
    project:run("mkdir a.gif.frames; for i in 0 1 2; do cp clip.0001.png a.gif.frames/000$i.png; done")
    project:run("cd a.gif.frames; echo mine >palette.png; echo mine >draft")
    local before = project:sums("a.gif.frames/*")
    project:run("luar merge a.gif.frames/0*.png -o a.gif")
    assert.are.equal(before, project:sums("a.gif.frames/*"))
    project:run("truncate -s 60 a.gif.frames/0002.png")
    before = project:sums("a.gif a.gif.frames/*")
    assert.are.equal(1, project:try("luar merge a.gif.frames/0*.png -o a.gif").status)
    assert.are.equal(before, project:sums("a.gif a.gif.frames/*"))
  end)

  it("a frame or a shard that merge's output leads to", function()
    expect_refusal("ln -s clip.0002.png a.gif; luar merge clip.*.png -o a.gif", "one of the files to merge")
    project:run("luar render ball.lua --shard 1/1 -o a.shard; ln -s a.shard a.png")
    expect_refusal("luar merge a.shard -o a.png", "one of the files to merge")
  end)

  for how, code in pairs{
    ["luar.image"] = "luar.image(name)",
    ["io.open"] = "io.open(name):close()",
    ["an io.open that it has kept"] = "open(name):close()",
    ["io.lines"] = "for _ in io.lines(name) do end",
    ["loadfile"] = "loadfile(name)",
    ["dofile"] = "pcall(dofile, name)",
    ["a model's material"] = "luar.load('tile.obj')",
    ["a symbolic link"] = "luar.image('soft.png')",
    ["a hard link"] = "luar.image('hard.png')",
  } do
    it("what the last frame reads through " .. how .. ", from the first frame", function()
      project:write("tile.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
      project:write("a.mtl", "newmtl a\nmap_Kd clip.0001.png\n")
      project:run("ln -s clip.0001.png soft.png; ln clip.0001.png hard.png")
      local at_load = "local open, name = io.open, 'clip.0001.png'; scene.sky = 1"
      project:write("late.lua", footage.scene("if frame == 3 then " .. code .. " end", at_load))
      expect_refusal("luar render late.lua --frames all -o clip.png", "the scene reads clip.0001.png")
    end)
  end

  it("what update reads, from a picture, a pass, a video and every kind of join", function()
    project:write("a.lua", footage.scene("if frame == 2 then scene.sky = luar.image('clip.0001.png') end"))
    project:run("ln -s clip.0001.png b.depth.png; ln -s clip.0001.png b.gif")
    expect_refusal("luar render a.lua --frames 2 -o clip.0001.png")
    expect_refusal("luar render a.lua --frames 2 -o b.png --passes depth")
    expect_refusal("luar render a.lua -o b.gif")
    expect_refusal("luar render a.lua --frames 2 --shard 1/1 -o a.shard; luar merge a.shard -o clip.0001.png")
    expect_refusal("luar merge a.shard -o b.depth.png")
    for _, words in ipairs{ "--frames all -o clip.png", "--frames 2 -o clip.0001.png", "-o b.gif" } do
      expect_refusal(("set -- farm a.lua --tasks 1 %s; luar $@ --task 1; luar $@ --join"):format(words))
    end
  end)

  it("what update reads in a video's folder of frames", function()
    project:run("mkdir a.gif.frames; luar render ball.lua --frames all -o 'a.gif.frames/####.png'")
    local before = project:sums("a.gif.frames/*")
    project:write("a.lua", footage.scene("if frame == 3 then luar.image('a.gif.frames/0001.png') end"))
    expect_refusal("luar render a.lua -o a.gif")
    assert.are.equal(before, project:sums("a.gif.frames/*"))
  end)

  it("a series of pictures that frames after the wanted ones go on to read", function()
    project:write("back.lua", footage.scene("scene.sky = luar.image(('clip.%04d.png'):format(4 - frame))"))
    expect_refusal("luar render back.lua --frames 1-1 -o clip.png")
    expect_refusal("luar render back.lua -o clip.0002.png --passes depth")
    expect_refusal("set -- farm back.lua --tasks 1 --frames 1-1 -o clip.png\n"
      .. "luar $@ --task 1; luar $@ --join")
    project:run("luar render back.lua -o a.png --passes depth; cp clip.0001.png clip.0009.png")
    project:run("luar render back.lua -o clip.0009.png --passes depth")
    project:run("cmp a.png clip.0009.png; cmp a.depth.png clip.0009.depth.png")
  end)

  it("what update reads under the default name", function()
    project:run("cp clip.0001.png a.png")
    project:write("a.lua", footage.scene("luar.image('a.png')"))
    assert.matches("goes to a.render.png", project:try("luar render a.lua").err)
    assert.are.equal(project:read("clip.0001.png"), project:read("a.png"))
  end)

  it("but a frame may read one that the same run has drawn", function()
    project:write("echo.lua", footage.scene("if frame > 1 then luar.image('echo.0001.png') end"))
    project:run("luar render echo.lua --frames all; test -s echo.0003.png")
  end)

  it("a finished picture, and an input with the name for an unfinished one, on Ctrl+C", function()
    project:run("cp clip.0001.png a.png; cp clip.0002.png a.unfinished.png")
    project:write("a.lua", footage.scene(nil, "scene.sky = 'a.unfinished.png'; print(); io.stdout:flush()"))
    local before = project:sums("a.png a.unfinished.png")
    local result = project:try([[mkfifo ready
      sh -c '(read line <ready; sleep 0.5; kill -INT $$) &
        exec luar render a.lua --mode path --size 64x64 --samples 1000000 --threads 1 -o a.png >ready']])
    assert.are.equal("luar: interrupted; the picture so far is in a.unfinished.unfinished.png\n", result.err)
    assert.are.equal(before, project:sums("a.png a.unfinished.png"))
    assert.matches("^\137PNG", project:read("a.unfinished.unfinished.png"))
  end)
end)
