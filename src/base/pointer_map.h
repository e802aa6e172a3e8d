/* A number for each of a set of addresses. All zeros is an empty map. */
#ifndef LUAR_POINTER_MAP_H
#define LUAR_POINTER_MAP_H
#include <stddef.h>
#include <stdint.h>

typedef struct luar_pointer_map {
    struct luar_pointer_entry *entries;
    size_t count, capacity;
} luar_pointer_map;

/* Where the key's number is kept until the next call; it begins as 0. NULL when memory runs out. */
uint32_t *luar_pointer_map_at(luar_pointer_map *map, const void *key);
void luar_pointer_map_free(luar_pointer_map *map); /* leaves it empty */
#endif
