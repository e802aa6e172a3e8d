/* Turns the job that luar.render has put together into a luar_render_job, and runs it. */
#include "render/render.h"
#include "base/workers.h"
#include "bindings/files/encoder.h"
#include "bindings/files/shard.h"
#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"
#include "bindings/pictures/learning.h"
#include "bindings/pictures/viewport.h"
#include "bindings/progress.h"
#include "bindings/shading/light.h"
#include "bindings/system.h"
#include "bindings/world/world.h"
#include "render/shutter.h"

#define SKY_SURVEY "luar.sky_survey"

enum { WORLD = 1, OPTIONS, CAMERA, LIGHTING }; /* the arguments */

static bool get_field(lua_State *L, int table, const char *name, luar_reader *read, void *out) {
    return luar_get_field(L, table, "scene:render", name, read, out);
}

/* Compiles the field if it is a program, and else gives NULL. */
static const luar_program *get_program(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    const luar_program *program = luar_fresh_program(L, -1);
    lua_pop(L, 1);
    return program;
}

static int get_choice(lua_State *L, const char *name, const char *const *choices) {
    lua_getfield(L, OPTIONS, name);
    int choice = luaL_checkoption(L, -1, NULL, choices);
    lua_pop(L, 1);
    return choice;
}

static void read_aov(lua_State *L, luar_render_job *job) {
    static const char *const aovs[] = {
        [LUAR_AOV_NONE] = "none", [LUAR_AOV_HITS] = "hits", [LUAR_AOV_MOMENTS] = "moments", NULL};
    lua_getfield(L, OPTIONS, "aov");
    job->aov = luaL_checkoption(L, -1, "none", aovs);
    lua_pop(L, 1);
}

static void read_options(lua_State *L, luar_render_job *job) {
    static const char *const modes[] = {
        [LUAR_MODE_FLAT] = "flat", [LUAR_MODE_WHITTED] = "whitted", [LUAR_MODE_PATH] = "path", NULL};
    static const char *const filters[] = {
        [LUAR_FILTER_GAUSSIAN] = "gaussian", [LUAR_FILTER_BOX] = "box", NULL};
    job->mode = get_choice(L, "mode", modes);
    job->pass = luar_check_pass(L, OPTIONS);
    job->width = (int)luar_get_integer(L, OPTIONS, "width", 0, 1, LUAR_MAX_IMAGE_SIDE);
    job->height = (int)luar_get_integer(L, OPTIONS, "height", 0, 1, LUAR_MAX_IMAGE_SIDE);
    job->samples = (int)luar_get_integer(L, OPTIONS, "samples", 0, 0, LUAR_MAX_SAMPLES);
    job->depth = (int)luar_get_integer(L, OPTIONS, "depth", 0, 0, LUAR_MAX_DEPTH);
    if (job->depth == 0) {
        job->depth = job->mode == LUAR_MODE_PATH ? LUAR_DEFAULT_PATH_DEPTH : LUAR_DEFAULT_DEPTH;
        job->free_glass_vertices = LUAR_FREE_GLASS_VERTICES;
    }
    job->filter = get_choice(L, "filter", filters);
    job->instants = (int)luar_get_integer(L, OPTIONS, "instants", 0, 0, LUAR_MOST_INSTANTS);
    job->seed = (uint32_t)luar_get_integer(L, OPTIONS, "seed", 0, 0, UINT32_MAX);
    job->effort = luar_check_effort(L, OPTIONS);
    get_field(L, OPTIONS, "transparent", luar_read_boolean, &job->transparent);
    get_field(L, OPTIONS, "hurried", luar_read_boolean, &job->hurried);
    get_field(L, OPTIONS, "exact", luar_read_boolean, &job->exact);
    get_field(L, OPTIONS, "scene_time", luar_read_number, &job->time);
    get_field(L, OPTIONS, "time", luar_read_positive, &job->seconds);
    get_field(L, OPTIONS, "noise", luar_read_positive, &job->noise);
    if (job->pass == LUAR_PASS_PICTURE) job->tone_map = luar_check_tone_map(L, OPTIONS, (luar_tone_map){0});
    bool caustics = true;
    get_field(L, OPTIONS, "caustics", luar_read_boolean, &caustics);
    job->no_photons = !caustics;
    job->jitter = luar_get_jitter(L, OPTIONS);
    read_aov(L, job);
    job->planned_samples = (int)luar_get_integer(L, OPTIONS, "planned_samples", 1, 1, LUAR_MAX_SAMPLES);
    if (lua_getfield(L, OPTIONS, "learning") != LUA_TNIL) job->learning = luar_check_learning(L, -1);
}

static void read_fog(lua_State *L, luar_fog *fog) {
    if (lua_getfield(L, LIGHTING, "fog") != LUA_TNIL) {
        int table = lua_gettop(L);
        get_field(L, table, "start", luar_read_number, &fog->start);
        get_field(L, table, "range", luar_read_positive, &fog->range);
        fog->has_color = get_field(L, table, "color", luar_read_color, &fog->color);
    }
    lua_pop(L, 1);
}

