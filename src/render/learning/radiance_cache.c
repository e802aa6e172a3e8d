#include "render/learning/radiance_cache.h"

bool luar_radiance_cache_init(luar_radiance_cache *cache, size_t slots) {
    cache->entries = luar_allocate(slots, sizeof *cache->entries);
    return cache->entries && luar_cell_table_init(&cache->table, slots);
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
        for (int k = 0; k < 3; k++) {
            entry->radiance[k] += sample->entry.radiance[k];
            entry->albedo[k] += sample->entry.albedo[k];
        }
        entry->mask |= sample->entry.mask;
        entry->count++;
    }
}

void luar_radiance_cache_free(luar_radiance_cache *cache) {
    luar_free(cache->table.checks);
    luar_free(cache->entries);
}
