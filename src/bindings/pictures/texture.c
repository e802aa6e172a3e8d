/* Images as functions use them: read from files or from numbers, sampled and filtered. */
#include "bindings/data/rows.h"
#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"
#include "formats/images/decode.h"
#include "render/film/image_filter.h"
#include "tape/code.h"

static int option_field(lua_State *L, const char *name, const char *const options[]) {
    lua_getfield(L, -1, name);
    int option = luaL_checkoption(L, -1, options[0], options);
    lua_pop(L, 1);
    return option;
}

static bool boolean_field(lua_State *L, const char *name, bool otherwise) {
    bool value = lua_getfield(L, -1, name) == LUA_TNIL ? otherwise : lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

enum { REQUESTS = 1, FILES, ANCHORS, RESULTS }; /* the stack while images are decoded */

/* From the options on top of the stack. */
static luar_texture_mode read_mode(lua_State *L) {
    static const char *const wraps[] = {
        [LUAR_WRAP_REPEAT] = "repeat", [LUAR_WRAP_CLAMP] = "clamp", [LUAR_WRAP_MIRROR] = "mirror", NULL};
    luaL_checktype(L, -1, LUA_TTABLE);
    return (luar_texture_mode){option_field(L, "wrap", wraps), option_field(L, "wrap_v", wraps),
                               option_field(L, "filter", (const char *const[]){"linear", "nearest", NULL}),
                               !boolean_field(L, "mipmaps", true)};
}

/* Reads the request on top of the stack, and replaces it with an empty image. */
static luar_image_file take_request(lua_State *L) {
    luar_texture_mode mode = read_mode(L);
    luar_image_file file = {.is_linear = boolean_field(L, "linear", false),
                            .ignores_metadata = !boolean_field(L, "metadata", true)};
    lua_getfield(L, -1, "layer");
    file.layer = luaL_optstring(L, -1, NULL);
    lua_rawsetp(L, ANCHORS, file.layer);
    lua_getfield(L, -1, "bytes");
    luaL_checktype(L, -1, LUA_TSTRING);
    file.bytes = lua_tolstring(L, -1, &file.size);
    lua_rawsetp(L, ANCHORS, file.bytes);
    lua_pop(L, 1);
    file.decoded = luar_new_empty_image(L);
    file.decoded->texture.mode = mode;
    return file;
}

/* Takes a list of requests: luar.image's options, checked, with a file's `bytes`. Gives a list that has for
 * each an image, or else the reason why not. */
static int l_decode_images(lua_State *L) {
    luaL_checktype(L, REQUESTS, LUA_TTABLE);
    lua_settop(L, REQUESTS);
    size_t count = lua_rawlen(L, REQUESTS), bytes = 0;
    luar_image_file *files = lua_newuserdatauv(L, count * sizeof *files, 0);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, REQUESTS, (lua_Integer)i + 1);
        files[i] = take_request(L);
        lua_rawseti(L, RESULTS, (lua_Integer)i + 1);
    }
    luar_decode_images(files, count, luar_default_effort(L).threads);
    for (size_t i = 0; i < count; i++) {
        /* A damaged texture may be left out, but running out of memory must raise. */
        if (files[i].lacked_memory) luar_raise(L, "out of memory for an image");
        if (files[i].failed) {
            luar_decoded_image_free(files[i].decoded);
            lua_pushstring(L, files[i].error.message);
            lua_rawseti(L, RESULTS, (lua_Integer)i + 1);
        } else {
            const luar_texture *texture = luar_decoded_image_texture(files[i].decoded);
            bytes += image_pixel_count(&files[i].decoded->image) * texel_size(&texture->texels);
        }
    }
    luar_count_memory(L, bytes);
    return 1;
}

/* Spreads pixels of fewer channels, which lie at the start of the image's floats, over all four. */
static void widen_to_rgba(const luar_image *image, size_t channels) {
    for (size_t i = image_pixel_count(image); channels < 4 && i-- > 0;) {
        const float *from = image->rgba + channels * i;
        size_t step = channels / 3;
        float pixel[4] = {from[0], from[step], from[2 * step], channels == 2 ? from[1] : 1};
        memcpy(image->rgba + 4 * i, pixel, sizeof pixel);
    }
}

