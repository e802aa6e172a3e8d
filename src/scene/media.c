/* Ranks the pieces of glass, and finds which may overlap. */
#include "geometry/region.h"
#include "scene/builder.h"

#include <stdlib.h>

static int by_object_then_number(const void *first, const void *second) {
    const luar_bvh_item *a = first, *b = second;
    return a->spare != b->spare ? (a->spare > b->spare) - (a->spare < b->spare)
                                : (a->number > b->number) - (a->number < b->number);
}

typedef struct visit {
    luar_solid *solid;
    size_t rank;
} visit;

static bool add_neighbour(void *context, uint32_t rank) {
    const visit *v = context;
    if (rank == v->rank) return true;
    if (v->solid->neighbour_count == LUAR_MOST_NEIGHBOURS) return false;
    v->solid->neighbours[v->solid->neighbour_count++] = (int32_t)rank;
    return true;
}

static void find_neighbours(luar_world *world, size_t rank) {
    luar_solid *solid = &world->tables.solids.items[world->solids_by_rank.items[rank]];
    luar_box box = {vec3_of(solid->box.min), vec3_of(solid->box.max)};
    double leeway = 0.01 * luar_box_size(box);
    solid->neighbour_count = 0;
    bool are_few =
        luar_bvh_query(&world->media, box_grown(box, leeway), add_neighbour, &(visit){solid, rank});
    solid->leeway = are_few ? (float)leeway : 0;
}

bool luar_rank_media(luar_world *world, luar_effort effort, luar_error *error) {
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
        if (is_stale(world, LUAR_SOLIDS, i, solid->object)) continue;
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
