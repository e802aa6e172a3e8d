#include "base/pointer_map.h"

#include "base/memory.h"

struct luar_pointer_entry {
    const void *key;
    uint32_t value;
};

static struct luar_pointer_entry *find(const luar_pointer_map *map, const void *key) {
    size_t at = (size_t)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        struct luar_pointer_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

static bool grow(luar_pointer_map *map) {
    luar_pointer_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    grown.entries = luar_allocate_zeroed(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key) *find(&grown, map->entries[i].key) = map->entries[i];
    luar_free(map->entries);
    *map = grown;
    return true;
}

uint32_t *luar_pointer_map_at(luar_pointer_map *map, const void *key) {
    if (2 * map->count >= map->capacity && !grow(map)) return NULL;
    struct luar_pointer_entry *entry = find(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

void luar_pointer_map_free(luar_pointer_map *map) {
    luar_free(map->entries);
    *map = (luar_pointer_map){0};
}
