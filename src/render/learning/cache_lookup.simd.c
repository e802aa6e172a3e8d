#include "render/learning/cache_lookup.h"

#include "render/learning/region_lookup.h"

#define CELL_SIDE 0.2F      /* at most, as a share of the ray's footprint */
#define SMALLEST_CELL 0.03F /* as a share of a region; smaller ones would get too few samples */
#define MOST_GLOSSY_ALBEDO 0.2F

void locate_in_cache(const luar_worker *w, const surface *s, const path_state *path, cache_cells *cells) {
    cells->axis = nearest_axis(s->at.normal);
    cells->lanes = s->active & is_diffused(path) & ~bsdf_classes(s, false).specular;
    if (!vany(cells->lanes)) return;
    diffuse_share share;
    bsdf_diffuse_share(s, &share);
    cells->side = power_of_two_below(CELL_SIDE * path->length * vmin(path->cone.spread, 1));
    v3 in_grid = grid_position(s->at.position, cells->side);
    cells->lanes &= vless(share.glossy_albedo, MOST_GLOSSY_ALBEDO) & vless(v3_magnitude(in_grid), 0x1p20F) &
                    vgreater(cells->side, SMALLEST_CELL * region_size(w->shared->learning, s->at.position));
    cells->keys = cell_keys_at(in_grid, cells->side, cells->axis);
    cells->place = place_in_cell(in_grid);
    cells->slices = wide_int(0);
    for (int i = 0; i < 3; i++) {
        vint slice = vtruncate(vfloor(in_grid.axis[i] * LUAR_CELL_SLICES)) & (LUAR_CELL_SLICES - 1);
        cells->slices |= wide_int(1 << i * LUAR_CELL_SLICES) << slice;
    }
}

INLINE vmask is_in_front(vint plane, v3 place) {
    vfloat height = -vto_float(plane >> 24);
    for (int i = 0; i < 3; i++)
        height += vto_float((vint)((vuint)plane << (24 - 8 * i)) >> 24) * place.axis[i];
    return vgreater(height, 0);
}

INLINE vint find_slots(const luar_radiance_cache *cache, const cache_cells *cells) {
    return vany(cells->lanes) ? find_cells(&cache->table, cells->keys) : wide_int(LUAR_NONE);
}

INLINE void read_entries(const luar_radiance_cache *cache, const cache_cells *cells, vint slots,
                         cache_answer *answer) {
    answer->lanes = answer->unprobed = no_lanes();
    vmask lanes = cells->lanes & ~vint_equal(slots, LUAR_NONE);
    if (!vany(lanes)) return;
    vfloat entry[8];
    fetch_rows(entry, 2, cache->entries, sizeof *cache->entries, slots, lanes);
    vint mask = (vint)entry[3], plane = (vint)entry[7];
    for (int i = 0; i < 3; i++) answer->radiance.axis[i] = entry[i] / vmax(entry[4 + i], 1e-30F);
    answer->unprobed = lanes & vint_equal(plane, 0);
    answer->lanes = lanes & vint_equal(mask & (cells->slices | LUAR_OVERHUNG), cells->slices) &
                    is_in_front(plane, cells->place);
}

void read_cache(const luar_worker *w, const cache_cells *cells, cache_answer *answer) {
    const luar_radiance_cache *cache = &w->shared->learning->cache;
    read_entries(cache, cells, find_slots(cache, cells), answer);
}

INLINE void prefetch_rows(const void *table, size_t stride, vint numbers) {
    uint32_t each[LANES];
    vint_store(each, numbers);
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) __builtin_prefetch((const char *)table + stride * each[lane]);
}

/* The tables are too large for the processor's cache, so each loop starts fetching what the next will read.
 */
void end_paths_in_cache(luar_worker *w) {
    const chunk *c = &w->chunk;
    const luar_radiance_cache *cache = &w->shared->learning->cache;
    cache_cells cells[CHUNK_VECTORS];
    vfloat shares[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        const path_state *path = &w->shaded.paths[i];
        locate_in_cache(w, &c->surfaces[i], path, &cells[i]);
        if (!vany(cells[i].lanes)) continue;
        vmask later = cells[i].lanes & vint_less(1, depth_of(path->flags));
        shares[i] = vany(later) ? vgather(w->shared->learning->depth_shares,
                                          vint_select(later, depth_of(path->flags), 1))
                                : wide(1);
        cells[i].lanes &= vgreater(shares[i], 0);
        prefetch_rows(cache->table.checks, sizeof *cache->table.checks,
                      (vint)(cells[i].keys.bucket & cache->table.mask));
    }
    vint slots[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        slots[i] = find_slots(cache, &cells[i]);
        if (vany(cells[i].lanes))
            prefetch_rows(cache->entries, sizeof *cache->entries, vint_max(slots[i], wide_int(0)));
    }
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &w->chunk.surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        cache_answer answer;
        read_entries(cache, &cells[i], slots[i], &answer);
        if (!vany(answer.lanes)) continue;
        add_radiance(w, path->slot,
                     v3_mul(v3_scale(answer.radiance, shares[i]), v3_mul(path->throughput, bsdf_albedo(s))),
                     answer.lanes);
        bsdf_drop_lanes(s, answer.lanes);
    }
}
