--- Installs luar by each route, removes the source, and uses what is left. `make check-install` runs this.
local assert = require "luar.testing"
local luar = require "luar"
local shell = require "spec.support.shell"

local RELEASE = "luar-" .. luar.version
local ROCKSPEC = RELEASE .. "-1.rockspec"

--- Nothing of this checkout, or of the make that is running, is to reach the commands.
local SETTING = ([[
set -e
unset MAKEFLAGS MAKELEVEL MFLAGS BUILD CFLAGS PREFIX DESTDIR LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4
export HOME="$PWD" GIT_CONFIG_NOSYSTEM=1
built=%s release=%s
rocks() { luarocks --lua-version 5.4 --tree "$HOME/tree" "$@"; }
# Saves compiling again. The lists of headers come too, so one that the source lacks still fails.
reuse_objects() {
  mkdir -p "$1"; cp -r "$built/obj" "$1/obj"; rm "$1/obj/host/modules.o"
  find "$1/obj" -name '*.d' -exec sed -i "s|^[^ :]*/obj/|$2/obj/|" {} +
}
]]):format(shell.quote(shell.build), RELEASE)

local folder

local function run(script)
  local result = folder:run(SETTING .. script)
  assert(result.status == 0, script .. "\n" .. result.out .. result.err)
  return result.out
end

local function unpack_release()
  folder = shell.folder()
  run('tar -xf "$built/$release.tar.gz"')
end

local function make_repository()
  unpack_release()
  run([[cd "$release"; git init -q; git add -A -f
    git -c user.name=check -c user.email=check@localhost commit -qm Source]])
end

