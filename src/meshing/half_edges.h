/* The adjacency of a closed manifold mesh. Half-edge 3t + i leaves corner i of triangle t for the next. */
#ifndef LUAR_MESHING_HALF_EDGES_H
#define LUAR_MESHING_HALF_EDGES_H
#include "meshing/draft.h"

#define LUAR_NO_EDGE UINT32_MAX

typedef struct luar_half_edges {
    luar_draft *mesh;
    uint32_t *twins;
    uint32_t *leaving; /* one for each vertex, or LUAR_NO_EDGE if no triangle has it */
} luar_half_edges;

/* Takes the mesh and two NULLs. False when memory runs out; free it even then. */
bool luar_link_half_edges(luar_half_edges *edges);
void luar_free_half_edges(luar_half_edges *edges);
/* Removes the edge's two triangles and its far vertex, whose other triangles go to the near one. */
void luar_collapse_edge(luar_half_edges *edges, uint32_t edge);
/* Turns the edge to join the other two corners of its triangles. It and its twin stay in their triangles, and
 * start at the vertices that those had to themselves. */
void luar_flip_edge(luar_half_edges *edges, uint32_t edge);

static inline uint32_t edge_next(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
static inline uint32_t edge_previous(uint32_t edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }
static inline uint32_t edge_from(const luar_half_edges *edges, uint32_t edge) {
    return edges->mesh->triangles.items[edge / 3].corners[edge % 3];
}
static inline uint32_t edge_to(const luar_half_edges *edges, uint32_t edge) {
    return edge_from(edges, edge_next(edge));
}
/* The next that leaves the same vertex, anticlockwise. */
static inline uint32_t edge_turn(const luar_half_edges *edges, uint32_t edge) {
    return edges->twins[edge_previous(edge)];
}

/* Every half-edge that leaves the same vertex as `first`, beginning with that. */
#define FOR_EACH_EDGE_AROUND(edge, edges, first)                                                             \
    for (uint32_t edge##_first = (first), edge = edge##_first; edge != LUAR_NO_EDGE;                         \
         edge = edge_turn(edges, edge), edge = edge == edge##_first ? LUAR_NO_EDGE : edge)
#endif
