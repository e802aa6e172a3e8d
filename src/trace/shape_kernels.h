/* What each kind of body implements in vector code. Each function takes a batch of rays or points. The rest
 * of a kind is in geometry/shape_ops.h. */
#ifndef LUAR_TRACE_SHAPE_KERNELS_H
#define LUAR_TRACE_SHAPE_KERNELS_H
#include "trace/region.h"
#include "trace/trace.h"

struct chunk;
struct pairs;
struct shadow_state;
struct stream;
struct surface;
struct trace_context;

/* Intersects a leaf with the vectors whose bits are set, and returns those that may have changed. */
typedef unsigned leaf_intersector(const struct trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                  unsigned vectors);

/* Applies a body to the light of traced shadow rays that do not bend, up to a chunk of them. */
typedef void shadow_filter(const struct chunk *c, const luar_primitive *face, const ray *rays,
                           struct shadow_state *states, int vectors);

/* The part of a vector of rays that comes before their hits. */
typedef struct haze_segment {
    vfloat length, importance; /* importance is the throughput, for leaving out detail that would not show */
    vfloat u;                  /* a uniform random number, for HAZE_DRAWN_DISTANCE */
    vfloat transmittance, distance; /* the results */
    vmask lanes;                    /* those that meet no haze are cleared */
} haze_segment;

/* Where a segment's light scatters, in proportion to the haze along it. */
typedef enum haze_distance { HAZE_NO_DISTANCE, HAZE_MEAN_DISTANCE, HAZE_DRAWN_DISTANCE } haze_distance;

typedef struct shape_kernels {
    /* Of the lanes, those whose points are inside. */
    unsigned (*contains)(const luar_body *body, const probe *p, unsigned lanes);

    /* An analytic body's leaf is its primitive. Any other's is a leaf of its own BVH. */
    leaf_intersector *intersect_leaf;
    /* Optional for an analytic body: intersects each of these lanes' rays, by its number, with a primitive of
     * its own. Returns the lanes that it took, which are at most those of its kind. */
    unsigned (*intersect_lanes)(const struct stream *s, const uint32_t *numbers, const vint *items,
                                unsigned lanes);
    /* With a BVH: intersects each ray of a list with a leaf of its own. `kept` is scratch. */
    void (*intersect_pairs)(const struct stream *s, struct pairs *at_leaves, struct pairs *kept);
    bool has_sparse_leaves; /* the items of a leaf that has several are much smaller than its box */
    leaf_intersector *intersect_unbounded; /* if it lists such items */
    /* For an instanced body with no BVH. */
    void (*intersect)(const struct trace_context *ctx, ray *rays, hit_record *hits, int vectors);

    /* Sets what varies between its items, for hits on a primitive that is flagged LUAR_VARIED. */
    void (*describe)(const luar_instance *instance, struct surface *s, unsigned lanes);

    /* For hits on a face whose mix has a `body_part`: that part's share, among those up to it. */
    void (*mix_amount)(const luar_primitive *face, int part, const v3 *position, unsigned lanes,
                       vfloat *amount);

    /* These are for the world's medium_faces. */

    shadow_filter *filter_shadows;
    /* The albedo of the haze around the body, or NULL if it has none now. Optional. */
    const luar_vec3 *(*haze_color)(const luar_shape *body);
    void (*cross_haze)(const luar_instance *instance, const ray *r, haze_segment *segment,
                       haze_distance wanted);
} shape_kernels;

#define DECLARE_KERNELS(NAME, name) extern const shape_kernels name##_kernels KERNEL(name##_kernels);
LUAR_BODY_KINDS(DECLARE_KERNELS)
extern const shape_kernels *const kernels_by_kind[LUAR_SHAPE_KIND_COUNT] KERNEL(kernels_by_kind);

INLINE const shape_kernels *kernels_of(const luar_shape *body) { return kernels_by_kind[body->kind]; }
#endif
