/* Interns byte strings: numbers them from 0, in the order in which they are first seen. All zeros is an empty
 * set. */
#ifndef LUAR_KEY_SET_H
#define LUAR_KEY_SET_H
#include "base/memory.h"

#include <stdint.h>

typedef struct luar_key_set {
    LUAR_ARRAY(char) bytes;  /* the keys, end to end: an array, when they are all of one type */
    LUAR_ARRAY(size_t) ends; /* its count is the set's */
    uint32_t *slots;         /* a number plus one, or 0 */
    size_t slot_count;
} luar_key_set;

/* Gives the key's number, adding it if it is new. Fails when memory runs out. */
bool luar_key_set_add(luar_key_set *set, const void *key, size_t length, uint32_t *number);
const char *luar_key_set_get(const luar_key_set *set, size_t number, size_t *length);
void luar_key_set_free(luar_key_set *set);
#endif
