/* Intersects a height field exactly. A ray walks over the pyramid of ranges: across a block that is all on
 * its own side, and down a level at one that is not. In a single cell its height over the surface is a
 * quadratic. It carries the side that it is on, so no crossing is lost between cells. */
#include "shapes/heightfield/heightfield.h"
#include "math/bounding_cylinder.h"
#include "shading/surface.h"
#include "trace/accept.h"

enum { INTERLEAVED = 8 }; /* vectors take turns, since each step waits for the last one's loads */

/* A ray's course along x or z, in cells from the middle of the field. The axis is mirrored where the ray goes
 * against it, so that cells' numbers only ever rise. */
typedef struct course {
    vfloat origin, speed, inverse_speed;
    vfloat middle;   /* the number that a cell would have if it began at the middle */
    vint mirror;     /* a cell's number, exclusive-or this, is its true one */
    vint cell, last; /* where the ray is, and where the field ends */
} course;

typedef struct walker {
    course along[2];
    vfloat inverse_climb;
    vfloat t, start, end; /* where the ray is, and where it enters and leaves the bounds */
    vint level;
    vmask going, inside;
    vmask has_side; /* else it began within the bounds, and has yet to look at the surface */
} walker;

/* The heights in a cell, as corner + by_x x + by_z z + twist x z. */
typedef struct patch {
    vfloat corner, by_x, by_z, twist;
} patch;

INLINE patch patch_of_cell(const luar_heights *heights, vint x, vint z) {
    vint index = z * heights->counts[0] + x;
    vrecord near = vfetch(heights->samples, sizeof(float), index);
    vrecord far = vfetch(heights->samples + heights->counts[0], sizeof(float), index);
    return (patch){near.x, near.y - near.x, far.x - near.x, (far.y - far.x) - (near.y - near.x)};
}

INLINE vfloat height_in(const patch *p, vfloat x, vfloat z) {
    return p->corner + (p->by_x * x + (p->by_z + p->twist * x) * z);
}

INLINE float half_of(const luar_heights *heights, int k) { return 0.5F * (float)(heights->counts[k] - 1); }

/* In cells from the middle of the field. */
INLINE vfloat place_of(const luar_heights *heights, v3 p, int k) {
    return p.axis[k ? 2 : 0] * (float)heights->cells_per_length[k];
}

INLINE vfloat time_to_cell(const course *c, vint cell) {
    return (vto_float(cell) - c->middle - c->origin) * c->inverse_speed;
}

/* Moves on to the cell that the ray is over at t, but no further than `limit`. */
INLINE vint cell_at(const course *c, vfloat t, vint limit) {
    return vtruncate(vclamp(c->origin + t * c->speed + c->middle, vto_float(c->cell), vto_float(limit)));
}

INLINE void start_walking(walker *w, const luar_heights *heights, const ray *r) {
    w->inverse_climb = inverse_direction_of(r->direction).y;
    w->start = wide(0);
    w->end = wide(INFINITY);
    clip_to_slab(r->origin.y, w->inverse_climb, wide((float)heights->bounds.min.y),
                 wide((float)heights->bounds.max.y), &w->start, &w->end);
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        course *c = &w->along[k];
        int32_t cells = heights->counts[k] - 1, side = 1 << heights->top_level;
        vfloat origin = place_of(heights, r->origin, k), speed = place_of(heights, r->direction, k);
        vmask is_mirrored = vless(speed, 0);
        c->origin = vselect(is_mirrored, -origin, origin);
        c->speed = vabs(speed);
        c->inverse_speed = 1 / (c->speed + 1e-12F * (float)heights->cells_per_length[k]);
        c->mirror = vint_select(is_mirrored, side - 1, 0);
        c->cell = vint_select(is_mirrored, side - cells, 0);
        c->last = c->cell + (cells - 1);
        c->middle = vto_float(c->cell) + half_of(heights, k);
        w->start = vmax(time_to_cell(c, c->cell), w->start);
        w->end = vmin(time_to_cell(c, c->last + 1), w->end);
    }
    w->t = w->start;
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) w->along[k].cell = cell_at(&w->along[k], w->t, w->along[k].last);
    w->going = vless(w->t, vmin(w->end, r->t_max));
    w->inside = no_lanes();
    w->has_side = vgreater(w->t, 0);
    w->level = vint_select(w->has_side, heights->top_level > 3 ? heights->top_level - 3 : 0, 0);
}

