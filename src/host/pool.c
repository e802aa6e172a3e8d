#include "host/pool.h"

#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* The first slab is a huge page. The library alone fills half of it, and small pages would take longer to
 * fault in. Later slabs gain nothing from that. */
enum { FIRST_SLAB_BYTES = 2 << 20, SLAB_BYTES = 64 << 10 };

typedef struct luar_free_block {
    struct luar_free_block *next;
} free_block;

static bool is_pooled(size_t size) {
#ifdef __SANITIZE_ADDRESS__
    return size == 0; /* the sanitizer has to see each block */
#else
    return size <= (size_t)LUAR_POOL_STEP * LUAR_POOL_SIZES;
#endif
}

static size_t steps_of(size_t size) { return (size + LUAR_POOL_STEP - 1) / LUAR_POOL_STEP; }

static void give_back(luar_pool *pool, void *block, size_t steps) {
    ((free_block *)block)->next = pool->free_blocks[steps];
    pool->free_blocks[steps] = block;
}

static bool add_slab(luar_pool *pool) {
    bool is_first = pool->slabs.count == 0;
    size_t size = is_first ? FIRST_SLAB_BYTES : SLAB_BYTES;
    void *slab = NULL;
    if (!LUAR_RESERVE(pool->slabs, 1) || posix_memalign(&slab, is_first ? size : LUAR_POOL_STEP, size) != 0)
        return false;
    if (is_first) luar_os_prefer_huge_pages(slab, size);
    pool->slabs.items[pool->slabs.count++] = slab;
    pool->end = (char *)slab + size;
    pool->unused = size;
    return true;
}

static void *take_unused(luar_pool *pool, size_t size) {
    if (pool->unused < size && !add_slab(pool)) return NULL;
    char *block = pool->end - pool->unused;
    pool->unused -= size;
    return block;
}

static inline void *take(luar_pool *pool, size_t size) {
    if (!is_pooled(size)) return malloc(size);
    size_t steps = steps_of(size);
    free_block *block = pool->free_blocks[steps];
    if (!block) return take_unused(pool, steps * LUAR_POOL_STEP);
    pool->free_blocks[steps] = block->next;
    return block;
}

void *luar_pool_resize(void *pool, void *block, size_t old_size, size_t size) {
    if (!block) return size > 0 ? take(pool, size) : NULL;
    if (!is_pooled(old_size) && !is_pooled(size)) return realloc(block, size);
    void *moved = NULL;
    if (size > 0) {
        moved = take(pool, size);
        if (!moved) return NULL;
        memcpy(moved, block, size < old_size ? size : old_size);
    }
    if (is_pooled(old_size))
        give_back(pool, block, steps_of(old_size));
    else
        free(block);
    return moved;
}

void luar_pool_free(luar_pool *pool) {
    for (size_t i = 0; i < pool->slabs.count; i++) free(pool->slabs.items[i]);
    luar_free(pool->slabs.items);
}
