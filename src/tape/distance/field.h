/* The signed distance of a solid, as a tree of unions and intersections over leaves. It is zero just on the
 * surface, and changes no faster than the point moves, so it never overstates. geometry/distance/build.h
 * builds it. */
#ifndef LUAR_DISTANCE_FIELD_H
#define LUAR_DISTANCE_FIELD_H
#include "base/arena.h"
#include "math/vector.h"
#include "tape/program.h"

#include <stdint.h>

#define LUAR_FAR_AWAY 1e30 /* the distance of an empty solid */

/* A leaf is about the origin of its own coordinates, and y is its axis. Each comment lists its `sizes`. */
typedef enum luar_distance_kind {
    LUAR_DISTANCE_UNION,
    LUAR_DISTANCE_INTERSECTION,
    LUAR_DISTANCE_SPHERE,    /* the radius */
    LUAR_DISTANCE_ELLIPSOID, /* three radii, of at most 1; their squares less the least square; that square */
    LUAR_DISTANCE_BOX,       /* three half widths; how far the surface is around them */
    LUAR_DISTANCE_CONE, /* the radii below and above; half the height; how far the surface is around them */
    LUAR_DISTANCE_CAPSULE, /* the radius at the origin; the length; the sine and tangent of its narrowing */
    LUAR_DISTANCE_TORUS,   /* the major and minor radii */
    LUAR_DISTANCE_QUADRIC, /* the factors of three squares and three coordinates; the constant */
    LUAR_DISTANCE_REVOLUTION, /* the greatest `sag` of its arcs */
    LUAR_DISTANCE_PROGRAM,    /* three half widths of the box that limits it; its centre, for the program */
    LUAR_DISTANCE_BODY,       /* as its function likes */
} luar_distance_kind;

/* A slightly curved piece of an outline. With x along its chord and z outwards from that, it is the conic
 * zz z^2 + (1 + xz x) z = xx x (length - x). */
typedef struct luar_arc {
    double from[2], along[2], length; /* the chord; the solid is on its left */
    double zz, xz, xx;
    double sag;           /* it is no further than this from the chord */
    double normals[2][2]; /* at each end, as x and z: halfway between its own normal and its neighbour's */
} luar_arc;

enum { LUAR_DISTANCE_SIZES = 7 };
/* `scale` takes the leaf's distances to the field's, and is negative for a complement. */
#define LUAR_DISTANCE_NUMBERS(type)                                                                          \
    struct {                                                                                                 \
        type to_local[3][4], scale, sizes[LUAR_DISTANCE_SIZES];                                              \
    }

typedef struct luar_distance_leaf {
    LUAR_DISTANCE_NUMBERS(float) rounded;
    LUAR_DISTANCE_NUMBERS(double) exact;
    luar_program *program;
    /* Of a body, which is measured a point at a time, on any thread. */
    double (*measure)(const struct luar_distance_leaf *leaf, luar_vec3 p);
    const struct luar_shape *shape;
} luar_distance_leaf;

/* In prefix order: an operator, then each of its operands. */
typedef struct luar_distance_node {
    uint8_t kind;
    uint8_t tag;   /* of a leaf: see luar_distance_shift */
    uint32_t size; /* of this node and its operands */
    union {
        double radius; /* of an operator's fillets; 0 for none */
        struct {
            const luar_distance_leaf *leaf;
            const luar_arc *arcs, *arcs_end;
        };
    };
} luar_distance_node;

#define FOR_EACH_DISTANCE_OPERAND(operand, node)                                                             \
    for (const luar_distance_node *operand = (node) + 1; (operand) < (node) + (node)->size;                  \
         (operand) += (operand)->size)

static inline bool distance_node_is_leaf(const luar_distance_node *node) {
    return node->kind > LUAR_DISTANCE_INTERSECTION;
}

/* Adds to the distances of the leaves with one tag. The change in the result shows how much they count. */
typedef struct luar_distance_shift {
    int tag;
    float amount;
} luar_distance_shift;

/* All zeros is empty. Freeing the arena ends it. */
typedef struct luar_distance_field {
    luar_arena arena;
    const luar_distance_node *root; /* an operator */
    double least_size;              /* of its leaves, as a scale for finite differences */
    bool can_change;                /* a leaf has a program, or is deformable */
} luar_distance_field;

/* Programs must have their tapes. If the node is a union with fillets, `second` gets the second least of its
 * operands' distances. That may be NULL. */
double luar_distance_at(const luar_distance_node *node, luar_vec3 p, double *second);

typedef struct luar_distance_range {
    double low, high;
} luar_distance_range;

/* Bounds the distance of each node within a ball, whatever its programs are. `ranges` is parallel to the
 * nodes. */
void luar_bound_distances(const luar_distance_node *node, luar_vec3 center, double radius,
                          luar_distance_range *ranges);
/* Copies the nodes that can affect where the distance is zero in that ball. The root is always copied. */
void luar_prune_distances(const luar_distance_node *root, const luar_distance_range *ranges, luar_vec3 center,
                          double radius, luar_distance_node *out);
#endif
