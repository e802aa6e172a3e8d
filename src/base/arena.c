#include "base/arena.h"

#include "base/memory.h"

#include <string.h>

enum { FIRST_PAGE = 1 << 14, LARGEST_PAGE = 1 << 22, ALIGNMENT = 16 };

struct luar_arena_page {
    struct luar_arena_page *previous;
    _Alignas(ALIGNMENT) char bytes[];
};

void *luar_arena_allocate(luar_arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->page || size > arena->size - arena->used) {
        size_t page_size = arena->size < LARGEST_PAGE / 2 ? 2 * arena->size + FIRST_PAGE : LARGEST_PAGE;
        if (page_size < size) page_size = size;
        struct luar_arena_page *page = luar_allocate(1, sizeof *page + page_size);
        if (!page) return NULL;
        page->previous = arena->page;
        *arena = (luar_arena){.page = page, .size = page_size};
    }
    void *block = arena->page->bytes + arena->used;
    arena->used += size;
    return memset(block, 0, size);
}

void *luar_arena_copy(luar_arena *arena, const void *block, size_t size) {
    void *copy = luar_arena_allocate(arena, size);
    return copy ? memcpy(copy, block, size) : NULL;
}

void luar_arena_free(luar_arena *arena) {
    while (arena->page) {
        struct luar_arena_page *previous = arena->page->previous;
        luar_free(arena->page);
        arena->page = previous;
    }
    *arena = (luar_arena){0};
}
