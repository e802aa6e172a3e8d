/* The vertices of a glTF primitive: morphed, and then skinned. */
#ifndef LUAR_GLTF_VERTICES_H
#define LUAR_GLTF_VERTICES_H
#include "formats/gltf/primitive.h"

/* Gives the mesh its vertex_count vertices: those of the primitive that `rows` lists, or with NULL the first
 * so many. The primitive has all of those. */
bool luar_gltf_read_vertices(luar_mesh *mesh, const luar_gltf_primitive *primitive, const uint32_t *rows,
                             bool *was_mended, luar_error *error);
#endif
