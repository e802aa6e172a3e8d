/* Spheres in bulk. One cloud and its tree serve any number of instances. */
#ifndef LUAR_CLOUD_H
#define LUAR_CLOUD_H
#include "geometry/mesh.h"

enum { LUAR_MAX_BALLS = 1 << 27 };

typedef struct luar_ball {
    luar_vec3 center;
    double radius;
} luar_ball;

/* Measured from its centre, a sphere's surface is only as accurate as its radius allows, which is too little
 * for ground. So a surface that passes nearer to the origin than this share of its size is anchored: its
 * equation is expanded about the origin, and its rounding errors shrink with the distance from there. */
#define LUAR_ANCHOR_SHARE (1.0 / 128)

static inline bool luar_ball_is_anchored(const luar_ball *ball, luar_vec3 origin) {
    return fabs(vec3_length(vec3_sub(ball->center, origin)) - ball->radius) <
           LUAR_ANCHOR_SHARE * ball->radius;
}

/* Owns its arrays, which come from luar_allocate. */
typedef struct luar_cloud {
    size_t count;
    luar_ball *balls;
    float (*colors)[3]; /* linear; may be NULL */

    /* Set by luar_cloud_finish. */
    luar_box bounds;
    luar_vec3 center;
    double least_radius, greatest_radius;
    bool omits_anchored; /* spheres that are anchored at `center` have a radius of 0 in the tree */

    /* Made by luar_cloud_prepare, and measured from `center`. */
    luar_bvh bvh;       /* one sphere a leaf */
    float (*leaves)[4]; /* centre and radius, in the tree's order */

    /* Made by luar_cloud_find_overlaps. */
    bool *overlaps; /* whether each sphere overlaps another */
    bool has_overlaps;
} luar_cloud;

/* Call on a cloud of zeros whose count and arrays have been filled in. Checks limits, that every number is
 * finite and that radii are positive, and sets the bounds. Messages count spheres from 1. */
bool luar_cloud_finish(luar_cloud *cloud, luar_error *error);
/* Sets every radius to about that share of the distance between neighbours. */
void luar_cloud_fit_radius(luar_cloud *cloud, double share);
/* Fills in and finishes a cloud of zeros from the vertices of a mesh, which is left empty. */
bool luar_cloud_from_vertices(luar_cloud *cloud, luar_mesh *mesh, luar_error *error);
/* Builds the tree, unless it is there already. */
bool luar_cloud_prepare(luar_cloud *cloud, luar_effort effort, luar_error *error);
/* Whether it has a sphere that is worth anchoring at that point, at the cost of a second tree. */
bool luar_cloud_needs_anchor(const luar_cloud *cloud, luar_vec3 origin);
/* Fills in the `overlaps` of a prepared cloud, unless they are there already. */
bool luar_cloud_find_overlaps(luar_cloud *cloud, luar_error *error);
/* Whether a point on one sphere is more than `depth` inside another. The overlaps must have been found. */
bool luar_cloud_hides(const luar_cloud *cloud, uint32_t index, luar_vec3 p, double depth);
bool luar_cloud_contains(const luar_cloud *cloud, luar_vec3 p);             /* prepared */
luar_box luar_cloud_bounds(const luar_cloud *cloud, const luar_affine *to); /* exact */
void luar_cloud_free(luar_cloud *cloud); /* frees the arrays; all zeros is allowed */
#endif
