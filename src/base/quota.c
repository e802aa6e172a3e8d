#include "base/quota.h"

#include "base/workers.h"

#include <stdint.h>
#include <stdlib.h>

enum { BYTES_PER_THREAD = 32 << 20 }; /* a render thread reserves about 12 MiB */

static atomic_size_t bytes_without_quota; /* only a measure, for garbage collectors */
static _Thread_local luar_quota *current;

luar_quota *luar_quota_create(size_t max_bytes, int max_threads) {
    luar_quota *quota = malloc(sizeof *quota);
    if (!quota) return NULL;
    if (max_bytes == 0) max_bytes = SIZE_MAX;
    size_t affordable = max_bytes / BYTES_PER_THREAD;
    if (max_threads == 0) max_threads = affordable > LUAR_MAX_THREADS ? LUAR_MAX_THREADS : (int)affordable;
    *quota = (luar_quota){max_bytes, max_threads > 1 ? max_threads : 1, .bytes = sizeof *quota};
    return quota;
}

void luar_quota_release(luar_quota *quota) { luar_quota_refund(quota, sizeof *quota); }

luar_quota *luar_quota_current(void) { return current; }

luar_quota *luar_quota_swap(luar_quota *quota) {
    luar_quota *previous = current;
    current = quota;
    return previous;
}

static size_t bytes_left(const luar_quota *quota, size_t used) {
    return used < quota->max_bytes ? quota->max_bytes - used : 0;
}

bool luar_quota_charge(luar_quota *quota, size_t bytes) {
    if (!quota) {
        bytes_without_quota += bytes;
        return true;
    }
    for (size_t used = quota->bytes; bytes <= bytes_left(quota, used);)
        if (atomic_compare_exchange_weak(&quota->bytes, &used, used + bytes)) return true;
    quota->refused = true;
    return false;
}

void luar_quota_refund(luar_quota *quota, size_t bytes) {
    if (!quota) bytes_without_quota -= bytes;
    if (quota && atomic_fetch_sub(&quota->bytes, bytes) == bytes) free(quota);
}

size_t luar_quota_used(const luar_quota *quota) { return quota ? quota->bytes : bytes_without_quota; }

size_t luar_quota_remaining(const luar_quota *quota) {
    return quota ? bytes_left(quota, quota->bytes) : SIZE_MAX;
}

int luar_quota_threads(const luar_quota *quota, int wanted) {
    return quota && quota->max_threads < wanted ? quota->max_threads : wanted;
}
