#include "sim/fluid/steam.h"

#define LIFETIME 7.0 /* seconds */
#define CROWDING 0.9 /* wisps to a square of their own radius */

/* A low-discrepancy sequence (Roberts's R sequences), since random positions would clump. */
static double spread(double number, double step) { return number * step - floor(number * step); }

void luar_steam_place(luar_steam *steam, const luar_steam_def *def, luar_box trough, double time) {
    luar_vec3 sides = vec3_sub(trough.max, trough.min);
    double size = fmax(def->size, sqrt(CROWDING * sides.x * sides.z / LUAR_MAX_WISPS));
    steam->count =
        def->heat > 0 ? (int)fmin(CROWDING * sides.x * sides.z / (size * size) + 3, LUAR_MAX_WISPS) : 0;
    luar_box bounds = box_empty();
    for (int i = 0; i < steam->count; i++) {
        double lives = time / LIFETIME + (double)i / steam->count, age = lives - floor(lives);
        double number = floor(lives) * steam->count - i, turn = 2 * LUAR_PI * spread(number, 0.41421356);
        double radius = size * (0.75 + 0.5 * spread(number, 0.73205081)) * (0.7 + 0.6 * age);
        luar_vec3 center =
            vec3(trough.min.x + sides.x * (0.04 + 0.92 * spread(number, 0.75487767)), trough.max.y,
                 trough.min.z + sides.z * (0.04 + 0.92 * spread(number, 0.56984029)));
        center = vec3_add(center, vec3(0.4 * size * age * cos(turn), def->size * (0.1 + 0.6 * age),
                                       0.4 * size * age * sin(turn)));
        center.y *= LUAR_WISP_FLATNESS;
        for (int axis = 0; axis < 3; axis++) steam->center[axis][i] = (float)center.axis[axis];
        steam->radius[i] = (float)radius;
        steam->thickness[i] = (float)(0.6 * (1 - exp(-def->heat)) * pow(sin(LUAR_PI * age), 2));
        steam->grain[i] = (float)(100 * spread(number, 0.23606798) - 0.9 * age);
        bounds = box_union(
            bounds, (luar_box){vec3_sub(center, vec3_all(radius)), vec3_add(center, vec3_all(radius))});
    }
    for (int axis = 0; axis < 3; axis++) {
        steam->least[axis] = (float)bounds.min.axis[axis];
        steam->most[axis] = (float)bounds.max.axis[axis];
    }
}
