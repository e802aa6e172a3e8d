/* A set of spheres, as luar.spheres makes. One set and its BVH serve any number of instances. */
#ifndef LUAR_GEOMETRY_SPHERE_SET_H
#define LUAR_GEOMETRY_SPHERE_SET_H
#include "geometry/mesh/mesh.h"
#include "math/array.h"

enum { LUAR_MAX_SPHERES = 1 << 27 };

typedef struct luar_sphere_data {
    luar_vec3 center;
    double radius;
} luar_sphere_data;

/* Exact. It is inline so that `read` is too. */
static inline luar_box bound_spheres(const void *set, size_t count,
                                     luar_sphere_data (*read)(const void *set, size_t i),
                                     const luar_affine *to) {
    luar_vec3 stretch =
        vec3(vec3_length(affine_row(to, 0)), vec3_length(affine_row(to, 1)), vec3_length(affine_row(to, 2)));
    luar_box bounds = box_empty();
    for (size_t i = 0; i < count; i++) {
        luar_sphere_data sphere = read(set, i);
        bounds = box_union(bounds,
                           box_around(affine_point(to, sphere.center), vec3_scale(stretch, sphere.radius)));
    }
    return bounds;
}

/* Measured from its centre, a sphere's surface is only as accurate as its radius allows, which is too little
 * for ground. So a surface that passes nearer to the origin than this share of its size is anchored: its
 * equation is expanded about the origin, and its rounding errors shrink with the distance from there. */
#define LUAR_ANCHOR_SHARE (1.0 / 128)

static inline bool luar_sphere_is_anchored(const luar_sphere_data *sphere, luar_vec3 origin) {
    return fabs(vec3_length(vec3_sub(sphere->center, origin)) - sphere->radius) <
           LUAR_ANCHOR_SHARE * sphere->radius;
}

/* Owns its arrays, which come from luar_allocate. */
typedef struct luar_sphere_set {
    size_t count;
    luar_sphere_data *spheres; /* NULL in a later version, which has `centers` */
    float (*colors)[3];        /* linear; may be NULL */

    /* Set by luar_sphere_set_finish. */
    luar_box bounds;
    luar_vec3 center;
    double least_radius, greatest_radius;
    bool omits_anchored; /* spheres that are anchored at `center` have a radius of 0 in the BVH */

    /* Made by luar_sphere_set_prepare, and measured from `center`. */
    luar_bvh bvh;       /* one sphere a leaf, or several in a later version */
    float (*leaves)[4]; /* centre and radius, in the BVH's order */

    /* Made by luar_sphere_set_find_overlaps. */
    bool *overlaps; /* whether each sphere overlaps another */
    bool has_overlaps;

    luar_array centers, radii; /* with no radii, each has the least */
} luar_sphere_set;

static inline double radius_at(const luar_sphere_set *set, size_t i) {
    return set->spheres      ? set->spheres[i].radius
           : set->radii.data ? array_number(&set->radii, i)
                             : set->least_radius;
}

static inline luar_sphere_data sphere_at(const luar_sphere_set *set, size_t i) {
    return set->spheres ? set->spheres[i]
                        : (luar_sphere_data){array_point(&set->centers, i), radius_at(set, i)};
}

/* Call on a sphere set of zeros whose count and arrays have been filled in. Checks limits, that every number
 * is finite and that radii are positive, and sets the bounds. Messages count spheres from 1. */
bool luar_sphere_set_finish(luar_sphere_set *set, luar_error *error);
/* Sets every radius to about `share` times the distance between neighbours. */
void luar_sphere_set_fit_radius(luar_sphere_set *set, double share);
/* Fills in and finishes a sphere set of zeros from the vertices of a mesh, which is left empty. */
bool luar_sphere_set_from_vertices(luar_sphere_set *set, luar_mesh *mesh, luar_error *error);
/* Builds the BVH, unless it is there already. */
bool luar_sphere_set_prepare(luar_sphere_set *set, luar_effort effort, luar_error *error);
/* Whether it has a sphere that is worth anchoring at that point, at the cost of a second BVH. */
bool luar_sphere_set_needs_anchor(const luar_sphere_set *set, luar_vec3 origin);
/* Fills in the `overlaps` of a prepared sphere set, unless they are there already. */
bool luar_sphere_set_find_overlaps(luar_sphere_set *set, luar_error *error);
/* Whether a point on one sphere is more than `depth` inside another. The overlaps must have been found. */
bool luar_sphere_set_hides(const luar_sphere_set *set, uint32_t index, luar_vec3 p, double depth);
bool luar_sphere_set_contains(const luar_sphere_set *set, luar_vec3 p);             /* prepared */
luar_box luar_sphere_set_bounds(const luar_sphere_set *set, const luar_affine *to); /* exact */
void luar_sphere_set_free(luar_sphere_set *set); /* frees the arrays; all zeros is allowed */
#endif
