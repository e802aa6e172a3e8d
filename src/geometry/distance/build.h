/* Builds the distance field of a solid from those of its leaves. */
#ifndef LUAR_GEOMETRY_DISTANCE_H
#define LUAR_GEOMETRY_DISTANCE_H
#include "geometry/faces.h"
#include "tape/distance/field.h"

/* Each leaf of a field begins one of these. */
typedef struct luar_field_part {
    luar_distance_leaf leaf;
    luar_placement placement; /* in the field's coordinates, as is the next */
    luar_vec3 extent;         /* of a box around the solid; may be infinite */
} luar_field_part;

static inline const luar_field_part *part_of(const luar_distance_node *node) {
    return (const luar_field_part *)node->leaf;
}

/* The field measures its points from `origin`. It starts as zeros, and points into the shape. Free its arena
 * even on failure. */
bool luar_build_distance_field(luar_distance_field *field, const luar_shape *solid, luar_vec3 origin,
                               luar_effort effort, luar_error *error);

/* Where luar_shape_ops.distance adds its leaves. The solid is their union. */
typedef struct luar_distance_sink {
    luar_affine to_world; /* from the shape's coordinates at first; from the leaf's when that is added */
    luar_program *program;
    const luar_arc *arcs, *arcs_end;
    luar_arena *arena;
    luar_error *error;
} luar_distance_sink;

enum { LUAR_MOST_ITEM_LEAVES = 256 }; /* a set with more items is one leaf, which searches its BVH */

/* The sizes that are left out are zeros. */
#define LUAR_SIZES(...) ((const double[LUAR_DISTANCE_SIZES]){__VA_ARGS__})
bool luar_add_distance(luar_distance_sink *sink, luar_distance_kind kind, const double *sizes);
bool luar_add_body_distance(luar_distance_sink *sink,
                            double (*measure)(const luar_distance_leaf *, luar_vec3), const double *sizes);
/* These take the shape's coordinates, and leave the sink as it was. */
bool luar_add_ball_distance(luar_distance_sink *sink, luar_vec3 center, double radius);
bool luar_add_quadric_distance(luar_distance_sink *sink, const luar_quadric *quadric);

/* Moves the origin of the leaf's coordinates, and turns their y axis to a direction. */
void luar_place_distance(luar_distance_sink *sink, luar_vec3 origin, luar_vec3 up);
/* A stretched leaf only bounds its distance. This takes the stretch along each axis out of sink->to_world,
 * and returns it for the sizes to take in. For a solid of revolution, it takes as much along x as along z. */
luar_vec3 luar_take_stretch(luar_distance_sink *sink, bool is_revolved);

/* The distance of a solid that is cut off by a box, from its own at the box's nearest point to p. From
 * outside, the way to the solid bends there by a right angle or more. */
double luar_distance_within_box(luar_box box, luar_vec3 p, double nearest);
#endif
