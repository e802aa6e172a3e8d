/* Flattens a shape's hierarchy. Small shapes are copied into the layer's BVH, where they are quickest to
 * trace. A large one that is used many times gets a BVH of its own, and is instanced. */
#include "base/stop.h"
#include "geometry/operands.h"
#include "scene/build/builder.h"

#include <string.h>

enum {
    FEW_FACES = 16,
    MOST_INSTANCED = 200000, /* a larger group is opened, to find the repeats within */
    MAX_CACHED = 5000,
    MOST_COPIED = 20000, /* of all copies of one shape */
    MOST_COPIED_OF_SMALL = 200000,
    MAX_DYNAMIC_COPIES = 4, /* moving copies, whose faces are rebuilt for every frame */
};

/* Whether its faces are many, or need CSG evaluation. */
static bool is_costly(const luar_shape *shape) {
    return shape->face_count >= FEW_FACES || shape->kind > LUAR_SHAPE_GROUP;
}

bool luar_build_accel(luar_builder *builder, luar_accel *accel) {
    luar_build_input *input = builder->input;
    luar_bvh bvh = {0};
    int32_t *unbounded =
        luar_arena_allocate(input->rounder.arena, input->unbounded.count * sizeof *unbounded);
    if (!unbounded || !LUAR_RESERVE(builder->layer->node_blocks, 1) ||
        !luar_presplit_primitives(input, builder->tables->primitives.items))
        return luar_out_of_memory(builder->error);
    if (!luar_bvh_build(&bvh, input->items.items, input->items.count, 1, builder->effort, builder->error))
        return false;
    for (luar_bvh_node *node = bvh.nodes; node < bvh.nodes + bvh.node_count; node++)
        for (uint32_t i = 0; i < node->count; i++)
            if (node->leaf_size[i]) node->child[i] = bvh.order[node->child[i]];
    luar_free(bvh.order);
    builder->layer->node_blocks.items[builder->layer->node_blocks.count++] = bvh.nodes;
    for (size_t i = 0; i < input->unbounded.count; i++) unbounded[i] = input->unbounded.items[i];
    *accel = (luar_accel){.nodes = bvh.nodes,
                          .item_count = bvh.item_count,
                          .prototype = bvh.nodes,
                          .unbounded = unbounded,
                          .unbounded_count = input->unbounded.count};
    return true;
}

static luar_shared_shape *find_shared(luar_builder *builder, const luar_shape *shape) {
    uint32_t *known = luar_pointer_map_at(&builder->shared_numbers, shape);
    if (known && !*known && LUAR_PUSH(builder->shared_shapes, (luar_shared_shape){0}))
        *known = (uint32_t)builder->shared_shapes.count;
    return known && *known ? &builder->shared_shapes.items[*known - 1] : NULL;
}

static bool visit_faces(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    int threads = builder->effort.threads;
    if (!is_costly(shape) || shape->face_count > MAX_CACHED || builder->input->is_group)
        return luar_shape_faces_on_threads(shape, outer, threads, luar_add_face, builder, builder->error);
    if (builder->is_dynamic && luar_affine_determinant(&outer->to_world) > 0)
        return luar_motion_cache_faces(builder->motion_cache, builder->object, shape, outer, threads,
                                       luar_add_face, builder, builder->error);
    luar_shared_shape *shared = find_shared(builder, shape);
    if (!shared) return luar_out_of_memory(builder->error);
    builder->recorded += shared->face_cache.made ? 0 : shape->face_count;
    bool ok = luar_face_cache_faces(&shared->face_cache, shape, outer, threads, luar_add_face, builder,
                                    builder->error);
    if (builder->recorded >
        MOST_COPIED) { /* a scene of shapes that are all different must not keep them all */
        builder->recorded -= shape->face_count;
        luar_face_cache_free(&shared->face_cache);
    }
    return ok;
}

