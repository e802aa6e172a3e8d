/* A binary tree over lights, whose nodes bound where they are, how bright, and which way they shine. Going
 * down it chooses one by about its contribution to a point. After Conty Estevez and Kulla, "Importance
 * Sampling of Many Lights with Adaptive Tree Splitting" (2018). */
#ifndef LUAR_LIGHT_BVH_H
#define LUAR_LIGHT_BVH_H
#include "base/memory.h"
#include "math/vector.h"

#include <stdint.h>

typedef struct luar_light_bounds {
    luar_box box;
    luar_vec3 axis;
    double angle;     /* from the axis, beyond which no light goes */
    double intensity; /* at most this irradiance one unit away */
    int32_t item;     /* the caller's name for it */
} luar_light_bounds;

/* Each node covers a run of leaves, and its number is the first leaf of its second child. */
typedef struct luar_light_node {
    struct {
        float center[3], intensity, axis[3], cosine;
    } children[2];
    float radii[2];
    int32_t links[2]; /* the children's numbers; they hold nothing else for a leaf, but may have this flag: */
} luar_light_node;

/* The tree is cut into clusters, each about one lamp, so that the choice among them can be learned. A link
 * with this flag leads to a cluster or into one. A cluster's number is its first leaf. */
enum { LUAR_IN_CLUSTER = 1 << 30 };

typedef struct luar_light_tree {
    int32_t first, end; /* its leaves */
    int32_t root;       /* a link */
} luar_light_tree;

/* Holds any number of trees. All zeros is none. */
typedef struct luar_light_bvh {
    LUAR_ARRAY(luar_light_node) nodes;
    LUAR_ARRAY(int32_t) items;    /* of the leaves */
    LUAR_ARRAY(int32_t) clusters; /* of the last tree */
    uint32_t cluster_hash;        /* of that list */
} luar_light_bvh;

/* Adds a tree over at least one light, which it reorders. False when memory runs out. */
bool luar_light_bvh_add(luar_light_bvh *bvh, luar_light_bounds *lights, size_t count, luar_light_tree *tree,
                        luar_light_bounds *whole);
void luar_light_bvh_free(luar_light_bvh *bvh);
#endif
