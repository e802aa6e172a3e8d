/* Snap rounding, which turns edges that may cross and overlap into a planar graph with integer vertices.
 * Whatever is decided on that graph is decided exactly. */
#ifndef LUAR_OUTLINE_SNAP_H
#define LUAR_OUTLINE_SNAP_H
#include "geometry/outline/path.h"

#include <stdint.h>

enum { LUAR_LATTICE_BITS = 25 }; /* no coordinate reaches 2 to this power */

typedef struct luar_lattice {
    luar_xy origin;
    double spacing;
} luar_lattice;

/* About eight million cells across the box, with room for twice its size on every side. */
luar_lattice luar_lattice_around(luar_box box);

static inline luar_xy lattice_coordinates(const luar_lattice *lattice, luar_xy p) {
    return xy_scale(xy_sub(p, lattice->origin), 1 / lattice->spacing);
}

typedef struct luar_lattice_cell {
    int32_t x, y;
} luar_lattice_cell;

/* Positive when c is to the left of the line from a to b. */
static inline int64_t cell_orientation(luar_lattice_cell a, luar_lattice_cell b, luar_lattice_cell c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}
/* How far c lies along that line, times the distance from a to b. */
static inline int64_t cell_progress(luar_lattice_cell a, luar_lattice_cell b, luar_lattice_cell c) {
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.y - a.y) * (c.y - a.y);
}

typedef struct luar_graph_vertex {
    luar_lattice_cell cell;
    luar_xy position; /* not rounded, so that a straight wall stays where it was given */
} luar_graph_vertex;

/* A piece of one of the edges, in its direction. Links may be equal, but do not cross. */
typedef struct luar_graph_link {
    uint32_t from, to, edge;
} luar_graph_link;

/* All zeros is an empty one. The vertices are in a good order for incremental triangulation. */
typedef struct luar_planar_graph {
    LUAR_ARRAY(luar_graph_vertex) vertices;
    LUAR_ARRAY(luar_graph_link) links;
} luar_planar_graph;

/* Free the graph even when this fails. */
bool luar_snap_round(luar_planar_graph *graph, const luar_edges *edges, const luar_lattice *lattice,
                     luar_error *error);
void luar_planar_graph_free(luar_planar_graph *graph);
#endif
