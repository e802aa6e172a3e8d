/* Keeps a world's objects, and what is known of them all together. */
#include "scene/build/builder.h"
#include "scene/deformables.h"
#include "tape/tape.h"

enum {
    NEAR_REACHES = 64, /* how far the view may go from the origin, which costs six bits of precision */
    RENDER_LAYERS = 2, /* a picture has too many rays to take each through more */
};

luar_world *luar_world_create(void) { return luar_allocate_zeroed(1, sizeof(luar_world)); }

void luar_free_ray_caster(luar_ray_caster *caster) {
    for (int i = 0; i < LUAR_ISA_COUNT; i++) luar_free(caster->scratch[i]);
    luar_free(caster->wave);
    luar_machine_destroy(caster->machine);
}

void luar_world_destroy(luar_world *world) {
    if (!world) return;
    luar_drop_layers(world, LUAR_STATIC);
    luar_free_ray_caster(&world->ray_caster);
    luar_bvh_free(&world->media);
    luar_motion_cache_destroy(world->motion_cache);
    const luar_tables *tables = &world->tables;
    const void *blocks[] = {tables->primitives.items,    tables->materials.items,   tables->solids.items,
                            tables->uses.items,          tables->fields.items,      world->fields.items,
                            tables->deformables.items,   world->medium_faces.items, tables->emissive.items,
                            world->solids_by_rank.items, world->solid_ranks.items,  world->programs.items,
                            world->slots.items,          world->moved.items,        world};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) luar_free(blocks[i]);
}

bool luar_world_set(luar_world *world, uint32_t object, const luar_shape *shape, luar_error *error) {
    if (object >= INT32_MAX) return luar_fail(error, "a scene holds at most %d objects", INT32_MAX);
    while (world->slots.count <= object)
        if (!LUAR_PUSH(world->slots, (luar_slot){0})) return luar_out_of_memory(error);
    if (!luar_evict(world, (int32_t)object)) return luar_out_of_memory(error);
    luar_slot *slot = &world->slots.items[object];
    world->face_count += shape ? shape->face_count : 0;
    world->face_count -= slot->shape ? slot->shape->face_count : 0;
    luar_motion_cache_replace(world->motion_cache, (int32_t)object, slot->shape, shape);
    slot->shape = shape;
    slot->changes = world->pin.is_set ? LUAR_DYNAMIC : slot->changes + (slot->changes < LUAR_DYNAMIC);
    return true;
}

size_t luar_world_count(const luar_world *world) { return world->slots.count; }
const luar_shape *luar_world_get(const luar_world *world, size_t object) {
    return object < world->slots.count ? world->slots.items[object].shape : NULL;
}

/* Takes LUAR_USES or LUAR_FIELDS. */
static bool list_programs(luar_world *world, luar_table_name table, luar_error *error) {
    const luar_tables *tables = &world->tables;
    const luar_program_use *uses = table == LUAR_USES ? tables->uses.items : tables->fields.items;
    size_t count = table == LUAR_USES ? tables->uses.count : tables->fields.count;
    luar_programs *list = table == LUAR_USES ? &world->programs : &world->fields;
    luar_pointer_map seen = {0};
    bool ok = true;
    list->count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        if (is_stale(world, table, i, uses[i].object)) continue;
        uint32_t *times = luar_pointer_map_at(&seen, uses[i].program);
        ok = times && ((*times)++ > 0 || LUAR_PUSH(*list, uses[i].program));
    }
    luar_pointer_map_free(&seen);
    return ok || luar_out_of_memory(error);
}

static bool update(luar_world *world, bool anew, int most_layers, luar_effort effort, luar_error *error) {
    bool is_current = !anew && world->layer_count <= most_layers &&
                      world->layers[world->layer_count - 1].moved_end == world->moved.count;
    if (is_current) return true;
    world->has_shading_data = false;
    if (luar_update_layers(world, anew, most_layers, effort, error) &&
        list_programs(world, LUAR_FIELDS, error))
        return true;
    luar_drop_layers(world, LUAR_STATIC);
    return false;
}

static bool is_near(luar_vec3 origin, luar_vec3 focus, double reach) {
    return vec3_magnitude(vec3_sub(focus, origin)) <= NEAR_REACHES * reach;
}

static luar_vec3 choose_origin(const luar_world *world, luar_vec3 focus, double reach) {
    luar_vec3 usual = world->pin.is_set && isfinite(reach) ? world->pin.origin : world->origin;
    if (is_near(usual, focus, reach)) return usual;
    return is_near(vec3_all(0), focus, reach) ? vec3_all(0) : focus;
}

static bool prepare_shapes(luar_world *world, luar_vec3 focus, double reach, int most_layers,
                           luar_effort effort, luar_error *error) {
    luar_vec3 origin = choose_origin(world, focus, reach);
    bool first = world->layer_count == 0, origin_moved = vec3_magnitude(vec3_sub(origin, world->origin)) > 0;
    world->origin = origin;
    world->failed_object = LUAR_NONE;
    if (!update(world, first || origin_moved, most_layers, effort, error)) return false;
    if (!luar_prepare_deformables(world, effort, error)) return false;
    if (isfinite(reach) || !first || world->pin.is_set) return true;
    /* With no view to go by, stay near the shapes. */
    luar_box bounds = luar_world_finite_bounds(world);
    if (box_is_empty(bounds)) return true;
    return prepare_shapes(world, box_center(bounds), vec3_magnitude(vec3_sub(bounds.max, bounds.min)),
                          most_layers, effort, error);
}

bool luar_world_prepare(luar_world *world, luar_vec3 focus, double reach, luar_effort effort,
                        luar_error *error) {
    if (!prepare_shapes(world, focus, reach, RENDER_LAYERS, effort, error)) return false;
    if (!world->has_shading_data)
        world->has_shading_data =
            luar_rank_media(world, effort, error) && list_programs(world, LUAR_USES, error);
    return world->has_shading_data;
}

bool luar_world_prepare_raycast(luar_world *world, luar_effort effort, luar_error *error) {
    return prepare_shapes(world, world->origin, INFINITY, LUAR_MOST_LAYERS, effort, error);
}

int32_t luar_world_failed_object(const luar_world *world) { return world->failed_object; }

luar_program *const *luar_world_programs(const luar_world *world, size_t *count) {
    *count = world->programs.count;
    return world->programs.items;
}

luar_program *const *luar_world_fields(const luar_world *world, size_t *count) {
    *count = world->fields.count;
    return world->fields.items;
}

bool luar_world_has_emitters(const luar_world *world) {
    for (size_t i = 0; i < world->tables.emissive.count; i++)
        if (primitive_kind(&world->tables.primitives.items[world->tables.emissive.items[i]]) != LUAR_REMOVED)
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
                 primitive_kind(&world->tables.primitives.items[node->child[i]]) != LUAR_REMOVED)
            bounds = box_union(bounds, child);
    }
    return bounds;
}

luar_box luar_world_finite_bounds(const luar_world *world) {
    luar_box bounds = box_empty();
    for (int i = world->layer_count - 1; i >= 0; i--)
        bounds =
            live_bounds(world, world->layers[i].accel.nodes, 0, world->layers[i].removed_count > 0, bounds);
    return (luar_box){vec3_add(bounds.min, world->origin), vec3_add(bounds.max, world->origin)};
}
