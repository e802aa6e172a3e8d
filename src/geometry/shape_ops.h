/* What each kind of leaf shape implements, in doubles. The vector code is in trace/shape_kernels.h. Points
 * and boxes are in the shape's own coordinates unless a transform is given. A kind fills in each section that
 * applies to it, except for what is marked optional. */
#ifndef LUAR_GEOMETRY_SHAPE_OPS_H
#define LUAR_GEOMETRY_SHAPE_OPS_H
#include "geometry/csg/region.h"
#include "geometry/implicit.h"

struct luar_builder;
struct luar_distance_sink;
struct luar_primitive;
struct luar_world;

/* Where a shape sends its faces. `face` starts with its placement and `encloses` filled in. */
typedef struct luar_face_sink {
    luar_face face;
    luar_face_visitor *visit;
    void *context;
    luar_error *error;
} luar_face_sink;

/* One item of a body, as a light samples it. */
typedef struct luar_item_geometry {
    bool is_triangle;
    bool is_capsule;     /* the item is somewhere within the radius of a line */
    luar_vec3 points[3]; /* a triangle's corners, the ends of that line, or else the centre of a sphere */
    double radius;
} luar_item_geometry;

enum { LUAR_ANALYTIC_PARAMETERS = 8 };

typedef struct luar_shape_ops {
    /* Every kind. */

    /* Checks the fields, and may change the solidity and face count from LUAR_SOLID and 1. Optional. */
    bool (*finish)(luar_shape *shape, luar_error *error);
    /* Emits each face, always in the same order. Optional for a body, which then has a flat chart. */
    bool (*faces)(const luar_shape *shape, luar_face_sink *sink);
    bool (*is_closed)(const luar_shape *shape);        /* only for LUAR_SOLID_IF_CLOSED */
    size_t (*triangle_count)(const luar_shape *shape); /* optional */
    /* Adds a solid's leaves to a distance field: see geometry/distance/build.h. Optional for a body, which is
     * then measured by its box, and cannot be blended. */
    bool (*distance)(const luar_shape *shape, struct luar_distance_sink *sink);

    /* Solids that are made of quadrics. */

    /* Writes a region that agrees with the solid throughout `within`. If `face` is given, it need only agree
     * near that. */
    luar_cover (*region)(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                         luar_box within, const luar_face *face);
    bool exceeds_faces;    /* the solid may extend beyond the bounds of its faces, as a half-space does */
    bool bounds_by_window; /* its bounds get much tighter when they are taken within a box */

    /* Simple shapes: see geometry/simple_shape.h. */

    size_t simple_size; /* of the struct; 0 for other kinds */
    /* Applies a translation and a positive uniform scale to the fields, or returns false. */
    bool (*move)(luar_shape *shape, const luar_affine *by);
    double (*max_coordinate)(const luar_shape *shape);                   /* an upper bound */
    luar_affine (*motion)(const luar_shape *from, const luar_shape *to); /* for motion blur */

    /* Bodies. */

    luar_box (*box)(const luar_shape *shape);
    /* Tighter than the transformed box. Optional. */
    luar_box (*bounds)(const luar_shape *shape, const luar_affine *to_world);
    size_t (*bounds_cost)(const luar_shape *shape); /* how many elements that visits, if it has a loop */
    /* Builds what `contains` and the kernels need, and is quick when that is up to date. Optional. */
    bool (*prepare)(const luar_shape *shape, luar_effort effort, luar_error *error);
    /* For a point in the box. It prepares as much as it needs. */
    bool (*contains)(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error);
    /* Whether two have the same surface. Optional: by default, only one shape in one place does. */
    bool (*coincides)(const luar_shape *a, const luar_shape *b, const luar_affine *b_to_a, double tolerance);
    /* Whether it has flat faces that are meant to lie on planes and on others like it, as the cap of engraved
     * text does. Booleans then settle those by which side of a face is inside. It must be a closed body of
     * triangles that are wound outwards. Optional. */
    bool (*has_flat_faces)(const luar_shape *shape);
    /* Its compiled functions, from 0 up until NULL. Optional. */
    luar_program *(*program)(const luar_shape *shape, int index);
    /* Refines ray casts near a hit on an item, which is 0 for a body with none. Optional. */
    luar_implicit (*implicit)(const luar_shape *shape, size_t item, luar_vec3 p);

    /* Set for the solid that a blend adds to its parts. It is the last member of their union, and its faces
     * are outside them all. */
    double (*fillet_radius)(const luar_shape *shape);

    /* Analytic bodies, which are primitives of the world's BVH. */

    /* The transform to the space that the kernels work in. Fills in the parameters that they read. */
    luar_affine (*to_unit)(const luar_shape *shape, float parameters[LUAR_ANALYTIC_PARAMETERS]);

    /* Instanced bodies, which rays enter in their own coordinates. */

    /* Adds a face to a world: see scene/build/builder.h. With no BVH, use luar_add_body_instance. */
    bool (*add)(struct luar_builder *builder, const luar_face *face);
    bool is_varied; /* for luar_add_body_instance: its kernels describe each hit */
    /* Optional: without it, an emissive body is sampled through its bounding sphere. */
    luar_item_geometry (*element)(const luar_shape *shape, size_t item);
    /* The number, from 0, by which a script knows the element that an item is part of. Optional. */
    size_t (*element_of_item)(const luar_shape *shape, size_t item);
    /* It changes in place within its box. It is prepared for every picture, and no layer is rebuilt. */
    bool is_deformable;
    /* Set for a deformable body whose kernels act on light that crosses it. Returns whether unbent shadow
     * rays may skip this face, because filter_shadows accounts for it. */
    bool (*skips_shadows)(const struct luar_world *world, const struct luar_primitive *face);
    bool has_fine_caustics; /* it lays a fine pattern over a wide area, which needs more photons */
} luar_shape_ops;

/* By kind. Wrappers and compounds have a table of zeros. */
extern const luar_shape_ops *const luar_ops_by_kind[LUAR_SHAPE_KIND_COUNT];
static inline const luar_shape_ops *shape_ops(const luar_shape *shape) {
    return luar_ops_by_kind[shape->kind];
}

/* Emits sink->face with this chart, unless its bounds are empty. */
bool luar_emit_face(luar_face_sink *sink, luar_chart chart, const luar_affine *to_chart);
bool luar_emit_body(luar_face_sink *sink, const luar_shape *shape, luar_chart chart,
                    const luar_affine *to_chart);
#endif
