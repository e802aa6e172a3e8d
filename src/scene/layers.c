/* Sorts objects into layers by when they last changed, and rebuilds no more of those than it must. Each layer
 * is several times the size of the one above, so a long run of small changes costs about what one
 * build does. */
#include "scene/builder.h"

enum {
    GROWTH = 4,
    MOVING_ALLOWANCE = 256, /* faces that may always be out of the still layer */
    CROWD = 1000,           /* faces */
};

static size_t *table_count(luar_tables *tables, luar_table_name name) {
    size_t *const counts[LUAR_TABLE_COUNT] = {
        [LUAR_PRIMITIVES] = &tables->primitives.count, [LUAR_MATERIALS] = &tables->materials.count,
        [LUAR_SOLIDS] = &tables->solids.count,         [LUAR_USES] = &tables->uses.count,
        [LUAR_FIELDS] = &tables->fields.count,         [LUAR_WATERS] = &tables->waters.count,
        [LUAR_GLOWING] = &tables->glowing.count};
    return counts[name];
}

void luar_drop_layers(luar_world *world, int first) {
    while (world->layer_count > first) {
        luar_layer *layer = &world->layers[--world->layer_count];
        for (luar_table_name name = 0; name < LUAR_TABLE_COUNT; name++)
            *table_count(&world->tables, name) = layer->starts[name];
        for (size_t i = 0; i < layer->node_blocks.count; i++) luar_free(layer->node_blocks.items[i]);
        luar_free(layer->node_blocks.items);
        luar_arena_free(&layer->arena);
        *layer = (luar_layer){0};
    }
}

bool luar_evict(luar_world *world, int32_t object) {
    luar_slot *slot = &world->slots.items[object];
    if ((world->layer_count == 0 && !world->pin.is_set) || slot->layer == LUAR_PENDING) return true;
    if (!LUAR_PUSH(world->moved, object)) return false;
    world->pin.has_traces |= slot->layer == LUAR_STILL && slot->shape;
    /* Among its primitives may be those of groups that it was the first to instance, which others share. */
    for (size_t i = slot->first_primitive; slot->shape && i < world->tables.primitives.count; i++) {
        luar_primitive *primitive = &world->tables.primitives.items[i];
        if (primitive->object == LUAR_NONE) continue;
        if (primitive->object != object) break;
        primitive->flags = LUAR_GONE;
        world->layers[slot->layer].buried_count++;
    }
    slot->layer = LUAR_PENDING;
    return true;
}

/* Takes a list of them, or NULL for all. */
static bool add_objects(luar_world *world, luar_builder *builder, const int32_t *objects, size_t count) {
    luar_affine identity = affine_identity();
    luar_placement top = luar_placement_at(&identity);
    if (!LUAR_RESERVE(world->tables.primitives, count) || !LUAR_RESERVE(builder->planting->items, count))
        return luar_out_of_memory(builder->error);
    for (size_t i = 0; i < count; i++) {
        builder->object = objects ? objects[i] : (int32_t)i;
        builder->owner++;
        luar_slot *slot = &world->slots.items[builder->object];
        if (!objects && world->pin.is_set && slot->layer == LUAR_PENDING) continue;
        slot->layer = (uint8_t)(builder->layer - world->layers);
        slot->first_primitive = (uint32_t)world->tables.primitives.count;
        builder->shape = slot->shape;
        builder->is_restless = slot->changes == LUAR_RESTLESS;
        builder->layer->face_count += slot->shape ? slot->shape->face_count : 1;
        if (!slot->shape || luar_add_shape(builder, slot->shape, &top)) continue;
        world->culprit = builder->object;
        return false;
    }
    return true;
}

static void forget_repeats(luar_builder *builder) {
    for (size_t i = 0; i < builder->repeats.count; i++)
        luar_recording_free(&builder->repeats.items[i].recording);
    luar_free(builder->repeats.items);
    luar_pointer_map_free(&builder->material_numbers);
    luar_pointer_map_free(&builder->repeat_numbers);
}

static bool add_layer(luar_world *world, const int32_t *objects, size_t count, luar_effort effort,
                      luar_error *error) {
    luar_layer *layer = &world->layers[world->layer_count++];
    for (luar_table_name name = 0; name < LUAR_TABLE_COUNT; name++)
        layer->starts[name] = *table_count(&world->tables, name);
    layer->moved_end = objects ? world->moved.count : 0;
    size_t faces = !objects && world->pin.is_set ? world->pin.face_count : world->face_count;
    luar_planting planting = {.rounder = {&layer->arena, world->origin}};
    luar_builder builder = {&world->tables,
                            layer,
                            &planting,
                            effort,
                            error,
                            .is_crowded = faces > CROWD,
                            .carvings = &world->carvings,
                            .solid = LUAR_NONE};
    bool ok = add_objects(world, &builder, objects, count);
    forget_repeats(&builder);
    ok = ok && luar_plant_tree(&builder, &layer->tree);
    luar_free(builder.bands.items);
    luar_free(planting.items.items);
    luar_free(planting.unbounded.items);
    layer->primitive_count = world->tables.primitives.count - layer->starts[LUAR_PRIMITIVES];
    if (!ok) luar_drop_layers(world, LUAR_STILL);
    return ok;
}

