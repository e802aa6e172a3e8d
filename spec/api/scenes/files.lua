-- Every reader, under the camera and lights that a scene gets when it has none.
local luar = require "luar"

local scene = luar.scene{ render = { mode = "whitted", depth = 2 } }
local SEEDS = "../../fuzz/seeds/"
local MODELS = {
  "tile.obj", "tile.gltf", "tiles.boxels",
  SEEDS .. "ply/binary.ply", SEEDS .. "stl/text.stl", SEEDS .. "points/named.csv",
  SEEDS .. "gltf/meshopt.glb", SEEDS .. "gltf/draco.glb",
}
for i, path in ipairs(MODELS) do scene:add(luar.load(path):translate(2 * i, 0, 0)) end
for _, path in ipairs{ "tile.jpg", "tile.hdr" } do luar.image(path):get(0, 0) end
luar.load_scene(SEEDS .. "nff/everything.nff")
return scene
