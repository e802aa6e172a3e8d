--- Loading a model with many large textures, and building their mipmaps for the first render.
--- Usage: make bench BENCH="textures [COUNT [SIDE]]", by default 80 textures of 4096 x 4096
local harness = require "harness"
local luar = require "luar"

local FOLDER = harness.path("textures")

--- Smooth shapes with a fine grain, which compress about as a photograph does.
local function write_texture(path, side)
  local blank = assert(luar.decode_image(("P5 %d %d 255\n"):format(side, side) .. ("\0"):rep(side * side)))
  blank:filter(function(_, pixel)
    local p = luar.vec3(pixel.uv.u, pixel.uv.v, 0)
    local level = 0.4 + 0.3 * luar.noise.fbm(p * 20) + 0.03 * luar.noise.perlin(p * 900)
    return luar.vec3(0.9, 0.6 + 0.3 * p.x, 0.4) * level
  end):save(path)
end

--- A row of squares, each with a texture file of its own.
local function write_model(extension, count, side)
  local original = ("%s/texture.%s"):format(FOLDER, extension)
  write_texture(original, side)
  local library, model = {}, { "mtllib model.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1" }
  for i = 1, count do
    harness.output{ "ln", "-f", original, ("%s/%d.%s"):format(FOLDER, i, extension) }
    library[i] = ("newmtl %d\nmap_Kd %d.%s"):format(i, i, extension)
    model[i + 1] = ("usemtl I\nv I 0 0\nv I.9 0 0\nv I.9 1 0\nv I 1 0\nf -4/1 -3/2 -2/3 -1/4")
      :gsub("I", tostring(i))
  end
  harness.write(FOLDER .. "/model.mtl", table.concat(library, "\n"))
  return harness.write(FOLDER .. "/model.obj", table.concat(model, "\n"))
end

local function report(what, action)
  local wall, processor = luar.clock(), os.clock()
  action()
  print(("  %s: %.2f s, %.2f s on all cores together; %.0f MiB at the peak")
    :format(what, luar.clock() - wall, os.clock() - processor, harness.mebibytes("VmHWM")))
end

--- This runs in a process of its own, so that the peak of its memory is the model's.
local function measure()
  local scene = luar.scene()
  report("load", function() scene:add(luar.load(FOLDER .. "/model.obj")) end)
  report("first render", function() scene:render{ size = { 64, 64 }, samples = 1 } end)
end

if arg[1] == "measure" then return measure() end
local count, side = math.tointeger(arg[1] or 80), math.tointeger(arg[2] or 4096)
harness.output{ "mkdir", "-p", FOLDER }
for _, extension in ipairs{ "jpg", "png" } do
  write_model(extension, count, side)
  print(("%d textures of %d x %d, as .%s"):format(count, side, side, extension))
  io.write(harness.output{ harness.LUAR, "run", arg[0], "measure" })
end
harness.output{ "rm", "-r", FOLDER }
