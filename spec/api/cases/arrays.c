#include "case.h"

static const float SQUARE[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint32_t CORNERS[] = {0, 1, 2, 0, 2, 3};

/* From the camera, straight ahead; 0 for a miss. */
static double depth(void) {
    luar_ray_hit hit;
    CHECK(luar_raycast(context, (luar_xyz){0.25, 0.5, 5}, (luar_xyz){0, 0, -1}, &hit, &error));
    return hit.distance;
}

CASE(offers_copies_of_arrays_to_scripts) {
    float positions[12];
    memcpy(positions, SQUARE, sizeof positions);
    CHECK(luar_set_array(context, "positions", LUAR_FLOAT, positions, 12, &error));
    CHECK(luar_set_array(context, "indices", LUAR_UINT32, CORNERS, 6, &error));
    CHECK(luar_set_array(context, "empty", LUAR_DOUBLE, NULL, 0, &error));
    memset(positions, 0, sizeof positions);
    CHECK(load("assert(#empty == 0) scene:add(luar.mesh{ positions = positions, indices = indices })"));
    NEAR(depth(), 5);
}

CASE(refuses_bad_arrays_and_keeps_the_one_before) {
    CHECK(luar_set_array(context, "a", LUAR_UINT32, CORNERS, 6, &error));
    FAILS(luar_set_array(context, NULL, LUAR_FLOAT, SQUARE, 1, &error), "name must not be NULL");
    FAILS(luar_set_array(context, "a.b", LUAR_FLOAT, SQUARE, 1, &error), "must be one name");
    FAILS(luar_set_array(context, "a", LUAR_FLOAT, NULL, 1, &error), "data must not be NULL");
    FAILS(luar_set_array(context, "a", LUAR_UINT8 + 1, SQUARE, 1, &error), "type must be");
    FAILS(luar_set_array(context, "a", LUAR_DOUBLE, SQUARE, SIZE_MAX, &error), "numbers at most");
    CHECK(load("assert(#a == 6 and a[6] == 3)"));
}

CASE(moves_a_mesh_and_leaves_it_be_after_a_bad_array) {
    float positions[12];
    memcpy(positions, SQUARE, sizeof positions);
    CHECK(luar_set_array(context, "positions", LUAR_FLOAT, positions, 12, &error));
    CHECK(load("local node = scene:add(luar.mesh{ positions = positions, indices = { 1, 2, 3, 1, 3, 4 } }) "
               "function scene.update() node:update{ positions = positions } end"));
    for (int i = 2; i < 12; i += 3) positions[i] = 2;
    CHECK(luar_set_array(context, "positions", LUAR_FLOAT, positions, 12, &error));
    NEAR(depth(), 5);
    CHECK(luar_step(context, 0, &error));
    NEAR(depth(), 3);
    positions[7] = NAN;
    CHECK(luar_set_array(context, "positions", LUAR_FLOAT, positions, 12, &error));
    FAILS(luar_step(context, 0, &error),
          "script:1: node:update: positions[8] must be a finite number, got NaN");
    CHECK(luar_set_array(context, "positions", LUAR_FLOAT, SQUARE, 9, &error));
    FAILS(luar_step(context, 0, &error), "positions has 3 entries, but the node has 4 vertices");
    NEAR(depth(), 3);
}

CASE(keeps_memory_level_while_it_is_fed_and_gives_it_back) {
    enum { NUMBERS = 3 * 60000, FRAMES = 60 };
    static float centers[NUMBERS];
    size_t at_first = luar_memory_used(context), peaks[2] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < NUMBERS; i++) centers[i] = (float)((i * 7919L + frame) % 1009);
        CHECK(luar_set_array(context, "centers", LUAR_FLOAT, centers, NUMBERS, &error));
        CHECK(frame > 0 || load("local node = scene:add(luar.spheres{ centers = centers }) "
                                "function scene.update() node:update{ centers = centers } end"));
        CHECK(luar_step(context, 0, &error));
        size_t *peak = &peaks[2 * frame / FRAMES];
        if (luar_memory_used(context) > *peak) *peak = luar_memory_used(context);
    }
    CHECK(peaks[1] < peaks[0] + peaks[0] / 4);
    CHECK(load("centers = nil") && load("for _ = 1, 3 do collectgarbage() end"));
    CHECK(luar_memory_used(context) < at_first + (1 << 20));
}
