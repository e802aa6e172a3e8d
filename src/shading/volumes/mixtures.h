/* Volumes that overlap add up to a mixture. A ray carries only the number of the one that it is in, and 0 in
 * none. Each thread lists the mixtures that its rays meet, and clears the list once they have all ended. */
#ifndef LUAR_MIXTURES_H
#define LUAR_MIXTURES_H
#include "math/lanes.h"
#include "math/v3.h"
#include "shading/volumes/majorants.h"

typedef enum mixture_flag {
    MIXTURE_VARIES = 1,     /* it has members that vary, and its coefficients are only those of the rest */
    MIXTURE_SUBSURFACE = 2, /* it is the inside of a surface that one path has entered */
} mixture_flag;

typedef struct mixture {
    float extinction[3], anisotropy;
    float scattering[3];
    int32_t flags;
    float emission[3];
    float extent; /* no ray runs further than this in it */
    union {
        struct {
            int32_t solid, rest; /* its last member, and the mixture of the others */
        };
        struct {
            float entry_side; /* of the surface that the path went in by */
            int32_t nesting;  /* how many more such surfaces it has since entered than left */
        };
    };
    int32_t next_in_bucket, unused;
} mixture;

/* The coefficients of a mixture in each lane. */
typedef union mixtures {
    struct {
        v3 extinction;
        vfloat anisotropy;
        v3 scattering;
        vint flags;
        v3 emission;
        vfloat extent;
    };
    vfloat fields[12];
} mixtures;

enum { MIXTURE_BUCKETS = 512 };

typedef struct mixture_table {
    const luar_world *world;
    const luar_majorants *majorants;
    LUAR_ARRAY(mixture) all;
    int32_t buckets[MIXTURE_BUCKETS];
    bool out_of_memory; /* the functions below have given 0 for want of it */
} mixture_table;

/* This also begins a table, which is otherwise all zeros. */
void clear_mixtures(mixture_table *table) KERNEL(clear_mixtures);
int32_t add_mixture(mixture_table *table, const mixture *added) KERNEL(add_mixture);
/* The mixture `rest` together with the volume of a solid. */
int32_t mixture_with(mixture_table *table, int32_t rest, int32_t solid) KERNEL(mixture_with);

INLINE vmask varies(const mixtures *m) { return vflagged(m->flags, MIXTURE_VARIES); }
INLINE void fetch_mixtures(mixtures *found, const mixture_table *table, vint numbers, vmask lanes) {
    fetch_rows(found->fields, 3, table->all.items, sizeof(mixture), numbers, lanes);
}
#endif
