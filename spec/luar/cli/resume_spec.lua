local assert = require "luassert"
local footage = require "spec.support.footage"
local luar = require "luar"

describe("earlier frames", function()
  local project
  before_each(function() project = footage.project() end)
  after_each(function() project:close() end)

  local ALL = "luar render ball.lua --frames all "

  --- Gives how many frames it drew, and its messages.
  local function resume(command)
    local result = project:try(command .. " --resume --stats")
    assert.are.equal(0, result.status, result.err)
    return select(2, result.out:gsub("\n", "")), result.err
  end

  --- Expects what a run in an empty folder would write.
  local function expect_fresh(options)
    project:run("rm -rf fresh; mkdir fresh; " .. ALL .. (options or "") .. " -o fresh/ball.png")
    project:run('for path in fresh/*; do cmp "$path" "${path#fresh/}" >&2; done')
  end

  describe("are kept by --resume", function()
    it("whatever the threads, the range, and the project's place", function()
      project:run("mkdir one; mv ball.lua one; cd one; luar render ball.lua --frames 2-3; cd ..; mv one two")
      local command = "luar render two/ball.lua --frames all --threads 3 -o 'two/ball.####.png'"
      assert.are.same({ 1, "" }, { resume(command) })
    end)

    it("with motion blur", function()
      local options = "--mode path --samples 4 --shutter 1 --passes normal"
      project:run(ALL .. options .. "; rm ball.0002.png")
      assert.are.same({ 1, "" }, { resume(ALL .. options) })
      expect_fresh(options)
    end)

    it("after a join", function()
      project:run("set -- farm ball.lua --frames all --tasks 1; luar $@ --task 1; luar $@ --join")
      assert.are.same({ 0, "" }, { resume(ALL) })
    end)

    it("up to the first that reads a file which has changed", function()
      project:write("ball.lua", footage.scene("if frame == 3 then scene.sky = dofile('sky.lua') end"))
      project:run("echo return 0.5 >sky.lua; " .. ALL .. "; echo return 0.501 >sky.lua")
      assert.are.equal(1, (resume(ALL)))
    end)

    it("while they wait to replace older ones, which a run that ends early leaves alone", function()
      project:run(ALL .. "; chmod 600 ball.0001.png; mv ball.0002.png kept; ln -s kept ball.0002.png")
      local before = project:sums("ball.*.png")
      project:run("sed -i s/red/blue/ ball.lua")
      assert.matches("the new ones are in .ball.0000.png.luar", project:try("FAIL_AT=3 " .. ALL).err, 1, true)
      assert.are.equal(before, project:sums("ball.*.png"))
      assert.are.equal(1, (resume(ALL)))
      expect_fresh()
      assert.are.equal("600\n", project:run("test -L ball.0002.png; stat -c %a ball.0001.png"))
      assert.are.equal("1.recipe\n2.recipe\n3.recipe\n", project:run("ls -A .ball.0000.png.luar"))
    end)
  end)

  describe("are drawn again by --resume", function()
    it("after the scene, an option or a parameter changes, however slightly", function()
      project:write("ball.lua", footage.scene(nil, "luar.param('size', 1)"))
      project:run(ALL .. "; echo >>ball.lua")
      for _, options in ipairs{ "", "--seed 1", "--seed 1 --set size=2", "--passes depth", "--length 1.1" } do
        local drawn, said = resume(ALL .. options)
        assert.are.equal(3, drawn)
        assert.not_matches("old%-frames", said)
        expect_fresh(options)
      end
    end)

    it("after two inputs of the same name change places", function()
      project:write("ball.lua", footage.scene(nil, "dofile('a/x.lua'); dofile('b/x.lua')"))
      project:run("mkdir a b; echo >a/x.lua; : >b/x.lua; " .. ALL .. "; mv a c; mv b a; mv c b")
      assert.are.equal(3, (resume(ALL)))
    end)

    it("when a file that the scene looked for appears", function()
      project:write("ball.lua", footage.scene("local _ <close> = io.open('extra.txt')"))
      project:run(ALL .. "; echo >extra.txt")
      assert.are.equal(3, (resume(ALL)))
    end)

    it("when the environment makes the scene look different", function()
      project:write("ball.lua", footage.scene(nil, "scene.sky = tonumber(os.getenv('SKY'))"))
      project:run("SKY=0 " .. ALL)
      assert.are.equal(3, (resume("SKY=1 " .. ALL)))
    end)

    it("if one is empty or cut short, or lacks a pass", function()
      project:run(ALL .. "--passes depth; : >ball.0001.png; truncate -s 60 ball.0002.depth.png")
      project:run("rm ball.0003.depth.png")
      assert.are.same({ 3, "" }, { resume(ALL .. "--passes depth") })
      expect_fresh("--passes depth")
    end)
  end)

  describe("of unknown origin", function()
    it("are moved aside by --resume, as are those that the user has edited", function()
      project:run(ALL .. "; rm .ball.0000.png.luar/1.recipe")
      project:run("cp ball.0003.png ball.0002.png; mkdir old-frames-1")
      local before = project:sums("ball.000[12].png")
      local drawn, said = resume(ALL)
      assert.are.equal(2, drawn)
      assert.matches("moved to old-frames-2", said, 1, true)
      assert.are.equal(before, project:run("cd old-frames-2; cksum *"))
      expect_fresh()
    end)

    it("are moved aside by a video, with or without --resume", function()
      for i, flag in ipairs{ "", "--resume" } do
        project:write("a.gif.frames/0002.png", "mine")
        project:write("a.gif.frames/0004.png", "beyond")
        assert.matches("moved to", project:try("luar render ball.lua -o a.gif " .. flag).err)
        assert.are.equal("mine", project:read(("a.gif.frames/old-frames-%d/0002.png"):format(i)))
        assert.are.equal("beyond", project:read("a.gif.frames/0004.png"))
      end
    end)

    it("outlast a join, which removes only stale parts that luar has recorded", function()
      project:write("ball.png.parts/0123456789abcdef-000001.png", "mine")
      local farm = "set -- farm ball.lua --frames all --passes depth --tasks 1 --seed %d; "
      for seed = 1, 2 do project:run(farm:format(seed) .. "luar $@ --task 1; luar $@ --join") end
      assert.are.equal("mine", project:read("ball.png.parts/0123456789abcdef-000001.png"))
      assert.are.equal("8\n", project:run("ls -A ball.png.parts | wc -l")) -- it, six parts and their recipes
    end)
  end)

  describe("are drawn again by luar farm", function()
    local function finish(farm)
      project:run(("for i in $(%s--todo); do %s--task $i; done"):format(farm, farm))
    end

    it("after a change to a module that update requires, whatever update prints", function()
      project:write("ball.lua", footage.scene("if frame == 3 then scene.sky = require 'sky' end"))
      for words, stale in pairs{ ["--frames all"] = "3\n", ["--frames 3 -o a.png"] = "1\n2\n3\n" } do
        local farm = ("LUA_PATH='./?.lua' luar farm ball.lua --tasks 3 %s "):format(words)
        project:write("sky.lua", "return 0.5")
        finish(farm)
        assert.are.equal("", project:run(farm .. "--todo"))
        project:write("sky.lua", "print('noise'); io.stdout:write('more'); return 0.501")
        assert.are.equal(stale, project:try(farm .. "--todo").out)
        assert.are.equal(1, project:try(farm .. "--join").status)
      end
    end)

    it("if one is cut short, which cannot be joined", function()
      local farm = "luar farm ball.lua --frames all --tasks 5 "
      finish(farm)
      project:run("truncate -s 60 ball.png.parts/*2.png")
      assert.matches("task 4 of 5 is still to do", project:try(farm .. "--join").err)
      finish(farm)
      project:run(farm .. "--join")
      expect_fresh()
    end)
  end)

  describe("are kept by scene:record", function()
    local function record(scene, options)
      return scene:record(project.folder.path .. "/a.png", options).frames
    end
    local function load() return luar.load_scene(project.folder.path .. "/ball.lua") end

    it("if the options and the look of the scene are the same", function()
      assert.are.equal(2, record(load(), { frames = { 1, 2 } }))
      assert.are.equal(1, record(load(), { resume = true }))
      assert.are.equal(3, record(load(), { resume = true, seed = 1 }))
      project:run("sed -i s/red/white/ ball.lua")
      assert.are.equal(3, record(load(), { resume = true, seed = 1 }))
    end)

    it("when it goes on with the same scene, and after on_frame has changed them", function()
      local scene = load()
      local function darken(_, path) luar.image(path):save(path, { exposure = -1 }) end
      record(scene, { frames = { 1, 2 }, on_frame = darken })
      assert.are.equal(1, record(scene, { resume = true }))
    end)
  end)
end)
