#include "formats/models/key_set.h"

#include <libdeflate.h>
#include <string.h>

const char *luar_key_set_get(const luar_key_set *set, size_t number, size_t *length) {
    size_t start = number > 0 ? set->ends.items[number - 1] : 0;
    *length = set->ends.items[number] - start;
    return set->bytes.items + start;
}

/* The slot that has the key, or the empty one where it belongs. */
static uint32_t *find_slot(const luar_key_set *set, const void *key, size_t length) {
    for (size_t place = libdeflate_crc32(0, key, length);; place++) {
        uint32_t *slot = &set->slots[place & (set->slot_count - 1)];
        if (*slot == 0) return slot;
        size_t other_length = 0;
        const char *other = luar_key_set_get(set, *slot - 1, &other_length);
        if (other_length == length && memcmp(other, key, length) == 0) return slot;
    }
}

static bool rehash(luar_key_set *set) {
    size_t slot_count = set->slot_count ? 4 * set->slot_count : 16;
    uint32_t *slots = luar_allocate_zeroed(slot_count, sizeof *slots);
    if (!slots) return false;
    luar_free(set->slots);
    set->slots = slots, set->slot_count = slot_count;
    for (size_t number = 0, length = 0; number < set->ends.count; number++) {
        const char *key = luar_key_set_get(set, number, &length);
        *find_slot(set, key, length) = (uint32_t)number + 1;
    }
    return true;
}

bool luar_key_set_add(luar_key_set *set, const void *key, size_t length, uint32_t *number) {
    if (2 * set->ends.count >= set->slot_count && !rehash(set)) return false;
    uint32_t *slot = find_slot(set, key, length);
    if (*slot == 0) {
        if (!LUAR_RESERVE(set->bytes, length + 1) || !LUAR_PUSH(set->ends, set->bytes.count + length))
            return false;
        memcpy(set->bytes.items + set->bytes.count, key, length);
        set->bytes.count += length;
        *slot = (uint32_t)set->ends.count;
    }
    *number = *slot - 1;
    return true;
}

void luar_key_set_free(luar_key_set *set) {
    luar_free(set->bytes.items);
    luar_free(set->ends.items);
    luar_free(set->slots);
    *set = (luar_key_set){0};
}
