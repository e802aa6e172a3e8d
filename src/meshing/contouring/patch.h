/* The triangles in one cell: a fan for each loop of arcs on its faces. */
#ifndef LUAR_MESHING_PATCH_H
#define LUAR_MESHING_PATCH_H
#include "meshing/contouring/arcs.h"
#include "meshing/draft.h"

#define LUAR_NO_KEY UINT32_MAX

typedef struct luar_patch_point {
    luar_vec3 position;
    const luar_crossing *crossing; /* NULL if it is not one */
    double share;                  /* see tolerance_share */
    uint32_t key;                  /* by which other cells know it, or LUAR_NO_KEY */
    uint8_t faces;                 /* a bit for each of the cell's that it lies on */
    bool is_sharp;
} luar_patch_point;

/* It collects the patches of any number of cells. All zeros is an empty one. */
typedef struct luar_patches {
    LUAR_ARRAY(luar_patch_point) points;
    LUAR_ARRAY(luar_draft_triangle) triangles; /* whose corners are points */
    luar_arcs arcs;                            /* scratch */
} luar_patches;

typedef enum luar_patch_result {
    LUAR_PATCH_FITS,
    LUAR_PATCH_TOO_COARSE,
    LUAR_PATCH_NO_MEMORY
} luar_patch_result;

/* Says whether a leaf's patch would be within the limits, and pass by the leaf's samples. `scratch` is
 * overwritten. */
luar_patch_result luar_test_patch(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                                  luar_patches *scratch);
/* Adds the best patch that the leaf can have. False when memory runs out. */
bool luar_add_patch(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                    luar_patches *patches);
void luar_patches_free(luar_patches *patches);
#endif
