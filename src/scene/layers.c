/* Sorts objects into layers by when they last changed, and rebuilds no more of those than it must. Each layer
 * is several times the size of the one above, so a long run of small changes costs about what one
 * build does. */
#include "scene/build/builder.h"

enum {
    GROWTH = 4,
    MOVING_ALLOWANCE = 256, /* faces that may always be outside the static layer */
    MANY_FACES = 1000,      /* faces */
};

static size_t *table_count(luar_tables *tables, luar_table_name name) {
    size_t *const counts[LUAR_TABLE_COUNT] = {[LUAR_PRIMITIVES] = &tables->primitives.count,
                                              [LUAR_MATERIALS] = &tables->materials.count,
                                              [LUAR_SOLIDS] = &tables->solids.count,
                                              [LUAR_USES] = &tables->uses.count,
                                              [LUAR_FIELDS] = &tables->fields.count,
                                              [LUAR_DEFORMABLES] = &tables->deformables.count,
                                              [LUAR_EMISSIVE_PRIMITIVES] = &tables->emissive.count};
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

/* The next of an object's primitives after this one, or its first after NULL. Among them may lie those of
 * groups that it was the first to instance, which others share. */
static luar_primitive *next_primitive(const luar_world *world, int32_t object, luar_primitive *last) {
    const luar_slot *slot = &world->slots.items[object];
    luar_primitive *items = world->tables.primitives.items;
    size_t i = last ? (size_t)(last - items) + 1 : slot->first_primitive;
    while (i < world->tables.primitives.count && items[i].object == LUAR_NONE) i++;
    return slot->shape && i < world->tables.primitives.count && items[i].object == object ? &items[i] : NULL;
}

/* A hidden primitive passes for a removed one, and keeps its own kind in spare bits. */
void luar_world_hide(luar_world *world, uint32_t object, bool is_hidden) {
    for (luar_primitive *p = NULL; (p = next_primitive(world, (int32_t)object, p));) {
        if (is_hidden == (primitive_kind(p) == LUAR_REMOVED)) continue;
        int32_t others = p->flags & ~(LUAR_KIND_BITS | LUAR_KIND_BITS << LUAR_HIDDEN_KIND_SHIFT);
        p->flags = others | (is_hidden ? LUAR_REMOVED | (int32_t)primitive_kind(p) << LUAR_HIDDEN_KIND_SHIFT
                                       : p->flags >> LUAR_HIDDEN_KIND_SHIFT & LUAR_KIND_BITS);
    }
}

bool luar_evict(luar_world *world, int32_t object) {
    luar_slot *slot = &world->slots.items[object];
    if ((world->layer_count == 0 && !world->pin.is_set) || slot->layer == LUAR_PENDING) return true;
    if (!LUAR_PUSH(world->moved, object)) return false;
    world->pin.has_leftovers |= slot->layer == LUAR_STATIC && slot->shape;
    for (luar_primitive *primitive = NULL; (primitive = next_primitive(world, object, primitive));) {
        primitive->flags = LUAR_REMOVED;
        world->layers[slot->layer].removed_count++;
    }
    slot->layer = LUAR_PENDING;
    return true;
}

/* Takes a list of them, or NULL for all. */
static bool add_objects(luar_world *world, luar_builder *builder, const int32_t *objects, size_t count) {
    luar_affine identity = affine_identity();
    luar_placement top = luar_placement_at(&identity);
    if (!LUAR_RESERVE(world->tables.primitives, count) || !LUAR_RESERVE(builder->input->items, count))
        return luar_out_of_memory(builder->error);
    for (size_t i = 0; i < count; i++) {
        builder->object = objects ? objects[i] : (int32_t)i;
        builder->owner++;
        luar_slot *slot = &world->slots.items[builder->object];
        if (!objects && world->pin.is_set && slot->layer == LUAR_PENDING) continue;
        slot->layer = (uint8_t)(builder->layer - world->layers);
        slot->first_primitive = (uint32_t)world->tables.primitives.count;
        builder->shape = slot->shape;
        builder->is_dynamic = slot->changes == LUAR_DYNAMIC;
        builder->layer->face_count += slot->shape ? slot->shape->face_count : 1;
        if (!slot->shape || luar_add_shape(builder, slot->shape, &top)) continue;
        world->failed_object = builder->object;
        return false;
    }
    return true;
}

static void free_shared_shapes(luar_builder *builder) {
    for (size_t i = 0; i < builder->shared_shapes.count; i++)
        luar_face_cache_free(&builder->shared_shapes.items[i].face_cache);
    luar_free(builder->shared_shapes.items);
    luar_pointer_map_free(&builder->material_numbers);
    luar_pointer_map_free(&builder->shared_numbers);
}

static bool add_layer(luar_world *world, const int32_t *objects, size_t count, luar_effort effort,
                      luar_error *error) {
    luar_layer *layer = &world->layers[world->layer_count++];
    for (luar_table_name name = 0; name < LUAR_TABLE_COUNT; name++)
        layer->starts[name] = *table_count(&world->tables, name);
    layer->moved_end = objects ? world->moved.count : 0;
    size_t faces = !objects && world->pin.is_set ? world->pin.face_count : world->face_count;
    luar_build_input input = {.rounder = {&layer->arena, world->origin}};
    luar_builder builder = {&world->tables,
                            layer,
                            &input,
                            effort,
                            error,
                            .has_many_faces = faces > MANY_FACES,
                            .motion_cache = &world->motion_cache,
                            .solid = LUAR_NONE};
    bool ok = add_objects(world, &builder, objects, count);
    free_shared_shapes(&builder);
    ok = ok && luar_build_accel(&builder, &layer->accel);
    luar_free(builder.bands.items);
    luar_free(input.items.items);
    luar_free(input.unbounded.items);
    layer->primitive_count = world->tables.primitives.count - layer->starts[LUAR_PRIMITIVES];
    if (!ok) luar_drop_layers(world, LUAR_STATIC);
    return ok;
}

/* The faces of the pending objects: of all, and of those that will probably stay as they now are. */
typedef struct pending_faces {
    size_t all, settled;
} pending_faces;

static pending_faces count_pending(const luar_world *world) {
    pending_faces faces = {0};
    for (size_t i = world->layers[world->layer_count - 1].moved_end; i < world->moved.count; i++) {
        const luar_slot *slot = &world->slots.items[world->moved.items[i]];
        size_t count = slot->shape ? slot->shape->face_count : 1;
        faces.all += count;
        faces.settled += slot->changes == LUAR_DYNAMIC ? 0 : count;
    }
    return faces;
}

/* Whether to rebuild everything. Rays pay for the static layer's removed primitives, and for a second BVH
 * over objects that have stopped moving. */
static bool needs_full_rebuild(const luar_world *world, pending_faces pending) {
    const luar_layer *base = &world->layers[LUAR_STATIC];
    size_t at_rest = pending.settled;
    for (const luar_layer *layer = base + 1; layer < world->layers + world->layer_count; layer++)
        at_rest += layer->primitive_count - layer->removed_count;
    size_t most = MOVING_ALLOWANCE + base->primitive_count / GROWTH;
    return at_rest > most || base->removed_count > most;
}

static int lowest_to_rebuild(const luar_world *world, size_t faces, int most_layers) {
    int lowest = world->layer_count;
    while (lowest > LUAR_STATIC + 1 &&
           (lowest >= most_layers || world->layers[lowest - 1].face_count < GROWTH * faces))
        faces += world->layers[--lowest].face_count;
    return lowest;
}

/* Leaves each object in the list once, from `first` on. */
static void drop_duplicates(luar_world *world, size_t first) {
    int32_t *moved = world->moved.items;
    for (size_t i = first; i < world->moved.count; i++) world->slots.items[moved[i]].layer = LUAR_STATIC;
    size_t end = first;
    for (size_t i = first; i < world->moved.count; i++) {
        luar_slot *slot = &world->slots.items[moved[i]];
        if (slot->layer == LUAR_STATIC) moved[end++] = moved[i];
        slot->layer = LUAR_PENDING;
    }
    world->moved.count = end;
}

static void set_pin(luar_world *world) {
    world->pin.is_set = true;
    world->pin.has_leftovers = world->moved.count > 0;
    world->pin.origin = world->origin;
    world->pin.face_count = world->face_count;
    world->moved.count = 0;
    for (luar_slot *slot = world->slots.items; slot < world->slots.items + world->slots.count; slot++) {
        world->pin.has_leftovers |= slot->changes == LUAR_DYNAMIC;
        slot->layer = LUAR_STATIC;
        slot->changes = 0;
    }
}

/* Marks every object that has changed since pinning as pending, in the order of their first changes. */
static void unbuild_pinned(luar_world *world, bool wholly) {
    luar_drop_layers(world, wholly ? LUAR_STATIC : LUAR_STATIC + 1);
    drop_duplicates(world, 0);
    if (wholly) world->pin.has_leftovers = false;
}

void luar_world_pin(luar_world *world) {
    if (!world->pin.is_set) set_pin(world);
    bool origin_moved = vec3_magnitude(vec3_sub(world->origin, world->pin.origin)) > 0;
    unbuild_pinned(world, world->pin.has_leftovers || origin_moved);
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
    pending_faces pending = anew ? (pending_faces){0} : count_pending(world);
    if (anew || (!world->pin.is_set && needs_full_rebuild(world, pending))) {
        luar_drop_layers(world, LUAR_STATIC);
        world->moved.count = 0;
        return add_layer(world, NULL, world->slots.count, effort, error);
    }
    luar_drop_layers(world, lowest_to_rebuild(world, pending.all, most_layers));
    size_t first = world->layers[world->layer_count - 1].moved_end;
    drop_duplicates(world, first);
    return add_layer(world, world->moved.items + first, world->moved.count - first, effort, error);
}
