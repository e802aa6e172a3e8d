#include "base/memory.h"

#include "base/quota.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* Each block records its quota, since it may be freed on another thread, or after its context has closed. */
typedef struct block_header {
    _Alignas(LUAR_ALIGNMENT) luar_quota *quota;
    size_t bytes;
    atomic_size_t owners;
} block_header;

static void *out_of_memory(void) {
    errno = ENOMEM;
    return NULL;
}

static void *allocate(size_t count, size_t size, bool dense) {
    size_t bytes = 0;
    luar_quota *quota = luar_quota_current();
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(bytes, sizeof(block_header) + LUAR_ALIGNMENT, &bytes) ||
        !luar_quota_charge(quota, bytes))
        return out_of_memory();
    bool large = dense && bytes >= 2 * (size_t)HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, large ? HUGE_PAGE : LUAR_ALIGNMENT, bytes) != 0) {
        luar_quota_refund(quota, bytes);
        return out_of_memory();
    }
#ifdef MADV_HUGEPAGE
    /* Faulting in an image or a BVH one small page at a time can cost more than filling it. */
    if (large) madvise(block, bytes, MADV_HUGEPAGE);
#endif
    *(block_header *)block = (block_header){quota, bytes, 1};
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
    if (--start->owners > 0) return;
    luar_quota_refund(start->quota, start->bytes);
    free(start);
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
