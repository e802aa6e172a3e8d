#include "math/blend.h"

#include "base/memory.h"

/* Takes 16 bytes at a time, and so may run on into the room that blocks have to spare. */
#define DEFINE_BLEND(name, type)                                                                             \
    void *name(void *from, void *to, size_t count, double share, bool *ok) {                                 \
        if (!from || !to) return NULL;                                                                       \
        if (from == to) return luar_share(to);                                                               \
        typedef type vector __attribute__((vector_size(16), may_alias));                                     \
        vector *blend = luar_allocate(count, sizeof(type));                                                  \
        *ok &= blend != NULL;                                                                                \
        const vector *a = from, *b = to;                                                                     \
        for (size_t i = 0; blend && i * sizeof *blend < count * sizeof(type); i++)                           \
            blend[i] = a[i] + (b[i] - a[i]) * (type)share;                                                   \
        return blend;                                                                                        \
    }

DEFINE_BLEND(luar_blend_doubles, double)
DEFINE_BLEND(luar_blend_floats, float)