static void read_surroundings(lua_State *L, luar_render_job *job) {
    job->sky_program = get_program(L, LIGHTING, "sky");
    lua_getfield(L, LIGHTING, "sky_survey");
    if (job->sky_program) job->sky_survey = luaL_checkudata(L, -1, SKY_SURVEY);
    lua_pop(L, 1);
    if (!job->sky_program) get_field(L, LIGHTING, "sky", luar_read_color, &job->sky);
    job->has_ambient = get_field(L, LIGHTING, "ambient", luar_read_color, &job->ambient);
    read_fog(L, &job->fog);
}

/* Leaves their array on the stack. */
/* A walk beneath a surface finds light only by meeting it, so a lamp there must have a size. */
static void size_if_buried(lua_State *L, luar_world *world, luar_effort effort, luar_light *light) {
    if (light->radius > 0 || (light->kind != LUAR_LIGHT_POINT && light->kind != LUAR_LIGHT_SPOT)) return;
    double depth;
    luar_error error;
    if (!luar_world_subsurface_depth(world, light->position, effort, &depth, &error))
        luar_raise(L, "scene:render: %s", error.message);
    light->radius = depth / 2;
}

static void read_lights(lua_State *L, luar_world *world, luar_render_job *job) {
    job->light_count = lua_rawlen(L, LIGHTING);
    luar_light *lights = lua_newuserdatauv(L, job->light_count * sizeof *lights, 0);
    for (size_t i = 0; i < job->light_count; i++) {
        lua_rawgeti(L, LIGHTING, (lua_Integer)i + 1);
        lights[i] = *(luar_light *)luaL_checkudata(L, -1, LUAR_LIGHT_CLASS);
        lua_pop(L, 1);
        if (job->mode == LUAR_MODE_PATH) size_if_buried(L, world, job->effort, &lights[i]);
    }
    job->lights = lights;
}

typedef struct pose_caller {
    luar_progress_caller *caller;
    luar_render_job *job;
    int lights; /* where on the stack the job's are kept alive */
} pose_caller;

/* Takes the arguments of `render`, with a fraction of the shutter interval in place of the camera, and then
 * the job. The options' `pose` gives a viewport and updates the lighting. Returns the lights. */
static int call_pose(lua_State *L) {
    luar_render_job *job = lua_touserdata(L, LIGHTING + 1);
    lua_getfield(L, OPTIONS, "pose");
    lua_pushvalue(L, CAMERA);
    lua_call(L, 1, 1);
    lua_replace(L, CAMERA);
    luar_world *world = luar_ready_world(L, WORLD, job->camera.eye, INFINITY, job->effort);
    luar_ready_materials(L, world);
    luar_read_viewport(L, CAMERA, &job->camera);
    read_lights(L, world, job);
    return 1;
}

static bool pose(void *context, double share) {
    const pose_caller *p = context;
    lua_State *L = p->caller->L;
    lua_pushcfunction(L, call_pose);
    lua_pushvalue(L, WORLD);
    lua_pushvalue(L, OPTIONS);
    lua_pushnumber(L, share);
    lua_pushvalue(L, LIGHTING);
    lua_pushlightuserdata(L, p->job);
    luar_lock_world(L, WORLD, false);
    p->caller->stopped = p->caller->raised = lua_pcall(L, LIGHTING + 1, 1, 0) != LUA_OK;
    luar_lock_world(L, WORLD, true);
    if (!p->caller->raised) lua_replace(L, p->lights);
    return !p->caller->raised;
}

static void set_rendering(lua_State *L, bool rendering) {
    luar_set_rendering(L, rendering);
    luar_lock_world(L, WORLD, rendering);
}

static void push_report(lua_State *L, const luar_render_stats *stats, luar_isa isa) {
    lua_newtable(L);
    luar_set_string(L, "isa", luar_isa_name(isa));
    luar_set_boolean(L, "stopped", stats->stopped);
    if (stats->timed_out)
        luar_set_string(L, "warning",
                        "the time ran out before every pixel had been sampled, so the picture is unfinished");
    luar_set_number(L, "noisy", stats->noisy_share);
    luar_set_number(L, "sky_seconds", stats->sky_seconds);
    luar_set_number(L, "photon_seconds", stats->photon_seconds);
    if (stats->is_blank) luar_set_vector(L, "only_color", vec3_of(stats->first_pixel));
    lua_newtable(L);
    luar_set_integer(L, "eye", (lua_Integer)stats->eye);
    luar_set_integer(L, "eye_hits", (lua_Integer)stats->eye_hits);
    luar_set_integer(L, "reflect", (lua_Integer)stats->reflect);
    luar_set_integer(L, "refract", (lua_Integer)stats->refract);
    luar_set_integer(L, "shadow", (lua_Integer)stats->shadow);
    lua_setfield(L, -2, "rays");
}

/* Pushes the image in that field of the options if it is of the job's size, and else a new one. */
static luar_image *push_reused_image(lua_State *L, const luar_render_job *job, const char *name,
                                     bool *is_new) {
    luar_image *image =
        lua_getfield(L, OPTIONS, name) == LUA_TNIL ? NULL : (luar_image *)luar_check_image(L, -1);
    if (image && image->width == job->width && image->height == job->height) return image;
    lua_pop(L, 1);
    *is_new = true;
    return luar_new_image(L, job->width, job->height);
}