--- `prefix` is a folder's name, as the shell would read it.
local function check_program_and_module(prefix)
  local setting = ('prefix="$PWD"/%s\n'):format(prefix)

  it("renders, as the checkout does", function()
    run(setting .. [[scene=$(find "$prefix" -name lorenz.lua)
      "$prefix/bin/luar" render "$scene" --size 48x27 --mode whitted --samples 1]])
    local options = { size = { 48, 27 }, mode = "whitted", samples = 1 }
    assert.same_picture(folder.path .. "/lorenz.png", (luar.load_scene("scenes/lorenz.lua"):render(options)))
  end)

  it("has the script for Slurm", function()
    assert.matches("luar%-slurm", run(setting .. '"$prefix/bin/luar-slurm" --help'))
  end)

  it("starts a project whose specs pass, and whose editor settings lead to the types", function()
    assert.matches("4 successes", run(setting .. '"$prefix/bin/luar" new vases && cd vases && busted'))
    local library = folder:read("vases/.luarc.json"):match('"workspace.library": %[%s*"(.-)"')
    assert.are.equal(folder.path, library:sub(1, #folder.path))
    assert.is_string(shell.read(library .. "/luar/types/shapes.lua"))
  end)

  it("loads in stock Lua and busted, with its assets", function()
    local output = run(setting .. [[
      export LUA_PATH="$prefix/share/lua/5.4/?.lua;$prefix/share/lua/5.4/?/init.lua;;"
      export LUA_CPATH="$prefix/lib/lua/5.4/?.so;;"
      lua5.4 -e 'print(require("luar.assets").list("boxels")[1])'
      "$prefix/bin/luar" new stock && cd stock && rm .busted && lua5.4 "$(command -v busted)"]])
    assert.matches("^fox.boxels\n.*4 successes", output)
  end)
end

describe("make install, from the tarball", function()
  local PREFIX = [["Ann's programs"]]
  local SET_PREFIX = ('prefix="$PWD"/%s\nexport PKG_CONFIG_PATH="$prefix/lib/pkgconfig"\n'):format(PREFIX)

  lazy_setup(function()
    unpack_release()
    run(SET_PREFIX .. [[reuse_objects "$release/build" build
      make -C "$release" install PREFIX="$prefix"
      rm -r "$release"]])
  end)
  lazy_teardown(function() folder:close() end)

  check_program_and_module(PREFIX)

  --- pkg-config escapes spaces for a shell to read.
  local function compile(command)
    return SET_PREFIX .. 'eval "' .. command .. '"\n'
  end

  local function example(name)
    return ([[cc -Wall -Werror \"\$prefix\"/share/luar/docs/examples/%s.c -o %s ]]):format(name, name)
  end

  for linking, flags in pairs{
    shared = "$(pkg-config --cflags --libs luar)",
    static = "-static $(pkg-config --static --cflags --libs luar)",
  } do
    it("builds the picture example with the " .. linking .. " library", function()
      folder:write("sky.lua", 'return require("luar").scene{ sky = 0.5 }')
      run(compile(example("picture") .. flags) .. "./picture sky.lua a.pfm")
      assert.near_vector(0.5, { luar.image(folder.path .. "/a.pfm"):get(0, 0) })
      assert(os.remove(folder.path .. "/a.pfm"))
    end)
  end

  it("builds the live example, which runs until it is told to stop", function()
    run(compile(example("live") .. "$(pkg-config --cflags --libs luar sdl2) -lm")
      .. 'SDL_VIDEODRIVER=dummy timeout --preserve-status 2 ./live "$prefix/share/luar/scenes/toon.lua"')
  end)

  it("is found by CMake, by its version", function()
    folder:write("CMakeLists.txt", ([[
      cmake_minimum_required(VERSION 3.13)
      project(host C)
      find_package(luar 9 QUIET)
      if(luar_FOUND)
        message(FATAL_ERROR "a later version was found")
      endif()
      find_package(luar %s REQUIRED)
      add_executable(host "${CMAKE_PREFIX_PATH}/share/luar/docs/examples/picture.c")
      target_link_libraries(host PRIVATE luar::luar)]]):format(luar.version))
    folder:write("sky.lua", 'return require("luar").scene{ sky = 0.25 }')
    run(SET_PREFIX .. [[cmake -B cmake -DCMAKE_PREFIX_PATH="$prefix" && cmake --build cmake
      cmake/host sky.lua b.pfm]])
    assert.near_vector(0.25, { luar.image(folder.path .. "/b.pfm"):get(0, 0) })
  end)

  it("serves Python", function()
    local output = run(SET_PREFIX
      .. '/usr/bin/python3 "$prefix/share/luar/docs/examples/particles.py" "$prefix/lib/libluar.so"')
    -- The foot of the picture looks 20.7 + 15 degrees down from a height of 4, past the nearest particles.
    assert.is_near(4 / math.sin(math.rad(35.7)), tonumber(output:match("nearest surface (%S+)")), 0.1)
  end)

  it("serves C++", function()
    folder:write("host.cpp", [[
      #include <luar.h>
      int main() {
          luar_error error;
          luar_context *context = luar_open(nullptr, &error);
          luar_close(context);
          return context == nullptr;
      }]])
    run(compile("c++ -std=c++11 -Wall -Wextra -pedantic -Werror host.cpp $(pkg-config --cflags --libs luar)")
      .. "./a.out")
  end)

  it("has a manual page that man finds, and completion that each shell reads", function()
    assert.matches("%-%-samples N", run(SET_PREFIX .. 'MANPATH="$prefix/share/man" man luar'))
    assert.matches("^whitted", run(SET_PREFIX .. [[cd "$prefix/share"
      bash -n bash-completion/completions/luar
      zsh -n zsh/site-functions/_luar
      fish -c 'source fish/vendor_completions.d/luar.fish; complete -C "luar render --mode w"']]))
  end)
end)

describe("make install, from a git URL", function()
  lazy_setup(function()
    make_repository()
    run([[git clone -q "file://$PWD/$release" clone; reuse_objects clone/build build
      make -C clone install PREFIX='~/.local'
      mkdir -p "a stage/usr/bin" "a stage/usr/share/lua"
      make -C clone install PREFIX=/usr DESTDIR="$PWD/a stage"
      mv clone away && rm -rf "$release"]])
  end)
  lazy_teardown(function() folder:close() end)

  check_program_and_module(".local")

  it("keeps DESTDIR out of what it stages", function()
    assert.matches("^prefix=/usr\n", folder:read("a stage/usr/lib/pkgconfig/luar.pc"))
    assert.are.equal("", run([[grep -rlF "$PWD/a stage" "a stage" || true]]))
  end)

  it("drops the files of an older version", function()
    run([[rm away/lua/types/sound.lua; make -C away install PREFIX="$PWD/.local"
      test ! -e .local/share/lua/5.4/luar/types/sound.lua]])
  end)

  it("uninstalls all that it made, and nothing else", function()
    folder:write("a stage/usr/share/luar/scenes/mine.lua", "")
    local left = run([[make -s -C away uninstall PREFIX=/usr DESTDIR="$PWD/a stage"
      make -s -C away uninstall PREFIX="$PWD/.local"
      cd "a stage/usr" && find * | LC_ALL=C sort | xargs]])
    assert.are.equal("bin share share/lua share/luar share/luar/scenes share/luar/scenes/mine.lua\n", left)
    assert.is_nil(folder:list():find(".local", 1, true))
  end)
end)

describe("luarocks make, in the unpacked tarball", function()
  lazy_setup(function()
    unpack_release()
    run([[reuse_objects "$release/build" build && (cd "$release" && rocks make) && rm -r "$release"]])
  end)
  lazy_teardown(function() folder:close() end)

  check_program_and_module("tree")

  it("is removed by luarocks", function()
    assert.are.equal("", run("rocks remove luar >&2 && find tree -type f ! -name manifest"))
  end)
end)

describe("luarocks make, in a checkout", function()
  lazy_setup(function()
    make_repository()
    run([[reuse_objects "$release/build" build
      luarocks config --scope user lua_version 5.4
      (cd "$release" && luarocks make --tree "$HOME/tree")
      rm -rf "$release"]])
  end)
  lazy_teardown(function() folder:close() end)

  check_program_and_module("tree")
end)

describe("luarocks build, from a git URL", function()
  lazy_setup(function()
    make_repository()
    run(([[make -C "$release" dist SOURCE_URL="git+file://$PWD/$release"
      reuse_objects objects "$PWD/objects"
      find objects -type f -exec touch -d tomorrow {} + # newer than the clone that is still to be made
      BUILD="$PWD/objects" rocks build "$release/build/%s"
      rm -rf "$release" objects]]):format(ROCKSPEC))
  end)
  lazy_teardown(function() folder:close() end)

  check_program_and_module("tree")
end)
