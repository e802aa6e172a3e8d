/* The intersectors of single primitives, and the choice between them. */
#ifndef LUAR_INTERSECTORS_LEAF_H
#define LUAR_INTERSECTORS_LEAF_H
#include "trace/intersectors/cylinder.h"
#include "trace/intersectors/plane.h"
#include "trace/intersectors/quadric.h"
#include "trace/intersectors/sphere.h"

void intersect_convex(const trace_context *ctx, ray *r, hit_record *hit, unsigned live, int32_t item)
    KERNEL(intersect_convex);

/* For the kinds that are not worth running in stages. */
INLINE void intersect_primitive(const trace_context *ctx, ray *r, hit_record *hit, vmask live, int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_PLANE || kind == LUAR_PARALLELOGRAM)
        intersect_plane(ctx, r, hit, live, primitive, item);

    else if (kind == LUAR_CONVEX)
        intersect_convex(ctx, r, hit, vbits(live), item);
}
#endif
