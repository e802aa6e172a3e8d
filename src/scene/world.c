/* Keeps track of what has changed, and rebuilds no more than that. */
#include "scene/builder.h"
#include "scene/waters.h"
#include "tape/tape.h"

#include <stdlib.h>

enum {
    NEAR_REACHES = 64,     /* how far the view may go from the origin, which costs six bits of precision */
    MOVING_ALLOWANCE = 256 /* faces that may always move; past that, a quarter of the still ones may */
};

luar_world *luar_world_create(void) { return luar_allocate_zeroed(1, sizeof(luar_world)); }

static void clear_layer(luar_layer *layer) {
    for (size_t i = 0; i < layer->node_blocks.count; i++) luar_free(layer->node_blocks.items[i]);
    luar_free(layer->node_blocks.items);
    luar_arena_free(&layer->arena);
    *layer = (luar_layer){0};
}

void luar_world_destroy(luar_world *world) {
    if (!world) return;
    for (int i = 0; i < LUAR_LAYER_COUNT; i++) clear_layer(&world->layers[i]);
    for (int i = 0; i < LUAR_ISA_COUNT; i++) luar_free(world->raycast_scratch[i]);
    luar_machine_destroy(world->raycast_machine);
    luar_bvh_free(&world->media);
    const luar_tables *tables = &world->tables;
    const void *blocks[] = {tables->primitives.items,
                            tables->finishes.items,
                            tables->solids.items,
                            tables->uses.items,
                            tables->waters.items,
                            world->water_faces.items,
                            tables->glowing.items,
                            world->solids_by_rank.items,
                            world->solid_ranks.items,
                            world->programs.items,
                            world->slots.items,
                            world->moving.items,
                            world};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) luar_free(blocks[i]);
}

bool luar_world_set(luar_world *world, uint32_t object, const luar_shape *shape, luar_error *error) {
    if (object >= INT32_MAX) return luar_fail(error, "a scene holds at most %d objects", INT32_MAX);
    while (world->slots.count <= object)
        if (!LUAR_PUSH(world->slots, (luar_slot){0})) return luar_out_of_memory(error);
    luar_slot *slot = &world->slots.items[object];
    if (world->built && slot->layer == LUAR_STILL) {
        if (!LUAR_PUSH(world->moving, (int32_t)object)) return luar_out_of_memory(error);
        world->evicted |= slot->shape != NULL;
        slot->layer = LUAR_MOVING;
    }
    slot->shape = shape;
    world->changed = true;
    return true;
}

static bool add_objects(luar_world *world, luar_builder *builder, luar_layer_name name) {
    luar_affine identity = affine_identity();
    luar_placement top = luar_placement_at(&identity);
    size_t count = name == LUAR_STILL ? world->slots.count : world->moving.count;
    if (!LUAR_RESERVE(world->tables.primitives, count) || !LUAR_RESERVE(builder->planting->items, count))
        return luar_out_of_memory(builder->error);
    for (size_t i = 0; i < count; i++) {
        builder->object = name == LUAR_STILL ? (int32_t)i : world->moving.items[i];
        builder->owner++;
        const luar_shape *shape = world->slots.items[builder->object].shape;
        if (shape && !luar_add_shape(builder, shape, &top)) return false;
    }
    return true;
}

static bool build_layer(luar_world *world, luar_layer_name name, luar_effort effort, luar_error *error) {
    luar_tables *tables = &world->tables;
    luar_layer *layer = &world->layers[name];
    luar_layer below = name == LUAR_STILL ? (luar_layer){0} : world->layers[LUAR_STILL];
    clear_layer(layer);
    tables->primitives.count = below.primitives_end;
    tables->finishes.count = below.finishes_end;
    tables->solids.count = below.solids_end;
    tables->uses.count = below.uses_end;
    tables->waters.count = below.waters_end;
    tables->glowing.count = below.glowing_end;

    luar_planting planting = {.rounder = {&layer->arena, world->origin}};
    luar_builder builder = {tables, layer, &planting, effort, error, .solid = LUAR_NONE};
    bool ok = add_objects(world, &builder, name) && luar_plant_tree(&builder, &layer->tree);
    luar_free(planting.items.items);
    luar_free(planting.unbounded.items);
    for (size_t i = 0; i < builder.repeats.count; i++)
        luar_recording_free(&builder.repeats.items[i].recording);
    luar_free(builder.repeats.items);
    luar_pointer_map_free(&builder.finish_numbers);
    luar_pointer_map_free(&builder.repeat_numbers);

    layer->primitives_end = tables->primitives.count;
    layer->finishes_end = tables->finishes.count;
    layer->solids_end = tables->solids.count;
    layer->uses_end = tables->uses.count;
    layer->waters_end = tables->waters.count;
    layer->glowing_end = tables->glowing.count;
    return ok;
}

static void bury_evicted(luar_world *world) {
    size_t end = world->layers[LUAR_STILL].primitives_end;
    for (size_t i = 0; i < end; i++) {
        luar_primitive *primitive = &world->tables.primitives.items[i];
        if (is_stale(world, i, end, primitive->object)) primitive->flags = LUAR_GONE;
    }
}

static bool list_programs(luar_world *world) {
    luar_pointer_map seen = {0};
    bool ok = true;
    world->programs.count = 0;
    for (size_t i = 0; ok && i < world->tables.uses.count; i++) {
        luar_program_use use = world->tables.uses.items[i];
        if (is_stale(world, i, world->layers[LUAR_STILL].uses_end, use.object)) continue;
        uint32_t *times = luar_pointer_map_at(&seen, use.program);
        ok = times && ((*times)++ > 0 || LUAR_PUSH(world->programs, use.program));
    }
    luar_pointer_map_free(&seen);
    return ok;
}

