/* New versions of a set of tubes. A spline is divided anew for each, by how much it then bends. So a BVH is
 * refitted only while every tube keeps its number of segments. */
#include "base/memory.h"
#include "math/lerp.h"
#include "shapes/tube_set/segment.h"

#include <string.h>

static bool recall_given(luar_tube_set *set, luar_error *error) {
    luar_tube_set_keep_given(set);
    if (set->given.spheres) return true;
    luar_sphere_data *spheres = luar_allocate(set->point_count, sizeof *spheres);
    if (!spheres) return luar_out_of_memory(error);
    for (size_t i = 0; i < set->point_count; i++) {
        spheres[i] = rounded_sphere(set, i);
        spheres[i].center = vec3_add(spheres[i].center, set->center);
    }
    set->given.spheres = spheres;
    return true;
}

bool luar_tube_set_inherit(luar_tube_set *set, luar_tube_set *from, luar_error *error) {
    if (!recall_given(from, error)) return false;
    *set = (luar_tube_set){from->tube_count, given_point_count(from), luar_share(from->given.starts),
                           .is_closed = from->is_closed, .max_turn = from->max_turn};
    return true;
}

bool luar_tube_set_update(luar_tube_set *set, luar_tube_set *from, luar_effort effort, luar_error *error) {
    if (!set->colors) {
        set->colors = luar_share(from->given.colors);
        set->has_point_colors = from->has_point_colors;
    }
    luar_tube_set_keep_given(set);
    if (!luar_tube_set_finish(set, error)) return false;
    if (memcmp(set->starts, from->starts, (set->tube_count + 1) * sizeof *set->starts) != 0) return true;
    return luar_tube_set_prepare(from, effort, error) &&
           luar_tube_set_refit(set, from, effort.threads, error);
}

bool luar_tube_set_interpolate(luar_tube_set *set, luar_tube_set *from, luar_tube_set *to, double share,
                               luar_effort effort, luar_error *error) {
    if (!luar_tube_set_inherit(set, to, error)) return false;
    size_t count = set->point_count;
    bool ok = true;
    set->spheres = luar_lerp_doubles(from->given.spheres, to->given.spheres, 4 * count, share, &ok);
    set->has_point_colors = to->has_point_colors;
    if (from->has_point_colors == to->has_point_colors)
        set->colors = luar_lerp_floats(from->given.colors, to->given.colors,
                                       3 * (to->has_point_colors ? count : to->tube_count), share, &ok);
    return ok ? luar_tube_set_update(set, share < 0.5 ? from : to, effort, error) : luar_out_of_memory(error);
}
