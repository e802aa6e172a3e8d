/* A boolean as a tree with its runs flattened and its complements pushed to the leaves. Each node has boxes,
 * so that a face need only be compared with what is near it. */
#ifndef LUAR_TREE_H
#define LUAR_TREE_H
#include "geometry/region.h"

typedef enum luar_node_kind {
    LUAR_NODE_LEAF,
    LUAR_NODE_ALL,
    LUAR_NODE_ANY,
    LUAR_NODE_CLIPPED, /* the faces of the first operand, inside the others */
    LUAR_NODE_GROUP,   /* of faces that are clipped, and that do not hide one another */
} luar_node_kind;

typedef struct luar_node {
    luar_node_kind kind;
    bool inverted;
    const luar_shape *shape;
    luar_placement placement;
    luar_box inside, outside; /* around the solid, and around all that is not in it */
    struct luar_node *parent;
    /* In order. NULL for a leaf. */
    struct luar_node *operands;
    size_t count;
    struct luar_index *index; /* of the operands, when there are many */
} luar_node;

/* A group becomes a union. Free the tree even when this fails. */
bool luar_tree_build(luar_node *root, const luar_shape *shape, const luar_placement *outer,
                     luar_error *error);
void luar_tree_free(luar_node *root);
/* Speeds up luar_node_nearby, which may then be asked only about what is within `window`. */
bool luar_tree_index(luar_node *root, luar_box window, luar_error *error);

/* Shows the operands that can make a difference within the box, until `visit` returns false. */
typedef bool luar_node_visitor(void *context, const luar_node *operand);
void luar_node_nearby(const luar_node *node, luar_box box, luar_node_visitor *visit, void *context);

/* As luar_shape_contains, but looks only at the leaves near the point. */
bool luar_tree_contains(const luar_node *root, luar_vec3 p, luar_effort effort, bool *inside,
                        luar_error *error);

/* The placement of a shape's first leaf, whose material fills the shape. */
luar_placement luar_first_placement(const luar_shape *shape, const luar_placement *outer);
#endif
