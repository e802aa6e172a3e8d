/* Finds what rays hit. Rays and results come in vectors, up to a wave of them at a time. */
#ifndef LUAR_TRACE_H
#define LUAR_TRACE_H
#include "math/v3.h"
#include "scene/layout.h"
#include "tape/tape.h"

enum { WAVE = 4096, WAVE_VECTORS = WAVE / LANES };

#define INACTIVE (-1.0F) /* the t_max of a lane that holds no ray, or of a shadow ray that was blocked */

typedef struct ray {
    v3 origin;
    vfloat t_max; /* may be infinite; a hit lowers it */
    v3 direction; /* unit */
    union {
        vint primitive; /* what was hit; begin with LUAR_NONE */
        /* The share of a shadow ray's light that arrives; begin with 1. It is negative after crossing a
         * surface that must be shaded to tell. */
        vfloat transmittance;
    };
} ray;

/* Holds nothing in the lanes that missed. */
typedef struct hit_record {
    v3 normal; /* outward, of any length */
    vfloat distance;
    vfloat reach; /* the size of the coordinates that the surface was worked out in */
    vfloat u, v;  /* the weights of a triangle's second and third corners */
    vint element; /* within an instance: a place in its BVH's order, or a primitive of its group */
} hit_record;

/* Each kind of wave has a traversal that suits it. All find the same hits. */
typedef enum coherence {
    COHERENT,      /* neighbouring lanes and vectors run side by side, as from the eye or to a lamp */
    SEMI_COHERENT, /* neighbours often still go the same way */
    INCOHERENT,    /* they have nothing in common */
} coherence;

/* One thread's working memory: a single block, for luar_free. NULL when memory runs out. */
typedef struct tracer tracer;
tracer *tracer_create(const luar_world *world, luar_machine *machine) KERNEL(tracer_create);
void tracer_init(tracer *t, const luar_world *world, luar_machine *machine)
    KERNEL(tracer_init); /* in place */

void trace_nearest(tracer *t, ray *rays, hit_record *hits, int vectors, coherence kind) KERNEL(trace_nearest);
/* With `solids_block`, whatever would refract the rays stops them, as an opaque surface does. */
void trace_shadows(tracer *t, ray *rays, int vectors, coherence kind, bool solids_block)
    KERNEL(trace_shadows);

/* Rules out lanes that would miss a primitive even with nothing else in the world. */
unsigned might_hit(tracer *t, const ray *r, int32_t primitive) KERNEL(might_hit);

INLINE ray ray_along(v3 origin, v3 direction, vmask live) {
    return (ray){origin, vselect(live, INFINITY, INACTIVE), direction, .primitive = wide_int(LUAR_NONE)};
}
INLINE vmask ray_is_active(const ray *r) { return vgreater_equal(r->t_max, 0); }
INLINE vmask ray_hit(const ray *r) { return ray_is_active(r) & ~vint_equal(r->primitive, LUAR_NONE); }

/* How far from a hit the true surface may be. */
INLINE vfloat hit_margin(const ray *r, vfloat distance, vfloat reach) {
    return LUAR_ROUNDING * (v3_magnitude(r->origin) + distance + reach);
}
#endif
