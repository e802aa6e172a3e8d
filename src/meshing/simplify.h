/* Collapses the edges of a closed manifold mesh, and keeps its topology. Every vertex that it began with
 * stays near a triangle of the same appearance, and every triangle keeps facing the way that the solid does
 * there. */
#ifndef LUAR_MESHING_SIMPLIFY_H
#define LUAR_MESHING_SIMPLIFY_H
#include "meshing/half_edges.h"
#include "meshing/progress.h"

/* `distance` is how near, before each vertex's share. `size` is that of the solid. */
bool luar_simplify(luar_half_edges *edges, double distance, double size, luar_meshing_stage stage,
                   luar_error *error);
#endif
