/* The set of spheres: its queries, and how it is added to a world. */
#include "shapes/sphere_set/sphere_set.h"
#include "geometry/distance/build.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"

static size_t sphere_count(const luar_shape *shape) { return sphere_set_of(shape)->count; }
static luar_box box(const luar_shape *shape) { return sphere_set_of(shape)->bounds; }

static luar_box bounds(const luar_shape *shape, const luar_affine *to_world) {
    return luar_sphere_set_bounds(sphere_set_of(shape), to_world);
}

static bool prepare(const luar_shape *shape, luar_effort effort, luar_error *error) {
    return luar_sphere_set_prepare(sphere_set_of(shape), effort, error);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    if (!prepare(shape, effort, error)) return false;
    *inside = luar_sphere_set_contains(sphere_set_of(shape), p);
    return true;
}

static luar_item_geometry element(const luar_shape *shape, size_t item) {
    luar_sphere_data sphere = sphere_at(sphere_set_of(shape), item);
    return (luar_item_geometry){.points = {sphere.center}, .radius = sphere.radius};
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    luar_sphere_data sphere = sphere_at(sphere_set_of(shape), item);
    return implicit_sphere(sphere.center, sphere.radius, p);
}

/* A copy that shares the sphere set's spheres, with a BVH of its own that is measured from `origin`. */
static const luar_sphere_set *anchored_copy(luar_builder *builder, const luar_sphere_set *set,
                                            luar_vec3 origin) {
    luar_layer *layer = builder->layer;
    luar_sphere_set *copy = luar_arena_allocate(&layer->arena, sizeof *copy);
    if (!copy || !LUAR_RESERVE(layer->node_blocks, 3)) {
        luar_out_of_memory(builder->error);
        return NULL;
    }
    *copy = (luar_sphere_set){set->count,
                              set->spheres,
                              set->colors,
                              set->bounds,
                              origin,
                              set->least_radius,
                              .omits_anchored = true,
                              .centers = set->centers,
                              .radii = set->radii};
    bool ok = luar_sphere_set_prepare(copy, builder->effort, builder->error);
    void *blocks[] = {copy->bvh.nodes, copy->bvh.order, copy->leaves};
    for (int i = 0; i < 3; i++) layer->node_blocks.items[layer->node_blocks.count++] = blocks[i];
    return ok ? copy : NULL;
}

/* The spheres that the BVH omits are tried by every ray. */
static bool list_anchored(luar_builder *builder, const luar_sphere_set *set, luar_accel *accel) {
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) count += set->leaves[i][3] == 0;
    int32_t *items = luar_arena_allocate(&builder->layer->arena, count * sizeof *items);
    if (!items) return luar_out_of_memory(builder->error);
    for (size_t i = 0; i < set->count; i++)
        if (set->leaves[i][3] == 0) items[accel->unbounded_count++] = (int32_t)i;
    accel->unbounded = items;
    return true;
}

static bool add(luar_builder *builder, const luar_face *face) {
    if (!luar_may_instance(builder)) return true;
    luar_sphere_set *set = sphere_set_of(face->surface.body.shape);
    if (!luar_sphere_set_prepare(set, builder->effort, builder->error)) return false;
    const luar_affine *to_local = &face->surface.body.to_local;
    luar_vec3 origin = affine_point(to_local, builder->input->rounder.origin);
    const luar_sphere_set *traced =
        luar_sphere_set_needs_anchor(set, origin) ? anchored_copy(builder, set, origin) : set;
    luar_primitive primitive;
    luar_instance *instance =
        traced ? luar_begin_instance(builder, face, to_local, traced->center, &primitive) : NULL;
    if (!instance) return false;
    luar_set_instance_bvh(instance, &traced->bvh, traced->leaves[0], 4);
    if (traced->omits_anchored && !list_anchored(builder, traced, &instance->accel)) return false;
    if (face->is_operand || primitive.solid != LUAR_NONE) {
        if (!luar_sphere_set_find_overlaps(set, builder->error)) return false;
        instance->accel.is_merged = set->has_overlaps;
    }
    if (set->colors) primitive.flags |= LUAR_VARIED;
    return luar_end_primitive(builder, &primitive, face->bounds, false);
}

static double sphere_distance(const void *context, uint32_t item, luar_vec3 p) {
    const luar_sphere_set *set = context;
    luar_sphere_data sphere = sphere_at(set, item);
    return vec3_length(vec3_sub(vec3_add(p, set->center), sphere.center)) - sphere.radius;
}

static double measure(const luar_distance_leaf *leaf, luar_vec3 p) {
    const luar_sphere_set *set = sphere_set_of(leaf->shape);
    return luar_bvh_least_distance(&set->bvh, vec3_sub(p, set->center), sphere_distance, set);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    const luar_sphere_set *set = sphere_set_of(shape);
    bool is_large = set->count > LUAR_MOST_ITEM_LEAVES;
    for (size_t i = 0; i < set->count; i++) {
        luar_sphere_data sphere = sphere_at(set, i);
        bool is_omitted = set->omits_anchored && luar_sphere_is_anchored(&sphere, set->center);
        if ((!is_large || is_omitted) && !luar_add_ball_distance(sink, sphere.center, sphere.radius))
            return false;
    }
    return !is_large || luar_add_body_distance(sink, measure, LUAR_SIZES(0));
}

const luar_shape_ops luar_sphere_set_ops = {
    .box = box,
    .bounds = bounds,
    .bounds_cost = sphere_count,
    .prepare = prepare,
    .contains = contains,
    .implicit = implicit,
    .add = add,
    .element = element,
    .distance = add_distance,
};
