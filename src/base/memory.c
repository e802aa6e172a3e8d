#include "base/memory.h"

#include "base/quota.h"
#include "base/recycler.h"
#include "os/os.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HUGE_PAGE = 2 << 20, LEAST_RECYCLED = 256 << 10, MOST_SPARES = 24, MOST_IDLE_ROUNDS = 60 };

/* Each block records its quota, since it may be freed on another thread, or after its context has closed. */
typedef struct block_header {
    _Alignas(LUAR_ALIGNMENT) luar_quota *quota;
    size_t bytes;
    atomic_size_t owners;
    luar_recycler *recycler; /* which it shares; may be NULL */
    int idle_rounds;         /* while it is a spare */
} block_header;

struct luar_recycler {
    _Atomic(block_header *)
        spares[MOST_SPARES]; /* any thread may fill a slot, but only its own empties one */
    atomic_bool is_destroyed;
};

static _Thread_local luar_recycler *current_recycler;

static void release(block_header *block) {
    luar_free(block->recycler);
    luar_quota_refund(block->quota, block->bytes);
    free(block);
}

static bool keep_as_spare(block_header *block) {
    luar_recycler *recycler = block->recycler;
    block->idle_rounds = 0;
    for (int i = 0; recycler && !recycler->is_destroyed && i < MOST_SPARES; i++)
        if (atomic_compare_exchange_strong(&recycler->spares[i], &(block_header *){NULL}, block)) return true;
    return false;
}

static block_header *take_spare(luar_recycler *recycler, size_t bytes) {
    for (int i = 0; i < MOST_SPARES; i++) {
        block_header *spare = recycler->spares[i];
        if (!spare || spare->bytes < bytes || spare->bytes - bytes > bytes / 4) continue;
        recycler->spares[i] = NULL;
        spare->owners = 1;
        return spare;
    }
    return NULL;
}

luar_recycler *luar_recycler_create(void) { return luar_allocate_zeroed(1, sizeof(luar_recycler)); }

void luar_recycler_trim(luar_recycler *recycler) {
    for (int i = 0; i < MOST_SPARES; i++) {
        block_header *spare = recycler->spares[i];
        if (spare && (recycler->is_destroyed || ++spare->idle_rounds > MOST_IDLE_ROUNDS))
            release(atomic_exchange(&recycler->spares[i], NULL));
    }
}

void luar_recycler_destroy(luar_recycler *recycler) {
    if (!recycler) return;
    recycler->is_destroyed = true;
    luar_recycler_trim(recycler);
    luar_free(recycler);
}

luar_recycler *luar_recycler_swap(luar_recycler *recycler) {
    luar_recycler *previous = current_recycler;
    current_recycler = recycler;
    return previous;
}

static void *out_of_memory(void) {
    errno = ENOMEM;
    return NULL;
}

static void *allocate(size_t count, size_t size, bool dense) {
    size_t bytes = 0;
    luar_quota *quota = luar_quota_current();
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(bytes, sizeof(block_header) + LUAR_ALIGNMENT, &bytes))
        return out_of_memory();
    bool is_recycled = dense && bytes >= LEAST_RECYCLED && (!quota || quota->max_bytes == SIZE_MAX);
    luar_recycler *recycler = is_recycled ? current_recycler : NULL;
    block_header *spare = recycler ? take_spare(recycler, bytes) : NULL;
    if (spare) return spare + 1;
    if (!luar_quota_charge(quota, bytes)) return out_of_memory();
    bool large = dense && bytes >= 2 * (size_t)HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, large ? HUGE_PAGE : LUAR_ALIGNMENT, bytes) != 0) {
        luar_quota_refund(quota, bytes);
        return out_of_memory();
    }
    /* Faulting in an image or a BVH one small page at a time can cost more than filling it. */
    if (large) luar_os_prefer_huge_pages(block, bytes);
    *(block_header *)block = (block_header){quota, bytes, 1, .recycler = luar_share(recycler)};
    return (block_header *)block + 1;
}

void *luar_allocate(size_t count, size_t size) { return allocate(count, size, true); }
void *luar_allocate_sparse(size_t size) { return allocate(1, size, false); }

void *luar_allocate_zeroed(size_t count, size_t size) {
    void *block = luar_allocate(count, size);
    return block ? memset(block, 0, count * size + LUAR_ALIGNMENT) : NULL;
}

void *luar_share(const void *block) {
    if (block) ((block_header *)block - 1)->owners++;
    return (void *)block;
}

void luar_free(const void *block) {
    if (!block) return;
    block_header *start = (block_header *)block - 1;
    if (--start->owners == 0 && !keep_as_spare(start)) release(start);
}

bool luar_grow(void *items_address, size_t *capacity, size_t count, size_t extra, size_t size) {
    size_t needed = 0;
    if (__builtin_add_overflow(count, extra, &needed)) return false;
    size_t grown_capacity = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
    void *grown = luar_allocate(grown_capacity, size);
    if (!grown) return false;
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    if (count > 0) memcpy(grown, items, count * size);
    luar_free(items);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = grown_capacity;
    return true;
}
