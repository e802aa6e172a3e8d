/* A hash map from pointers to integers. All zeros is an empty map. */
#ifndef LUAR_POINTER_MAP_H
#define LUAR_POINTER_MAP_H
#include <stddef.h>
#include <stdint.h>

typedef struct luar_pointer_map {
    struct luar_pointer_entry *entries;
    size_t count, capacity;
} luar_pointer_map;

/* Finds or inserts the key. The value starts as 0, and its address holds until the next call. NULL when
 * memory runs out. */
uint32_t *luar_pointer_map_at(luar_pointer_map *map, const void *key);
void luar_pointer_map_free(luar_pointer_map *map); /* leaves it empty */
#endif
