/* The encodings of glTF's buffers. Each function gives a string, or nil and the reason. */
#include "bindings/values.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/meshopt.h"

#include <stdint.h>
#include <string.h>

#define DRACO_OWNER "luar.draco_meshes"

/* Padding and white space are passed over. */
static int l_decode_base64(lua_State *L) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int values[UINT8_MAX + 1];
    memset(values, -1, sizeof values);
    for (int i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i;
    size_t length = 0, size = 0;
    const uint8_t *text = (const uint8_t *)luaL_checklstring(L, 1, &length);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, length / 4 * 3 + 3);
    unsigned bits = 0, bit_count = 0;
    for (const uint8_t *at = text; at < text + length; at++) {
        if (*at == '=' || *at <= ' ') continue;
        if (values[*at] < 0) return luar_push_failure(L, &(luar_error){"its data is not base64"});
        bits = bits << 6 | (unsigned)values[*at];
        bit_count += 6;
        if (bit_count >= 8) bytes[size++] = (char)(bits >> (bit_count -= 8));
    }
    luaL_pushresultsize(&buffer, size);
    return 1;
}

/* Takes the bytes, count, stride, mode and filter. */
static int l_decode_meshopt(lua_State *L) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    luar_meshopt_view view = {.count = (uint32_t)luaL_checkinteger(L, 2),
                              .stride = (uint16_t)luaL_checkinteger(L, 3),
                              .mode = (luar_meshopt_mode)luaL_checkoption(L, 4, NULL, modes),
                              .filter = (luar_meshopt_filter)luaL_checkoption(L, 5, NULL, filters)};
    view.bytes = (const unsigned char *)luaL_checklstring(L, 1, &view.size);
    luaL_Buffer buffer;
    char *decoded = luaL_buffinitsize(L, &buffer, view.count * view.stride);
    luar_error error;
    if (!luar_meshopt_decode(&view, decoded, &error)) return luar_push_failure(L, &error);
    luaL_pushresultsize(&buffer, view.count * view.stride);
    return 1;
}

static int l_free_draco_meshes(lua_State *L) {
    luar_draco_meshes *meshes = luaL_checkudata(L, 1, DRACO_OWNER);
    luar_free(meshes->items);
    *meshes = (luar_draco_meshes){0};
    return 0;
}

/* Takes a list of streams, and gives their meshes as luar_draco_decode does. */
static int l_decode_draco(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luar_draco_stream *streams = lua_newuserdatauv(L, count * sizeof *streams, 0);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)i + 1) == LUA_TSTRING, 1, "not a list of strings");
        streams[i].bytes = lua_tolstring(L, -1, &streams[i].size);
    }
    luar_draco_meshes *meshes = luar_new_object(L, DRACO_OWNER, sizeof *meshes, 0);
    lua_toclose(L, -1);
    luar_error error;
    if (!luar_draco_decode(streams, count, meshes, &error)) return luar_push_failure(L, &error);
    lua_pushlstring(L, meshes->items, meshes->count);
    return 1;
}

void luar_bind_codecs(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode_base64", l_decode_base64},
                                         {"decode_meshopt", l_decode_meshopt},
                                         {"decode_draco", l_decode_draco},
                                         {NULL, NULL}};
    luar_define_class(
        L, DRACO_OWNER, NULL,
        (const luaL_Reg[]){{"__close", l_free_draco_meshes}, {"__gc", l_free_draco_meshes}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
