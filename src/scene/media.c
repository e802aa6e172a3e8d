/* Lists the solids that enclose a medium, ranks them by priority, and finds which may overlap. */
#include "geometry/csg/partition.h"
#include "scene/build/builder.h"

#include <stdlib.h>

#define THICKEST_WALL 0.05 /* as a share of the diagonal of its solid */

static bool set_solid_region(void *context, const luar_term *region, luar_error *error) {
    luar_builder *builder = context;
    luar_solid *solid = &builder->tables->solids.items[builder->solid];
    luar_region parts = {0};
    if (!builder->is_dynamic && luar_write_partitioned(&parts, region, builder->solid_bounds) == LUAR_PARTLY)
        region = parts.terms.items;
    solid->region = luar_round_region(&builder->input->rounder, region, builder->solid_bounds);
    bool ok =
        solid->region && !parts.out_of_memory ? luar_use_region(builder, region) : luar_out_of_memory(error);
    luar_free(parts.terms.items);
    return ok;
}

/* One sphere, a set of them or a body of water is nowhere thin. */
static bool may_have_walls(const luar_builder *builder, int32_t last_face) {
    const luar_primitive *face = &builder->tables->primitives.items[last_face];
    if (last_face > 0 && face[-1].solid == builder->solid) return true;
    if (primitive_kind(face) != LUAR_INSTANCE) return false;
    const luar_shape *body = face->instance->accel.body;
    return !shape_ops(body)->is_deformable &&
           (!shape_ops(body)->element || shape_ops(body)->element(body, 0).is_triangle);
}

bool luar_add_solid(luar_builder *builder, const luar_shape *shape, const luar_placement *outer,
                    const luar_material *filling) {
    bool is_unbounded = !box_is_finite(builder->solid_bounds);
    luar_solid solid = {.volume = filling->volume,
                        .is_glass = luar_material_is_glass(filling),
                        .object = builder->object,
                        .primitive = (int32_t)builder->tables->primitives.count - 1};
    while (solid.primitive > 0 && builder->tables->primitives.items[solid.primitive].solid != builder->solid)
        solid.primitive--;
    /* Finite faces may also bound a hole in unbounded glass. */
    if (!is_unbounded && !luar_shape_contains(shape, vec3_all(2 * LUAR_MAX_COORDINATE), builder->effort,
                                              &is_unbounded, builder->error))
        return false;
    if (!luar_use_material(builder, filling, &solid.material)) return false;
    if (is_unbounded) builder->solid_bounds = box_everything();
    luar_box bounds = builder->solid_bounds;
    luar_vec3 origin = builder->input->rounder.origin, far = vec3_all(LUAR_MAX_COORDINATE);
    bounds = (luar_box){vec3_max(vec3_sub(bounds.min, origin), vec3_scale(far, -1)),
                        vec3_min(vec3_sub(bounds.max, origin), far)};
    solid.box = luar_bvh_item_of(bounds, 0);
    if (!solid.volume && may_have_walls(builder, solid.primitive))
        solid.thickest_wall = (float)(THICKEST_WALL * vec3_length(vec3_sub(bounds.max, bounds.min)));
    if (!LUAR_PUSH(builder->tables->solids, solid)) return luar_out_of_memory(builder->error);
    return luar_shape_region(shape, outer, set_solid_region, builder, builder->error);
}

static int by_object_then_number(const void *first, const void *second) {
    const luar_bvh_item *a = first, *b = second;
    return a->spare != b->spare ? (a->spare > b->spare) - (a->spare < b->spare)
                                : (a->number > b->number) - (a->number < b->number);
}

typedef struct visit {
    const luar_world *world;
    luar_solid *solid;
    size_t rank;
} visit;

static bool add_neighbour(void *context, uint32_t rank) {
    const visit *v = context;
    if (rank == v->rank || !v->world->tables.solids.items[v->world->solids_by_rank.items[rank]].is_glass)
        return true;
    if (v->solid->neighbour_count == LUAR_MOST_NEIGHBOURS) return false;
    v->solid->neighbours[v->solid->neighbour_count++] = (int32_t)rank;
    return true;
}

/* A face lets light straight through where it is hidden in other glass, has a like index on both sides, or is
 * one of a thin wall. */
static bool always_refracts(const luar_world *world, const luar_solid *solid, size_t rank) {
    const luar_material_record *materials = world->tables.materials.items, *own = &materials[solid->material];
    float ior = own->values[LUAR_IOR];
    bool refracts = solid->thickest_wall == 0 && solid->leeway > 0 && !(own->flags & LUAR_PARTLY_OPAQUE) &&
                    !own->source->programs[LUAR_IOR] && fabsf(ior - 1) > 2 * LUAR_MATCHED_IOR;
    for (int32_t i = 0; refracts && i < solid->neighbour_count; i++) {
        const luar_solid *other =
            &world->tables.solids.items[world->solids_by_rank.items[solid->neighbours[i]]];
        refracts = (size_t)solid->neighbours[i] < rank &&
                   fabsf(materials[other->material].values[LUAR_IOR] / ior - 1) > 2 * LUAR_MATCHED_IOR;
    }
    return refracts;
}

static void find_neighbours(luar_world *world, size_t rank) {
    luar_solid *solid = &world->tables.solids.items[world->solids_by_rank.items[rank]];
    luar_box box = {vec3_of(solid->box.min), vec3_of(solid->box.max)};
    double leeway = 0.01 * luar_box_size(box);
    solid->neighbour_count = 0;
    bool are_few =
        luar_bvh_query(&world->media, box_grown(box, leeway), add_neighbour, &(visit){world, solid, rank});
    solid->leeway = are_few ? (float)leeway : 0;
    solid->always_refracts = always_refracts(world, solid, rank);
}

bool luar_rank_media(luar_world *world, luar_effort effort, luar_error *error) {
    size_t total = world->tables.solids.count, count = 0;
    luar_bvh_free(&world->media);
    world->solids_by_rank.count = world->solid_ranks.count = world->volume_count = world->glass_count = 0;
    luar_bvh_item *items = luar_allocate(total, sizeof *items);
    if (!items || !LUAR_RESERVE(world->solids_by_rank, total) || !LUAR_RESERVE(world->solid_ranks, total)) {
        luar_free(items);
        return luar_out_of_memory(error);
    }
    for (size_t i = 0; i < total; i++) {
        const luar_solid *solid = &world->tables.solids.items[i];
        if (is_stale(world, LUAR_SOLIDS, i, solid->object)) continue;
        world->volume_count += solid->volume != NULL;
        world->glass_count += solid->is_glass;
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
    for (size_t rank = 0; ok && rank < count; rank++) find_neighbours(world, rank);
    return ok;
}