/* Where a ray leaves the block that it is over. */
typedef struct block_exit {
    vint last[2]; /* the block's last cell */
    vmask by_x;
    vfloat t;
} block_exit;

INLINE block_exit find_exit(const walker *w, vint level) {
    vint within = (wide_int(1) << level) - 1;
    block_exit out;
    vfloat times[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        out.last[k] = vint_min(w->along[k].cell | within, w->along[k].last);
        times[k] = time_to_cell(&w->along[k], out.last[k] + 1);
    }
    out.by_x = vless(times[0], times[1]);
    out.t = vmax(vmin(vmin(times[0], times[1]), w->end), w->t);
    return out;
}

/* The outward normal of the side of the bounds that the ray crosses at t. */
OUT_OF_LINE v3 side_normal(const luar_heights *heights, const ray *r, const vfloat *t) {
    v3 min = v3_of_vec3(heights->bounds.min), max = v3_of_vec3(heights->bounds.max), normal;
    v3 p = v3_along(r->origin, r->direction, *t), beyond = v3_max(v3_sub(min, p), v3_sub(p, max));
    for (int k = 0; k < 3; k++)
        normal.axis[k] = vselect(vequal(beyond.axis[k], v3_largest(beyond)),
                                 vcopysign(wide(1), 2 * p.axis[k] - min.axis[k] - max.axis[k]), 0);
    return normal;
}

/* Rays that were clipped away or only attenuated go on, on the other side. A hit's u is 0 on top. */
INLINE void cross_surface(const trace_context *ctx, walker *w, ray *r, hit_record *hit, vmask lanes, vfloat t,
                          v3 normal, vfloat reach, vmask on_bounds) {
    vmask accepted = accept(ctx, r, lanes & in_ray_range(r, t), t, 0);
    if (vany(accepted)) {
        if (vany(accepted & on_bounds)) {
            vfloat at = t; /* a copy, so that the caller's stays in a register */
            normal = v3_select(on_bounds, side_normal(heights_of(ctx->accel->body), r, &at), normal);
        }
        record(hit, accepted, t, normal, reach);
        record_uv(hit, accepted, vselect(vgreater(normal.y, 0), 0, 1), wide(0));
    }
    w->going &= ~accepted & ray_is_active(r);
    w->inside ^= lanes;
}

/* Takes the `crossing` lanes to the next block, and up a level if that has another parent. Takes the
 * `descending` ones to t, and down a level. No cell's number ever falls, so a walk must end. */
INLINE void advance(const trace_context *ctx, walker *w, ray *r, hit_record *hit, const block_exit *out,
                    vmask crossing, vmask descending, vfloat t) {
    vmask leaves = crossing & vgreater_equal(t, w->end), moving = (crossing | descending) & ~leaves;
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        course *c = &w->along[k];
        vmask steps = crossing & (k == 0 ? out->by_x : ~out->by_x);
        c->cell =
            vint_select(moving, vint_select(steps, out->last[k] + 1, cell_at(c, t, out->last[k])), c->cell);
    }
    vint entered = vint_select(out->by_x, out->last[0], out->last[1]) + 1;
    w->level += vint_select(moving, vint_select(descending, -1, ~entered >> w->level & 1), 0);
    w->t = vselect(crossing | descending, t, w->t);
    if (vany(leaves & w->inside))
        cross_surface(ctx, w, r, hit, leaves & w->inside, t, v3_all(0), wide(0), leaves);
    w->going &= ~leaves & vless(w->t, r->t_max);
}

INLINE vint ranges_at(const luar_heights *heights, const walker *w, vmask lanes) {
    const float *starts = (const float *)heights->level_starts;
    vint start = (vint)vselect(vint_less(w->level, 8), vpick_of_eight(starts, w->level & 7),
                               vpick_of_eight(starts + 8, w->level & 7));
    vint x = (w->along[0].cell ^ w->along[0].mirror) >> w->level,
         z = (w->along[1].cell ^ w->along[1].mirror) >> w->level;
    vint width = (wide_int(heights->counts[0] - 2) >> w->level) + 1;
    return vint_gather(heights->ranges, vint_select(lanes, start + z * width + x, 0));
}

