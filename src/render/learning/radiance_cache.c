#include "render/learning/radiance_cache.h"

bool luar_radiance_cache_init(luar_radiance_cache *cache, size_t slots) {
    cache->entries = luar_allocate(slots, sizeof *cache->entries);
    return cache->entries && luar_cell_table_init(&cache->table, slots);
}

void luar_radiance_cache_add_walls(luar_radiance_cache *cache, const luar_cell_walls *walls,
                                   luar_bucket_share share) {
    for (size_t i = 0; i < walls->count; i++) {
        const luar_cell_wall *wall = &walls->items[i];
        if (!is_in_share(share, wall->key.bucket)) continue;
        bool is_new; /* only cells that are there get probed */
        luar_cache_entry *entry = &cache->entries[cell_table_claim(&cache->table, wall->key, &is_new)];
        if (entry->plane != 0) continue;
        if (wall->plane << 8 != 0) *entry = (luar_cache_entry){0};
        entry->plane = wall->plane;
    }
}

static bool is_in_front(uint32_t plane, const int8_t place[3]) {
    int height = -LUAR_PLANE_STEPS * (int8_t)(plane >> 24);
    for (int i = 0; i < 3; i++) height += (int8_t)(plane >> 8 * i) * place[i];
    return height > 0;
}

void luar_radiance_cache_add(luar_radiance_cache *cache, const luar_cache_samples *samples,
                             luar_bucket_share share) {
    enum { AHEAD = 8 };
    for (size_t i = 0; i < samples->count; i++) {
        if (i + AHEAD < samples->count) {
            size_t bucket = samples->items[i + AHEAD].key.bucket & cache->table.mask;
            __builtin_prefetch(&cache->table.checks[bucket]);
            __builtin_prefetch(&cache->entries[bucket * LUAR_BUCKET_SLOTS]);
        }
        const luar_cache_sample *sample = &samples->items[i];
        if (!is_in_share(share, sample->key.bucket)) continue;
        bool is_new;
        int32_t slot = cell_table_claim(&cache->table, sample->key, &is_new);
        if (slot == LUAR_NONE) continue;
        luar_cache_entry *entry = &cache->entries[slot];
        if (is_new) *entry = (luar_cache_entry){0};
        if (entry->plane != 0 && !is_in_front(entry->plane, sample->place)) continue;
        for (int k = 0; k < 3; k++) {
            entry->radiance[k] += sample->radiance[k];
            entry->albedo[k] += sample->albedo[k];
        }
        entry->mask |= sample->mask;
    }
}

void luar_radiance_cache_free(luar_radiance_cache *cache) {
    luar_free(cache->table.checks);
    luar_free(cache->entries);
}