/* The faces of the pending objects: of all, and of those that will probably stay as they now are. */
typedef struct weight {
    size_t all, settled;
} weight;

static weight weigh_pending(const luar_world *world) {
    weight faces = {0};
    for (size_t i = world->layers[world->layer_count - 1].moved_end; i < world->moved.count; i++) {
        const luar_slot *slot = &world->slots.items[world->moved.items[i]];
        size_t count = slot->shape ? slot->shape->face_count : 1;
        faces.all += count;
        faces.settled += slot->changes == LUAR_RESTLESS ? 0 : count;
    }
    return faces;
}

/* Rays pay for the still layer's buried primitives, and for a second tree over things that have come
 * to rest. */
static bool is_untidy(const luar_world *world, weight pending) {
    const luar_layer *still = &world->layers[LUAR_STILL];
    size_t at_rest = pending.settled;
    for (const luar_layer *layer = still + 1; layer < world->layers + world->layer_count; layer++)
        at_rest += layer->primitive_count - layer->buried_count;
    size_t most = MOVING_ALLOWANCE + still->primitive_count / GROWTH;
    return at_rest > most || still->buried_count > most;
}

static int lowest_to_rebuild(const luar_world *world, size_t faces, int most_layers) {
    int lowest = world->layer_count;
    while (lowest > LUAR_STILL + 1 &&
           (lowest >= most_layers || world->layers[lowest - 1].face_count < GROWTH * faces))
        faces += world->layers[--lowest].face_count;
    return lowest;
}

/* Leaves each object in the list once, from `first` on. */
static void drop_duplicates(luar_world *world, size_t first) {
    int32_t *moved = world->moved.items;
    for (size_t i = first; i < world->moved.count; i++) world->slots.items[moved[i]].layer = LUAR_STILL;
    size_t end = first;
    for (size_t i = first; i < world->moved.count; i++) {
        luar_slot *slot = &world->slots.items[moved[i]];
        if (slot->layer == LUAR_STILL) moved[end++] = moved[i];
        slot->layer = LUAR_PENDING;
    }
    world->moved.count = end;
}

static void set_pin(luar_world *world) {
    world->pin.is_set = true;
    world->pin.has_traces = world->moved.count > 0;
    world->pin.origin = world->origin;
    world->pin.face_count = world->face_count;
    world->moved.count = 0;
    for (luar_slot *slot = world->slots.items; slot < world->slots.items + world->slots.count; slot++) {
        world->pin.has_traces |= slot->changes == LUAR_RESTLESS;
        slot->layer = LUAR_STILL;
        slot->changes = 0;
    }
}

/* Leaves all that has changed since it was pinned pending, in the order in which each first did. */
static void unbuild_pinned(luar_world *world, bool wholly) {
    luar_drop_layers(world, wholly ? LUAR_STILL : LUAR_STILL + 1);
    drop_duplicates(world, 0);
    if (wholly) world->pin.has_traces = false;
}

void luar_world_pin(luar_world *world) {
    if (!world->pin.is_set) set_pin(world);
    bool has_strayed = vec3_magnitude(vec3_sub(world->origin, world->pin.origin)) > 0;
    unbuild_pinned(world, world->pin.has_traces || has_strayed);
    world->origin = world->pin.origin;
}

bool luar_update_layers(luar_world *world, bool anew, int most_layers, luar_effort effort,
                        luar_error *error) {
    if (anew && world->pin.is_set) {
        unbuild_pinned(world, true);
        if (!add_layer(world, NULL, world->slots.count, effort, error)) return false;
        return world->moved.count == 0 ||
               add_layer(world, world->moved.items, world->moved.count, effort, error);
    }
    weight pending = anew ? (weight){0} : weigh_pending(world);
    if (anew || (!world->pin.is_set && is_untidy(world, pending))) {
        luar_drop_layers(world, LUAR_STILL);
        world->moved.count = 0;
        return add_layer(world, NULL, world->slots.count, effort, error);
    }
    luar_drop_layers(world, lowest_to_rebuild(world, pending.all, most_layers));
    size_t first = world->layers[world->layer_count - 1].moved_end;
    drop_duplicates(world, first);
    return add_layer(world, world->moved.items + first, world->moved.count - first, effort, error);
}
