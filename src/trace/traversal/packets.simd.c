/* Packet traversal for coherent rays, LANES vectors at a time. Each vector, and the whole packet, is bounded
 * by a frustum: a box whose six sides move linearly with time. One test of the packet's frustum covers a
 * node's children, and one test of a child covers every vector's frustum, so single rays are seldom tested
 * before the leaves. */
#include "trace/context.h"

/* The box's three low faces and, mirrored so that they are low too, its three high ones. */
enum { FACES = 6 };

/* A frustum overlaps a box while each of its sides is behind the box's opposite side. A side that advances
 * bounds the last such time, and one that retreats bounds the first. Each bound is side * slope + offset, and
 * the unused one is set to have no effect. */
typedef struct frustum {
    vfloat first_slope[FACES], first_offset[FACES], last_slope[FACES], last_offset[FACES];
} frustum;

typedef struct packet {
    frustum whole, each;
    vfloat each_t_max, width, spread; /* of each vector's frustum */
    float t_max;
    unsigned alive, prepared;
    slabs slabs[LANES];
} packet;

typedef struct pending {
    const luar_bvh_node *node;
    float near;
    uint16_t child, vectors;
} pending;

INLINE void set_side(frustum *b, int face, vfloat start, vfloat speed) {
    vmask advances = vgreater(speed, 0);
    vfloat slope = 1 / vselect(advances, vmax(speed, 1e-20F), vmin(speed, -1e-20F)), offset = -start * slope;
    if (face >= 3) slope = -slope;
    b->first_slope[face] = vselect(advances, 0, slope);
    b->first_offset[face] = vselect(advances, 0, offset);
    b->last_slope[face] = vselect(advances, slope, 0);
    b->last_offset[face] = vselect(advances, offset, INFINITY);
}

INLINE vmask frustum_overlaps(const frustum *b, v3 min, v3 max, vfloat t_max, vfloat *entry) {
    vfloat near = wide(0), far = t_max;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        vfloat side = face < 3 ? max.axis[face] : min.axis[face - 3];
        near = vmax_distance(near, side * b->first_slope[face] + b->first_offset[face]);
        far = vmin_distance(far, side * b->last_slope[face] + b->last_offset[face]);
    }
    *entry = near;
    return vless_equal(near, far);
}

/* The least of each vector's live lanes, and the negated greatest. */
INLINE void bound_each(const vfloat values[LANES], const vmask live[LANES], vfloat *low, vfloat *high) {
    vfloat lows[LANES], highs[LANES];
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        lows[i] = vselect(live[i], values[i], INFINITY);
        highs[i] = vselect(live[i], -values[i], INFINITY);
    }
    *low = vlowest_of_each(lows);
    *high = vlowest_of_each(highs);
}

/* Shadow rays converge on their light, so their frustum runs from the box of their origins to that of their
 * ends, in one unit of time. Other frustums follow the directions, and their time is distance. */
static void bound_packet(packet *p, const trace_context *ctx, const ray *rays, int count) {
    vmask live[LANES];
    vfloat values[LANES], starts[FACES], goals[FACES];
    bool converges = ctx->shadows;
    p->alive = p->prepared = 0;
    for (int i = 0; i < LANES; i++) {
        live[i] = i < count ? ray_is_active(&rays[i]) : no_lanes();
        values[i] = i < count ? -rays[i].t_max : wide(0);
        p->alive |= (unsigned)vany(live[i]) << i;
    }
    if (!p->alive) return;
    vfloat lengths = -vlowest_of_each(values);
    p->t_max = -vlowest(-lengths);
    converges &= p->t_max < INFINITY;
    p->each_t_max = converges ? wide(1) : lengths;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) values[i] = rays[i].origin.axis[axis];
        bound_each(values, live, &starts[axis], &starts[axis + 3]);
        for (int i = 0; i < count; i++)
            values[i] = converges ? values[i] + rays[i].t_max * rays[i].direction.axis[axis]
                                  : rays[i].direction.axis[axis];
        bound_each(values, live, &goals[axis], &goals[axis + 3]);
    }
    vfloat slack = wide(0);
    for (int face = 0; face < FACES; face++) slack = vmax(-0.5F * LUAR_ROUNDING * starts[face], slack);
    p->width = p->spread = wide(-INFINITY);
    vfloat speeds[FACES];
    for (int face = 0; face < FACES; face++) {
        vfloat start = starts[face] - slack,
               goal = goals[face] - (converges ? slack + LUAR_ROUNDING * lengths : wide(0));
        speeds[face] = converges ? goal - start : goal;
        set_side(&p->each, face, start, speeds[face]);
        float whole_start = vlowest(start), whole_goal = vlowest(goal);
        set_side(&p->whole, face, wide(whole_start), wide(converges ? whole_goal - whole_start : whole_goal));
        if (face < 3) continue;
        p->width = vmax(-starts[face] - starts[face - 3], p->width);
        p->spread = vmax(-speeds[face] - speeds[face - 3], p->spread);
    }
    if (converges) p->t_max = 1;
}

