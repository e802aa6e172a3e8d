#include "render/learning/cache_lookup.h"

#include "render/learning/region_lookup.h"

#define CELL_SIDE 0.2F      /* at most, as a share of the ray's footprint */
#define SMALLEST_CELL 0.03F /* as a share of a region; smaller ones would get too few samples */
#define MOST_GLOSSY_ALBEDO 0.2F
#define FEWEST_SAMPLES 8

/* The cache holds as many bounces as a path has left after its first. Later on it has fewer, which matters
 * only near the limit. */
enum { BOUNCES_THAT_MATTER = 6 };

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
    cells->slices = wide_int(0);
    for (int i = 0; i < 3; i++) {
        vint slice = vtruncate(vfloor(in_grid.axis[i] * LUAR_CELL_SLICES)) & (LUAR_CELL_SLICES - 1);
        cells->slices |= wide_int(1 << i * LUAR_CELL_SLICES) << slice;
    }
}

/* A wall through a cell is seen from both its sides, and a shelf from below. */
INLINE vmask may_be_divided(vint mask, vint axis) {
    vint facing = mask >> LUAR_NEIGHBOUR_SHIFT | wide_int(1) << axis;
    return vflagged(facing & facing >> 1, 0x15);
}

unsigned read_cache(const luar_worker *w, const cache_cells *cells, v3 *radiance) {
    const luar_radiance_cache *cache = &w->shared->learning->cache;
    vint slots = find_cells(&cache->table, cells->keys);
    vmask lanes = cells->lanes & ~vint_equal(slots, LUAR_NONE);
    if (!vany(lanes)) return 0;
    vfloat entry[8];
    fetch_rows(entry, 2, cache->entries, sizeof *cache->entries, slots, lanes);
    vint mask = (vint)entry[3];
    for (int i = 0; i < 3; i++) radiance->axis[i] = entry[i] / vmax(entry[4 + i], 1e-30F);
    return vbits(lanes & vgreater_equal(entry[7], FEWEST_SAMPLES) &
                 vint_equal(mask & cells->slices, cells->slices) & ~may_be_divided(mask, cells->axis));
}

void end_paths_in_cache(luar_worker *w) {
    const chunk *c = &w->chunk;
    cache_cells cells[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        const path_state *path = &w->shaded.paths[i];
        vint depth = depth_of(path->flags);
        locate_in_cache(w, &c->surfaces[i], path, &cells[i]);
        cells[i].lanes &= vint_equal(depth, 1) | vint_less(depth + BOUNCES_THAT_MATTER, w->depth + 1);
    }
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &w->chunk.surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        v3 radiance;
        vmask ended = vmask_of(vany(cells[i].lanes) ? read_cache(w, &cells[i], &radiance) : 0);
        if (!vany(ended)) continue;
        add_radiance(w, path->slot, v3_mul(radiance, v3_mul(path->throughput, bsdf_albedo(s))), ended);
        bsdf_drop_lanes(s, ended);
    }
}
