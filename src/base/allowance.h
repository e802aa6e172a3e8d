/* How much memory and how many threads one instance of luar may use. Each thread works under one allowance
 * or none, and the workers that it starts inherit that. A block is paid back to the one that paid for it. */
#ifndef LUAR_ALLOWANCE_H
#define LUAR_ALLOWANCE_H
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct luar_allowance {
    size_t most_bytes; /* SIZE_MAX for no limit */
    int most_threads;
    atomic_size_t bytes; /* its own among them, until it is given up */
    atomic_bool refused; /* whether a charge ever was */
} luar_allowance;

/* 0 bytes is no limit, and 0 threads is as many as the bytes afford. NULL when memory runs out. */
luar_allowance *luar_allowance_create(size_t most_bytes, int most_threads);
void luar_allowance_give_up(luar_allowance *allowance); /* it lives on until its last block is freed */

luar_allowance *luar_allowance_now(void);
luar_allowance *luar_allowance_adopt(luar_allowance *allowance); /* gives the one that it replaces */

/* These take NULL as an allowance that has no limits. */
bool luar_allowance_charge(luar_allowance *allowance, size_t bytes);
void luar_allowance_refund(luar_allowance *allowance, size_t bytes);
size_t luar_allowance_room(const luar_allowance *allowance);
int luar_allowance_threads(const luar_allowance *allowance, int wanted);
#endif
