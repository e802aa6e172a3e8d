/* The set of tubes: its queries, and how it is added to a world. */
#include "geometry/distance/build.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"
#include "shapes/tube_set/segment.h"

/* Among so many segments, the rays of a vector seldom hit the same one. */
enum { FEWEST_FINE_SEGMENTS = 1 << 18 };

static size_t point_count(const luar_shape *shape) { return tube_set_of(shape)->point_count; }
static luar_box box(const luar_shape *shape) { return tube_set_of(shape)->bounds; }

static luar_box bounds(const luar_shape *shape, const luar_affine *to_world) {
    return luar_tube_set_bounds(tube_set_of(shape), to_world);
}

static bool prepare(const luar_shape *shape, luar_effort effort, luar_error *error) {
    return luar_tube_set_prepare(tube_set_of(shape), effort, error);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    if (!prepare(shape, effort, error)) return false;
    *inside = luar_tube_set_contains(tube_set_of(shape), p);
    return true;
}

static luar_item_geometry element(const luar_shape *shape, size_t item) {
    const luar_tube_set *set = tube_set_of(shape);
    luar_sphere_data from = rounded_sphere(set, item), to = rounded_sphere(set, item + 1);
    return (luar_item_geometry){
        .is_capsule = true,
        .points = {vec3_add(set->center, from.center), vec3_add(set->center, to.center)},
        .radius = fmax(from.radius, to.radius)};
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    const luar_tube_set *set = tube_set_of(shape);
    return segment_implicit(set, item, vec3_sub(p, set->center));
}

static bool add(luar_builder *builder, const luar_face *face) {
    luar_tube_set *set = tube_set_of(face->surface.body.shape);
    if (!luar_may_instance(builder)) return true;
    if (!luar_tube_set_prepare(set, builder->effort, builder->error)) return false;
    luar_primitive primitive;
    luar_instance *instance =
        luar_begin_instance(builder, face, &face->surface.body.to_local, set->center, &primitive);
    if (!instance) return false;
    luar_set_instance_bvh(instance, &set->bvh, set->leaves, LUAR_TUBE_LEAF_ROWS);
    instance->accel.is_fine = set->bvh.item_count >= FEWEST_FINE_SEGMENTS;
    if (set->tube_count == 1 || face->is_operand || primitive.solid != LUAR_NONE) {
        if (!luar_tube_set_find_overlaps(set, builder->effort, builder->error)) return false;
        instance->accel.is_merged = set->has_overlaps;
    }
    instance->has_uvs = primitive.mapping != NULL;
    if (instance->has_uvs && !luar_tube_set_find_charts(set, builder->error)) return false;
    if (instance->has_uvs || set->colors || set->max_turn > 0) primitive.flags |= LUAR_VARIED;
    return luar_end_primitive(builder, &primitive, face->bounds, false);
}

static size_t element_of_item(const luar_shape *shape, size_t item) {
    return luar_tube_of_segment(tube_set_of(shape), item);
}

static double segment_distance(const void *set, uint32_t segment, luar_vec3 p) {
    return segment_implicit(set, segment, p).value;
}

static double measure(const luar_distance_leaf *leaf, luar_vec3 p) {
    const luar_tube_set *set = tube_set_of(leaf->shape);
    return luar_bvh_least_distance(&set->bvh, vec3_sub(p, set->center), segment_distance, set);
}

static bool add_segment_distance(luar_distance_sink *sink, const luar_tube_set *set, uint32_t segment) {
    tube_segment s = segment_between(exact_sphere(set, segment), exact_sphere(set, segment + 1));
    luar_sphere_data start = s.ends[s.cosine == 0 && s.sine < 0];
    start.center = vec3_add(start.center, set->center);
    if (s.cosine == 0) return luar_add_ball_distance(sink, start.center, start.radius);
    luar_affine kept = sink->to_world;
    luar_place_distance(sink, start.center, s.axis);
    bool ok = luar_add_distance(sink, LUAR_DISTANCE_CAPSULE,
                                LUAR_SIZES(start.radius, s.length, s.sine, s.sine / s.cosine));
    sink->to_world = kept;
    return ok;
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_tube_set *set = tube_set_of(shape);
    if (set->point_count > LUAR_MOST_ITEM_LEAVES) return luar_add_body_distance(sink, measure, LUAR_SIZES(0));
    for (size_t tube = 0; tube < set->tube_count; tube++)
        for (uint32_t segment = first_segment(set, tube); segment < end_of_segments(set, tube); segment++)
            if (!add_segment_distance(sink, set, segment)) return false;
    return true;
}

const luar_shape_ops luar_tube_set_ops = {
    .box = box,
    .bounds = bounds,
    .bounds_cost = point_count,
    .prepare = prepare,
    .contains = contains,
    .implicit = implicit,
    .add = add,
    .element = element,
    .element_of_item = element_of_item,
    .distance = add_distance,
};
