/* An allocator for Lua. Scripts make small tables by the million, and lists of free blocks by size serve
 * those several times faster than malloc, with no header on each block. */
#ifndef LUAR_POOL_H
#define LUAR_POOL_H
#include "base/memory.h"

enum { LUAR_POOL_STEP = 16, LUAR_POOL_SIZES = 32 };

/* All zeros is an empty pool. */
typedef struct luar_pool {
    struct luar_free_block *free_blocks[LUAR_POOL_SIZES + 1];
    LUAR_ARRAY(void *) slabs;
    char *end;     /* of the last slab */
    size_t unused; /* bytes before that */
} luar_pool;

void *luar_pool_resize(void *pool, void *block, size_t old_size, size_t size); /* a lua_Alloc */
void luar_pool_free(luar_pool *pool);
#endif
