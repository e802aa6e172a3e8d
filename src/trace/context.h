/* What the traversals and the intersectors share. */
#ifndef LUAR_TRACE_CONTEXT_H
#define LUAR_TRACE_CONTEXT_H
#include "trace/shape_kernels.h"
#include "trace/tracer.h"

typedef struct trace_context {
    tracer *tracer;
    const luar_accel *accel;
    const luar_primitive *primitives;
    const shape_kernels *kernels; /* of the body that has been entered; NULL among primitives */
    const luar_primitive *owner;  /* the instance that has been entered, or NULL */
    const luar_test *clip;        /* the instance's */
    coherence kind;
    bool shadows, solids_block;
} trace_context;

void traverse(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) KERNEL(traverse);
void traverse_packets(const trace_context *ctx, ray *rays, hit_record *hits, int vectors)
    KERNEL(traverse_packets);
void traverse_stream(const trace_context *ctx, ray *rays, hit_record *hits, int vectors)
    KERNEL(traverse_stream);

leaf_intersector intersect_leaf KERNEL(intersect_leaf), intersect_triangles KERNEL(intersect_triangles),
    intersect_band_node KERNEL(intersect_band_node);
/* Takes the listed vectors through an instance. */
void intersect_instance(const trace_context *ctx, int32_t primitive, ray *rays, hit_record *hits,
                        const uint16_t *listed, int count) KERNEL(intersect_instance);

/* A link is a child as one word: a node's number or a leaf's first item, above the leaf's size. */
enum { SIZE_BITS = 4, SIZE_MASK = (1 << SIZE_BITS) - 1, ROOT_LINK = 0 };
INLINE uint32_t target_of(int32_t link) { return (uint32_t)link >> SIZE_BITS; }
INLINE size_t size_of(int32_t link) { return link & SIZE_MASK; }
INLINE int32_t link_to(int32_t primitive) { return primitive << SIZE_BITS | 1; }
INLINE int32_t link_of(const luar_bvh_node *node, unsigned child) {
    return (int32_t)(node->child[child] << SIZE_BITS | node->leaf_size[child]);
}

INLINE vmask changes(const ray *before, const ray *after) {
    return ~(vequal(before->t_max, after->t_max) & vint_equal(before->primitive, after->primitive));
}

INLINE bool is_skipped(const trace_context *ctx, const luar_primitive *primitive) {
    return ctx->shadows && !ctx->solids_block && primitive->flags & LUAR_SKIPS_SHADOWS;
}

INLINE bool is_instance(const trace_context *ctx, uint32_t leaf) {
    return !ctx->kernels && primitive_kind(&ctx->primitives[leaf]) == LUAR_INSTANCE;
}

/* What an intersector will read besides the primitive. Spheres and cylinders need nothing more. */
INLINE const char *details_of(const luar_primitive *primitive) {
    const char *starts[2] = {(const char *)primitive->patch + offsetof(luar_patch, clip),
                             (const char *)primitive};
    return starts[(1 << LUAR_SPHERE | 1 << LUAR_CYLINDER) >> primitive_kind(primitive) & 1];
}

/* Starts fetching a node or a leaf that will soon be needed. */
INLINE void prefetch_link(const trace_context *ctx, int32_t link) {
    const luar_accel *accel = ctx->accel;
    bool is_leaf = size_of(link);
    size_t child = target_of(link);
    size_t item = child & -(size_t)is_leaf;
    /* Chosen by an index, since a branch would be guessed wrong half the time. */
    const char *starts[2] = {(const char *)&accel->nodes[child - item],
                             ctx->kernels ? (const char *)(accel->leaves + accel->item_floats * item)
                                          : details_of(&ctx->primitives[item])};
    const char *start = starts[is_leaf];
#pragma GCC unroll 4
    for (size_t line = 0; line < sizeof(luar_bvh_node); line += 64) __builtin_prefetch(start + line);
}

/* A ray, ready for boxes. Its origin is shifted by more than any rounding, each way, so that none
 * is missed. */
typedef struct slabs {
    v3 inverse_direction, at_min, at_max;
} slabs;

INLINE slabs slabs_of(v3 origin, v3 direction) {
    slabs s;
    vfloat slack = 0.5F * LUAR_ROUNDING * v3_magnitude(origin);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        s.inverse_direction.axis[i] = 1 / (direction.axis[i] + vcopysign(wide(1e-20F), direction.axis[i]));
        s.at_min.axis[i] = (-slack - origin.axis[i]) * s.inverse_direction.axis[i];
        s.at_max.axis[i] = (slack - origin.axis[i]) * s.inverse_direction.axis[i];
    }
    return s;
}

INLINE vmask crosses_box(const slabs *s, v3 min, v3 max, vfloat t_max, vfloat *entry) {
    vfloat near = wide(0), far = t_max;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat a = vfma(min.axis[i], s->inverse_direction.axis[i], s->at_min.axis[i]);
        vfloat b = vfma(max.axis[i], s->inverse_direction.axis[i], s->at_max.axis[i]);
        near = vmax_distance(near, vmin_distance(a, b));
        far = vmin_distance(far, vmax_distance(a, b));
    }
    *entry = near;
    return vless_equal(near, far);
}

/* One child's corner in every lane, and a corner of each child from `first` on. */
INLINE v3 one_corner(const float corners[3][LUAR_BVH_WIDTH], unsigned child) {
    return v3_of(corners[0][child], corners[1][child], corners[2][child]);
}
INLINE v3 each_corner(const float corners[3][LUAR_BVH_WIDTH], unsigned first) {
    return v3_of(vload_eight(&corners[0][first]), vload_eight(&corners[1][first]),
                 vload_eight(&corners[2][first]));
}
#endif