static int by_object_then_number(const void *first, const void *second) {
    const luar_bvh_item *a = first, *b = second;
    return a->spare != b->spare ? (a->spare > b->spare) - (a->spare < b->spare)
                                : (a->number > b->number) - (a->number < b->number);
}

static bool rank_media(luar_world *world, luar_effort effort, luar_error *error) {
    size_t total = world->tables.solids.count, count = 0;
    luar_bvh_free(&world->media);
    world->solids_by_rank.count = world->solid_ranks.count = 0;
    luar_bvh_item *items = luar_allocate(total, sizeof *items);
    if (!items || !LUAR_RESERVE(world->solids_by_rank, total) || !LUAR_RESERVE(world->solid_ranks, total)) {
        luar_free(items);
        return luar_out_of_memory(error);
    }
    for (size_t i = 0; i < total; i++) {
        const luar_solid *solid = &world->tables.solids.items[i];
        if (is_stale(world, i, world->layers[LUAR_STILL].solids_end, solid->object)) continue;
        items[count] = solid->box;
        items[count].number = (uint32_t)i;
        items[count++].spare = (uint32_t)solid->object;
    }
    qsort(items, count, sizeof *items, by_object_then_number);
    for (size_t rank = 0; rank < count; rank++) {
        world->solids_by_rank.items[rank] = (int32_t)items[rank].number;
        world->solid_ranks.items[items[rank].number] = (int32_t)rank;
        items[rank].number = (uint32_t)rank;
    }
    bool ok = luar_bvh_build(&world->media, items, count, 1, effort, error);
    luar_free(items);
    return ok;
}

static bool too_much_moves(const luar_world *world) {
    size_t faces = 0;
    for (size_t i = 0; i < world->moving.count; i++) {
        const luar_shape *shape = world->slots.items[world->moving.items[i]].shape;
        faces += shape ? shape->face_count : 1;
    }
    return faces > MOVING_ALLOWANCE + world->layers[LUAR_STILL].primitives_end / 4;
}

static bool update(luar_world *world, bool anew, luar_effort effort, luar_error *error) {
    if (anew || too_much_moves(world)) {
        while (world->moving.count > 0)
            world->slots.items[world->moving.items[--world->moving.count]].layer = LUAR_STILL;
        world->built = build_layer(world, LUAR_STILL, effort, error);
        if (!world->built) return false;
    } else if (world->evicted) {
        bury_evicted(world);
    }
    world->evicted = false;
    world->changed = !(build_layer(world, LUAR_MOVING, effort, error) && rank_media(world, effort, error) &&
                       (list_programs(world) || luar_out_of_memory(error)));
    return !world->changed;
}

static bool is_near(luar_vec3 origin, luar_vec3 focus, double reach) {
    return vec3_magnitude(vec3_sub(focus, origin)) <= NEAR_REACHES * reach;
}

bool luar_world_prepare(luar_world *world, luar_vec3 focus, double reach, luar_effort effort,
                        luar_error *error) {
    bool first = !world->built, strayed = !is_near(world->origin, focus, reach);
    if (strayed) world->origin = is_near(vec3_all(0), focus, reach) ? vec3_all(0) : focus;
    if ((first || strayed || world->changed) && !update(world, first || strayed, effort, error)) return false;
    if (!luar_prepare_waters(world, effort, error)) return false;
    if (isfinite(reach) || !first) return true;
    /* With no view to go by, stay near the shapes. */
    luar_box bounds = luar_world_finite_bounds(world);
    if (box_is_empty(bounds)) return true;
    return luar_world_prepare(world, box_center(bounds), vec3_magnitude(vec3_sub(bounds.max, bounds.min)),
                              effort, error);
}

luar_program *const *luar_world_programs(const luar_world *world, size_t *count) {
    *count = world->programs.count;
    return world->programs.items;
}

bool luar_world_has_emitters(const luar_world *world) {
    for (size_t i = 0; i < world->tables.glowing.count; i++)
        if (primitive_kind(&world->tables.primitives.items[world->tables.glowing.items[i]]) != LUAR_GONE)
            return true;
    return false;
}

static bool encloses(luar_box outer, luar_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

/* Grows `bounds`, and skips the subtrees that could not. */
static luar_box live_bounds(const luar_world *world, const luar_bvh_node *nodes, uint32_t number,
                            bool has_gaps, luar_box bounds) {
    const luar_bvh_node *node = &nodes[number];
    for (uint32_t i = 0; i < node->count; i++) {
        luar_box child = luar_bvh_child_box(node, i);
        if (encloses(bounds, child)) continue;
        if (has_gaps && !node->leaf_size[i])
            bounds = live_bounds(world, nodes, node->child[i], true, bounds);
        else if (!node->leaf_size[i] ||
                 primitive_kind(&world->tables.primitives.items[node->child[i]]) != LUAR_GONE)
            bounds = box_union(bounds, child);
    }
    return bounds;
}

luar_box luar_world_finite_bounds(const luar_world *world) {
    luar_box bounds = live_bounds(world, world->layers[LUAR_MOVING].tree.nodes, 0, false, box_empty());
    bounds = live_bounds(world, world->layers[LUAR_STILL].tree.nodes, 0, world->moving.count > 0, bounds);
    return (luar_box){vec3_add(bounds.min, world->origin), vec3_add(bounds.max, world->origin)};
}
