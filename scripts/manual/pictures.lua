--- The pictures that `make gallery` draws, by their names in docs/images. Each has a `file` to open, or else
--- the `step` of the tutorial. With `in_viewer`, it is a screenshot. With `page`, the examples of that page
--- of the manual draw it. Its other fields are render options.
local LARGE, WIDE, SQUARE, SMALL = { 1280, 720 }, { 800, 450 }, { 600, 600 }, { 480, 270 }

return {
  candle = { file = "scenes/candle.lua", size = WIDE, samples = 64, denoise = true },
  caustics = { file = "scenes/caustics.lua", size = WIDE },
  chess = { file = "scenes/chess.lua", size = LARGE },
  clouds = { file = "scenes/clouds.lua", size = WIDE, samples = 64, denoise = true },
  cornell = { file = "scenes/cornell.lua", size = SQUARE },
  fisheye = { file = "scenes/fisheye.lua", size = SQUARE },
  gyroid = { file = "scenes/gyroid.lua", size = WIDE },
  jade = { file = "scenes/jade.lua", size = WIDE, samples = 256, denoise = true },
  lettering = { file = "scenes/lettering.lua", size = { 1000, 500 }, samples = 48, denoise = true },
  lorenz = { file = "scenes/lorenz.lua", size = WIDE },
  materials = { file = "scenes/materials.lua", size = { 1600, 1000 } },
  meadow = { file = "scenes/meadow.lua", size = WIDE, samples = 32, denoise = true },
  mirror = { file = "scenes/mirror.lua", size = WIDE },
  mountains = { file = "scenes/mountains.lua", size = WIDE, samples = 32, denoise = true },
  opera = { file = "scenes/opera.lua", size = WIDE, frame = 1000 },
  orbital = { file = "scenes/orbital.lua", size = WIDE, samples = 128, denoise = true },
  product = { file = "scenes/product.lua", size = LARGE },
  rain = { file = "scenes/rain.lua", size = WIDE, frame = 110 },
  raycaster = { file = "scenes/raycaster.lua", size = { 320, 240 } },
  spring = { file = "scenes/spring.lua", size = WIDE },
  sunbeams = { file = "scenes/sunbeams.lua", size = WIDE, samples = 128, denoise = true },
  tictactoe = { file = "scenes/tictactoe.lua", size = WIDE },
  toon = { file = "scenes/toon.lua", size = WIDE },
  turntable = { file = "scenes/turntable.lua", size = WIDE, frame = 1, shutter = 0 },
  water = { file = "scenes/water.lua", size = WIDE },

  fox = { file = "assets/boxels/fox.boxels", size = SQUARE },
  garden = { file = "assets/levels/garden.lvl", size = WIDE },
  locomotive = { file = "assets/boxels/locomotive.boxels", size = SQUARE },
  vases = { file = "assets/project/scene.lua", size = WIDE },

  figure = { page = "figures" },

  ["tutorial-1"] = { step = 1, size = SMALL },
  ["tutorial-2"] = { step = 2, size = SMALL },
  ["tutorial-3"] = { step = 3, size = SMALL },
  ["tutorial-4"] = { step = 4, size = SMALL },
  ["tutorial-5"] = { step = 5, size = SMALL },
  ["tutorial-6"] = { step = 6, size = LARGE },
  view = { step = 6, size = { 960, 540 }, in_viewer = true },
}
