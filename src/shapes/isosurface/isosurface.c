/* The isosurface of a grid, in doubles. */
#include "shapes/isosurface/isosurface.h"
#include "geometry/distance/build.h"
#include "geometry/frame.h"
#include "geometry/shape_ops.h"
#include "geometry/validate.h"
#include "scene/build/builder.h"

static luar_box box(const luar_shape *shape) {
    const luar_isosurface *surface = (const luar_isosurface *)shape;
    const luar_occupancy *occupancy = surface->occupancy;
    if (occupancy->last[0] < 0) return box_empty();
    luar_box box = surface->grid->bounds;
    for (int k = 0; k < 3; k++) {
        box.min.axis[k] += occupancy->first[k] * cell_width(surface->grid, k);
        box.max.axis[k] -=
            (surface->grid->samples.size[k] - 2 - occupancy->last[k]) * cell_width(surface->grid, k);
    }
    return box;
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    if (box_is_empty(box(shape))) return true;
    luar_vec3 center = box_center(((const luar_isosurface *)shape)->grid->bounds);
    luar_frame frame = frame_scaled(&sink->face.placement.to_world, vec3_all(1), center);
    return luar_emit_body(sink, shape, LUAR_CHART_SPHERE, &frame.from_world);
}

/* The level less the grid's value, which is extrapolated past the bounds. */
static luar_implicit level_implicit(const luar_isosurface *surface, luar_vec3 p) {
    const luar_voxel_grid *grid = surface->grid;
    int cell[3];
    double t[3];
    for (int k = 0; k < 3; k++) {
        double place = (p.axis[k] - grid->bounds.min.axis[k]) / cell_width(grid, k);
        cell[k] = (int)fmin(fmax(place, 0), grid->samples.size[k] - 2);
        t[k] = place - cell[k];
    }
    luar_implicit sum = {0};
    for (int i = 0; i < 8; i++) {
        size_t index =
            voxel_index(&grid->samples, cell[0] + (i & 1), cell[1] + (i >> 1 & 1), cell[2] + (i >> 2));
        double value = (double)surface->level - voxel_at(&grid->samples, index), weights[3];
        for (int k = 0; k < 3; k++) weights[k] = i >> k & 1 ? t[k] : 1 - t[k];
        sum.value += value * weights[0] * weights[1] * weights[2];
        for (int k = 0; k < 3; k++)
            sum.gradient.axis[k] += (i >> k & 1 ? value : -value) * weights[(k + 1) % 3] *
                                    weights[(k + 2) % 3] / cell_width(grid, k);
    }
    return sum;
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort, (void)error;
    *inside = level_implicit((const luar_isosurface *)shape, p).value <= 0;
    return true;
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    (void)item;
    const luar_isosurface *surface = (const luar_isosurface *)shape;
    return implicit_within_box(level_implicit(surface, p), surface->grid->bounds, p);
}

/* Each of two bounds is good where the other is poor: the value over the grid's steepest slope, and the
 * distance to the cells that the surface crosses. */
static double measure(const luar_distance_leaf *leaf, luar_vec3 p) {
    const luar_isosurface *surface = (const luar_isosurface *)leaf->shape;
    luar_vec3 within = box_nearest(surface->grid->bounds, p);
    double value = level_implicit(surface, within).value / leaf->exact.sizes[0];
    double distance = fmax(fabs(value), luar_distance_to_crossed_cells(surface, within, value <= 0));
    return luar_distance_within_box(surface->grid->bounds, p, value <= 0 ? -distance : distance);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_isosurface *surface = (const luar_isosurface *)shape;
    return box_is_empty(box(shape)) ||
           luar_add_body_distance(sink, measure,
                                  LUAR_SIZES(fmax(luar_steepest_slope(surface->grid), LUAR_MIN_LENGTH)));
}

const luar_shape_ops luar_isosurface_ops = {
    .faces = emit_faces,
    .box = box,
    .contains = contains,
    .implicit = implicit,
    .add = luar_add_body_instance,
    .is_varied = true,
    .distance = add_distance,
};
