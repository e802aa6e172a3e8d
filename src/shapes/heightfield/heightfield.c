/* The height field, in doubles. */
#include "shapes/heightfield/heightfield.h"
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"

/* Where no slope is steeper than this, the height alone bounds the distance well, and far more quickly. */
#define GENTLE_SECANT 1.25

static size_t bounds_cost(const luar_shape *shape) { return heights_sample_count(heights_of(shape)); }
static luar_box box(const luar_shape *shape) { return heights_of(shape)->bounds; }

/* A bilinear cell lies within the hull of its corners. */
static luar_box bounds(const luar_shape *shape, const luar_affine *to_world) {
    const luar_heights *heights = heights_of(shape);
    luar_box own = heights->bounds;
    own.max.y = own.min.y;
    luar_box whole = luar_affine_box(to_world, own);
    const float *sample = heights->samples;
    for (int z = 0; z < heights->counts[1]; z++)
        for (int x = 0; x < heights->counts[0]; x++, sample++) {
            luar_vec3 p = vec3(own.min.x + x / heights->cells_per_length[0], *sample,
                               own.min.z + z / heights->cells_per_length[1]);
            whole = box_with_point(whole, affine_point(to_world, vec3_max(p, own.min)));
        }
    return whole;
}

/* Seen from above with +x to the right, u and v lie as they do in an image. */
static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    luar_box own = box(shape);
    luar_frame frame =
        frame_within(&sink->face.placement.to_world, vec3(own.max.x - own.min.x, 0, 0),
                     vec3(0, 0, own.min.z - own.max.z), vec3(0, 1, 0), vec3(own.min.x, 0, own.max.z));
    return luar_emit_body(sink, shape, LUAR_CHART_FLAT, &frame.from_world);
}

/* How far a point is above the surface, which is extrapolated past the sides. */
static luar_implicit surface_implicit(const luar_heights *heights, luar_vec3 p) {
    const double offsets[2] = {p.x - heights->bounds.min.x, p.z - heights->bounds.min.z};
    size_t cell[2], width = (size_t)heights->counts[0];
    double t[2];
    for (int k = 0; k < 2; k++) {
        double place = offsets[k] * heights->cells_per_length[k];
        cell[k] = (size_t)fmin(fmax(place, 0), heights->counts[k] - 2);
        t[k] = place - (double)cell[k];
    }
    const float *corner = heights->samples + cell[1] * width + cell[0];
    double by_x = (double)corner[1] - corner[0], by_z = (double)corner[width] - corner[0];
    double twist = (double)corner[width + 1] - corner[width] - by_x;
    return (luar_implicit){p.y - (corner[0] + by_x * t[0] + (by_z + twist * t[0]) * t[1]),
                           vec3(-(by_x + twist * t[1]) * heights->cells_per_length[0], 1,
                                -(by_z + twist * t[0]) * heights->cells_per_length[1])};
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort, (void)error;
    *inside = surface_implicit(heights_of(shape), p).value <= 0;
    return true;
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    (void)item;
    return implicit_within_box(surface_implicit(heights_of(shape), p), box(shape), p);
}

/* The greater of two bounds: the height above the surface, as if on the steepest slope, and the distance to
 * the boxes of its cells. */
static double measure(const luar_distance_leaf *leaf, luar_vec3 p) {
    const luar_heights *heights = heights_of(leaf->shape);
    luar_vec3 within = box_nearest(heights->bounds, p);
    double value = surface_implicit(heights, within).value / leaf->exact.sizes[0];
    double distance = fabs(value);
    if (leaf->exact.sizes[0] > GENTLE_SECANT)
        distance = fmax(distance, luar_distance_to_cells(heights, within));
    return luar_distance_within_box(heights->bounds, p, copysign(distance, value));
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    return luar_add_body_distance(sink, measure,
                                  LUAR_SIZES(hypot(1, luar_heights_steepest_slope(heights_of(shape)))));
}

const luar_shape_ops luar_heightfield_ops = {
    .faces = emit_faces,
    .box = box,
    .bounds = bounds,
    .bounds_cost = bounds_cost,
    .contains = contains,
    .implicit = implicit,
    .add = luar_add_body_instance,
    .is_varied = true,
    .distance = add_distance,
};
