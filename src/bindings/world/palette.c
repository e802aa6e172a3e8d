#include "bindings/world/palette.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

/* A larger table would miss the cache at every step, and so many materials are seldom used twice. */
enum { FEWEST_BUCKETS = 8, MOST_BUCKETS = 1 << 15 };

typedef struct luar_paint {
    struct luar_paint *next; /* in its bucket, while it is in one */
    uint32_t users, hash;
    luar_material material; /* and the rest of the struct that it begins */
} paint;

static size_t size_with(const luar_material *material) {
    return offsetof(paint, material) + luar_material_size(material);
}

static uint32_t hash_of(const luar_material *material) {
    uint32_t words[LUAR_CHANNEL_COUNT];
    memcpy(words, material->values, sizeof material->values);
    if (material->kind == LUAR_LAYERED_MATERIAL)
        memcpy(&words[LUAR_FIRST_LAYER_CHANNEL], ((const luar_layered_material *)material)->layers,
               sizeof(float[LUAR_LAYER_CHANNELS]));
    uint64_t hash = (uintptr_t)material->programs;
    for (int i = 0; i < luar_channel_count(material); i++) hash = (hash << 23 | hash >> 41) + words[i];
    return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static paint **bucket_of(const luar_palette *palette, uint32_t hash) {
    return &palette->buckets[hash & (palette->bucket_count - 1)];
}

/* Those that were in the table are no longer found, and so each may be copied once more. */
static void start_afresh(lua_State *L, luar_palette *palette) {
    size_t count = palette->bucket_count > 0 ? 4 * palette->bucket_count : FEWEST_BUCKETS;
    count = count < MOST_BUCKETS ? count : MOST_BUCKETS;
    paint **buckets = (paint **)luar_allocate_zeroed(count, sizeof *buckets);
    if (!buckets) luar_raise(L, "out of memory");
    luar_palette_forget(L, palette);
    *palette = (luar_palette){buckets, count, 0};
}

static void unlist(luar_palette *palette, const paint *entry) {
    if (palette->count == 0) return;
    paint **link = bucket_of(palette, entry->hash);
    while (*link && *link != entry) link = &(*link)->next;
    if (!*link) return;
    *link = entry->next;
    palette->count--;
}

const luar_material *luar_palette_take(lua_State *L, luar_palette *palette, int anchors, int index) {
    const luar_material *material = lua_touserdata(L, index);
    if (!material) return NULL;
    if (palette->count == palette->bucket_count) start_afresh(L, palette);
    uint32_t hash = hash_of(material);
    paint *entry = *bucket_of(palette, hash);
    while (entry && !(entry->hash == hash && luar_materials_are_equal(&entry->material, material)))
        entry = entry->next;
    if (!entry) {
        entry = luar_take_block(L, size_with(material));
        if (!entry) luar_raise(L, "out of memory");
        *entry = (paint){*bucket_of(palette, hash), .hash = hash};
        memcpy((char *)entry + offsetof(paint, material), material, luar_material_size(material));
        *bucket_of(palette, hash) = entry;
        palette->count++;
    }
    if (entry->users == 0 && luar_material_has_programs(material)) {
        lua_pushvalue(L, index);
        lua_rawsetp(L, anchors, &entry->material);
    }
    entry->users++;
    return &entry->material;
}

void luar_palette_release(lua_State *L, luar_palette *palette, int anchors, const luar_material *copy) {
    if (!copy) return;
    paint *entry = (paint *)((const char *)copy - offsetof(paint, material));
    if (--entry->users > 0) return;
    if (luar_material_has_programs(copy)) {
        lua_pushnil(L);
        lua_rawsetp(L, anchors, copy);
    }
    unlist(palette, entry);
    luar_return_block(L, entry, size_with(copy));
}

void luar_palette_push(lua_State *L, int anchors, const luar_material *copy) {
    if (copy && !luar_material_has_programs(copy))
        luar_push_material(L, copy);
    else
        lua_rawgetp(L, anchors, copy);
}

void luar_palette_forget(lua_State *L, luar_palette *palette) {
    for (size_t i = 0; i < palette->bucket_count; i++) {
        for (paint *entry = palette->buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            if (entry->users == 0)
                luar_return_block(L, entry, size_with(&entry->material)); /* anchoring it raised */
        }
    }
    luar_free((void *)palette->buckets);
    *palette = (luar_palette){0};
}
