#include "case.h"

static const luar_xyz EYE = {0, 0, 5}, AHEAD = {0, 0, -2};

static luar_ray_hit cast(luar_xyz origin, luar_xyz direction) {
    luar_ray_hit hit;
    CHECK(luar_raycast(context, origin, direction, &hit, &error));
    return hit;
}

CASE(casts_rays) {
    CHECK(load("scene:add(luar.light.sun()) scene:add(luar.sphere{ radius = 2 })"));
    luar_ray_hit hit = cast(EYE, AHEAD);
    CHECK(hit.found && hit.object == 2);
    NEAR(hit.distance, 3);
    NEAR(hit.position.z, 2);
    NEAR(hit.normal.z, 1);
    CHECK(!cast(EYE, (luar_xyz){0, 1, 0}).found);
    FAILS(luar_raycast(context, EYE, (luar_xyz){0}, &hit, &error), "not zero");
    FAILS(luar_raycast(context, (luar_xyz){.x = NAN}, AHEAD, &hit, &error), "finite");
}

CASE(casts_many_rays_as_it_casts_one) {
    enum { SIDE = 101, COUNT = SIDE * SIDE };
    static luar_ray rays[COUNT];
    static luar_ray_hit hits[COUNT];
    CHECK(load("scene:add(luar.spheres{ centers = { {-1, 0, 0}, {1, 0, 0} }, radius = 0.9 })"
               "scene:add(luar.plane{ normal = {0, 0, 1}, point = {0, 0, -1} })"));
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            rays[row * SIDE + column] = (luar_ray){EYE, {column - 50, row - 50, -100}, 6.5};
    CHECK(luar_raycast_many(context, rays, COUNT, hits, &error));
    for (int i = 0; i < COUNT; i++) {
        luar_ray_hit one = cast(rays[i].origin, rays[i].direction);
        CHECK(hits[i].found == (one.distance <= 6.5));
        if (!hits[i].found) continue;
        NEAR(hits[i].distance, one.distance);
        CHECK(hits[i].element == (one.object == 2 ? 0 : one.position.x < 0 ? 1 : 2));
    }
    CHECK(luar_raycast_ignoring(context, rays, COUNT, (const int[]){1}, 1, hits, &error));
    CHECK(hits[COUNT / 2 + 20].object == 2);
    CHECK(luar_raycast_many(context, NULL, 0, NULL, &error));
    FAILS(luar_raycast_ignoring(context, rays, 1, (const int[]){3}, 1, hits, &error), "no object 3");
    rays[4].direction.y = NAN;
    FAILS(luar_raycast_many(context, rays, COUNT, hits, &error), "ray 5: the origin and direction");
}

CASE(draws_passes_with_a_picture) {
    float picture[9][4], depth[9][4], object[9][4];
    const luar_pass_buffer passes[] = {{"depth", depth[0]}, {"object", object[0]}, {"shadow", NULL}};
    luar_render_def def = {.width = 3, .height = 3, .mode = "whitted"};
    CHECK(load("scene.sky = 0.5 scene:add(luar.sphere{ radius = 0.25 })"));
    CHECK(luar_render_passes(context, &def, picture[0], passes, 2, &error));
    CHECK(picture[0][0] == 0.5F && object[0][0] == 0 && object[4][0] == 1 &&
          fabsf(depth[4][0] - 4.75F) < 1e-4F);
    FAILS(luar_render_passes(context, &def, NULL, passes, 3, &error), "passes must be");
}

CASE(casts_a_ray_through_a_pixel) {
    CHECK(load("scene.camera.fov = 90 scene:add(luar.plane{ normal = {0, 0, 1} })"));
    luar_ray_hit hit;
    FAILS(luar_raycast_pixel(context, 0, 0, &hit, &error), "no picture");
    CHECK(luar_render(context, &(luar_render_def){.width = 8, .height = 4, .mode = "flat"}, NULL, &error));
    CHECK(luar_raycast_pixel(context, 0, 0, &hit, &error));
    NEAR(hit.position.x, -10);
    NEAR(hit.position.y, 5);
}

CASE(loads_a_model_and_a_lone_shape) {
    write_file("a.obj", "v -1 -1 1\nv 1 -1 1\nv 0 1 1\nf 1 2 3\n");
    CHECK(luar_load_file(context, "a.obj", &error));
    NEAR(cast(EYE, AHEAD).distance, 4);
    CHECK(luar_load_string(context, "return require('luar').sphere{ radius = 3 }", NULL, &error));
    NEAR(cast(EYE, AHEAD).distance, 2);
}

