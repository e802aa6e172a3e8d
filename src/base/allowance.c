#include "base/allowance.h"

#include "base/workers.h"

#include <stdint.h>
#include <stdlib.h>

enum { BYTES_FOR_A_THREAD = 32 << 20 }; /* one that renders sets about 12 MiB aside */

static _Thread_local luar_allowance *adopted;

luar_allowance *luar_allowance_create(size_t most_bytes, int most_threads) {
    luar_allowance *allowance = malloc(sizeof *allowance);
    if (!allowance) return NULL;
    if (most_bytes == 0) most_bytes = SIZE_MAX;
    size_t affordable = most_bytes / BYTES_FOR_A_THREAD;
    if (most_threads == 0) most_threads = affordable > LUAR_MAX_THREADS ? LUAR_MAX_THREADS : (int)affordable;
    *allowance =
        (luar_allowance){most_bytes, most_threads > 1 ? most_threads : 1, .bytes = sizeof *allowance};
    return allowance;
}

void luar_allowance_give_up(luar_allowance *allowance) {
    luar_allowance_refund(allowance, sizeof *allowance);
}

luar_allowance *luar_allowance_now(void) { return adopted; }

luar_allowance *luar_allowance_adopt(luar_allowance *allowance) {
    luar_allowance *before = adopted;
    adopted = allowance;
    return before;
}

static size_t room_beside(const luar_allowance *allowance, size_t used) {
    return used < allowance->most_bytes ? allowance->most_bytes - used : 0;
}

bool luar_allowance_charge(luar_allowance *allowance, size_t bytes) {
    if (!allowance) return true;
    for (size_t used = allowance->bytes; bytes <= room_beside(allowance, used);)
        if (atomic_compare_exchange_weak(&allowance->bytes, &used, used + bytes)) return true;
    allowance->refused = true;
    return false;
}

void luar_allowance_refund(luar_allowance *allowance, size_t bytes) {
    if (allowance && atomic_fetch_sub(&allowance->bytes, bytes) == bytes) free(allowance);
}

size_t luar_allowance_room(const luar_allowance *allowance) {
    return allowance ? room_beside(allowance, allowance->bytes) : SIZE_MAX;
}

int luar_allowance_threads(const luar_allowance *allowance, int wanted) {
    return allowance && allowance->most_threads < wanted ? allowance->most_threads : wanted;
}
