/* How much memory and how many threads one instance of luar may use. Each thread has a current quota or none,
 * and the workers that it starts inherit it. A freed block is refunded to the quota that paid for it. */
#ifndef LUAR_QUOTA_H
#define LUAR_QUOTA_H
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct luar_quota {
    size_t max_bytes; /* SIZE_MAX for no limit */
    int max_threads;
    atomic_size_t bytes; /* in use, with this struct itself until it is released */
    atomic_bool refused; /* whether any charge has been refused */
} luar_quota;

/* 0 bytes is no limit, and 0 threads is as many as the memory allows. NULL when memory runs out. */
luar_quota *luar_quota_create(size_t max_bytes, int max_threads);
void luar_quota_release(luar_quota *quota); /* it lives on until its last block is freed */

luar_quota *luar_quota_current(void);
luar_quota *luar_quota_swap(luar_quota *quota); /* sets this thread's, and returns the previous one */

/* These take NULL as a quota that has no limits. */
bool luar_quota_charge(luar_quota *quota, size_t bytes);
void luar_quota_refund(luar_quota *quota, size_t bytes);
size_t luar_quota_used(const luar_quota *quota);
size_t luar_quota_remaining(const luar_quota *quota);
int luar_quota_threads(const luar_quota *quota, int wanted);
#endif
