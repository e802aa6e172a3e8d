local assert = require "luassert"
local shards = require "spec.support.shards"
local shell = require "spec.support.shell"

describe("luar farm", function()
  local folder
  before_each(function() folder = shards.project() end)
  after_each(function() folder:close() end)

  local function run(commands) return shards.run(folder, commands) end
  local function todo(words) return (run("luar farm --todo " .. words):gsub("\n", " ")) end
  local function finish(words)
    run(("for i in $(luar farm --todo %s); do luar farm --task $i %s; done"):format(words, words))
    run("luar farm --join " .. words)
  end

  it("gives the bytes of one render through GNU parallel, after a task is killed midway", function()
    local words = [['it'\''s $(touch oops).lua' --trust --samples 4 -o 'a; b.png']]
    local recipe = shell.read("docs/cluster.md"):match("```sh\nset %-%- [^\n]*(.-)```")
    recipe = "export PARALLEL_HOME=$PWD; set -- " .. words .. " --tasks 4" .. recipe
    run([[cp scene.lua 'it'\''s $(touch oops).lua']])
    -- The third task dies with its tiles drawn.
    folder:write("radius.lua", [[
      local core = require "luar.core"
      local write = core.write_shard
      function core.write_shard(path, ...)
        if path:find("%-3.shard$") and os.getenv("DIE") then os.execute("kill -KILL $PPID") end
        write(path, ...)
      end
      return 0.8]])
    assert.are_not.equal(0, shards.try(folder, "export DIE=1; " .. recipe).status)
    assert.matches("task 3 of 4 is still", shards.try(folder, "luar farm --join --tasks 4 " .. words).err)
    assert.are.equal("3 ", todo("--tasks 4 " .. words))
    local before = run("stat -c %i *.parts/*[124].shard")
    run(recipe)
    assert.are.equal(before, run("stat -c %i *.parts/*[124].shard"))
    run("luar render " .. words .. " -o whole.png; cmp whole.png 'a; b.png'; test ! -e oops")
  end)

  it("redoes a shard that is damaged, and all that are stale", function()
    local words = "scene.lua --samples 4 --mode flat --tasks 3"
    finish(words)
    assert.are.equal("", todo(words .. " --threads 3"))
    run("truncate -s 200 scene.png.parts/*-2.shard")
    assert.are.equal("2 ", todo(words))
    assert.are.equal("1 2 3 ", todo(words .. " --seed 1"))
    assert.are.equal("1\n2\n3\n", run("RED_X=-2 luar farm --todo " .. words))
    folder:write("radius.lua", "return 0.81")
    assert.are.equal("1 2 3 ", todo(words))
    finish(words)
    assert.are.equal("3\n", run("ls -A scene.png.parts | wc -l"))
  end)

  it("notices a change to a module from elsewhere", function()
    local words = "scene.lua --samples 1 --tasks 1"
    run("mkdir lib; mv radius.lua lib; export LUA_PATH='lib/?.lua;;'; luar farm --task 1 " .. words)
    assert.are.equal("1\n", run("echo >>lib/radius.lua; LUA_PATH='lib/?.lua;;' luar farm --todo " .. words))
  end)

  it("splits an animation into runs of frames, and redoes only those that are missing", function()
    local options = "scene.lua --samples 1 --mode whitted --frames all --passes depth"
    local words = options .. " -o 'farmed/f-##.png' --tasks 3"
    run("mkdir single farmed; luar render " .. options .. " -o 'single/f-##.png'")
    finish(words)
    run("diff -r --exclude='*.parts' single farmed >&2; rm farmed/*.parts/*-000003.depth.png")
    assert.are.equal("2 ", todo(words))
    assert.are.equal("", todo(words .. " --frames 4-5 --tasks 9"))
    local before = run("stat -c %i farmed/*.parts/*-000002.png")
    finish(words)
    assert.are.equal(before, run("stat -c %i farmed/*.parts/*-000002.png"))
    run("diff -r --exclude='*.parts' single farmed >&2")
  end)

  it("joins frames into the video that one render makes", function()
    local options = "scene.lua --samples 1 --mode whitted"
    finish(options .. " -o farmed.gif --tasks 2")
    run("luar render " .. options .. " -o single.gif; cmp single.gif farmed.gif >&2")
  end)

  it("leaves a current shard alone with --resume", function()
    local render = "luar render scene.lua --samples 1 --shard 1/2 -o a.shard --resume --stats"
    assert.matches("rays", run(render))
    assert.are.equal("", run(render))
    assert.matches("rays", run(render .. " --seed 1"))
  end)

  it("wants one step, and a task that there is", function()
    for _, wrong in ipairs{ "", "--todo --join", "--task 17", "--tasks 0 --todo" } do
      assert.are.equal(2, shards.try(folder, "luar farm scene.lua " .. wrong).status)
    end
  end)
end)
