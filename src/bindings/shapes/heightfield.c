/* luar.heightfield. Its heights come from a function, an image or a list. */
#include "shapes/heightfield/heightfield.h"
#include "bindings/data/rows.h"
#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "tape/voxels/voxel_grid.h"

#define WHAT "luar.heightfield"
#define HEIGHTS "luar.heights"

enum { DEFAULT_RESOLUTION = 513 }; /* odd, so that there is a sample at the origin */

static const char *read_height(lua_State *L, int index, void *out) {
    bool good = lua_isfunction(L, index) || luar_is_image(L, index) || !luar_read_list(L, index, out);
    return good ? NULL : "a function of x and z, an image, a flat list of numbers or an array";
}

static const char *read_size(lua_State *L, int index, void *out) {
    double *pair = out;
    bool is_list = lua_istable(L, index) && lua_rawlen(L, index) == 2, good = true;
    for (int k = 0; k < 2; k++) {
        if (is_list)
            lua_rawgeti(L, index, k + 1);
        else
            lua_pushvalue(L, index);
        good &= !luar_read_positive(L, -1, &pair[k]);
        lua_pop(L, 1);
    }
    return good ? NULL : "two positive numbers {x, z}, or one";
}

static const char *read_resolution(lua_State *L, int index, void *out) {
    const double *pair = out;
    bool good = !read_size(L, index, out) && pair[0] == floor(pair[0]) && pair[1] == floor(pair[1]);
    return good ? NULL : "two whole numbers {nx, nz}, or one";
}

/* The mean of its colours. Codes are data, however the image was opened. */
static float height_of_texel(const luar_texture *image, int x, int y) {
    const luar_texels *texels = &image->texels;
    size_t texel = (size_t)y * (size_t)image->width + (size_t)x;
    int colors = texels->channels < 3 ? 1 : 3;
    float sum = 0;
    for (int channel = 0; channel < colors; channel++)
        sum += texels->is_srgb ? (float)texel_code(texels, texel, channel) / (float)largest_code(texels->type)
                               : texel_channel(texels, texel, channel);
    return sum / (float)colors;
}

/* The corner samples lie on the corner pixels. */
static float height_in_image(const luar_texture *image, const int counts[2], int x, int z) {
    if (image->width == counts[0] && image->height == counts[1]) return height_of_texel(image, x, z);
    double across = (double)x * (image->width - 1) / (counts[0] - 1),
           down = (double)z * (image->height - 1) / (counts[1] - 1), sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)across + corner % 2, row = (int)down + corner / 2;
        double weight = (1 - fabs(across - column)) * (1 - fabs(down - row));
        if (weight > 0) sum += weight * height_of_texel(image, column, row);
    }
    return (float)sum;
}

static void evaluate(lua_State *L, int function, const double size[2], luar_heights *heights) {
    luar_push_new_program(L, function, "height");
    const luar_program *program = luar_fresh_program(L, -1);
    luar_voxels samples = {
        heights->samples, {heights->counts[0], 1, heights->counts[1]}, LUAR_VOXEL_FLOAT, 0};
    luar_effort effort = luar_default_effort(L);
    luar_error error;
    if (!luar_evaluate_voxels(&samples, box_around(vec3_all(0), vec3(size[0] / 2, 0, size[1] / 2)),
                              program->tape, effort.isa, effort.threads, &error))
        luar_raise_as_is(L, error.message);
    lua_pop(L, 1);
}

/* A resolution of zeros was not given. */
static void read_samples(lua_State *L, const double size[2], double resolution[2], luar_heights *heights) {
    luar_rows list = luar_open_numbers(L, 1, WHAT, "height", luar_read_number);
    const luar_texture *image = luar_is_image(L, list.index) ? luar_check_texture(L, list.index) : NULL;
    if (resolution[0] == 0) {
        if (list.given) luar_raise(L, WHAT ": a list of heights needs a resolution");
        resolution[0] = image ? fmax(image->width, 2) : DEFAULT_RESOLUTION;
        resolution[1] = image ? fmax(image->height, 2) : DEFAULT_RESOLUTION;
    }
    luar_error error;
    if (!luar_heights_allocate(heights, resolution, &error)) luar_raise(L, WHAT ": %s", error.message);
    size_t count = (size_t)heights->counts[0] * (size_t)heights->counts[1];
    if (list.given && list.count != count)
        luar_raise(L, WHAT ": height has %I numbers, but resolution calls for %I", (lua_Integer)list.count,
                   (lua_Integer)count);
    if (list.given) luar_read_floats(L, &list, heights->samples);
    float *sample = heights->samples;
    for (int z = 0; image && z < heights->counts[1]; z++)
        for (int x = 0; x < heights->counts[0]; x++)
            *sample++ = height_in_image(image, heights->counts, x, z);
    if (!list.given && !image) evaluate(L, list.index, size, heights);
    luar_count_memory(L, count * sizeof *heights->samples);
    lua_pop(L, 1);
}

static int l_heightfield(lua_State *L) {
    double size[2] = {1, 1}, resolution[2] = {0, 0}, scale = 1, base = NAN;
    luar_read_fields(L, WHAT,
                     (const luar_field_rule[]){{"height", read_height, NULL, true},
                                               {"size", read_size, size, false},
                                               {"resolution", read_resolution, resolution, false},
                                               {"scale", luar_read_number, &scale, false},
                                               {"base", luar_read_number, &base, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_heightfield *field = luar_new_shape(L, sizeof *field, LUAR_ANCHOR_CONTENTS);
    field->shape = (luar_shape){.kind = LUAR_SHAPE_HEIGHTFIELD, .material = luar_take_material(L)};
    field->heights = luar_new_object(L, HEIGHTS, sizeof *field->heights, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    read_samples(L, size, resolution, field->heights);
    luar_error error;
    if (!luar_heights_finish(field->heights, size, scale, base, &error))
        luar_raise(L, WHAT ": %s", error.message);
    return luar_finish_shape(L, WHAT);
}

static int l_free(lua_State *L) {
    luar_heights_free(luaL_checkudata(L, 1, HEIGHTS));
    return 0;
}

void luar_bind_heightfield(lua_State *L) {
    luar_define_class(L, HEIGHTS, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "heightfield", l_heightfield);
}
