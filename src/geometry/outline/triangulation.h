/* The constrained Delaunay triangulation of some edges, and which of its triangles they enclose. */
#ifndef LUAR_OUTLINE_TRIANGULATION_H
#define LUAR_OUTLINE_TRIANGULATION_H
#include "geometry/outline/snap.h"

#define LUAR_NO_INDEX UINT32_MAX

typedef enum luar_fill_rule { LUAR_EVEN_ODD, LUAR_NONZERO } luar_fill_rule;

/* Triangle t is to the left of half-edges 3t, 3t + 1 and 3t + 2. */
typedef struct luar_half_edge {
    uint32_t origin, twin;
    uint32_t edge;   /* a given edge, other than a crease, that runs along it either way; or LUAR_NO_INDEX */
    int32_t winding; /* how many of those run its way, less those that run against it */
    bool is_constrained;
} luar_half_edge;

/* All zeros is an empty one. */
typedef struct luar_triangulation {
    luar_planar_graph graph;
    luar_half_edge *halves;
    bool *is_filled; /* for each triangle */
    uint32_t half_count;
} luar_triangulation;

/* Free it even when this fails. */
bool luar_triangulate_edges(luar_triangulation *made, const luar_edges *edges, const luar_lattice *lattice,
                            luar_fill_rule rule, luar_error *error);
void luar_triangulation_free(luar_triangulation *triangulation); /* leaves it empty */

static inline uint32_t half_next(uint32_t half) { return half % 3 == 2 ? half - 2 : half + 1; }
static inline uint32_t half_previous(uint32_t half) { return half % 3 == 0 ? half + 2 : half - 1; }
static inline luar_xy half_start(const luar_triangulation *t, uint32_t half) {
    return t->graph.vertices.items[t->halves[half].origin].position;
}
/* Whether it has the inside on its left and the outside on its right. */
static inline bool half_is_boundary(const luar_triangulation *t, uint32_t half) {
    return t->is_filled[half / 3] && !t->is_filled[t->halves[half].twin / 3];
}

/* A half-edge of the boundary, with the normals and `around` of its part of the edge that it came from. */
luar_edge luar_boundary_edge(const luar_triangulation *t, const luar_edges *edges, uint32_t half);
#endif
