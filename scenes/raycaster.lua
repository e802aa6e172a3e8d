--- A blue ball on grey, from the stock stages of luar.pipeline.
--- `luar run scenes/raycaster.lua ball.png` saves the pipeline's own bitmap. `luar render` draws the same.
local luar = require "luar"
local pipeline = luar.pipeline

local output = ...

local cast = pipeline{
  pipeline.aspect_ratio,
  pipeline.scene,
  pipeline.camera,
  pipeline.image_geometry,
  pipeline.primary_rays,
  pipeline.trace,
  pipeline.bitmap,
}
local results = cast{ width = 640, height = 480 }
if output then results.bitmap:image():save(output) end

local scene = results.scene
scene.camera = results.camera
scene.options = { size = { results.width, results.height }, mode = "flat", samples = 1 }
return scene
