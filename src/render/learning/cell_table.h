/* A hash table of the cells of a sparse grid, which gives each a slot in its owner's arrays. A cell can only
 * be in one bucket, so buckets can be filled on different threads, and in the same way on any number of them.
 */
#ifndef LUAR_CELL_TABLE_H
#define LUAR_CELL_TABLE_H
#include "base/memory.h"
#include "scene/primitive.h"

enum { LUAR_BUCKET_SLOTS = 4 };

/* Two independent hashes of a cell. */
typedef struct luar_cell_key {
    uint32_t bucket;
    uint32_t check; /* never 0 */
} luar_cell_key;

typedef struct luar_cell_table {
    uint32_t (*checks)[LUAR_BUCKET_SLOTS]; /* 0 in a free slot */
    uint32_t mask;                         /* the number of buckets, less 1 */
} luar_cell_table;

/* `slots` is a power of two. False when memory runs out. */
static inline bool luar_cell_table_init(luar_cell_table *table, size_t slots) {
    table->mask = (uint32_t)(slots / LUAR_BUCKET_SLOTS - 1);
    table->checks = luar_allocate_zeroed(slots / LUAR_BUCKET_SLOTS, sizeof *table->checks);
    return table->checks;
}

static inline size_t cell_table_slots(const luar_cell_table *table) {
    return ((size_t)table->mask + 1) * LUAR_BUCKET_SLOTS;
}

/* Finds or adds a cell. LUAR_NONE when its bucket is full. */
static inline int32_t cell_table_claim(luar_cell_table *table, luar_cell_key key, bool *is_new) {
    uint32_t bucket = key.bucket & table->mask, *checks = table->checks[bucket];
    for (uint32_t i = 0; i < LUAR_BUCKET_SLOTS; i++) {
        *is_new = checks[i] == 0;
        if (*is_new) checks[i] = key.check;
        if (checks[i] == key.check) return (int32_t)(bucket * LUAR_BUCKET_SLOTS + i);
    }
    return LUAR_NONE;
}

/* One thread's share of the buckets: those whose number leaves this remainder. */
typedef struct luar_bucket_share {
    uint32_t mask, remainder;
} luar_bucket_share;

static inline bool is_in_share(luar_bucket_share share, uint32_t bucket) {
    return (bucket & share.mask) == share.remainder;
}
#endif