static bool add_faces(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    const luar_material *filling = luar_shape_filling(shape, outer);
    bool is_filled = luar_material_fills(filling) && !filling->is_thin && shape->solidity != LUAR_OPEN &&
                     !builder->input->is_group;
    builder->solid = is_filled ? (int32_t)builder->tables->solids.count : LUAR_NONE;
    builder->solid_bounds = box_empty();
    if (!visit_faces(builder, shape, outer) || !luar_group_bands(builder)) return false;
    return !is_filled || box_is_empty(builder->solid_bounds) ||
           luar_add_solid(builder, shape, outer, filling);
}

static bool copy_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    if (shape->kind != LUAR_SHAPE_GROUP) return add_faces(builder, shape, outer);
    const luar_compound *group = (const luar_compound *)shape;
    luar_placement inner = luar_placement_enter(outer, shape);
    for (size_t i = 0; i < group->count && !builder->input->rejected; i++)
        if (!luar_add_shape(builder, group->members[i], &inner)) return false;
    return true;
}

static bool build_group_bvh(luar_builder *builder, const luar_shape *shape, luar_shared_shape *shared) {
    shared->state = LUAR_NOT_INSTANCEABLE;
    if (!luar_shape_bounds(shape, &shared->bounds, builder->error)) return false;
    if (!box_is_finite(shared->bounds)) return true;
    luar_build_input *layer_input = builder->input;
    luar_build_input input = {.rounder = {layer_input->rounder.arena, box_center(shared->bounds)},
                              .is_group = true};
    luar_tables *tables = builder->tables;
    size_t first_primitive = tables->primitives.count;
    shared->first_use = tables->uses.count;
    builder->input = &input;
    builder->owner++;
    luar_affine identity = affine_identity();
    luar_placement own = luar_placement_at(&identity);
    bool ok =
        copy_shape(builder, shape, &own) && (input.rejected || luar_build_accel(builder, &shared->accel));
    builder->input = layer_input;
    shared->use_count = tables->uses.count - shared->first_use;
    for (size_t i = first_primitive; i < tables->primitives.count; i++)
        shared->caustic_flag |= tables->primitives.items[i].flags & LUAR_CASTS_CAUSTICS;
    if (input.rejected)
        tables->primitives.count = first_primitive;
    else
        shared->state = LUAR_BUILT;
    luar_free(input.items.items);
    luar_free(input.unbounded.items);
    return ok;
}

static bool has_been_copied_enough(const luar_builder *builder, const luar_shape *shape,
                                   const luar_shared_shape *shared) {
    size_t most = shape->face_count < FEW_FACES ? MOST_COPIED_OF_SMALL : MOST_COPIED;
    return shared->faces_copied >= most ||
           (builder->is_dynamic && shared->dynamic_copies >= MAX_DYNAMIC_COPIES);
}

bool luar_add_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    if (shape_is_wrapper(shape)) {
        luar_placement inner = luar_placement_enter(outer, shape);
        return luar_add_shape(builder, ((const luar_wrapper *)shape)->inner, &inner);
    }
    if (!luar_check_stop(builder->error)) return false;
    if (luar_is_added_whole(builder, shape, outer)) return luar_add_whole(builder, shape, outer);
    if (!is_costly(shape) || shape->face_count > MOST_INSTANCED || builder->input->is_group ||
        !luar_is_opaque_and_dark(outer->material))
        return copy_shape(builder, shape, outer);
    luar_shared_shape *shared = find_shared(builder, shape);
    if (!shared) return luar_out_of_memory(builder->error);
    if (has_been_copied_enough(builder, shape, shared)) {
        if (shared->state == LUAR_NOT_BUILT && !build_group_bvh(builder, shape, shared)) return false;
        if (shared->state == LUAR_BUILT) return luar_add_group_instance(builder, shared, outer);
    }
    shared->faces_copied += shape->face_count;
    shared->dynamic_copies += builder->is_dynamic;
    return copy_shape(builder, shape, outer);
}
