/* What making a mesh's normals shares with finding them again once it has been deformed. */
#ifndef LUAR_MESH_SMOOTH_H
#define LUAR_MESH_SMOOTH_H
#include "geometry/mesh/mesh.h"

/* Of numbers or vectors of (|cosine| - sine) / (|cosine| + sine). It is within 1%, which is close enough for
 * a weight, and much quicker than atan2. */
#define ROUGH_ACUTE_ANGLE(ratio) ((float)(LUAR_PI / 4) + (0.1963F * (ratio) * (ratio)-0.9817F) * (ratio))

/* Finds for each vertex the first at its position. False when memory runs out. */
bool luar_mesh_find_points(const luar_mesh *mesh, uint32_t *point_of);
#endif
