/* A libFuzzer target for the whole glTF reader. Most of that is Lua, so its lines count as coverage too. A
 * file must load, move and get its BVH, or else be refused by name. Run it from the project's root. */
#include "bindings/core.h"

#include <lualib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TRY_FILE[] = "package.path = 'lua/?.lua;lua/?/init.lua'\n"
                               "warn = function() end\n"
                               "local luar, path = require 'luar', os.tmpname()\n"
                               "local function try(name)\n"
                               "  local scene = luar.load_scene(name)\n"
                               "  scene:step(0.3)\n"
                               "  scene:raycast({ 0, 0, 9 }, { 0, 0, -1 })\n"
                               "end\n"
                               "os.remove(path)\n"
                               "path = path .. '.glb'\n"
                               "return function(bytes)\n"
                               "  io.open(path, 'wb'):write(bytes):close()\n"
                               "  local is_drawn, problem = pcall(try, path)\n"
                               "  os.remove(path)\n"
                               "  assert(is_drawn or problem:find(path, 1, true), problem)\n"
                               "end\n";

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 14];

static void count_line(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    if (!strstr(frame->short_src, "gltf")) return;
    size_t hash = (size_t)frame->currentline;
    for (const char *letter = frame->short_src; *letter; letter++) hash = 31 * hash + (uint8_t)*letter;
    line_counts[hash % sizeof line_counts]++;
}

static void require_success(lua_State *L, int status) {
    if (status == LUA_OK) return;
    (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        luaL_requiref(L, "luar.core", luaopen_luar_core, 0);
        require_success(L, luaL_dostring(L, TRY_FILE));
        lua_sethook(L, count_line, LUA_MASKLINE, 0);
    }
    lua_pushvalue(L, -1);
    lua_pushlstring(L, (const char *)bytes, size);
    require_success(L, lua_pcall(L, 1, 0, 0));
    return 0;
}