INLINE vmask crosses_exactly(packet *p, const ray *rays, unsigned vector, v3 min, v3 max) {
    if (!(p->prepared >> vector & 1))
        p->slabs[vector] = slabs_of(rays[vector].origin, rays[vector].direction);
    p->prepared |= 1U << vector;
    vfloat entry;
    return ray_is_active(&rays[vector]) &
           crosses_box(&p->slabs[vector], min, max, rays[vector].t_max, &entry);
}

/* Puts the children that the packet touches on the stack, the nearest on top. */
INLINE pending *open_node(const packet *p, const luar_bvh_node *node, unsigned vectors, pending *top) {
    pending *bottom = top;
    for (unsigned first = 0; first < LUAR_BVH_WIDTH && first < node->count; first += LANES) {
        vfloat entry;
        vmask touched = frustum_overlaps(&p->whole, each_corner(node->min, first),
                                         each_corner(node->max, first), wide(p->t_max), &entry);
        FOR_EACH_BIT (lane, vbits(touched) & ((1U << (node->count - first)) - 1)) {
            pending *place = top++;
            for (; place > bottom && place[-1].near < entry[lane]; place--) *place = place[-1];
            *place = (pending){node, entry[lane], (uint16_t)(first + lane), (uint16_t)vectors};
        }
    }
    return top;
}

INLINE void update_after_hits(packet *p, const trace_context *ctx, const ray *rays, unsigned vectors) {
    if (!vectors) return;
    FOR_EACH_BIT (vector, vectors) {
        if (ctx->shadows)
            p->alive &= ~((unsigned)!vany(ray_is_active(&rays[vector])) << vector);
        else if (!vany(vequal(rays[vector].t_max, INFINITY)))
            p->each_t_max = vselect(vmask_of(1U << vector), -vlowest(-rays[vector].t_max), p->each_t_max);
    }
    if (!ctx->shadows) p->t_max = -vlowest(-p->each_t_max);
}

/* Returns false, with the work unfinished, when nodes are smaller than the spacing of the rays. The caller
 * then falls back to stream traversal. */
static bool traverse_packet(const trace_context *ctx, ray *rays, hit_record *hits, int count) {
    packet p;
    bound_packet(&p, ctx, rays, count);
    if (!p.alive) return true;
    /* How many boxes far smaller than a frustum to allow. A packet of few vectors loses little by falling
     * back. */
    int alive = __builtin_popcount(p.alive), budget = 2 * alive * alive / LANES;
    pending stack[LUAR_BVH_WIDTH * (LUAR_BVH_MAX_DEPTH + 1)];
    for (pending *top = open_node(&p, ctx->accel->nodes, p.alive, stack); top > stack && p.alive;) {
        pending next = *--top;
        if (next.near > p.t_max) continue;
        v3 min = one_corner(next.node->min, next.child), max = one_corner(next.node->max, next.child);
        vfloat entry;
        unsigned vectors =
            next.vectors & p.alive & vbits(frustum_overlaps(&p.each, min, max, p.each_t_max, &entry));
        if (!vectors) continue;
        int32_t link = link_of(next.node, next.child);
        prefetch_link(ctx, link);
        /* A frustum much wider than the box, as at a silhouette, is too conservative, so its rays are
         * tested. */
        vfloat width = p.width + entry * p.spread, size = v3_largest(v3_sub(max, min));
        unsigned loose = vectors & vbits(vgreater(width, size));
        /* Testing the rays also costs less than a leaf of triangles does. */
        if (size_of(link) > 1) loose = vectors;
        FOR_EACH_BIT (vector, loose)
            vectors &= ~((unsigned)!vany(crosses_exactly(&p, rays, vector, min, max)) << vector);
        if (!vectors) continue;
        if (size_of(link) > 1 && ctx->kernels->has_sparse_leaves) size *= 0.25F;
        budget -= (vectors & vbits(vgreater(width, 1.5F * size))) != 0;
        if (budget < 0) return false;
        if (size_of(link))
            update_after_hits(&p, ctx, rays, intersect_leaf(ctx, link, rays, hits, vectors));
        else
            top = open_node(&p, &ctx->accel->nodes[target_of(link)], vectors, top);
    }
    return true;
}

void traverse_packets(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    for (; vectors > 0; vectors -= LANES, rays += LANES, hits += LANES) {
        int count = vectors < LANES ? vectors : LANES;
        vfloat transmittances[LANES];
        for (int i = 0; ctx->shadows && i < count; i++) transmittances[i] = rays[i].transmittance;
        if (traverse_packet(ctx, rays, hits, count)) continue;
        /* Finding a hit again is harmless, but attenuating twice is not. */
        for (int i = 0; ctx->shadows && i < count; i++) rays[i].transmittance = transmittances[i];
        traverse_stream(ctx, rays, hits, vectors);
        return;
    }
}
