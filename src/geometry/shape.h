/* Shapes as immutable data. The caller owns every block and keeps it alive while anything points to it. Each
 * kind's struct begins with a luar_shape.
 *
 * To make one, fill in its kind, its material and its own fields, and call luar_shape_finish. Moved and
 * painted shapes and lathes have functions of their own. A block holds nothing that needs freeing. */
#ifndef LUAR_SHAPE_H
#define LUAR_SHAPE_H
#include "base/error.h"
#include "geometry/bvh/bvh.h"
#include "geometry/quadric.h"
#include "tape/program.h"

#include <stddef.h>
#include <stdint.h>

typedef struct luar_material luar_material;

/* The kinds of leaf shape, which src/shapes implements. Each has a luar_shape_ops called luar_NAME_ops. */
#define LUAR_QUADRIC_KINDS(KIND)                                                                             \
    KIND(SPHERE, sphere)                                                                                     \
    KIND(BOX, box)                                                                                           \
    KIND(PLANE, plane)                                                                                       \
    KIND(QUAD, quad)                                                                                         \
    KIND(CONE, cone)                                                                                         \
    KIND(ROUND_BOX, round_box)                                                                               \
    KIND(ROUND_CONE, round_cone)                                                                             \
    KIND(QUADRIC, quadric)                                                                                   \
    KIND(LATHE, lathe)
/* Bodies are not made of quadrics, so each has a shape_kernels too, called NAME_kernels. */
#define LUAR_BODY_KINDS(KIND)                                                                                \
    KIND(TORUS, torus)                                                                                       \
    KIND(MESH, mesh)                                                                                         \
    KIND(SPHERE_SET, sphere_set)                                                                             \
    KIND(TUBE_SET, tube_set)                                                                                 \
    KIND(SDF, sdf)                                                                                           \
    KIND(FILLET, fillet)                                                                                     \
    KIND(ISOSURFACE, isosurface)                                                                             \
    KIND(HEIGHTFIELD, heightfield)                                                                           \
    KIND(WATER, water)                                                                                       \
    KIND(FLUID, fluid)

#define LUAR_SHAPE_ENUMERATOR(NAME, name) LUAR_SHAPE_##NAME,
typedef enum luar_shape_kind {
    LUAR_QUADRIC_KINDS(LUAR_SHAPE_ENUMERATOR) LUAR_BODY_KINDS(LUAR_SHAPE_ENUMERATOR)
    /* These three are luar_wrappers. */
    LUAR_SHAPE_MOVED,
    LUAR_SHAPE_PAINTED,
    LUAR_SHAPE_VISIBILITY,
    /* The rest are luar_compounds. */
    LUAR_SHAPE_GROUP,
    LUAR_SHAPE_UNION,
    LUAR_SHAPE_INTERSECTION,
    LUAR_SHAPE_DIFFERENCE,
    LUAR_SHAPE_COMPLEMENT,
    LUAR_SHAPE_CLIPPED, /* the first member's surface, inside all the others */
    LUAR_SHAPE_KIND_COUNT
} luar_shape_kind;

enum {
    /* The nesting limit. A chain of one operator, as in a | b | c | ..., is one level however long. */
    LUAR_SHAPE_MAX_DEPTH = 1000,
    LUAR_SHAPE_MAX_FACES = 100000000,
    LUAR_SOLID_MAX_FACES = 2000000, /* in one boolean or clipped shape */
};

typedef enum luar_solidity { LUAR_SOLID, LUAR_OPEN, LUAR_SOLID_IF_CLOSED } luar_solidity;

typedef struct luar_shape {
    luar_shape_kind kind : 8;
    luar_solidity solidity : 8;
    unsigned depth : 16;
    /* About how many faces it has, counting a shared part each time, and a mesh or a sphere set as one. */
    uint32_t face_count;
    /* NULL for none. A painted shape's replaces every material within; a group's fills in where none is.
     * Moved shapes and booleans have none. */
    const luar_material *material;
} luar_shape;

/* The scene builder has fast paths for these three. Other kinds have their structs in src/shapes. */
typedef struct luar_sphere {
    luar_shape shape;
    luar_vec3 center;
    double radius;
} luar_sphere;
typedef struct luar_cuboid {
    luar_shape shape;
    luar_vec3 center, size;
} luar_cuboid;
/* A cylinder is a cone whose radii are equal. */
typedef struct luar_cone {
    luar_shape shape;
    luar_vec3 from, to;
    double from_radius, to_radius;
    bool open;
} luar_cone;
/* A moved shape, or a painted one, for which to_parent is unused. */
typedef struct luar_wrapper {
    luar_shape shape;
    const luar_shape *inner;
    luar_affine to_parent;
} luar_wrapper;
typedef enum luar_ray_kind {
    LUAR_CAMERA_RAYS = 1,
    LUAR_SHADOW_RAYS = 2,
    LUAR_REFLECTED_RAYS = 4
} luar_ray_kind;
/* Sets of luar_ray_kind. Where two of these speak of the same kind, the outer one decides. */
typedef struct luar_ray_visibility {
    uint8_t decided, hidden;
} luar_ray_visibility;
typedef struct luar_visibility_shape {
    luar_wrapper wrapper;
    luar_ray_visibility visibility;
} luar_visibility_shape;
typedef struct luar_compound {
    luar_shape shape;
    size_t count;
    const luar_shape *members[];
} luar_compound;

/* A group may be empty, a complement has one member, and the rest have at least one. */
static inline size_t luar_compound_size(size_t count) {
    return sizeof(luar_compound) + count * sizeof(const luar_shape *);
}

/* Checks the shape's fields and limits, and sets its solidity, depth and face count. The message names the
 * field but not the constructor: "radius must be more than 0, got -1". */
bool luar_shape_finish(luar_shape *shape, luar_error *error);
bool luar_shape_is_solid(const luar_shape *shape);
#define LUAR_WHAT_IS_OPEN "quads, open tubes, clipped surfaces and open meshes have no inside"
/* All three leave out a wrapper that the new one makes needless, so that a run of them adds no depth:
 * wrapper->inner is then the inner of `shape`, and only that need be kept alive. */
bool luar_shape_move(luar_wrapper *wrapper, const luar_shape *shape, const luar_affine *by,
                     luar_error *error);
bool luar_shape_paint(luar_wrapper *wrapper, const luar_shape *shape, const luar_material *material,
                      luar_error *error);
bool luar_shape_set_visibility(luar_visibility_shape *made, const luar_shape *shape,
                               luar_ray_visibility visibility, luar_error *error);

static inline luar_ray_visibility luar_visibility_within(luar_ray_visibility outer,
                                                         luar_ray_visibility inner) {
    int open = inner.decided & ~outer.decided;
    return (luar_ray_visibility){outer.decided | inner.decided,
                                 (outer.hidden & ~open) | (inner.hidden & open)};
}

/* Always holds the whole shape, and is tight but where curved faces cut one another. Sides are infinite where
 * the shape is, and the box of an empty shape is empty. A field's is the one that it was given. */
bool luar_shape_bounds(const luar_shape *shape, luar_box *bounds, luar_error *error);
/* An open surface contains nothing. Fields must have their tapes. */
bool luar_shape_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                         luar_error *error);
/* Those of its meshes, counting a shared mesh each time. */
bool luar_shape_count_triangles(const luar_shape *shape, uint64_t *count, luar_error *error);
#endif
