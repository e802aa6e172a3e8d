/* For instruction sets with no compress instruction. */
#ifndef LUAR_PACK_ORDER_H
#define LUAR_PACK_ORDER_H
#include <stdint.h>

/* For each mask of eight lanes, the numbers of its true lanes, four bits each, lowest first. */
extern const uint32_t luar_pack_order[256];
#endif
