rockspec_format = "3.0"
package = "luar"
version = "0.2.0-1"

-- `luarocks make` builds the folder that it is run in. `make dist SOURCE_URL=...` writes a copy with a URL.
source = { url = "luar-0.2.0.tar.gz" }

description = {
  summary = "An embeddable ray tracer driven by Lua",
  detailed = "Scenes, materials and games are Lua 5.4. Intersection and shading are vectorised C.",
  license = "MIT",
  labels = { "graphics" },
}

supported_platforms = { "linux", "macosx" }
dependencies = { "lua ~> 5.4" }

-- The build also needs argparse, which it compiles into the program. Draco is optional.
-- scripts/setup installs all of these.
external_dependencies = {
  ASSIMP = { header = "assimp/cimport.h" },
  DEFLATE = { header = "libdeflate.h" },
  EXPAT = { header = "expat.h" },
  FREETYPE = { header = "freetype2/ft2build.h" },
  HARFBUZZ = { header = "harfbuzz/hb.h" },
  INIH = { header = "ini.h" },
  JANSSON = { header = "jansson.h" },
  MESHOPTIMIZER = { header = "meshoptimizer.h" },
  OPENEXR = { header = "OpenEXR/openexr.h" },
  SDL2 = { header = "SDL2/SDL.h" },
  STB = { header = "stb/stb_image.h" },
  TURBOJPEG = { header = "turbojpeg.h" },
  WEBP = { header = "webp/decode.h" },
  ZIP = { header = "zip.h" },
  ZLIB = { header = "zlib.h" },
}

build = {
  type = "make",
  build_target = "rock",
  install_target = "install-rock",
  variables = { CFLAGS = "$(CFLAGS)", LUA = "$(LUA)", LUA_CFLAGS = "-I$(LUA_INCDIR)" },
  install_variables = { BINDIR = "$(BINDIR)", LUADIR = "$(LUADIR)", LUACDIR = "$(LIBDIR)" },
  copy_directories = { "docs", "scenes", "assets" },
}
