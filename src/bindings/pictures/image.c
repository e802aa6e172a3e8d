#include "bindings/pictures/image.h"

#include "base/memory.h"
#include "bindings/files/paths.h"
#include "bindings/system.h"
#include "formats/srgb.h"

#include <string.h>

#define IMAGE "luar.image"

luar_decoded_image *luar_new_empty_image(lua_State *L) {
    return luar_new_object(L, IMAGE, sizeof(luar_decoded_image), 0);
}

luar_image *luar_new_image(lua_State *L, int width, int height) {
    luar_image *image = &luar_new_empty_image(L)->image;
    *image = (luar_image){.width = width, .height = height};
    luar_count_memory(L, image_pixel_count(image) * sizeof(float[4]));
    image->rgba = luar_allocate(image_pixel_count(image), sizeof(float[4]));
    if (!image->rgba) luar_raise(L, "out of memory for a picture of %d x %d", width, height);
    return image;
}

luar_image *luar_push_result_image(lua_State *L, int index, const luar_image *from) {
    lua_settop(L, index);
    luar_image *to = lua_isnil(L, index) ? NULL : (luar_image *)luar_check_image(L, index);
    if (!to || to->width != from->width || to->height != from->height)
        to = luar_new_image(L, from->width, from->height);
    to->tone_map = from->tone_map;
    return to;
}

bool luar_is_image(lua_State *L, int index) { return luaL_testudata(L, index, IMAGE); }

static luar_decoded_image *check_decoded(lua_State *L, int index) {
    luar_decoded_image *decoded = luaL_checkudata(L, index, IMAGE);
    if (!decoded->image.rgba && !decoded->texture.texels.values)
        luar_raise(L, "the image has been collected");
    return decoded;
}

const luar_image *luar_check_image(lua_State *L, int index) {
    luar_decoded_image *decoded = check_decoded(L, index);
    luar_error error;
    if (!luar_decoded_image_expand(decoded, &error)) luar_raise(L, "%s", error.message);
    return &decoded->image;
}

luar_texture *luar_check_texture(lua_State *L, int index) {
    return luar_decoded_image_texture(check_decoded(L, index));
}

static int l_free(lua_State *L) {
    luar_decoded_image_free(luaL_checkudata(L, 1, IMAGE));
    return 0;
}

size_t luar_check_coordinate(lua_State *L, int index, const char *what, const char *name, int size) {
    int whole = 0;
    lua_Integer value = lua_tointegerx(L, index, &whole);
    if (whole && value >= 0 && value < size) return (size_t)value;
    lua_settop(L, index);
    luar_raise_wrong_value(L, what, name, lua_pushfstring(L, "a whole number from 0 to %d", size - 1), index);
}

static int l_get(lua_State *L) {
    const luar_texture *image = luar_check_texture(L, 1);
    size_t x = luar_check_coordinate(L, 2, "image:get", "x", image->width),
           y = luar_check_coordinate(L, 3, "image:get", "y", image->height);
    float pixel[4];
    texel_rgba(&image->texels, y * (size_t)image->width + x, pixel);
    for (int i = 0; i < 4; i++) lua_pushnumber(L, pixel[i]);
    return 4;
}

static int l_pixels(lua_State *L) {
    const luar_image *image = luar_check_image(L, 1);
    lua_pushlstring(L, (const char *)image->rgba, image_pixel_count(image) * sizeof(float[4]));
    return 1;
}

luar_tone_map luar_check_tone_map(lua_State *L, int index, luar_tone_map tone_map) {
    if (tone_map.kind > LUAR_TONE_MAP_RAW) return tone_map;
    if (lua_getfield(L, index, "tone_map") != LUA_TNIL)
        tone_map.kind = luaL_checkoption(L, -1, NULL,
                                         (const char *const[]){[LUAR_TONE_MAP_NONE] = "none",
                                                               [LUAR_TONE_MAP_FILMIC] = "filmic",
                                                               [LUAR_TONE_MAP_RAW] = "raw",
                                                               NULL});
    if (lua_getfield(L, index, "exposure") != LUA_TNIL) tone_map.exposure = (float)luaL_checknumber(L, -1);
    lua_pop(L, 2);
    return tone_map;
}

luar_pass luar_check_pass(lua_State *L, int index) {
    static const char *const passes[] = {[LUAR_PASS_PICTURE] = "picture", [LUAR_PASS_DEPTH] = "depth",
                                         [LUAR_PASS_NORMAL] = "normal",   [LUAR_PASS_ALBEDO] = "albedo",
                                         [LUAR_PASS_OBJECT] = "object",   [LUAR_PASS_ELEMENT] = "element",
                                         [LUAR_PASS_GUIDE] = "guide",     NULL};
    lua_getfield(L, index, "pass");
    luar_pass pass = luaL_checkoption(L, -1, NULL, passes);
    lua_pop(L, 1);
    return pass;
}