INLINE void walk_blocks(const trace_context *ctx, walker *w, ray *r, hit_record *hit, vmask lanes) {
    const luar_heights *heights = heights_of(ctx->accel->body);
    vint ranges = ranges_at(heights, w, lanes);
    block_exit out = find_exit(w, w->level);
    /* Measured from the ray's origin, and upside down for a ray inside. */
    vfloat bound = heights->lowest +
                   heights->step * vto_float(vint_select(w->inside, ranges, ranges >> 16) & 0xFFFF) -
                   r->origin.y;
    vfloat gap = w->t * r->direction.y - bound, last_gap = out.t * r->direction.y - bound;
    vmask starts_clear = w->inside ^ vgreater(gap, 0), ends_clear = w->inside ^ vgreater(last_gap, 0);
    vmask crossing = lanes & starts_clear & ends_clear;
    vfloat t = vselect(starts_clear, vclamp(bound * w->inverse_climb, w->t, out.t), w->t);
    advance(ctx, w, r, hit, &out, crossing, lanes & ~crossing, vselect(crossing, out.t, t));
}

static void solve_cells(const trace_context *ctx, walker *w, ray *r, hit_record *hit, vmask lanes) {
    const luar_heights *heights = heights_of(ctx->accel->body);
    block_exit out = find_exit(w, wide_int(0));
    vfloat length = out.t - w->t, from[2], span[2];
    vint cell[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        const course *c = &w->along[k];
        vmask is_mirrored = vint_less(0, c->mirror);
        vfloat within = c->origin - (vto_float(c->cell) - c->middle) + w->t * c->speed;
        cell[k] = c->cell ^ c->mirror;
        from[k] = vselect(is_mirrored, 1 - within, within);
        span[k] = length * vselect(is_mirrored, -c->speed, c->speed);
    }
    patch p = patch_of_cell(heights, cell[0], cell[1]);
    vfloat by_x = p.by_x + p.twist * from[1], by_z = p.by_z + p.twist * from[0];
    /* The ray's height over the surface is a s^2 + b s + c, as s goes from 0 to 1. */
    vfloat a = -p.twist * span[0] * span[1], b = length * r->direction.y - by_x * span[0] - by_z * span[1];
    vfloat c = r->origin.y + w->t * r->direction.y - height_in(&p, from[0], from[1]);
    w->inside |= lanes & ~w->has_side & vless_equal(c, 0);
    w->has_side |= lanes;

    const vfloat ends[3] = {wide(0), vclamp(-0.5F * b / a, 0, 1), wide(1)}; /* it is monotonic between them */
    for (int i = 0; i < 3; i++) {
        vmask crosses = lanes & w->going & (w->inside ^ vless_equal((a * ends[i] + b) * ends[i] + c, 0));
        if (!vany(crosses)) continue;
        vfloat root = vsqrt(vmax(b * b - 4 * a * c, 0));
        root = vselect(w->inside, root, -root); /* the slope at the crossing */
        vfloat s = vselect(vgreater(root * b, 0), -2 * c / (root + b), (root - b) / (2 * a));
        s = i == 0 ? ends[0] : vclamp(s, ends[i - 1], ends[i]);
        v3 normal = v3_of(-(by_x + p.twist * span[1] * s) * (float)heights->cells_per_length[0], 1,
                          -(by_z + p.twist * span[0] * s) * (float)heights->cells_per_length[1]);
        vfloat reach =
            (float)(1 / heights->cells_per_length[0] + 1 / heights->cells_per_length[1]) + vabs(p.corner);
        cross_surface(ctx, w, r, hit, crosses, w->t + s * length, normal, reach,
                      i == 0 ? vequal(w->t, w->start) : no_lanes());
    }
    advance(ctx, w, r, hit, &out, lanes & w->going, no_lanes(), out.t);
}

/* A cell costs more than a block does, so rays that have reached one wait until half of the others have. */
INLINE void take_step(const trace_context *ctx, walker *w, ray *r, hit_record *hit) {
    vmask in_cells = w->going & vint_equal(w->level, 0), in_blocks = w->going & ~in_cells;
    if (vcount(in_cells) > vcount(in_blocks))
        solve_cells(ctx, w, r, hit, in_cells);
    else
        walk_blocks(ctx, w, r, hit, in_blocks);
}

