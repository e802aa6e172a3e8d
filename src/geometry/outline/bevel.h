/* A bevel, as a height over the plane: the distance inwards from the boundary, with mitred corners, up to the
 * bevel's width. Each edge has a planar facet, and the height is that of the lowest facet. */
#ifndef LUAR_OUTLINE_BEVEL_H
#define LUAR_OUTLINE_BEVEL_H
#include "geometry/bvh/bvh.h"
#include "geometry/outline/snap.h"

/* A trapezium that rises at 45 degrees from its edge, which may have no length. */
typedef struct luar_facet {
    luar_edge edge;
    luar_xy inward;
    luar_xy sides[2];    /* how far each side runs while it rises by one */
    uint32_t previous;   /* the facet before it on its contour */
    bool joins_previous; /* at a reflex corner, where the two share a side */
} luar_facet;

/* All zeros is no bevel. */
typedef struct luar_bevel {
    LUAR_ARRAY(luar_facet) facets;
    luar_bvh bvh;
    luar_lattice lattice;
    double width;
} luar_bevel;

/* Takes what luar_trace_boundary made, and appends the bevel's creases to it. Free it even when this fails.
 */
bool luar_bevel_build(luar_bevel *bevel, luar_edges *boundary, const luar_lattice *lattice, double width,
                      luar_error *error);
void luar_bevel_free(luar_bevel *bevel);

/* The lowest facet over a point inside the boundary, and its height; or NULL and the width. */
const luar_facet *luar_bevel_at(const luar_bevel *bevel, luar_xy p, double *height);
/* The outward normal of the true curve, at its point that is nearest to p. */
luar_xy luar_facet_normal(const luar_facet *facet, luar_xy p);
#endif
