/* Refines an octree until each leaf's patch fits the solid, and joins the patches. Whatever the rays have
 * reported, the result is closed, oriented and manifold. */
#ifndef LUAR_MESHING_CONTOUR_H
#define LUAR_MESHING_CONTOUR_H
#include "meshing/contouring/patch.h"
#include "meshing/progress.h"

bool luar_refine_octree(luar_octree *tree, const luar_contour_limits *limits, luar_meshing_stage stage,
                        luar_error *error);
/* `mesh` begins empty. */
bool luar_join_patches(const luar_octree *tree, const luar_contour_limits *limits, luar_draft *mesh,
                       luar_meshing_stage stage, luar_error *error);
#endif
