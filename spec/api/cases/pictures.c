#include "case.h"

enum { SIDE = 16, FLOATS = SIDE * SIDE * 4 };

#define HALF_LIT_FROM_ABOVE                                                                                  \
    "scene.options.filter = 'box' "                                                                          \
    "scene:add(luar.quad{ corner = {-9, 0, 0}, u = {18, 0, 0}, v = {0, 9, 0}, "                              \
    "material = luar.material.emissive{ color = {0.5, 0, 2} } })"
#define NOISY "scene.sky = 1 scene:add(luar.sphere()) scene:add(luar.plane{ point = {0, -1, 0} })"

CASE(renders_linear_floats_with_the_top_row_first) {
    CHECK(load(HALF_LIT_FROM_ABOVE));
    float rgba[2][3][4];
    luar_render_def def = {.width = 3, .height = 2, .transparent = true};
    CHECK(luar_render(context, &def, rgba[0][0], &error));
    NEAR(rgba[0][2][0], 0.5);
    NEAR(rgba[0][2][2], 2);
    NEAR(rgba[0][2][3], 1);
    NEAR(rgba[1][0][3], 0);
}

CASE(denoises_without_a_library) {
    CHECK(load(NOISY));
    static float plain[24][24][4], clean[24][24][4];
    luar_render_def def = {.width = 24, .height = 24, .samples = 1};
    CHECK(luar_render(context, &def, plain[0][0], &error));
    def.denoise_fast = true;
    CHECK(luar_render(context, &def, clean[0][0], &error));
    float plain_steps = 0, clean_steps = 0;
    for (int y = 12; y < 24; y++) {
        for (int x = 1; x < 24; x++) {
            plain_steps += fabsf(plain[y][x][0] - plain[y][x - 1][0]);
            clean_steps += fabsf(clean[y][x][0] - clean[y][x - 1][0]);
        }
    }
    CHECK(clean_steps < plain_steps / 2);
}

CASE(reads_srgb_bytes_and_leaves_the_rest_of_each_row) {
    CHECK(load(HALF_LIT_FROM_ABOVE));
    uint8_t bytes[2][15];
    memset(bytes, 7, sizeof bytes);
    luar_render_def def = {.width = 3, .height = 2};
    CHECK(luar_render(context, &def, NULL, &error) && luar_read_srgb(context, bytes, 15, &error));
    CHECK(memcmp(&bytes[0][8], (uint8_t[]){188, 0, 255, 255, 7, 7, 7, 0, 0, 0, 255}, 11) == 0);
    CHECK(bytes[1][12] == 7);
    def.exposure = -1;
    CHECK(luar_render(context, &def, NULL, &error) && luar_read_srgb(context, bytes, 15, &error));
    CHECK(bytes[0][0] == 137); /* a quarter */
    FAILS(luar_read_srgb(context, bytes, 11, &error), "at least 12");
}

CASE(saves_the_picture) {
    CHECK(load(HALF_LIT_FROM_ABOVE));
    CHECK(luar_render(context, &(luar_render_def){.width = 3, .height = 2}, NULL, &error));
    FAILS(luar_save(context, "nowhere/a.png", &error), "nowhere");
    CHECK(luar_save(context, "a.png", &error));
    CHECK(load("local red = luar.image('a.png'):get(0, 0) assert(math.abs(red - 0.5) < 0.005)"));
}

CASE(leaves_options_to_the_scene_and_checks_the_rest) {
    CHECK(load("scene.options.mode = 'flat' "
               "scene:add(luar.sphere{ radius = 4, material = luar.material.matte{ color = 0.25 } })"));
    float rgba[4];
    luar_render_def def = {.width = 1, .height = 1};
    CHECK(luar_render(context, &def, rgba, &error));
    NEAR(rgba[0], 0.25);
    def.mode = "path";
    CHECK(luar_render(context, &def, rgba, &error));
    NEAR(rgba[0], 0);
    def.mode = "fast";
    FAILS(luar_render(context, &def, rgba, &error), "'fast'");
    FAILS(luar_render(context, &(luar_render_def){.width = -1, .height = 1}, rgba, &error), "size");
}