static void intersect(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    walker walkers[INTERLEAVED];
    int walked[INTERLEAVED], next = 0;
    hit_record unused;
    for (unsigned busy = 0; busy || next < vectors;) {
        while (busy != (1U << INTERLEAVED) - 1 && next < vectors) {
            int idle = __builtin_ctz(~busy);
            walked[idle] = next;
            start_walking(&walkers[idle], heights_of(ctx->accel->body), &rays[next++]);
            busy |= (unsigned)vany(walkers[idle].going) << idle;
        }
        FOR_EACH_BIT (i, busy) {
            take_step(ctx, &walkers[i], &rays[walked[i]], ctx->shadows ? &unused : &hits[walked[i]]);
            busy &= ~((unsigned)!vany(walkers[i].going) << i);
        }
    }
}

static unsigned contains(const luar_body *body, const probe *p, unsigned bits) {
    const luar_heights *heights = heights_of(body->shape);
    v3 local = v3_transform_point(body->to_local, p->point);
    vmask lanes = vmask_of(bits) & vgreater_equal(local.y, (float)heights->bounds.min.y);
    vfloat within[2];
    vint cell[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        vfloat place = place_of(heights, local, k), half = wide(half_of(heights, k));
        lanes &= vless_equal(vabs(place), half);
        cell[k] = vtruncate(vclamp(place + half, 0, (float)heights->counts[k] - 2));
        within[k] = place - (vto_float(cell[k]) - half);
    }
    if (!vany(lanes)) return 0;
    patch top = patch_of_cell(heights, cell[0], cell[1]);
    return vbits(lanes & vless_equal(local.y, height_in(&top, within[0], within[1])));
}

/* The weights of three samples in a quadratic B-spline, and in its slope, at an offset from the middle one.
 */
INLINE v3 spline_weights(vfloat offset) {
    return v3_of(0.5F * (0.5F - offset) * (0.5F - offset), 0.75F - offset * offset,
                 0.5F * (0.5F + offset) * (0.5F + offset));
}
INLINE v3 slope_weights(vfloat offset) { return v3_of(offset - 0.5F, -2 * offset, offset + 0.5F); }

/* Shading takes its normal from the B-spline of the samples, which has no creases. */
static void smooth_normals(const luar_instance *instance, surface *s, unsigned bits) {
    const luar_heights *heights = heights_of(instance->accel.body);
    vmask lanes = vmask_of(bits) & vequal(s->at.u, 0);
    if (!vany(lanes) || heights->counts[0] < 3 || heights->counts[1] < 3) return;
    v3 local = v3_transform_point(instance->to_local, s->at.position), rows[3], across, slopes;
    vfloat offset[2];
    vint first[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        vfloat place = place_of(heights, local, k) + half_of(heights, k);
        first[k] = vtruncate(vclamp(place - 0.5F, 0, (float)heights->counts[k] - 3));
        offset[k] = place - vto_float(first[k] + 1);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = v3_from_record(
            vfetch(heights->samples, sizeof(float), (first[1] + i) * heights->counts[0] + first[0]));
    v3 middle = v3_all(rows[1].y);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rows[i] = v3_sub(rows[i], middle); /* so that high ground rounds no worse than low */
        across.axis[i] = v3_dot(rows[i], spline_weights(offset[0]));
        slopes.axis[i] = v3_dot(rows[i], slope_weights(offset[0]));
    }
    v3 gradient = v3_of(-v3_dot(slopes, spline_weights(offset[1])) * (float)heights->cells_per_length[0], 1,
                        -v3_dot(across, slope_weights(offset[1])) * (float)heights->cells_per_length[1]);
    v3 normal =
        v3_unit(v3_scale(v3_transform_normal(instance->to_local, gradient), instance->sign * s->at.side));
    /* On a spike of one sample, the spline may face the wrong way. */
    s->shading_normal =
        v3_select(lanes & vgreater(v3_dot(normal, s->at.normal), 0.1F), normal, s->shading_normal);

    /* Shadow rays leave from about where a curve through the samples would be, or cells would show. */
    vfloat bulge = 0.25F * (vabs(rows[1].x + rows[1].z) + vabs(rows[0].y + rows[2].y));
    vfloat rise = v3_dot(v3_transform_vector(instance->from_local, v3_of(0, 1, 0)), s->at.normal);
    s->lift = vselect(lanes, bulge * vabs(rise), s->lift);
}

const shape_kernels heightfield_kernels = {
    .contains = contains,
    .intersect = intersect,
    .describe = smooth_normals,
};
