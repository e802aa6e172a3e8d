/* The texture coordinates of tubes. u follows the length. v goes round from a seam, which is carried from
 * each segment to the next by the least rotation, so that patterns do not twist. */
#include "base/memory.h"
#include "shapes/tube_set/segment.h"

typedef struct seam {
    luar_vec3 axis, direction; /* zeros until a segment has a length */
} seam;

static seam turned_to(seam before, luar_vec3 axis) {
    if (vec3_dot(axis, axis) == 0) return before;
    if (vec3_dot(before.axis, before.axis) == 0) {
        luar_vec3 towards = fabs(axis.y) < 0.9 ? vec3(0, -1, 0) : vec3(0, 0, -1);
        return (seam){axis, vec3_unit(vec3_along(towards, axis, -vec3_dot(towards, axis)))};
    }
    luar_vec3 sum = vec3_add(before.axis, axis);
    double square = vec3_dot(sum, sum);
    if (square < 1e-12) return (seam){axis, before.direction}; /* it turns right back */
    return (seam){
        axis, vec3_unit(vec3_along(before.direction, sum, -2 * vec3_dot(before.direction, sum) / square))};
}

static void chart_tube(luar_tube_set *set, size_t tube) {
    uint32_t first = first_segment(set, tube), end = end_of_segments(set, tube);
    double total = 0, length = 0;
    seam start = {0};
    for (uint32_t i = first; i < end; i++) {
        tube_segment segment = rounded_segment(set, i);
        if (total == 0) start = turned_to(start, segment.axis);
        total += segment.length;
    }
    seam now = start;
    for (uint32_t i = first; i < end; i++) {
        tube_segment segment = rounded_segment(set, i);
        now = turned_to(now, segment.axis);
        set->charts[i] =
            (luar_tube_chart){total > 0 ? (float)(length / total) : 0, pack_direction(now.direction)};
        length += segment.length;
    }
    set->charts[end] = (luar_tube_chart){.u = 1};
    if (!set->is_closed) return;
    luar_vec3 back = turned_to(now, start.axis).direction;
    set->twist = (float)(atan2(vec3_dot(back, vec3_cross(start.direction, start.axis)),
                               vec3_dot(back, start.direction)) /
                         (2 * LUAR_PI));
}

bool luar_tube_set_find_charts(luar_tube_set *set, luar_error *error) {
    if (set->charts) return true;
    set->charts = luar_allocate(set->point_count, sizeof *set->charts);
    if (!set->charts) return luar_out_of_memory(error);
    for (size_t tube = 0; tube < set->tube_count; tube++) chart_tube(set, tube);
    return true;
}