/* Live pictures are drawn `into` the one before, and may add to its samples. */
static luar_image *push_image(lua_State *L, luar_render_job *job) {
    bool is_new = false;
    if (job->aov) job->aov_rgba = push_reused_image(L, job, "aov_into", &is_new)->rgba;
    luar_image *image = push_reused_image(L, job, "into", &is_new);
    if (!is_new)
        job->first_sample = (int)luar_get_integer(L, OPTIONS, "first_sample", 0, 0, LUAR_MAX_SAMPLES);
    return image;
}

/* Pushes what receives the AOV, if there is one, and then the pixels: a `shard`'s layer, an encoder, or else
 * an image, which it returns. */
static luar_image *push_target(lua_State *L, luar_render_job *job) {
    job->shards = (int)luar_get_integer(L, OPTIONS, "shards", 0, 0, LUAR_MAX_SHARDS);
    if (job->shards > 0) {
        job->shard = (int)luar_get_integer(L, OPTIONS, "shard", 1, 1, job->shards) - 1;
        job->take_tile = luar_layer_add_tile;
        if (job->aov) job->take_aov_context = luar_new_layer(L, luar_render_tiling(job));
        job->take_context = luar_new_layer(L, luar_render_tiling(job));
        return NULL;
    }
    if (job->aov || lua_getfield(L, OPTIONS, "encode_to") == LUA_TNIL) return push_image(L, job);
    const char *path = luaL_checkstring(L, -1);
    job->take_tile = luar_encoder_add_tile;
    job->take_context = luar_new_encoder(
        L, &(luar_encoder_def){path, job->width, job->height, job->tone_map, !job->transparent, job->effort});
    return NULL;
}

/* Gives what it drew, a report, and any AOV. */
static int l_render(lua_State *L) {
    for (int i = OPTIONS; i <= LIGHTING; i++) luaL_checktype(L, i, LUA_TTABLE);
    if (luar_is_rendering(L)) luar_raise(L, "scene:render: another render is under way");
    luar_render_job job = {.progress = luar_report_progress, .pose = pose};
    read_options(L, &job);
    luar_read_viewport(L, CAMERA, &job.camera);
    job.camera.program = get_program(L, CAMERA, "program");
    read_surroundings(L, &job);
    luar_world *world = luar_ready_world(L, WORLD, job.camera.eye, INFINITY, job.effort);
    luar_ready_materials(L, world);
    read_lights(L, world, &job);
    lua_getfield(L, OPTIONS, "progress");
    luar_progress_caller caller = {.L = L, .function = lua_gettop(L)};
    job.progress_context = &caller;
    job.pose_context = &(pose_caller){&caller, &job, .lights = caller.function - 1};
    luar_image *image = push_target(L, &job);

    luar_render_stats stats = {0};
    luar_error error;
    set_rendering(L, true);
    bool drawn = luar_render_world(world, &job, image ? image->rgba : NULL, &stats, &error);
    set_rendering(L, false);
    luar_report_progress(&caller, 1);
    if (caller.raised) return lua_error(L);
    if (!drawn) luar_raise(L, "scene:render: %s", error.message);
    if (stats.sky_seconds > 0) luar_count_memory(L, luar_sky_survey_size(job.sky_survey));
    if (image) image->tone_map = luar_tone_map_of_render(L, OPTIONS, image);
    push_report(L, &stats, job.effort.isa);
    if (!job.aov) return 2;
    lua_pushvalue(L, -3);
    return 3;
}

static int l_sky_survey(lua_State *L) {
    luar_new_object(L, SKY_SURVEY, sizeof(luar_sky_survey), 0);
    return 1;
}

static int l_free_sky_survey(lua_State *L) {
    luar_sky_survey_clear(luaL_checkudata(L, 1, SKY_SURVEY));
    return 0;
}

void luar_bind_render(lua_State *L) {
    luar_define_class(L, SKY_SURVEY, (const luaL_Reg[]){{NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free_sky_survey}, {NULL, NULL}});
    luar_set_function(L, "sky_survey", l_sky_survey);
    luar_set_function(L, "render", l_render);
    lua_newtable(L);
    luar_set_integer(L, "image_side", LUAR_MAX_IMAGE_SIDE);
    luar_set_integer(L, "image_pixels", LUAR_MAX_IMAGE_PIXELS);
    luar_set_integer(L, "depth", LUAR_MAX_DEPTH);
    luar_set_integer(L, "default_depth", LUAR_DEFAULT_DEPTH);
    luar_set_integer(L, "samples", LUAR_MAX_SAMPLES);
    luar_set_integer(L, "instants", LUAR_MOST_INSTANTS);
    luar_set_integer(L, "shards", LUAR_MAX_SHARDS);
    luar_set_integer(L, "threads", LUAR_MAX_THREADS);
    lua_setfield(L, -2, "limits");
}
