#include "math/lerp.h"

#include "base/memory.h"

/* Takes 16 bytes at a time, and so may run on into the room that blocks have to spare. */
#define DEFINE_LERP(name, type)                                                                              \
    void *name(void *from, void *to, size_t count, double share, bool *ok) {                                 \
        if (!from || !to) return NULL;                                                                       \
        if (from == to) return luar_share(to);                                                               \
        typedef type vector __attribute__((vector_size(16), may_alias));                                     \
        vector *between = luar_allocate(count, sizeof(type));                                                \
        *ok &= between != NULL;                                                                              \
        const vector *a = from, *b = to;                                                                     \
        for (size_t i = 0; between && i * sizeof *between < count * sizeof(type); i++)                       \
            between[i] = a[i] + (b[i] - a[i]) * (type)share;                                                 \
        return between;                                                                                      \
    }

DEFINE_LERP(luar_lerp_doubles, double)
DEFINE_LERP(luar_lerp_floats, float)
