/* Many small blocks that never move and are freed together. All zeros is an empty arena. */
#ifndef LUAR_ARENA_H
#define LUAR_ARENA_H
#include <stddef.h>

typedef struct luar_arena {
    struct luar_arena_page *page;
    size_t used, size;
} luar_arena;

/* Zeroed and aligned for any scalar. NULL when memory runs out. */
void *luar_arena_allocate(luar_arena *arena, size_t size);
void *luar_arena_copy(luar_arena *arena, const void *block, size_t size); /* likewise */
void luar_arena_free(luar_arena *arena);                                  /* leaves it empty */
#endif
