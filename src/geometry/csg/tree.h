/* A CSG tree, with chains of one operator flattened and complements pushed down to the leaves. Each node has
 * bounds, so that a face is only classified against what is near it. */
#ifndef LUAR_CSG_TREE_H
#define LUAR_CSG_TREE_H
#include "geometry/csg/region.h"

typedef enum luar_csg_kind {
    LUAR_CSG_LEAF,
    LUAR_CSG_INTERSECTION,
    LUAR_CSG_UNION,
    LUAR_CSG_CLIPPED, /* the faces of the first operand, inside the others */
    LUAR_CSG_GROUP,   /* of faces that are clipped, and that do not hide one another */
} luar_csg_kind;

typedef struct luar_csg_node {
    luar_csg_kind kind;
    bool inverted;
    const luar_shape *shape;
    luar_placement placement;
    luar_box inside, outside; /* around the solid, and around all that is not in it */
    struct luar_csg_node *parent;
    /* In order. NULL for a leaf. */
    struct luar_csg_node *operands;
    size_t count;
    struct luar_csg_index *index; /* of the operands, when there are many */
} luar_csg_node;

/* A group becomes a union. Free the tree even when this fails. */
bool luar_csg_build(luar_csg_node *root, const luar_shape *shape, const luar_placement *outer,
                    luar_error *error);
void luar_csg_free(luar_csg_node *root);
/* Speeds up luar_csg_visit_nearby, which may then be asked only about what is within `window`. */
bool luar_csg_build_index(luar_csg_node *root, luar_box window, luar_error *error);

/* Visits the operands that affect the result within the box, until `visit` returns false. */
typedef bool luar_csg_visitor(void *context, const luar_csg_node *operand);
void luar_csg_visit_nearby(const luar_csg_node *node, luar_box box, luar_csg_visitor *visit, void *context);

/* As luar_shape_contains, but looks only at the leaves near the point. */
bool luar_csg_contains(const luar_csg_node *root, luar_vec3 p, luar_effort effort, bool *inside,
                       luar_error *error);

/* The placement of a shape's first leaf, whose material fills the shape. */
luar_placement luar_first_placement(const luar_shape *shape, const luar_placement *outer);
#endif
