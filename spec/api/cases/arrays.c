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
