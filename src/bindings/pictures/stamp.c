/* Lays colours over a copy of an image, through masks. */
#include "bindings/pictures/image.h"
#include "bindings/screen/canvas.h"
#include "bindings/values.h"

#include <string.h>

/* Neither colour is premultiplied. */
static void lay_over(float pixel[4], luar_vec3 color, float coverage) {
    float under = pixel[3] * (1 - coverage), alpha = coverage + under;
    for (int i = 0; i < 3; i++) pixel[i] = ((float)color.axis[i] * coverage + pixel[i] * under) / alpha;
    pixel[3] = alpha;
}

/* The table on top of the stack has a `mask`, a frame whose red is the coverage; its `left` and `top`; and a
 * `color`. */
static void stamp(lua_State *L, luar_image *image) {
    int table = lua_gettop(L);
    luar_vec3 color = {0};
    luar_get_field(L, table, "image:text", "color", luar_read_color, &color);
    lua_Integer left = luar_get_integer(L, table, "left", 0, INT32_MIN, INT32_MAX);
    lua_Integer top = luar_get_integer(L, table, "top", 0, INT32_MIN, INT32_MAX);
    lua_getfield(L, table, "mask");
    const luar_frame *mask = luar_check_frame(L, lua_gettop(L));
    for (lua_Integer y = top < 0 ? 0 : top; y < top + mask->height && y < image->height; y++) {
        for (lua_Integer x = left < 0 ? 0 : left; x < left + mask->width && x < image->width; x++) {
            uint8_t coverage = mask->rgba[4 * ((y - top) * mask->width + x - left)];
            if (coverage > 0)
                lay_over(&image->rgba[4 * (y * image->width + x)], color, (float)coverage / 255);
        }
    }
}

/* Takes an image and a list of stamps. */
static int l_stamp(lua_State *L) {
    const luar_image *original = luar_check_image(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    luar_image *copy = luar_new_image(L, original->width, original->height);
    memcpy(copy->rgba, original->rgba, image_pixel_count(original) * sizeof(float[4]));
    copy->tone_map = original->tone_map;
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TTABLE; i++, lua_settop(L, 3)) stamp(L, copy);
    lua_settop(L, 3);
    return 1;
}

void luar_bind_stamp(lua_State *L) { luar_set_function(L, "stamp", l_stamp); }
