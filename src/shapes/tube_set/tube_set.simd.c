/* The kernels of tube sets. Rays are first culled by the bounding cylinders of a leaf, which fit a diagonal
 * segment as no box does. Only those that pass read the segment's points. */
#include "shapes/tube_set/attributes.h"
#include "shapes/tube_set/round_cone.h"
#include "trace/intersectors/roots.h"
#include "trace/traversal/single_rays.h"

typedef struct cylinder {
    v3 center, axis;
    vfloat radius, half_length;
} cylinder;

INLINE cylinder cylinder_of(const vfloat rows[LUAR_TUBE_LEAF_ROWS]) {
    vuint sizes = (vuint)rows[LUAR_ROW_SIZES];
    return (cylinder){v3_of(rows[LUAR_ROW_CENTER], rows[LUAR_ROW_CENTER + 1], rows[LUAR_ROW_CENTER + 2]),
                      unpack_directions((vint)rows[LUAR_ROW_AXIS]), (vfloat)(sizes & 0xFFFF0000),
                      (vfloat)(sizes << 16)};
}

INLINE const float *leaf_row(const trace_context *ctx, int32_t link, size_t row) {
    return ctx->accel->leaves + LUAR_TUBE_LEAF_ROWS * (size_t)target_of(link) + row * size_of(link);
}

/* Multiplied through by the squared sine between the ray and the axis, it needs no root and no division. */
INLINE vmask may_hit_cylinder(const cylinder *c, v3 origin, v3 direction, vfloat t_max) {
    v3 to_center = v3_sub(c->center, origin), across = v3_cross(direction, c->axis);
    vfloat middle = v3_dot(to_center, direction), climb = v3_dot(direction, c->axis);
    vfloat reach = c->radius + c->half_length, slack = LUAR_ROUNDING * (vabs(middle) + reach);
    vfloat sine_squared = v3_dot(across, across), aside = vmax(vabs(v3_dot(to_center, across)) - slack, 0);
    vfloat half_chord_squared = c->radius * c->radius * sine_squared - aside * aside;
    /* How far the ray's nearest point to the axis is beyond the cylinder's ends, and beyond the ray's. */
    vfloat height = v3_dot(to_center, c->axis) - middle * climb,
           nearest = middle * sine_squared - height * climb;
    vfloat past_ends = vmax(vabs(height) - c->half_length * sine_squared - 2 * slack, 0);
    vfloat past_range = vmax(vmax(nearest - t_max * sine_squared, -nearest) - 2 * slack, 0);
    return vless_equal(past_ends * past_ends, half_chord_squared * climb * climb) &
           vless_equal(past_range * past_range, half_chord_squared) &
           vless(vmax(middle - reach - slack, 0), vmin(middle + reach, t_max));
}

INLINE void prefetch_segment(const luar_tube_set *set, uint32_t segment) {
    __builtin_prefetch(set->points[segment]);
    __builtin_prefetch(set->points[segment + 1]);
}

/* Of the lanes with hits at p, those that lie on the segment's own piece of the tube, and in neither of its
 * neighbours. */
INLINE vmask is_exposed(const luar_tube_set *set, vint segments, vrecord from, vrecord to,
                        const round_cone *own, v3 p, vfloat slack, vmask lanes) {
    vmask has_before = lanes & ~is_end_of_tube(from), has_after = lanes & ~is_end_of_tube(to);
    vrecord before = fetch_points(set, segments - vint_select(has_before, 1, 0));
    round_cone previous = cone_between(before, from);
    round_cone next = cone_between(to, fetch_points(set, segments + vint_select(has_after, 2, 1)));
    v3 in_previous = v3_add(p, v3_sub(v3_from_record(from), v3_from_record(before)));
    v3 in_next = v3_along(p, own->axis, -own->length);
    vfloat height = v3_dot(p, own->axis);
    vmask in_next_piece =
        vgreater(height, own->end + slack) & vgreater(v3_dot(in_next, next.axis), next.start + slack);
    return lanes &
           ~(has_before &
             (vless(height, own->start - slack) | is_deeper_than(&previous, in_previous, slack))) &
           ~(has_after & (in_next_piece | is_deeper_than(&next, in_next, slack)));
}

/* Of the lanes, those whose hits are inside no other part of the set. */
OUT_OF_LINE unsigned unhidden_lanes(const luar_tube_set *set, const probe *at, const vint *segments,
                                    unsigned lanes) {
    unsigned hidden = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint32_t segment = (uint32_t)(*segments)[lane];
        luar_vec3 p = vec3(at->point.x[lane], at->point.y[lane], at->point.z[lane]);
        hidden |= (unsigned)(set->overlaps[segment] && luar_tube_set_hides(set, segment, p, at->slack[lane]))
                  << lane;
    }
    return lanes & ~hidden;
}

