/* New versions of a mesh. A version shares with the one before it whatever has not changed, and neither needs
 * the other to live. It must be freed even on failure. */
#ifndef LUAR_MESH_DEFORM_H
#define LUAR_MESH_DEFORM_H
#include "geometry/mesh/mesh.h"

/* Completes a mesh that is zeros but for any of `positions`, `normals` and `colors`, which are finite, and
 * are for the vertices as they were first given. With new positions alone, a mesh that has normals gets new
 * ones. */
bool luar_mesh_update(luar_mesh *mesh, luar_mesh *from, luar_effort effort, luar_error *error);
/* Whether two meshes that were made apart differ only in positions, normals, tangents and colours. */
bool luar_mesh_is_pose_of(const luar_mesh *pose, const luar_mesh *mesh);
/* Makes a mesh of zeros a version of `from`, with the vertices of such a pose. */
bool luar_mesh_take_pose(luar_mesh *mesh, luar_mesh *from, const luar_mesh *pose, luar_effort effort,
                         luar_error *error);
/* Fills in a mesh of zeros, `share` of the way from one version to another. */
bool luar_mesh_interpolate(luar_mesh *mesh, luar_mesh *from, luar_mesh *to, double share, luar_effort effort,
                           luar_error *error);

/* normals.c */
/* Fills in `welds` from the positions and normals, unless they are there already. */
bool luar_mesh_find_welds(luar_mesh *mesh, luar_error *error);
/* Gives a mesh with `welds` normals, from its triangles. `vertices` are its positions, rounded. */
bool luar_mesh_derive_normals(luar_mesh *mesh, const float (*vertices)[4], luar_error *error);
#endif
