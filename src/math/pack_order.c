#include "math/pack_order.h"

/* A set lane's index goes in the nibble after those of the set lanes below it. */
#define PLACE(mask, lane)                                                                                    \
    ((((mask) >> (lane)) & 1U) * (lane) << 4 * __builtin_popcount((mask) & ((1U << (lane)) - 1)))
#define ORDER(m)                                                                                             \
    (PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7))
#define FOUR(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define SIXTEEN(m) FOUR(m), FOUR((m) + 4), FOUR((m) + 8), FOUR((m) + 12)
#define SIXTY_FOUR(m) SIXTEEN(m), SIXTEEN((m) + 16), SIXTEEN((m) + 32), SIXTEEN((m) + 48)

const uint32_t luar_pack_order[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};
