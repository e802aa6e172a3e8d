/* Sweeps an upright cylinder among solids that stand still. A collider never changes once it is made. */
#ifndef LUAR_COLLIDER_H
#define LUAR_COLLIDER_H
#include "geometry/bvh/bvh.h"

#define LUAR_SKIN 1e-4 /* how far from a solid a sweep stops */

typedef enum luar_barrier_kind {
    LUAR_BARRIER_BOX,
    LUAR_BARRIER_SPHERE,
    LUAR_BARRIER_PLANE
} luar_barrier_kind;

typedef struct luar_barrier {
    luar_barrier_kind kind;
    luar_vec3 center;
    luar_vec3 half;      /* a box's half extents; x is a sphere's radius */
    luar_vec3 normal;    /* a plane's, unit; the solid is behind it */
    double cosine, sine; /* of a box's turn about +y */
} luar_barrier;

/* All zeros is a closed one. */
typedef struct luar_collider {
    const luar_barrier *barriers; /* the caller's */
    size_t count, plane_count;
    luar_bvh bvh; /* of those after the planes */
} luar_collider;

typedef struct luar_character {
    luar_vec3 feet;
    double radius, height;
} luar_character;

typedef struct luar_contact {
    double amount;
    luar_vec3 normal; /* unit, out of the solid; zero when nothing is touched */
} luar_contact;

/* Reorders the barriers, which must outlive the collider. */
bool luar_collider_open(luar_collider *collider, luar_barrier *barriers, size_t count, luar_effort effort,
                        luar_error *error);
void luar_collider_close(luar_collider *collider);

/* The share of a move, of any length, that is free. A body that starts in a solid may move out of it. */
luar_contact luar_collider_sweep(const luar_collider *collider, luar_character body, luar_vec3 move);
/* How far to go along the normal to be clear of the solid that the body is deepest in. */
luar_contact luar_collider_overlap(const luar_collider *collider, luar_character body);
#endif
