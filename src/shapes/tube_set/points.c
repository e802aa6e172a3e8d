/* Checks the points of a set of tubes, and rounds them for the kernels. */
#include "base/memory.h"
#include "shapes/tube_set/segment.h"

/* Doubles make ray casts exact, but would take more memory than all the rest. */
enum { MAX_EXACT_POINTS = 1 << 16 };

static bool check_points(const luar_tube_set *set, luar_error *error) {
    for (size_t i = 0; i < set->point_count; i++) {
        if (!luar_is_in_range(set->spheres[i].center))
            return luar_fail(error, "point %zu must be within %g of the origin", i + 1, LUAR_MAX_COORDINATE);
        if (set->spheres[i].radius > LUAR_MAX_COORDINATE)
            return luar_fail(error, "the radius at point %zu must be %g at most", i + 1, LUAR_MAX_COORDINATE);
    }
    return true;
}

static void round_points(luar_tube_set *set) {
    luar_box around_centers = box_empty();
    for (size_t i = 0; i < set->point_count; i++)
        around_centers = box_with_point(around_centers, set->spheres[i].center);
    set->center = set->point_count > 0 ? box_center(around_centers) : vec3_all(0);
    for (size_t i = 0; i < set->point_count; i++) {
        luar_sphere_data sphere = exact_sphere(set, i);
        for (int k = 0; k < 3; k++) set->points[i][k] = (float)sphere.center.axis[k];
        set->points[i][3] = fabsf((float)sphere.radius);
    }
    for (size_t tube = 0; tube < set->tube_count; tube++) {
        set->points[set->starts[tube]][3] *= -1;
        set->points[set->starts[tube + 1] - 1][3] *= -1;
    }
}

void luar_tube_set_keep_given(luar_tube_set *set) {
    if (set->given.starts) return;
    set->given.starts = luar_share(set->starts);
    set->given.spheres = luar_share(set->spheres);
    set->given.colors = luar_share(set->colors);
}

bool luar_tube_set_finish(luar_tube_set *set, luar_error *error) {
    if (set->point_count > LUAR_MAX_TUBE_POINTS)
        return luar_fail(error, "there may be %d points at most", LUAR_MAX_TUBE_POINTS);
    if (!check_points(set, error)) return false;
    if ((set->max_turn > 0 || set->is_closed) && !luar_tube_set_subdivide(set, error)) return false;
    set->points = luar_allocate(set->point_count, sizeof *set->points);
    if (!set->points) return luar_out_of_memory(error);
    round_points(set);
    if (set->point_count > MAX_EXACT_POINTS) {
        luar_free(set->spheres);
        set->spheres = NULL;
    }
    luar_affine in_place = affine_identity();
    set->bounds = luar_tube_set_bounds(set, &in_place);
    return true;
}

size_t luar_tube_of_segment(const luar_tube_set *set, size_t segment) {
    size_t tube = 0;
    for (size_t left = set->tube_count; left > 1; left -= left / 2)
        tube += set->starts[tube + left / 2] <= segment ? left / 2 : 0;
    return tube;
}

static luar_sphere_data read_sphere(const void *context, size_t point) {
    const luar_tube_set *set = context;
    if (set->spheres) return set->spheres[point];
    luar_sphere_data sphere = rounded_sphere(set, point);
    return (luar_sphere_data){vec3_add(sphere.center, set->center), sphere.radius};
}

luar_box luar_tube_set_bounds(const luar_tube_set *set, const luar_affine *to) {
    return bound_spheres(set, set->point_count, read_sphere, to);
}

void luar_tube_set_free(luar_tube_set *set) {
    const void *blocks[] = {set->starts,        set->spheres,     set->colors, set->points,
                            set->leaves,        set->overlaps,    set->charts, set->given.starts,
                            set->given.spheres, set->given.colors};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) luar_free(blocks[i]);
    luar_bvh_free(&set->bvh);
    *set = (luar_tube_set){0};
}
