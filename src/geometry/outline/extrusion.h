/* Makes a closed mesh from outlines: two caps, their bevels, and the walls between. Normals are those of the
 * true curves. Caps and bevels have uvs that span the bounds; on a wall, u runs round the contour, v along z.
 */
#ifndef LUAR_OUTLINE_EXTRUSION_H
#define LUAR_OUTLINE_EXTRUSION_H
#include "geometry/mesh/mesh.h"
#include "geometry/outline/triangulation.h"

typedef struct luar_extrusion_def {
    double depth, bevel; /* the bevel is at most half the depth */
    double smooth;       /* corners that turn by fewer degrees are shaded as curves */
    luar_fill_rule rule;
} luar_extrusion_def;

typedef struct luar_extrusion_vertex {
    luar_vec3 position;
    float normal[3], uv[2];
    bool is_on_wall; /* or else its uv waits for the bounds */
} luar_extrusion_vertex;

/* A mesh in the making. All zeros is an empty one. */
typedef struct luar_extrusion {
    LUAR_ARRAY(luar_extrusion_vertex) vertices;
    LUAR_ARRAY(uint32_t) corners; /* three a triangle */
} luar_extrusion;

/* Adds the solid that closed contours fill. It must not touch those that are there already. */
bool luar_extrusion_add(luar_extrusion *extrusion, const luar_edges *edges, const luar_extrusion_def *def,
                        luar_error *error);
/* Likewise, for a moved copy of another. */
bool luar_extrusion_add_copy(luar_extrusion *extrusion, const luar_extrusion *part, luar_xy offset,
                             luar_error *error);
/* Fills in a mesh of zeros, and finishes it. */
bool luar_extrusion_finish(const luar_extrusion *extrusion, luar_mesh *mesh, luar_error *error);
void luar_extrusion_free(luar_extrusion *extrusion);

/* All of those steps, for one closed path. Fails if it fills nothing. */
bool luar_extrude_path(luar_mesh *mesh, const luar_path *path, const luar_extrusion_def *def,
                       luar_error *error);
#endif