CASE(carries_its_library_and_assets) {
    reopen((luar_settings){.trusted = true});
    CHECK(load("package.path, package.cpath = '', '' scene:add(require('luar.chess').pawn()) "
               "assert(#require('luar.assets').read('boxels/fox.boxels') > 0)"));
}

CASE(names_the_line_of_an_error_and_keeps_the_scene_before) {
    CHECK(load("scene:add(luar.sphere())"));
    write_file("bad.lua", "local luar = require 'luar'\nlocal ball = luar.sphere{ raduis = 1 }\n");
    FAILS(luar_load_file(context, "bad.lua", &error), "bad.lua:2: ");
    FAILS(luar_load_file(context, "gone.lua", &error), "gone.lua");
    FAILS(luar_load_string(context, "\nreturn +", "text", &error), "text:2: ");
    FAILS(luar_load_string(context, "return 1", "text", &error), "a scene");
    FAILS(load("error{}"), "script:1: a table was raised");
    FAILS(load("local function f() return 1 + f() end f()"), "stack overflow");
    FAILS(load("coroutine.yield()"), "yield");
    NEAR(cast(EYE, AHEAD).distance, 4);
}

CASE(sets_parameters) {
    const char *body = "scene:add(luar.sphere{ radius = luar.param('size', 1, {0, 3}) })";
    CHECK(luar_set_param(context, "size", "2.5", &error) && load(body));
    NEAR(cast(EYE, AHEAD).distance, 2.5);
    FAILS(luar_set_param(context, "size", "9", &error) && load(body), "luar_set_param size must be");
    CHECK(luar_set_param(context, "size", NULL, &error) && load(body));
    NEAR(cast(EYE, AHEAD).distance, 4);
    FAILS(luar_set_param(context, "sise", "2", &error) && load(body), "'size'");
}

CASE(steps_the_scene) {
    CHECK(load("local ball = scene:add(luar.sphere()) "
               "function scene.update(_, dt) ball:translate(0, 0, 2 * dt) end"));
    CHECK(luar_step(context, 0.25, &error) && luar_step(context, 0.5, &error));
    NEAR(cast(EYE, AHEAD).distance, 2.5);
    FAILS(luar_step(context, -1, &error), "dt");
}

CASE(moves_the_camera) {
    CHECK(load("scene.camera.fov = 25 scene:add(luar.sphere())"));
    luar_view view = {.eye = {7, 0, 0}};
    CHECK(luar_set_camera(context, &view, &error) && luar_get_camera(context, 1, &view, &error));
    NEAR(view.eye.x, 7);
    NEAR(view.up.y, 1);
    NEAR(view.fov, 25);
    float depth[4];
    CHECK(luar_render(context, &(luar_render_def){.width = 1, .height = 1, .pass = "depth"}, depth, &error));
    NEAR(depth[0], 6);
    FAILS(luar_set_camera(context, &(luar_view){0}, &error), "must differ");
}

CASE(tells_where_a_framing_camera_stands) {
    CHECK(load("scene.camera = nil scene:add(luar.box{ center = {9, 0, 0} })"));
    luar_render_def def = {.width = 8, .height = 4, .pass = "depth"};
    float framed[8 * 4 * 4], placed[8 * 4 * 4];
    luar_view view;
    CHECK(luar_render(context, &def, framed, &error) && luar_get_camera(context, 2, &view, &error));
    CHECK(luar_set_camera(context, &view, &error) && luar_render(context, &def, placed, &error));
    for (int i = 0; i < 8 * 4 * 4; i++) NEAR(placed[i], framed[i]);
}

CASE(refuses_what_is_missing) {
    luar_render_def def = luar_render_defaults();
    luar_ray_hit hit;
    FAILS(luar_render(context, &def, NULL, &error), "no scene");
    FAILS(luar_raycast(context, EYE, AHEAD, &hit, &error), "no scene");
    FAILS(luar_step(context, 1, &error), "no scene");
    FAILS(luar_save(context, "a.png", &error), "no picture");
    FAILS(luar_load_file(context, NULL, &error), "path");
    FAILS(luar_load_string(context, NULL, NULL, &error), "NULL");
    FAILS(luar_render(context, NULL, NULL, &error), "NULL");
    FAILS(luar_step(NULL, 1, &error), "not open");
    CHECK(!luar_load_file(context, "gone.lua", NULL));
    luar_close(NULL);
}
