/* The curves in which a solid's surface meets the faces of a cell, as in Ho and others, "Cubical Marching
 * Squares" (2005). A face is worked out in the same way from both sides, so cells meet with no cracks. */
#ifndef LUAR_MESHING_ARCS_H
#define LUAR_MESHING_ARCS_H
#include "meshing/contouring/octree.h"

typedef struct luar_contour_limits {
    double tolerance; /* of the finished mesh */
    double error;     /* the part of that which contouring may use */
    double texel;     /* the size of cell down to which colours are followed */
} luar_contour_limits;

/* It joins two crossings, with the cell on its left as seen from outside the solid. */
typedef struct luar_arc {
    uint32_t from, to;
    uint32_t middle_key; /* the same from both sides of the face: see luar_vertex_key */
    uint8_t face;        /* of the cell: twice the axis, plus the side */
    bool has_middle;     /* a point between its ends, */
    bool is_sharp;       /* at which it passes a sharp edge */
    bool is_too_coarse;
    luar_vec3 middle;
} luar_arc;

typedef LUAR_ARRAY(luar_arc) luar_arcs;

/* Names a crossing with `slot` 0, or with 1 to 3 the middle of the arc that leaves it across each axis. */
enum { LUAR_KEYS_PER_CROSSING = 4 };
static inline uint32_t luar_vertex_key(uint32_t crossing, int slot) {
    return LUAR_KEYS_PER_CROSSING * crossing + (uint32_t)slot;
}

/* Replaces the arcs with those on all six faces of a leaf, which form closed loops. False when memory runs
 * out. */
bool luar_find_arcs(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                    luar_arcs *arcs);

/* Estimates how far the surface strays from the straight line between two crossings. The first term is exact
 * for a parabola, and the second is for a step or a crease. */
static inline double chord_error(const luar_crossing *a, const luar_crossing *b) {
    luar_vec3 chord = vec3_sub(b->position, a->position);
    double leaving = vec3_dot(a->normal, chord), arriving = vec3_dot(b->normal, chord);
    return fabs(leaving - arriving) / 8 + fabs(leaving + arriving) / 3;
}

static inline double allowed_error(const luar_contour_limits *limits, const luar_crossing *at) {
    return limits->error * tolerance_share(at, limits->tolerance);
}
#endif
