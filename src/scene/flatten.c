/* Walks a shape down to its bodies. Small ones are copied into the layer's tree, where rays find them
 * soonest; a large one that keeps turning up gets a tree of its own, and is instanced. */
#include "base/stop.h"
#include "scene/builder.h"

#include <string.h>

enum {
    FEW_FACES = 16,
    MOST_INSTANCED = 200000, /* a larger group is opened, to find the repeats within */
    MOST_RECORDED = 5000,
    MOST_COPIED = 20000, /* of all copies of one shape */
    MOST_COPIED_OF_SMALL = 200000,
    MOST_RESTLESS = 4, /* copies, whose faces are worked out again for every frame */
};

/* Whether its faces are many, or have to be carved. */
static bool is_costly(const luar_shape *shape) {
    return shape->face_count >= FEW_FACES || shape->kind > LUAR_SHAPE_GROUP;
}

bool luar_plant_tree(luar_builder *builder, luar_tree *tree) {
    luar_planting *planting = builder->planting;
    luar_bvh bvh = {0};
    int32_t *unbounded =
        luar_arena_allocate(planting->rounder.arena, planting->unbounded.count * sizeof *unbounded);
    if (!unbounded || !LUAR_RESERVE(builder->layer->node_blocks, 1) ||
        !luar_cut_slivers(planting, builder->tables->primitives.items))
        return luar_out_of_memory(builder->error);
    if (!luar_bvh_build(&bvh, planting->items.items, planting->items.count, 1, builder->effort,
                        builder->error))
        return false;
    for (luar_bvh_node *node = bvh.nodes; node < bvh.nodes + bvh.node_count; node++)
        for (uint32_t i = 0; i < node->count; i++)
            if (node->leaf_size[i]) node->child[i] = bvh.order[node->child[i]];
    luar_free(bvh.order);
    builder->layer->node_blocks.items[builder->layer->node_blocks.count++] = bvh.nodes;
    for (size_t i = 0; i < planting->unbounded.count; i++) unbounded[i] = planting->unbounded.items[i];
    *tree = (luar_tree){LUAR_TREE_PRIMITIVES, bvh.nodes, bvh.item_count, .unbounded = unbounded,
                        .unbounded_count = planting->unbounded.count};
    return true;
}

static luar_repeat *find_repeat(luar_builder *builder, const luar_shape *shape) {
    uint32_t *known = luar_pointer_map_at(&builder->repeat_numbers, shape);
    if (known && !*known && LUAR_PUSH(builder->repeats, (luar_repeat){0}))
        *known = (uint32_t)builder->repeats.count;
    return known && *known ? &builder->repeats.items[*known - 1] : NULL;
}

static bool visit_faces(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    if (!is_costly(shape) || shape->face_count > MOST_RECORDED || builder->planting->is_group)
        return luar_shape_faces(shape, outer, luar_add_face, builder, builder->error);
    if (builder->is_restless && luar_affine_determinant(&outer->to_world) > 0)
        return luar_carved_faces(builder->carvings, builder->object, shape, outer, luar_add_face, builder,
                                 builder->error);
    luar_repeat *repeat = find_repeat(builder, shape);
    if (!repeat) return luar_out_of_memory(builder->error);
    builder->recorded += repeat->recording.made ? 0 : shape->face_count;
    bool ok = luar_recorded_faces(&repeat->recording, shape, outer, luar_add_face, builder, builder->error);
    if (builder->recorded >
        MOST_COPIED) { /* a scene of shapes that are all different must not keep them all */
        builder->recorded -= shape->face_count;
        luar_recording_free(&repeat->recording);
    }
    return ok;
}

static bool add_faces(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    const luar_material *filling = luar_shape_filling(shape, outer);
    bool is_glass = filling && filling->kind == LUAR_GLASS && !filling->is_thin &&
                    shape->solidity != LUAR_OPEN && !builder->planting->is_group;
    builder->solid = is_glass ? (int32_t)builder->tables->solids.count : LUAR_NONE;
    builder->solid_bounds = box_empty();
    if (!visit_faces(builder, shape, outer) || !luar_stack_bands(builder)) return false;
    return !is_glass || box_is_empty(builder->solid_bounds) || luar_add_solid(builder, shape, outer, filling);
}

static bool copy_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    if (shape->kind != LUAR_SHAPE_GROUP) return add_faces(builder, shape, outer);
    const luar_compound *group = (const luar_compound *)shape;
    luar_placement inner = luar_placement_enter(outer, shape);
    for (size_t i = 0; i < group->count && !builder->planting->refused; i++)
        if (!luar_add_shape(builder, group->members[i], &inner)) return false;
    return true;
}

static bool plant_group(luar_builder *builder, const luar_shape *shape, luar_repeat *repeat) {
    repeat->state = LUAR_UNPLANTABLE;
    if (!luar_shape_bounds(shape, &repeat->bounds, builder->error)) return false;
    if (!box_is_finite(repeat->bounds)) return true;
    luar_planting *layer_planting = builder->planting;
    luar_planting planting = {.rounder = {layer_planting->rounder.arena, box_center(repeat->bounds)},
                              .is_group = true};
    luar_tables *tables = builder->tables;
    size_t first_primitive = tables->primitives.count;
    repeat->first_use = tables->uses.count;
    builder->planting = &planting;
    builder->owner++;
    luar_affine identity = affine_identity();
    luar_placement own = luar_placement_at(&identity);
    bool ok =
        copy_shape(builder, shape, &own) && (planting.refused || luar_plant_tree(builder, &repeat->tree));
    builder->planting = layer_planting;
    repeat->use_count = tables->uses.count - repeat->first_use;
    for (size_t i = first_primitive; i < tables->primitives.count; i++)
        repeat->shiny |= tables->primitives.items[i].flags & LUAR_CASTS_CAUSTICS;
    if (planting.refused)
        tables->primitives.count = first_primitive;
    else
        repeat->state = LUAR_PLANTED;
    luar_free(planting.items.items);
    luar_free(planting.unbounded.items);
    return ok;
}

static bool has_been_copied_enough(const luar_builder *builder, const luar_shape *shape,
                                   const luar_repeat *repeat) {
    size_t most = shape->face_count < FEW_FACES ? MOST_COPIED_OF_SMALL : MOST_COPIED;
    return repeat->faces_copied >= most || (builder->is_restless && repeat->restless_copies >= MOST_RESTLESS);
}

bool luar_add_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    if (shape->kind == LUAR_SHAPE_MOVED || shape->kind == LUAR_SHAPE_PAINTED) {
        luar_placement inner = luar_placement_enter(outer, shape);
        return luar_add_shape(builder, ((const luar_wrapper *)shape)->inner, &inner);
    }
    if (!luar_check_stop(builder->error)) return false;
    if (luar_is_added_whole(builder, shape, outer)) return luar_add_whole(builder, shape, outer);
    if (!is_costly(shape) || shape->face_count > MOST_INSTANCED || builder->planting->is_group ||
        !luar_is_opaque_and_dark(outer->material))
        return copy_shape(builder, shape, outer);
    luar_repeat *repeat = find_repeat(builder, shape);
    if (!repeat) return luar_out_of_memory(builder->error);
    if (has_been_copied_enough(builder, shape, repeat)) {
        if (repeat->state == LUAR_NOT_PLANTED && !plant_group(builder, shape, repeat)) return false;
        if (repeat->state == LUAR_PLANTED) return luar_add_group_instance(builder, repeat, outer);
    }
    repeat->faces_copied += shape->face_count;
    repeat->restless_copies += builder->is_restless;
    return copy_shape(builder, shape, outer);
}
