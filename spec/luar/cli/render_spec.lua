local assert = require "luassert"
local luar = require "luar"
local shell = require "spec.support.shell"

local WALL = [[
local luar = require "luar"
local scene = luar.scene{ camera = luar.camera{ eye = { 0, 1, 0 } }, render = { size = { 4, 2 } } }
scene:add(luar.plane{ material = luar.material.emissive{ color = 0.5 } })
return scene
]]

describe("luar render", function()
  local folder
  before_each(function()
    folder = shell.folder()
    folder:write("wall.lua", WALL)
  end)
  after_each(function() folder:close() end)

  it("writes the file's name with .png in the working folder, and says nothing", function()
    folder:write("in/my.wall.lua", WALL)
    assert.are.same({ status = 0, out = "", err = "" }, folder:luar{ "render", "in/my.wall.lua" })
    assert.matches("^\137PNG", folder:read("my.wall.png"))
    assert.are.equal("in my.wall.png wall.lua", folder:list())
  end)

  it("says that only path mode blurs", function()
    local result = folder:luar{ "render", "wall.lua", "--mode", "whitted", "--shutter", "0.5" }
    assert.matches("--shutter blurs nothing in whitted mode", result.err, 1, true)
  end)

  it("names the formats of video too, for an extension that it cannot write", function()
    assert.matches("%.png, .* %.gif or %.mp4\n$", folder:luar{ "render", "wall.lua", "-o", "a.webp" }.err)
  end)

  it("sends an app to luar run", function()
    folder:write("game.lua", "return require('luar').app()")
    assert.matches("returns an app: play it with 'luar run'", folder:luar{ "render", "game.lua" }.err)
  end)

  it("never writes over a texture that the scene reads", function()
    folder:luar{ "render", "wall.lua", "-o", "cow.png" }
    local texture = folder:read("cow.png")
    folder:write("cow.obj", "mtllib cow.mtl\nusemtl hide\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    folder:write("cow.mtl", "newmtl hide\nmap_Kd cow.png\n")
    folder:write("cow.lua", 'return require("luar").scene{ sky = "cow.png" }')
    for _, file in ipairs{ "cow.obj", "cow.lua" } do
      assert.matches("goes to cow.render.png", folder:luar{ "render", file, "--size", "8x8" }.err)
      assert.matches("^\137PNG", folder:read("cow.render.png"))
      assert.are.equal(1, folder:luar{ "render", file, "--size", "8x8", "-o", "./cow.png" }.status)
      assert.are.equal(texture, folder:read("cow.png"))
    end
  end)

  it("saves linear 0.5 as sRGB 188, at the scene's size unless told another", function()
    folder:luar{ "render", "wall.lua", "-o", "a.ppm" }
    assert.matches("^P6%s4 2%s255%s" .. ("\188"):rep(24) .. "$", folder:read("a.ppm"))
    folder:luar{ "render", "wall.lua", "-o", "a.ppm", "--size", "3x5" }
    assert.matches("^P6%s3 5%s", folder:read("a.ppm"))
  end)

  it("prints one line of JSON for --stats, and obeys LUAR_ISA", function()
    local result = folder:run("LUAR_ISA=baseline " .. shell.luar .. " render wall.lua --samples 1 --stats")
    local expected = '{"isa": "baseline", "load_seconds": T, "render_seconds": T, "write_seconds": T, '
      .. '"rays": {"eye": 8, "eye_hits": 8, "reflect": 0, "refract": 0, "shadow": 0}}\n'
    assert.are.equal(expected, (result.out:gsub("%d+%.%d+", "T")))
    local refused = folder:run("LUAR_ISA=mmx " .. shell.luar .. " render wall.lua")
    assert.matches("^luar: LUAR_ISA: .*'mmx'", refused.err)
  end)

  it("applies --exposure and --tone-map to 8-bit files only", function()
    folder:luar{ "render", "wall.lua", "-o", "a.ppm", "--exposure", "-1" }
    assert.are.equal(137, folder:read("a.ppm"):byte(-1)) -- linear 0.25
    folder:luar{ "render", "wall.lua", "-o", "a.pfm", "--exposure=-1", "--tone-map", "filmic" }
    assert.are.equal(0.5, (("<f"):unpack(folder:read("a.pfm"), -4)))
  end)

  it("writes passes beside the picture", function()
    folder:luar{ "render", "wall.lua", "-o", "my.shot.pfm", "--passes", "Normal, object" }
    assert.are.equal("my.shot.normal.pfm my.shot.object.pfm my.shot.pfm wall.lua", folder:list())
    local x, y, z = ("<fff"):unpack(folder:read("my.shot.normal.pfm"), -12)
    assert.is_near(0, luar.vec3(x, y - 1, z):length(), 1e-5)
  end)

  it("stops at --time with a whole picture", function()
    local result = folder:run(shell.luar .. " render wall.lua -o a.ppm --size 99x99 --samples 1e6 --time .1")
    assert.are.same({ 0, 188 }, { result.status, folder:read("a.ppm"):byte(-1) })
  end)

  it("says how to get a missing denoiser, and renders nothing", function()
    local result = folder:run("LUAR_OIDN=./none.so " .. shell.luar .. " render --denoise wall.lua")
    assert.are.same({ 1, "wall.lua" }, { result.status, folder:list() })
    assert.matches("^luar: denoising needs Open Image Denoise 2.*openimagedenoise.*'fast'", result.err)
    assert.matches("none%.so: .*No such file", result.err)
  end)

  it("checks the output before it runs the scene", function()
    folder:write("a.lua", "print 'ran'")
    for _, output in ipairs{ "missing/a.png", "a.doc" } do
      local result = folder:luar{ "render", "a.lua", "-o", output }
      assert.are.same({ 1, "" }, { result.status, result.out })
      assert.matches(output, result.err, 1, true)
    end
  end)

  it("keeps the old picture when the new one cannot be written", function()
    folder:write("a.ppm", "old")
    local result = folder:run("ulimit -f 1; " .. shell.luar .. " render wall.lua -o a.ppm --size 64x64")
    assert.are.equal(1, result.status)
    assert.matches("^luar: [^\n]*a%.ppm[^\n]*\n$", result.err)
    assert.are.same({ "old", "a.ppm wall.lua" }, { folder:read("a.ppm"), folder:list() })
  end)

  it("names the user's file and line in one line, with no picture", function()
    for code, cause in pairs{
      ["return require('luar').scene{ skye = 1 }"] = "did you mean 'sky'",
      ["local x = nil + 1"] = "arithmetic on a nil value",
      ["x = = 1"] = "unexpected symbol",
      ["error({})"] = "a table was raised",
      ["assert(false, 'no good')"] = "no good",
      ["require('luar').load('gone.lua')"] = "gone.lua",
      ["require('luar').vec3(1, 2, 3):dot{ x = 1 }"] = "nil value",
      ["local function f() return 1 + f() end f()"] = "stack overflow",
    } do
      folder:write("bad.lua", "\n" .. code)
      local result = folder:luar{ "render", "bad.lua" }
      assert.are.equal(1, result.status)
      assert.matches("^luar: bad%.lua:2: [^\n]*" .. cause .. "[^\n]*\n$", result.err)
    end
    assert.are.equal("bad.lua wall.lua", folder:list())
  end)

  it("says which file it cannot open", function()
    assert.matches("^luar: [^\n]*gone%.lua: No such file", folder:luar{ "render", "gone.lua" }.err)
    folder:write("a.docx", "Dear reader,")
    assert.matches("^luar: a%.docx: not a kind", folder:luar{ "render", "a.docx" }.err)
  end)

  it("says in one line why a picture is blank, and still writes it", function()
    folder:write("under.lua", (WALL:gsub("0, 1, 0", "0, -1, 0"):gsub("emissive", "matte")))
    local result = folder:luar{ "render", "under.lua" }
    assert.are.equal("luar: warning: the picture is blank: the camera is inside a solid\n", result.err)
    assert.are.equal(0, result.status)
    assert.is_string(folder:read("under.png"))
  end)

  it("exits with 2 for wrong usage", function()
    for _, words in ipairs{
      {}, { "paint" }, { "render" }, { "render", "wall.lua", "--sized" },
      { "render", "wall.lua", "--size", "99999x99999" }, { "render", "wall.lua", "--size", "8" },
      { "render", "wall.lua", "--samples", "0" }, { "render", "wall.lua", "--mode", "best" },
      { "render", "wall.lua", "--time", "-1" }, { "render", "wall.lua", "--passes", "depth,speed" },
    } do
      local result = folder:luar(words)
      assert.are.same({ 2, "" }, { result.status, result.out })
      assert.matches("--help", result.err, 1, true)
    end
  end)

  it("has help and a version", function()
    assert.matches("--samples N", folder:luar{ "render", "--help" }.out, 1, true)
    assert.are.equal("luar " .. luar.version .. "\n", folder:luar{ "--version" }.out)
    assert.matches("## " .. luar.version, shell.read("CHANGELOG.md"), 1, true)
  end)
end)
