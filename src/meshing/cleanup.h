/* What a mesh needs before other programs take it. Both give false when memory runs out. */
#ifndef LUAR_MESHING_CLEANUP_H
#define LUAR_MESHING_CLEANUP_H
#include "meshing/half_edges.h"

/* Removes each connected part that is narrower than `min_size` in all directions, or thinner than
 * `min_thickness` on average. The grid leaves such specks where it cannot resolve a feature. */
bool luar_remove_specks(luar_half_edges *edges, double min_size, double min_thickness);
/* Moves vertices inwards until none is within `gap` of another. Readers weld vertices by position, which
 * would join the parts of a solid that touch at an edge or a point. */
bool luar_separate_vertices(luar_half_edges *edges, double gap);
#endif
