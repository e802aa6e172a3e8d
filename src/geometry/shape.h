/* Shapes as immutable plain data. The caller owns every block and keeps it alive while anything points to it.
 * Each kind's struct begins with a luar_shape. */
#ifndef LUAR_SHAPE_H
#define LUAR_SHAPE_H
#include "geometry/quadric.h"
#include "tape/program.h"

#include <stddef.h>
#include <stdint.h>

typedef struct luar_material luar_material;
typedef struct luar_mesh luar_mesh;
typedef struct luar_cloud luar_cloud;

typedef enum luar_shape_kind {
    LUAR_SHAPE_SPHERE,
    LUAR_SHAPE_BOX,
    LUAR_SHAPE_PLANE,
    LUAR_SHAPE_QUAD,
    LUAR_SHAPE_CONE,
    LUAR_SHAPE_TORUS,
    LUAR_SHAPE_QUADRIC,
    LUAR_SHAPE_LATHE,
    LUAR_SHAPE_MESH,
    LUAR_SHAPE_CLOUD,
    LUAR_SHAPE_FIELD,
    LUAR_SHAPE_MOVED,
    LUAR_SHAPE_PAINTED,
    /* The rest are luar_compounds. */
    LUAR_SHAPE_GROUP,
    LUAR_SHAPE_UNION,
    LUAR_SHAPE_INTERSECTION,
    LUAR_SHAPE_DIFFERENCE,
    LUAR_SHAPE_COMPLEMENT,
    LUAR_SHAPE_CLIPPED, /* the first member's surface, inside all the others */
} luar_shape_kind;

typedef struct luar_shape {
    luar_shape_kind kind;
    uint32_t depth; /* how deep a walk of it recurses */
    /* NULL for none. A painted shape's replaces every material within; a group's fills in where none is. */
    const luar_material *material;
} luar_shape;

typedef struct luar_sphere {
    luar_shape shape;
    luar_vec3 center;
    double radius;
} luar_sphere;
typedef struct luar_cuboid {
    luar_shape shape;
    luar_vec3 center, size;
} luar_cuboid;
typedef struct luar_plane {
    luar_shape shape;
    luar_vec3 point, normal;
} luar_plane;
typedef struct luar_quad {
    luar_shape shape;
    luar_vec3 corner, u, v;
} luar_quad;
/* A cylinder is a cone whose radii are equal. */
typedef struct luar_cone {
    luar_shape shape;
    luar_vec3 from, to;
    double from_radius, to_radius;
    bool open;
} luar_cone;
typedef struct luar_torus {
    luar_shape shape;
    luar_vec3 center;
    double major, minor;
} luar_torus;
typedef struct luar_quadric_shape {
    luar_shape shape;
    luar_quadric quadric;
} luar_quadric_shape;
typedef struct luar_lathe luar_lathe;
typedef struct luar_mesh_shape {
    luar_shape shape;
    luar_mesh *mesh;
    /* One for each of the mesh's parts, or NULL. A part with none has the shape's. */
    const luar_material *const *part_materials;
} luar_mesh_shape;
typedef struct luar_cloud_shape {
    luar_shape shape;
    luar_cloud *cloud;
} luar_cloud_shape;
/* A signed distance field. `gradient` gives the distance's three derivatives. */
typedef struct luar_field {
    luar_shape shape;
    luar_box bounds;
    luar_program *distance, *gradient;
} luar_field;
/* A moved shape, or a painted one, for which to_parent is unused. */
typedef struct luar_wrapper {
    luar_shape shape;
    const luar_shape *inner;
    luar_affine to_parent;
} luar_wrapper;
typedef struct luar_compound {
    luar_shape shape;
    size_t count;
    const luar_shape *members[];
} luar_compound;
#endif