CASE(refines_to_the_picture_that_one_render_gives) {
    CHECK(load(NOISY));
    float whole[FLOATS], refined[FLOATS];
    luar_render_def def = {.width = SIDE, .height = SIDE, .samples = 8};
    CHECK(luar_render(context, &def, whole, &error));
    def.samples = 2;
    def.refine = true;
    for (int i = 0; i < 4; i++) CHECK(luar_render(context, &def, refined, &error));
    CHECK(luar_refined_samples(context) == 8);
    for (int i = 0; i < FLOATS; i++) NEAR(refined[i], whole[i]);
}

static int refine(luar_render_def def) {
    def.refine = true;
    CHECK(luar_render(context, &def, NULL, &error));
    return luar_refined_samples(context);
}

CASE(refines_afresh_after_a_change) {
    CHECK(load(NOISY));
    luar_render_def def = {.width = 4, .height = 4};
    CHECK(refine(def) == 1);
    def.exposure = 1;
    CHECK(refine(def) == 2);
    CHECK(luar_set_camera(context, &(luar_view){.eye = {1, 1, 5}}, &error) && refine(def) == 1);
    CHECK(luar_step(context, 1, &error) && refine(def) == 1);
    CHECK(load(NOISY) && refine(def) == 1);
    def.width = 5;
    CHECK(refine(def) == 1);
    def.mode = "whitted";
    CHECK(refine(def) == 1);
}

CASE(blurs_a_frame_of_an_animation) {
    /* In frame 2 the edge of a lamp sweeps across the one pixel, which is 1 wide. */
    CHECK(load("scene.camera = { eye = {0, 0, 5}, orthographic = true, height = 1 } "
               "scene.animation = { length = 9, fps = 1, steps = 1 } "
               "local lamp = scene:add(luar.quad{ corner = {-10.5, -1, 0}, u = {9, 0, 0}, v = {0, 2, 0}, "
               "material = luar.material.emissive() }) "
               "function scene.update(_, dt) lamp:translate(dt, 0, 0) end"));
    float rgba[4];
    luar_render_def def = {.width = 1, .height = 1, .samples = 512, .frame = 2, .shutter = 1, .refine = true};
    CHECK(luar_render(context, &def, rgba, &error) && luar_render(context, &def, rgba, &error));
    CHECK(fabsf(rgba[0] - 0.5F) < 0.05F && luar_refined_samples(context) == 1024);
    def.frame = 1;
    FAILS(luar_render(context, &def, rgba, &error), "cannot step back");
}

static bool follow_progress(void *user, double done) {
    double *last = user;
    CHECK(done >= *last && done <= 1);
    *last = done;
    FAILS(luar_step(context, 1, &error), "while it renders");
    return true;
}

CASE(reports_progress_up_to_the_end) {
    CHECK(load(NOISY));
    double last = 0;
    luar_render_def def = {.width = SIDE, .height = SIDE, .progress = follow_progress, .user = &last};
    CHECK(luar_render(context, &def, NULL, &error) && last == 1);
}

static bool stop_when_begun(void *user, double done) {
    (void)user;
    return done == 0;
}

CASE(keeps_the_picture_so_far_when_progress_cancels) {
    reopen((luar_settings){.threads = 1});
    CHECK(load("scene.sky = 0.5"));
    float rgba[FLOATS];
    luar_render_def def = {.width = SIDE, .height = SIDE, .samples = 1 << 20, .progress = stop_when_begun};
    FAILS(luar_render(context, &def, rgba, &error), "cancelled");
    NEAR(rgba[0], 0.5);
    CHECK(luar_step(context, 1, &error));
}
