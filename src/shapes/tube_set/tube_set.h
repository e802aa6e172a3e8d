/* A set of tubes, as luar.tube and luar.tubes make. A tube is a sphere swept along a line of points. It is
 * kept as a chain of segments, each a round cone: the convex hull of the spheres at two points. A segment has
 * the number of its first point. One set and its BVH serve any number of instances. */
#ifndef LUAR_SHAPES_TUBE_SET_H
#define LUAR_SHAPES_TUBE_SET_H
#include "geometry/shape.h"
#include "geometry/sphere_set.h"

enum { LUAR_MAX_TUBE_POINTS = 1 << 27 };

/* A unit vector in ten bits for each coordinate, from -LUAR_PACKED_ONE to LUAR_PACKED_ONE. */
typedef uint32_t luar_packed_direction;
enum { LUAR_PACKED_BITS = 10, LUAR_PACKED_ONE = 511 };

/* A leaf holds a bounding cylinder for each of its segments, in rows of one word for each. The radius is the
 * high half of a float, and the half length is the high half of another, moved down. */
enum { LUAR_ROW_CENTER = 0, LUAR_ROW_AXIS = 3, LUAR_ROW_SIZES, LUAR_TUBE_LEAF_ROWS };

typedef struct luar_tube_chart {
    float u;                    /* the share of its tube's length that comes before the point */
    luar_packed_direction seam; /* where v is 0 on the segment that starts there */
} luar_tube_chart;

/* Owns its arrays, which come from luar_allocate. */
typedef struct luar_tube_set {
    size_t tube_count, point_count;
    uint32_t *starts;          /* each tube's first point, and then point_count */
    luar_sphere_data *spheres; /* at each point; a large set keeps only `points` once it is finished */
    float (*colors)[3];        /* linear; may be NULL */
    bool has_point_colors;     /* else there is one for each tube */
    /* For one tube only. Once finished, it has a copy of its last point before its first, and of its first
     * two after its last. The outer two start and end no segment: they only tell segments their neighbours.
     */
    bool is_closed;
    double max_turn; /* in radians, from each segment to the next along a spline; 0 for straight lines */

    /* Set by luar_tube_set_finish. */
    luar_box bounds;
    luar_vec3 center;
    float (*points)[4]; /* from `center`, and the radius, which has its sign bit set at the ends of a tube */

    /* Its first arrays as they were before it was finished, for its later versions. Where finishing has only
     * rounded the points, these are NULL until it is updated. */
    struct {
        uint32_t *starts;
        luar_sphere_data *spheres;
        float (*colors)[3];
    } given;

    /* Made by luar_tube_set_prepare. */
    luar_bvh bvh;
    float *leaves;

    /* Made by luar_tube_set_find_overlaps. */
    bool *overlaps; /* whether each segment may overlap one that is not its neighbour */
    bool has_overlaps;

    /* Made by luar_tube_set_find_charts. */
    luar_tube_chart *charts;
    float twist; /* added to v along a closed tube, so that it comes back to where it began */
} luar_tube_set;

typedef struct luar_tube_set_shape {
    luar_shape shape;
    luar_tube_set *tube_set;
} luar_tube_set_shape;

static inline luar_tube_set *tube_set_of(const luar_shape *shape) {
    return ((const luar_tube_set_shape *)shape)->tube_set;
}

/* A tube's segments are those from the first up to, but not including, the end. */
static inline uint32_t first_segment(const luar_tube_set *set, size_t tube) {
    return set->starts[tube] + set->is_closed;
}
static inline uint32_t end_of_segments(const luar_tube_set *set, size_t tube) {
    return set->starts[tube + 1] - 1 - set->is_closed;
}

/* points.c */
/* Call on a set of zeros whose first group of fields has been filled in, with at least two points for each
 * tube, and finite numbers. Divides splines into segments, and checks limits. */
bool luar_tube_set_finish(luar_tube_set *set, luar_error *error);
size_t luar_tube_of_segment(const luar_tube_set *set, size_t segment);          /* from 0 */
luar_box luar_tube_set_bounds(const luar_tube_set *set, const luar_affine *to); /* exact */
void luar_tube_set_free(luar_tube_set *set);       /* frees the arrays; all zeros is allowed */
void luar_tube_set_keep_given(luar_tube_set *set); /* shares its arrays with `given`, unless it has that */

/* spline.c */
/* Replaces the points by those of the segments, for a set that is smooth or closed. */
bool luar_tube_set_subdivide(luar_tube_set *set, luar_error *error);

/* tube_bvh.c */
/* Builds the BVH, unless it is there already. The next three need it. */
bool luar_tube_set_prepare(luar_tube_set *set, luar_effort effort, luar_error *error);
bool luar_tube_set_find_overlaps(luar_tube_set *set, luar_effort effort, luar_error *error);
/* Whether a point, measured from `center`, is more than `depth` inside a segment other than this one. */
bool luar_tube_set_hides(const luar_tube_set *set, uint32_t segment, luar_vec3 p, double depth);
bool luar_tube_set_contains(const luar_tube_set *set, luar_vec3 p);

/* For a finished set with the same segments as a prepared one. If the BVH is worn, it is left unprepared. */
bool luar_tube_set_refit(luar_tube_set *set, const luar_tube_set *from, int threads, luar_error *error);

/* deform.c, on the terms of geometry/mesh/deform.h */
static inline size_t given_point_count(const luar_tube_set *set) {
    return set->given.starts ? set->given.starts[set->tube_count] : set->point_count;
}
/* Gives a set of zeros the tubes of another, but not their spheres or colours. Fills in the other's `given`.
 */
bool luar_tube_set_inherit(luar_tube_set *set, luar_tube_set *from, luar_error *error);
/* Completes that set once it has `spheres`, and `colors` and `has_point_colors` if those are new. */
bool luar_tube_set_update(luar_tube_set *set, luar_tube_set *from, luar_effort effort, luar_error *error);
bool luar_tube_set_interpolate(luar_tube_set *set, luar_tube_set *from, luar_tube_set *to, double share,
                               luar_effort effort, luar_error *error);

/* charts.c */
bool luar_tube_set_find_charts(luar_tube_set *set, luar_error *error); /* unless they are there already */
#endif
