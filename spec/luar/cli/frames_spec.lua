local assert = require "luassert"
local shell = require "spec.support.shell"

-- A red square that crosses a blue-green wall, or nothing, in five frames.
local SLIDE = [[
local luar = require "luar"
local scene = luar.scene{
  camera = luar.camera{ eye = { 0, 0, 5 }, orthographic = true, height = 4 },
  sky = "#20a0c0",
  animation = { length = 0.5, fps = 10 },
  render = { size = { 63, 47 }, mode = "flat", samples = 1 },
}
local square = scene:add(luar.box{ size = 1, material = luar.material.emissive{ color = "#e03010" } })
function scene.update(_, _, time)
  square:place(luar.transform.translate(time * 4, 0, 0))
  if time > tonumber(os.getenv("STOP_AT") or 9) then io.popen("kill -INT $PPID"):close() end
end
return scene
]]

describe("luar render of an animation", function()
  local folder

  local function render(...)
    return folder:luar{ "render", "slide.lua", ... }
  end

  local function probe(name, entries)
    local command = "ffprobe -v error -count_frames -of csv=p=0 -show_entries %s %s"
    return folder:run(command:format(entries, shell.quote("file:" .. name))).out
  end

  --- Red, green, blue and alpha, as a player would show them.
  local function pixel(name, frame, x, y)
    local command = "ffmpeg -v error -i %s -vf 'select=eq(n\\,%d),format=rgba,crop=1:1:%d:%d' -f rawvideo -"
    return { folder:run(command:format(name, frame - 1, x, y)).out:byte(1, 4) }
  end

  before_each(function()
    folder = shell.folder()
    folder:write("slide.lua", SLIDE)
  end)
  after_each(function() folder:close() end)

  it("numbers its pictures, each as it would be alone", function()
    assert.are.same({ status = 0, out = "", err = "" }, render("--frames", "2-3"))
    render("--frames", "4-", "-o", "a###.png")
    render("--frames", "1", "-o", "b%02d.png")
    render("--frames", "3", "-o", "third.png")
    render("-o", "still.png")
    local names = "a004.png a005.png b01.png slide.0002.png slide.0003.png slide.lua still.png third.png"
    assert.are.equal(names, (folder:list():gsub("%.%S+%.luar ", "")))
    assert.are.equal(folder:read("third.png"), folder:read("slide.0003.png"))
    assert.are.equal(folder:read("still.png"), folder:read("b01.png"))
    assert.are_not.equal(folder:read("a004.png"), folder:read("a005.png"))
  end)

  it("counts its frames, and refuses others before it draws any", function()
    assert.are.equal("5 10 repeat\n", render("--count-frames").out)
    assert.are.equal("48 24 repeat\n", render("--count-frames", "--fps", "24", "--length", "2").out)
    assert.matches("no frame 6: the last is 5", render("--frames", "1-6").err)
    for _, frames in ipairs{ "0-3", "3-2", "x", "1 2" } do
      assert.are.equal(2, render("--frames", frames).status)
    end
    folder:write("slide.lua", 'return require("luar").sphere()')
    assert.matches("has no length", render("-o", "a.gif").err)
    assert.are.equal("slide.lua", folder:list())
  end)

  it("keeps what it has drawn on Ctrl+C, and resumes from there", function()
    local stopped = folder:run("STOP_AT=0.25 " .. shell.luar .. " render slide.lua --trust -o a.gif")
    assert.are.equal(130, stopped.status)
    assert.are.equal("a.gif.frames slide.lua", folder:list())
    local _, drawn = render("-o", "a.gif", "--resume", "--stats").out:gsub("\n", "")
    assert.is_true(drawn == 1 or drawn == 2)
    render("-o", "b.gif")
    assert.are.equal(folder:read("b.gif"), folder:read("a.gif"))
    assert.are.equal("a.gif b.gif slide.lua", folder:list())
  end)

  it("does not mix frames of two sizes in a video, and says why it draws them again", function()
    folder:run("STOP_AT=0.25 " .. shell.luar .. " render slide.lua --trust -o a.gif")
    assert.matches("a.gif.frames/0001.png is drawn again.*its size is 63,47, not 20,10",
      render("-o", "a.gif", "--resume", "--size", "20x10").err)
    render("-o", "b.gif", "--size", "20x10")
    assert.are.equal(folder:read("b.gif"), folder:read("a.gif"))
    assert.are.equal("a.gif b.gif slide.lua", folder:list())
  end)

  it("films a turntable that is given no other name", function()
    render("--turntable")
    assert.are.equal("slide.lua slide.mp4", folder:list())
    assert.matches("a video's in .gif or .mp4", render("--turntable", "-o", "a.webm").err)
    assert.are.equal(1, select(2, render("-o", "a.stl").err:gsub("%.gif or %.mp4", "")))
  end)

  it("makes an MP4 that any player takes, in the right colours, whatever its name", function()
    assert.are.same({ status = 0, out = "", err = "" }, render("--output=-a:b %d $(c).MP4"))
    local entries = "stream=codec_name,width,height,pix_fmt,duration,nb_read_frames"
    assert.are.equal("h264,64,48,yuv420p,0.500000,5\n", probe("-a:b %d $(c).MP4", entries))
    render("-o", "a.mp4")
    assert.are.equal("tv,bt709,iec61966-2-1,bt709\n",
      probe("a.mp4", "stream=color_range,color_space,color_transfer,color_primaries"))
    for x, color in pairs{ [63] = { 0x20, 0xa0, 0xc0 }, [31] = { 0xe0, 0x30, 0x10 } } do
      local shown = pixel("a.mp4", 1, x, 23)
      for i = 1, 3 do assert.is_near(color[i], shown[i], 5) end -- the wrong matrix would be 15 out
    end
  end)

  it("makes a GIF that keeps time, and leaves no trail where it is clear", function()
    render("-o", "a.gif", "--transparent", "--fps", "30")
    local total = 0
    for delay in folder:read("a.gif"):gmatch("\x21\xf9\x04.(.)\0") do total = total + delay:byte() end
    assert.is_near(50, total, 1) -- hundredths of a second
    assert.are.same({ 0xe0, 0x30, 0x10, 255 }, pixel("a.gif", 1, 31, 23))
    assert.are.equal(0, pixel("a.gif", 15, 31, 23)[4])
    render("--frames", "1", "-o", "f1.png")
    render("--frames", "2", "-o", "f2.png", "--transparent")
    folder:luar{ "merge", "f1.png", "f2.png", "-o", "b.gif" }
    assert.are.equal(0, pixel("b.gif", 2, 4, 23)[4])
  end)

  it("finds a missing or failing ffmpeg before it draws, and keeps an older video", function()
    folder:write("a.mp4", "old")
    local command = 'STOP_AT=-1 PATH="$PWD/bin" ' .. shell.luar .. " render slide.lua --trust -o a.mp4"
    assert.matches("needs ffmpeg", folder:run(command).err)
    folder:write("bin/ffmpeg", "#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n")
    local result = folder:run("chmod +x bin/ffmpeg; " .. command)
    assert.are.equal("luar: ffmpeg could not make a.mp4: Unknown encoder\n", result.err)
    assert.are.same({ "old", "a.mp4 bin slide.lua" }, { folder:read("a.mp4"), folder:list() })
  end)

  it("merges numbered pictures into the same video, and names a missing one", function()
    render("-o", "whole.gif")
    render("--frames", "all", "-o", "f%d.png")
    folder:luar{ "merge", "f5.png", "f1.png", "f2.png", "f4.png", "f3.png", "--fps", "10", "-o", "a.gif" }
    assert.are.equal(folder:read("whole.gif"), folder:read("a.gif"))
    assert.matches("frame 2 is missing", folder:luar{ "merge", "f1.png", "f3.png", "-o", "b.gif" }.err)
    folder:write("f2.png", folder:read("f2.png"):sub(1, 60))
    assert.matches("cannot read f2.png", folder:luar{ "merge", "f1.png", "f2.png", "-o", "b.gif" }.err)
    assert.not_matches("b.gif", folder:list())
  end)

  it("gives a blurred frame the same bytes from shards", function()
    local blurred = "%s render slide.lua --frames 3 --mode path --samples 8 --shutter 0.5 --size 150x70 "
    local command = blurred:format(shell.luar)
    folder:run(("%s -o a.pfm; %s --shard 1/2; %s --shard 2/2"):format(command, command, command))
    folder:luar{ "merge", "slide.1-of-2.shard", "slide.2-of-2.shard", "-o", "b.pfm" }
    assert.is_true(assert(folder:read("a.pfm")) == folder:read("b.pfm"))
  end)

  it("puts a model on a turntable", function()
    folder:write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n")
    folder:luar{ "render", "a.obj", "--turntable", "--fps", "1", "--size", "16x16", "-o", "a.gif" }
    assert.are.equal("6\n", probe("a.gif", "stream=nb_read_frames"))
  end)
end)
