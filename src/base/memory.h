/* Every allocation of the core goes through here. */
#ifndef LUAR_MEMORY_H
#define LUAR_MEMORY_H
#include <stdbool.h>
#include <stddef.h>

/* Blocks start on a cache line and have this much to spare at the end, so that a vector load that starts
 * inside one is safe. */
enum { LUAR_ALIGNMENT = 64 };

/* Both return NULL when memory runs out or the size overflows. */
void *luar_allocate(size_t count, size_t size);
void *luar_allocate_zeroed(size_t count, size_t size);
/* Without huge pages, for a large block that stays mostly untouched. */
void *luar_allocate_sparse(size_t size);
/* Gives the block one more owner, and returns it. It lasts until each has freed it. Both allow NULL. */
void *luar_share(const void *block);
void luar_free(const void *block);

/* A growing array. All zeros is an empty one; luar_free(array.items) frees it. */
#define LUAR_ARRAY(type)                                                                                     \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Makes room for `extra` more items. On failure gives false and leaves the array as it was. */
#define LUAR_RESERVE(array, extra)                                                                           \
    ((array).capacity - (array).count >= (size_t)(extra) ||                                                  \
     luar_grow(&(array).items, &(array).capacity, (array).count, (extra), sizeof *(array).items))
#define LUAR_PUSH(array, item) (LUAR_RESERVE(array, 1) && ((array).items[(array).count++] = (item), true))

bool luar_grow(void *items_address, size_t *capacity, size_t count, size_t extra, size_t size);
#endif
