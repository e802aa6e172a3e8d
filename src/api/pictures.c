/* Rendering, and handing the picture over. */
#include "api/context.h"

#include "base/workers.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"

#include <string.h>

enum { BAND_PIXELS = 1 << 18 };

luar_render_def luar_render_defaults(void) { return (luar_render_def){.width = 1280, .height = 720}; }

typedef struct rendering {
    const luar_render_def *def;
    float *rgba;
    const luar_pass_buffer *passes;
    size_t pass_count;
} rendering;

/* Its upvalue is a copy of the def. */
static int report_progress(lua_State *L) {
    const luar_render_def *def = lua_touserdata(L, lua_upvalueindex(1));
    luar_context *context = luar_context_of(L);
    context->reporting = true;
    bool goes_on = !def->progress || def->progress(def->user, lua_tonumber(L, 1));
    context->reporting = false;
    lua_pushboolean(L, goes_on && !context->cancel_wanted);
    return 1;
}

static void set_if_true(lua_State *L, const char *name, bool value) {
    if (value) luar_set_boolean(L, name, true);
}

static void push_options(lua_State *L, const luar_render_def *def) {
    lua_newtable(L);
    lua_createtable(L, 2, 0);
    lua_pushinteger(L, def->width);
    lua_rawseti(L, -2, 1);
    lua_pushinteger(L, def->height);
    lua_rawseti(L, -2, 2);
    lua_setfield(L, -2, "size");
    luar_set_string(L, "mode", def->mode);
    luar_set_string(L, "pass", def->pass);
    luar_set_string(L, "tone_map", def->tone_map);
    if (def->samples != 0) luar_set_integer(L, "samples", def->samples);
    if (def->depth != 0) luar_set_integer(L, "depth", def->depth);
    if (def->seed != 0) luar_set_integer(L, "seed", def->seed);
    if (def->frame != 0) luar_set_integer(L, "frame", def->frame);
    if (def->shutter != 0) luar_set_number(L, "shutter", def->shutter);
    if (def->seconds != 0) luar_set_number(L, "time", def->seconds);
    if (def->exposure != 0) luar_set_number(L, "exposure", def->exposure);
    set_if_true(L, "transparent", def->transparent);
    set_if_true(L, "denoise", def->denoise);
    if (def->denoise_fast) luar_set_string(L, "denoise", "fast");
    *(luar_render_def *)lua_newuserdatauv(L, sizeof *def, 0) = *def;
    lua_pushcclosure(L, report_progress, 1);
    lua_setfield(L, -2, "progress");
}

static void copy_pixels(lua_State *L, int index, const luar_render_def *def, float *rgba) {
    const luar_image *image = luar_check_image(L, index);
    if (image->width != def->width || image->height != def->height)
        luar_raise(L, "luar_render: the script has changed the picture's size");
    if (rgba) memcpy(rgba, image->rgba, image_pixel_count(image) * sizeof(float[4]));
}

static void push_pass_names(lua_State *L, const rendering *r) {
    if (r->pass_count > 0) luar_require(L, r->passes, "luar_render_passes", "passes");
    lua_newtable(L);
    for (size_t i = 0; i < r->pass_count; i++) {
        luar_require(L, r->passes[i].pass, "luar_render_passes", "the name of a pass");
        lua_pushstring(L, r->passes[i].pass);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void render(lua_State *L, luar_context *context, void *data) {
    const rendering *r = data;
    luar_require(L, r->def, "luar_render", "def");
    push_options(L, r->def);
    lua_pushboolean(L, r->def->refine);
    push_pass_names(L, r);
    luar_call_session(L, context, "render", 3, 3);
    copy_pixels(L, 1, r->def, r->rgba);
    if (lua_toboolean(L, 2)) luar_raise_cancelled(L, context);
    for (size_t i = 0; i < r->pass_count; i++) {
        lua_getfield(L, 3, r->passes[i].pass);
        copy_pixels(L, lua_gettop(L), r->def, r->passes[i].rgba);
        lua_pop(L, 1);
    }
}

bool luar_render(luar_context *context, const luar_render_def *def, float *rgba, luar_error *error) {
    return luar_render_passes(context, def, rgba, NULL, 0, error);
}

bool luar_render_passes(luar_context *context, const luar_render_def *def, float *rgba,
                        const luar_pass_buffer *passes, size_t count, luar_error *error) {
    return luar_perform_cancellable(context, render, &(rendering){def, rgba, passes, count}, error);
}

static void count_samples(lua_State *L, luar_context *context, void *samples) {
    luar_push_anchor(L, context, LUAR_SESSION);
    lua_getfield(L, -1, "samples");
    *(int *)samples = (int)lua_tointeger(L, -1);
}

int luar_refined_samples(luar_context *context) {
    int samples = 0;
    luar_perform(context, count_samples, &samples, NULL);
    return samples;
}

typedef struct texture {
    uint8_t *pixels;
    size_t pitch, band_rows;
    const luar_image *image;
    luar_isa isa;
} texture;

static bool show_band(void *context, size_t band, int worker) {
    (void)worker;
    const texture *t = context;
    size_t width = (size_t)t->image->width, height = (size_t)t->image->height;
    for (size_t y = band * t->band_rows; y < (band + 1) * t->band_rows && y < height; y++)
        luar_image_span_to_bytes(t->image, y * width, width, 4, t->pixels + y * t->pitch, t->isa);
    return true;
}

static void read_srgb(lua_State *L, luar_context *context, void *data) {
    texture *t = data;
    luar_require(L, t->pixels, "luar_read_srgb", "pixels");
    luar_call_session(L, context, "picture", 0, 1);
    t->image = luar_check_image(L, 1);
    if (t->pitch < 4 * (size_t)t->image->width)
        luar_raise(L, "luar_read_srgb: the pitch must be at least %d bytes", 4 * t->image->width);
    luar_effort effort = luar_default_effort(L);
    t->isa = effort.isa;
    t->band_rows = BAND_PIXELS / (size_t)t->image->width;
    luar_run_jobs(show_band, t, ((size_t)t->image->height + t->band_rows - 1) / t->band_rows, effort.threads);
}

bool luar_read_srgb(luar_context *context, void *pixels, size_t pitch, luar_error *error) {
    return luar_perform(context, read_srgb, &(texture){.pixels = pixels, .pitch = pitch}, error);
}

static void save(lua_State *L, luar_context *context, void *path) {
    lua_pushstring(L, *(const char **)path);
    luar_call_session(L, context, "save", 1, 0);
}

bool luar_save(luar_context *context, const char *path, luar_error *error) {
    return luar_perform(context, save, (void *)&path, error);
}
