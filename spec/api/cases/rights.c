#include "case.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool exists(const char *path) { return access(path, F_OK) == 0; }

static const luar_render_def SMALL = {.width = 4, .height = 4, .mode = "flat"};

CASE(lets_scenes_change_nothing_unless_they_are_trusted) {
    static const char *const attempts[] = {"io.open('new.png', 'w'):close()", "os.execute('touch new.png')",
                                           "scene:render{ size = {2, 2} }:save('new.png')"};
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) {
        reopen((luar_settings){0});
        FAILS(load(attempts[i]), "needs luar_settings.trusted");
        CHECK(!exists("new.png"));
        reopen((luar_settings){.trusted = true});
        CHECK(load(attempts[i]) && unlink("new.png") == 0);
    }
}

static bool save(void *user, const luar_value *arguments, int count, luar_value *result, luar_error *why) {
    (void)user, (void)arguments, (void)count, (void)result;
    return luar_save(context, "by_host.png", why);
}

CASE(keeps_the_hosts_right_to_save_and_gives_it_to_no_script) {
    CHECK(luar_register(context, "save", save, NULL, &error));
    CHECK(load("function write() io.open('new', 'w') end scene.update = write function ask() save() end"));
    FAILS(luar_call(context, "write", NULL, 0, NULL, &error), "trusted");
    FAILS(luar_step(context, 1, &error), "trusted");
    CHECK(luar_render(context, &SMALL, NULL, &error) && luar_call(context, "ask", NULL, 0, NULL, &error));
    CHECK(exists("by_host.png") && !exists("new"));
    CHECK(mkfifo("pipe", S_IRWXU) == 0);
    FAILS(load("assert(io.open('pipe'))"), "pipes and devices");
}

CASE(shares_globals_with_the_host_through_luar_lua) {
    lua_State *L = luar_lua(context);
    CHECK(luaL_dostring(L, "given = 3") == LUA_OK && load("taken = given + 1"));
    CHECK(lua_getglobal(L, "taken") == LUA_TNUMBER && lua_tointeger(L, -1) == 4);
}

CASE(trusts_the_hosts_own_state) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    FAILS(luar_open(&(luar_settings){.lua = L, .read_root = "."}, &error), "read_root cannot");
    reopen((luar_settings){.lua = L});
    CHECK(load("io.open('new', 'w'):close()") && exists("new"));
    reopen((luar_settings){0});
    lua_close(L);
}

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void make_root(void) {
    CHECK(mkdir("root", S_IRWXU) == 0 && mkdir("root2", S_IRWXU) == 0);
    write_file("root/a.lua", "return require('luar').sphere()");
    write_file("root2/a.lua", "return require('luar').sphere()");
    write_file("root2/a.obj", TRIANGLE);
    write_file("root2/a.ppm", "P6 1 1 255 abc");
    write_file("root2/a.csv", "1,2,3\n");
    CHECK(symlink("../root2", "root/out") == 0 && symlink("a.lua", "root/in.lua") == 0);
    reopen((luar_settings){.read_root = "root"});
}

CASE(reads_only_within_the_read_root) {
    make_root();
    CHECK(luar_load_file(context, "root/a.lua", &error) && luar_load_file(context, "root/in.lua", &error));
    CHECK(load("assert(io.open('a.lua')) require 'a' dofile '../root/a.lua' assert(not os.getenv('PATH'))"));
    CHECK(luar_render(context, &SMALL, NULL, &error) && luar_save(context, "outside.png", &error));
    FAILS(luar_load_file(context, "root2/a.lua", &error), "read_root");
    static const char *const attempts[] = {"assert(io.open('../root2/a.lua'))",
                                           "assert(io.open('out/a.lua'))",
                                           "assert(io.open('out/missing'))",
                                           "io.lines('out/a.lua')",
                                           "io.input('out/a.lua')",
                                           "dofile('out/a.lua')",
                                           "assert(loadfile('out/a.lua'))",
                                           "luar.load('out/a.obj')",
                                           "luar.load('out/a.csv')",
                                           "luar.load('out/a.gltf')",
                                           "luar.load_scene('out/a.lua')",
                                           "luar.image('out/a.ppm')",
                                           "require('luar.boxels').read('out/a.csv')"};
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) FAILS(load(attempts[i]), "read_root");
    FAILS(load("require 'out.a'"), "not found");
    FAILS(load("package.path = 'root2/?.lua' assert(package.searchpath('a', package.path))"), "no file");
    FAILS(load("io.read()"), "standard input");
    FAILS(luar_open(&(luar_settings){.read_root = "missing"}, &error), "must be a folder");
    FAILS(luar_open(&(luar_settings){.read_root = "root", .trusted = true}, &error), "read_root cannot");
}

static bool load_gltf_with(const char *buffer) {
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"uri\":\"%s\",\"byteLength\":36}]}",
        buffer);
    write_file("root/a.gltf", text);
    return luar_load_file(context, "root/a.gltf", &error);
}

static float red_of_triangle(void) {
    float rgba[4 * 4 * 4];
    CHECK(load("scene:add(luar.load('a.obj'):scale(99):translate(-9, -9, 0))"));
    CHECK(luar_render(context, &(luar_render_def){.width = 4, .height = 4, .pass = "albedo"}, rgba, &error));
    return rgba[0];
}

CASE(confines_the_files_that_models_refer_to) {
    make_root();
    FILE *file = fopen("root2/a.bin", "wb");
    CHECK(file && fwrite((const float[9]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36, 1, file) == 1 && fclose(file) == 0);
    CHECK(link("root2/a.bin", "root/b.bin") == 0);
    CHECK(load_gltf_with("b.bin") && !load_gltf_with("../root2/a.bin") && !load_gltf_with("out/a.bin"));
    write_file("root2/a.mtl", "newmtl m\nKd 0.125 0 0\n");
    write_file("root/a.obj", "mtllib out/a.mtl\nusemtl m\n" TRIANGLE);
    CHECK(fabs(red_of_triangle() - 0.125) > 0.05);

    reopen((luar_settings){0});
    CHECK(load_gltf_with("../root2/a.bin") && chdir("root") == 0);
    NEAR(red_of_triangle(), 0.125);
}
