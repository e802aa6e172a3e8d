/* What bounds the distance to a height field. */
#include "shapes/heightfield/heightfield.h"

double luar_heights_steepest_slope(const luar_heights *heights) {
    size_t width = (size_t)heights->counts[0];
    double most = 0;
    for (size_t z = 0; z + 1 < (size_t)heights->counts[1]; z++) {
        for (const float *at = heights->samples + z * width, *end = at + width - 1; at < end; at++) {
            double by_x =
                fmaxf(fabsf(at[1] - at[0]), fabsf(at[width + 1] - at[width])) * heights->cells_per_length[0];
            double by_z =
                fmaxf(fabsf(at[width] - at[0]), fabsf(at[width + 1] - at[1])) * heights->cells_per_length[1];
            most = fmax(most, by_x * by_x + by_z * by_z);
        }
    }
    return sqrt(most);
}

static luar_box box_of_block(const luar_heights *heights, int level, size_t x, size_t z) {
    luar_vec3 size =
        vec3((1 << level) / heights->cells_per_length[0], 0, (1 << level) / heights->cells_per_length[1]);
    luar_vec3 corner = vec3_add(heights->bounds.min, vec3((double)x * size.x, 0, (double)z * size.z));
    luar_box box = {corner, vec3_add(corner, size)};
    if (level > 0) { /* a level that is not kept has its parent's heights */
        int kept = level < LUAR_FINEST_BLOCK_LEVEL ? LUAR_FINEST_BLOCK_LEVEL : level;
        const luar_height_slab *slab = slab_at(heights, kept, x >> (kept - level), z >> (kept - level));
        double tilt = ldexp((double)fabsf(slab->slopes[0]) + fabsf(slab->slopes[1]), kept - 1);
        box.min.y = slab->low - tilt;
        box.max.y = slab->high + tilt;
        return box;
    }
    const float *near = heights->samples + z * (size_t)heights->counts[0] + x,
                *far = near + heights->counts[0];
    box.min.y = fminf(fminf(near[0], near[1]), fminf(far[0], far[1]));
    box.max.y = fmaxf(fmaxf(near[0], near[1]), fmaxf(far[0], far[1]));
    return box;
}

/* Returns the squared distance to the block's nearest cell, or `least` if that is less. */
static double search_block(const luar_heights *heights, int level, size_t x, size_t z, luar_vec3 p,
                           double least) {
    if (x >= blocks_along(heights, 0, level) || z >= blocks_along(heights, 1, level)) return least;
    luar_box box = box_of_block(heights, level, x, z);
    luar_vec3 gap = vec3_sub(p, box_nearest(box, p));
    if (level == 0 || vec3_dot(gap, gap) >= least) return fmin(vec3_dot(gap, gap), least);
    size_t nearest = (p.x > box_center(box).x) + 2U * (p.z > box_center(box).z);
    for (size_t i = 0; i < 4; i++)
        least =
            search_block(heights, level - 1, 2 * x + (i ^ nearest) % 2, 2 * z + (i ^ nearest) / 2, p, least);
    return least;
}

double luar_distance_to_cells(const luar_heights *heights, luar_vec3 p) {
    return sqrt(search_block(heights, heights->top_level, 0, 0, p, INFINITY));
}