/* Takes luar.image's options, checked, with `width`, `height` and `pixels`. */
static int l_image_of_pixels(lua_State *L) {
    luar_texture_mode mode = read_mode(L);
    bool is_linear = boolean_field(L, "linear", false);
    int width = (int)luar_get_integer(L, 1, "width", 0, 1, LUAR_MAX_IMAGE_SIDE),
        height = (int)luar_get_integer(L, 1, "height", 0, 1, LUAR_MAX_IMAGE_SIDE);
    luar_rows pixels = luar_open_numbers(L, 1, "luar.image", "pixels", luar_read_number);
    size_t count = (size_t)width * (size_t)height, channels = pixels.count / count;
    if (channels < 1 || channels > 4 || pixels.count % count != 0)
        luar_raise(L, "luar.image: pixels must have 1, 2, 3 or 4 numbers for each of %d x %d, got %I", width,
                   height, (lua_Integer)pixels.count);
    if (pixels.array && pixels.array->type == LUAR_UINT8) {
        luar_count_memory(L, pixels.count);
        luar_texture codes = {.width = width,
                              .height = height,
                              .texels = {pixels.array->data, LUAR_TEXEL_BYTE, .channels = (int)channels}};
        if (!luar_decoded_image_copy(luar_new_empty_image(L), &codes, is_linear))
            luar_raise(L, "out of memory for an image");
    } else {
        luar_image *image = luar_new_image(L, width, height);
        luar_read_floats(L, &pixels, image->rgba);
        widen_to_rgba(image, channels);
    }
    luar_check_texture(L, -1)->mode = mode;
    return 1;
}

static int l_sample(lua_State *L) {
    const luar_texture *texture = luar_check_texture(L, 1);
    float place[3] = {LUAR_MASK_TRUE, (float)luaL_checknumber(L, 2), (float)luaL_checknumber(L, 3)}, rgba[4];
    luar_operate(LUAR_OP_sample, (struct luar_tape_resource){.texture = texture}, place, rgba);
    luar_push_vec3(L, vec3(rgba[0], rgba[1], rgba[2]));
    lua_pushnumber(L, rgba[3]);
    return 2;
}

static int l_is_image_opaque(lua_State *L) {
    const luar_texture *texture = luar_check_texture(L, 1);
    const luar_texels *texels = &texture->texels;
    size_t count = texels_have_alpha(texels) ? (size_t)texture->width * (size_t)texture->height : 0, i = 0;
    while (i < count && texel_channel(texels, i, texels->channels - 1) >= 1) i++;
    lua_pushboolean(L, i == count);
    return 1;
}

/* Gives the image as it would be if it had been read with `linear`. */
static int l_image_as_data(lua_State *L) {
    const luar_texture *texture = luar_check_texture(L, 1);
    lua_settop(L, 1);
    if (!texture->texels.is_srgb) return 1;
    luar_decoded_image *data = luar_new_empty_image(L);
    if (!luar_decoded_image_copy(data, texture, true)) luar_raise(L, "out of memory for an image");
    luar_count_memory(L, image_pixel_count(&data->image) * texel_size(&texture->texels));
    return 1;
}

static int l_filter(lua_State *L) {
    const luar_image *from = luar_check_image(L, 1);
    if (!lua_isfunction(L, 2)) luar_raise_wrong_value(L, "image:filter", "the argument", "a function", 2);
    luar_push_new_program(L, 2, "filter");
    const luar_program *program = luar_fresh_program(L, -1);
    luar_effort effort = luar_default_effort(L);
    luar_image *to = luar_new_image(L, from->width, from->height);
    luar_error error;
    if (luar_filter_image(program->tape, from, to, effort, &error)) return 1;
    luar_raise_as_is(L, error.message);
}

void luar_bind_texture(lua_State *L) {
    luar_set_function(L, "decode_images", l_decode_images);
    luar_set_function(L, "image_of_pixels", l_image_of_pixels);
    luar_set_function(L, "is_image_opaque", l_is_image_opaque);
    luar_set_function(L, "image_as_data", l_image_as_data);
    lua_getfield(L, -1, "image_methods");
    luaL_setfuncs(L, (const luaL_Reg[]){{"sample", l_sample}, {"filter", l_filter}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}
