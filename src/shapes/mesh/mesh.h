/* A triangle mesh as a shape. */
#ifndef LUAR_SHAPES_MESH_H
#define LUAR_SHAPES_MESH_H
#include "geometry/mesh/mesh.h"
#include "geometry/shape.h"

typedef struct luar_mesh_shape {
    luar_shape shape;
    luar_mesh *mesh;
    /* One for each of the mesh's parts, or NULL. A part with none has the shape's. */
    const luar_material *const *part_materials;
    /* For one letter of a text: the part of uv space to which its caps and bevels are mapped. Else zeros. */
    float uv_origin[2], uv_size[2];
} luar_mesh_shape;

static inline luar_mesh *mesh_of(const luar_shape *shape) { return ((const luar_mesh_shape *)shape)->mesh; }
#endif