INLINE void intersect_segments(const trace_context *ctx, ray *r, hit_record *hit, vmask live, vint items,
                               vint segments, vrecord from, vrecord to, const round_cone *cone) {
    const luar_tube_set *set = tube_set_of(ctx->accel->body);
    v3 origin = v3_sub(r->origin, v3_from_record(from));
    vfloat middle = -v3_dot(v3_along(origin, cone->axis, -0.5F * cone->length), r->direction);
    v3 nearest = v3_along(origin, r->direction, middle);
    chord through = chord_through(cone, nearest, r->direction);
    vfloat reach = v3_magnitude(v3_from_record(from)) + cone->length + vmax(cone->radii[0], cone->radii[1]);
    for (roots left = roots_of(r, live, middle, through.enters, through.leaves);
         vany(left.near | left.far);) {
        vfloat step = next_root(&left), t = middle + step, slack = 0.5F * hit_margin(r, t, reach);
        v3 p = v3_along(nearest, r->direction, step);
        vmask lanes = is_exposed(set, segments, from, to, cone, p, slack, left.near | left.far);
        if (ctx->accel->is_merged) {
            vint offered = segments; /* a copy, so that the caller's stays in a register */
            probe at = {.point = v3_add(v3_from_record(from), p), .slack = slack};
            lanes = vmask_of(unhidden_lanes(set, &at, &offered, vbits(lanes)));
        }
        lanes = accept_among(ctx, r, lanes, t, 0, items);
        if (!ctx->shadows) {
            vfloat foot = cone->length * share_at_height(cone, v3_dot(p, cone->axis));
            record(hit, lanes, t, v3_along(p, cone->axis, -foot), reach);
        }
        left = roots_after(r, &left, lanes);
    }
}

/* Returns the vectors that may hit the segment at that place in a leaf. */
INLINE unsigned cull_vectors(const trace_context *ctx, int32_t link, size_t place, const ray *rays,
                             unsigned vectors) {
    vfloat rows[LUAR_TUBE_LEAF_ROWS];
#pragma GCC unroll 5
    for (size_t row = 0; row < LUAR_TUBE_LEAF_ROWS; row++)
        rows[row] = (vfloat)wide_int(((const int32_t *)leaf_row(ctx, link, row))[place]);
    cylinder bound = cylinder_of(rows);
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors)
        crossing |= (unsigned)vany(may_hit_cylinder(&bound, rays[i].origin, rays[i].direction, rays[i].t_max))
                    << i;
    return crossing;
}

static unsigned intersect_segment_leaf(const trace_context *ctx, int32_t link, ray *rays, hit_record *hits,
                                       unsigned vectors) {
    const luar_tube_set *set = tube_set_of(ctx->accel->body);
    const uint32_t *segments = ctx->accel->order + target_of(link);
    unsigned crossing[LUAR_BVH_MAX_LEAF], places = 0, changed = 0;
    for (size_t place = 0; place < size_of(link); place++) {
        prefetch_segment(set, segments[place]);
        crossing[place] = cull_vectors(ctx, link, place, rays, vectors);
        places |= (unsigned)(crossing[place] != 0) << place;
    }
    FOR_EACH_BIT (place, places) {
        vrecord from = vrecord_from(set->points[segments[place]]),
                to = vrecord_from(set->points[segments[place] + 1]);
        round_cone cone = cone_between(from, to);
        FOR_EACH_BIT (i, crossing[place])
            intersect_segments(ctx, &rays[i], &hits[i], ray_is_active(&rays[i]),
                               wide_int((int32_t)(target_of(link) + place)),
                               wide_int((int32_t)segments[place]), from, to, &cone);
        changed |= crossing[place];
    }
    return changed;
}

/* The pairs that are kept have an item in place of their link. */
INLINE void cull_segments(const trace_context *ctx, const pair_vector *m, pairs *kept, int *count) {
    int32_t links[LANES];
    vint_store(links, m->links);
    for (int slot = 0; slot < SLOTS; slot += LANES) {
        vfloat rows[LUAR_TUBE_LEAF_ROWS];
#pragma GCC unroll 5
        for (size_t row = 0; row < LUAR_TUBE_LEAF_ROWS; row++)
            rows[row] = vload_eights(leaf_row(ctx, links[first_pair(slot)], row) + slot % 8,
                                     leaf_row(ctx, links[last_pair(slot)], row) + slot % 8);
        cylinder bounds = cylinder_of(rows);
        vint places = (vlane_numbers() + slot) & 7, leaves = spread_int(m->links, slot);
        push_pairs(kept, count, spread_int(m->numbers, slot), (leaves >> SIZE_BITS) + places,
                   vint_less(places, leaves & SIZE_MASK) &
                       may_hit_cylinder(&bounds, spread_v3(m->ray.origin, slot),
                                        spread_v3(m->ray.direction, slot), spread(m->ray.t_max, slot)));
    }
}

static void intersect_pairs(const stream *s, pairs *at_leaves, pairs *kept) {
    const luar_tube_set *set = tube_set_of(s->ctx->accel->body);
    const uint32_t *order = s->ctx->accel->order;
    int count = 0;
    for (int i = 0; i < at_leaves->count; i += LANES) {
        pair_vector m = load_pairs(s, at_leaves, i);
        cull_segments(s->ctx, &m, kept, &count);
    }
    kept->count = count;
    for (int i = 0; i < count; i++) prefetch_segment(set, order[kept->links[i]]);
    hit_record *hit = s->ctx->tracer->leaf_hits;
    for (int i = 0; i < count; i += LANES)
        for (vmask rest = vfirst(count - i); vany(rest);) {
            pair_vector m = load_pairs(s, kept, i);
            ray r = m.ray;
            vint segments = vint_gather(order, m.links);
            vrecord from = fetch_points(set, segments), to = fetch_points(set, segments + 1);
            round_cone cone = cone_between(from, to);
            intersect_segments(s->ctx, &r, hit, rest, m.links, segments, from, to, &cone);
            rest = store_pairs(s, &m, &r, hit);
        }
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    unsigned inside = 0;
    FOR_EACH_BIT (lane, lanes)
        inside |= (unsigned)luar_tube_set_contains(tube_set_of(body->shape), exact_point_in(body, p, lane))
                  << lane;
    return inside;
}

const shape_kernels tube_set_kernels = {
    .contains = contains,
    .intersect_leaf = intersect_segment_leaf,
    .intersect_pairs = intersect_pairs,
    .describe = describe_segments,
};
