/* Local changes to a closed manifold mesh, each made only if the mesh keeps its topology and stays near the
 * solid. That is judged by samples: each triangle lists the first vertices that are near it. Threads may make
 * changes at once that have no vertex of their triangles in common. */
#ifndef LUAR_MESHING_REMESHING_H
#define LUAR_MESHING_REMESHING_H
#include "meshing/half_edges.h"
#include "meshing/plane_sum.h"

enum { LUAR_MAX_RING = 48 }; /* the most triangles that a change leaves at a vertex */

#define LUAR_SHORT_EDGE 0.25 /* as a share of the allowed distance */

typedef struct luar_remeshed_vertex {
    luar_plane_sum planes; /* tangent to the part of the solid that it stands for */
    double area;           /* of that part */
    bool has_changed;      /* one of its triangles has, since the caller cleared this */
} luar_remeshed_vertex;

typedef struct luar_remesher {
    luar_half_edges *edges;
    double distance; /* that a sample may be from the mesh, before its share */
    luar_remeshed_vertex *states;
    LUAR_ARRAY(struct luar_mesh_sample) samples;
    uint32_t *first_samples; /* of each triangle */
} luar_remesher;

/* Takes the first two fields. False when memory runs out; end it even then. */
bool luar_remesher_begin(luar_remesher *s);
void luar_remesher_end(luar_remesher *s);

/* Puts the vertex that is kept where the planes of both ends meet, and so on any edge or corner of the solid.
 */
bool luar_try_collapse(luar_remesher *s, uint32_t edge);
/* Flips or collapses an edge of a triangle that is a sliver or faces the wrong way, if it can. */
bool luar_mend_triangle(luar_remesher *s, uint32_t triangle);
/* A vertex may have stayed at one end of an edge, or been held back by damping. This puts corners exactly. */
void luar_settle_vertex(luar_remesher *s, uint32_t vertex);
#endif