luar_tone_map luar_tone_map_of_render(lua_State *L, int index, const luar_image *image) {
    switch (luar_check_pass(L, index)) {
    case LUAR_PASS_PICTURE: return luar_check_tone_map(L, index, (luar_tone_map){0});
    case LUAR_PASS_DEPTH: return luar_depth_tone_map(image);
    case LUAR_PASS_NORMAL: return (luar_tone_map){.kind = LUAR_TONE_MAP_NORMALS};
    case LUAR_PASS_ELEMENT:
    case LUAR_PASS_OBJECT: return (luar_tone_map){.kind = LUAR_TONE_MAP_IDS};
    case LUAR_PASS_GUIDE:
    case LUAR_PASS_ALBEDO: break;
    }
    return (luar_tone_map){0};
}

/* Reads the field `layers`, which has images by name. They stay in its table, and the list on the stack. */
static luar_image_layers check_layers(lua_State *L, int options, const luar_image *picture) {
    if (lua_getfield(L, options, "layers") != LUA_TTABLE) return (luar_image_layers){0};
    int table = lua_gettop(L);
    luar_image_layer *items = lua_newuserdatauv(L, LUAR_MAX_LAYERS * sizeof *items, 0);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        size_t length = 0;
        const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tolstring(L, -2, &length) : "";
        if (length == 0 || length > LUAR_LONGEST_LAYER_NAME || strlen(name) < length)
            luar_raise(L, "image:save: layers must have names of 1 to %d bytes, as in { depth = image }",
                       LUAR_LONGEST_LAYER_NAME);
        if (!luar_is_image(L, -1)) luar_raise(L, "image:save: the layer '%s' must be an image", name);
        const luar_image *image = luar_check_image(L, -1);
        if (image->width != picture->width || image->height != picture->height)
            luar_raise(L, "image:save: the layer '%s' is %d x %d, but the picture is %d x %d", name,
                       image->width, image->height, picture->width, picture->height);
        if (count == LUAR_MAX_LAYERS)
            luar_raise(L, "image:save: a file holds at most %d layers", LUAR_MAX_LAYERS);
        items[count++] = (luar_image_layer){name, image};
    }
    return (luar_image_layers){items, count};
}

/* Takes options that luar.image has checked. */
static int l_save(lua_State *L) {
    luar_image image = *luar_check_image(L, 1);
    luaL_checktype(L, 3, LUA_TTABLE);
    image.tone_map = luar_check_tone_map(L, 3, image.tone_map);
    luar_effort effort = luar_check_effort(L, 3);
    luar_error error;
    const char *path = luar_check_path(L, 2, "image:save");
    if (!luar_image_save(&image, check_layers(L, 3, &image), path, effort, &error))
        luar_raise(L, "%s", error.message);
    lua_pushboolean(L, true);
    return 1;
}

static int l_check_image_path(lua_State *L) {
    luar_error error;
    if (!luar_image_check_path(luar_check_path(L, 1, "output"), &error)) luar_raise(L, "%s", error.message);
    return 0;
}

/* Its upvalue holds the methods. */
static int l_index(lua_State *L) {
    const luar_image *image = luaL_checkudata(L, 1, IMAGE);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (strcmp(key, "width") == 0) lua_pushinteger(L, image->width);
    if (strcmp(key, "height") == 0) lua_pushinteger(L, image->height);
    return 1;
}

static void set_srgb_constants(lua_State *L) {
    lua_newtable(L);
    luar_set_number(L, "slope", SRGB_SLOPE);
    luar_set_number(L, "linear_knee", SRGB_LINEAR_KNEE);
    luar_set_number(L, "encoded_knee", SRGB_ENCODED_KNEE);
    luar_set_number(L, "offset", SRGB_OFFSET);
    luar_set_number(L, "scale", SRGB_SCALE);
    luar_set_number(L, "gamma", SRGB_GAMMA);
    lua_setfield(L, -2, "srgb");
}

void luar_bind_image(lua_State *L) {
    static const luaL_Reg methods[] = {{"get", l_get}, {"pixels", l_pixels}, {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"save_image", l_save}, {"check_image_path", l_check_image_path}, {NULL, NULL}};
    luar_define_class(L, IMAGE, methods, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luaL_getmetatable(L, IMAGE);
    lua_getfield(L, -1, "__index");
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "image_methods");
    lua_pushcclosure(L, l_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, functions, 0);
    set_srgb_constants(L);
}
