/* Intersects a height field exactly. A ray walks over the pyramid of slabs: across a block that is all on its
 * own side, and down a level at one that is not. In a single cell its height over the surface is a quadratic.
 * It carries the side that it is on, so no crossing is lost between cells.
 *
 * Neighbouring rays soon fall out of step, so they are sorted again and again into full vectors: those at
 * blocks, and those at cells. That is half as fast again as walking each vector to its end. */
#include "math/bounding_cylinder.h"
#include "shapes/heightfield/cells.h"
#include "trace/accept.h"

enum {
    QUEUED = 16,        /* vectors of rays on their way at once */
    BLOCK_STEPS = 3,    /* from one sorting to the next */
    SKIPPED_LEVELS = 3, /* at the top of the pyramid, where nearly every ray would go down */
    FINISHED = -1,
};

/* Above a ray's number in the wave. */
enum {
    INSIDE = WAVE,
    UNSIDED = 2 * WAVE,   /* it began within the bounds, and has yet to look at the surface */
    AT_BOUNDS = 4 * WAVE, /* it has not moved since it entered them */
};

typedef struct walker {
    ray ray;
    vfloat t, end; /* where it is, and where it leaves the bounds */
    vint cell[2];  /* as its course numbers them */
    vint level;    /* or FINISHED */
    vint tag;
} walker;

typedef struct walker_queue {
    walker walkers[QUEUED + 2];
    int count;
} walker_queue;

typedef struct walk {
    walker_queue at_blocks, at_cells;
} walk;

/* A ray's course along x or z, in cells from the middle of the field. The axis is mirrored where the ray goes
 * against it, so that cells' numbers only ever rise. */
typedef struct course {
    vfloat origin, speed, inverse_speed;
    vmask is_mirrored;
    vint mirror;      /* a cell's number, exclusive-or this, is its true one */
    vint first, last; /* the field's cells */
    vfloat middle;    /* the number that a cell would have if it began at the middle */
} course;

INLINE course course_of(const luar_heights *heights, const ray *r, int k) {
    int32_t cells = heights->counts[k] - 1, side = 1 << heights->top_level;
    vfloat origin = place_of(heights, r->origin, k), speed = place_of(heights, r->direction, k);
    course c = {.speed = vmax(vabs(speed), 1e-12F * (float)heights->cells_per_length[k]),
                .is_mirrored = vless(speed, 0)};
    c.origin = vselect(c.is_mirrored, -origin, origin);
    c.inverse_speed = 1 / c.speed;
    c.mirror = vint_select(c.is_mirrored, side - 1, 0);
    c.first = vint_select(c.is_mirrored, side - cells, 0);
    c.last = c.first + (cells - 1);
    c.middle = vto_float(c.first) + half_of(heights, k);
    return c;
}

INLINE vfloat time_to_cell(const course *c, vint cell) {
    return (vto_float(cell) - c->middle - c->origin) * c->inverse_speed;
}

/* The cell that the ray is over at t, or else the nearest from `low` to `high`. */
INLINE vint cell_at(const course *c, vfloat t, vint low, vint high) {
    return vtruncate(vclamp(c->origin + t * c->speed + c->middle, vto_float(low), vto_float(high)));
}

INLINE walker start_walking(const luar_heights *heights, const ray *r, int first_number) {
    walker w = {*r, .end = wide(INFINITY)};
    clip_to_slab(r->origin.y, inverse_direction_of(r->direction).y, wide((float)heights->bounds.min.y),
                 wide((float)heights->bounds.max.y), &w.t, &w.end);
    const course along[2] = {course_of(heights, r, 0), course_of(heights, r, 1)};
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        w.t = vmax(time_to_cell(&along[k], along[k].first), w.t);
        w.end = vmin(time_to_cell(&along[k], along[k].last + 1), w.end);
    }
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) w.cell[k] = cell_at(&along[k], w.t, along[k].first, along[k].last);
    vmask enters = vgreater(w.t, 0);
    w.tag = (vlane_numbers() + first_number) | vint_select(enters, AT_BOUNDS, UNSIDED);
    int32_t level = heights->top_level - SKIPPED_LEVELS;
    w.level = vint_select(enters, level < LUAR_FINEST_BLOCK_LEVEL ? 0 : level, 0);
    w.level = vint_select(vless(w.t, vmin(w.end, r->t_max)), w.level, FINISHED);
    return w;
}

/* Where a ray leaves the block that it is over. */
typedef struct block_exit {
    vint last[2]; /* the block's last cell */
    vmask by_x;
    vfloat t;
} block_exit;

INLINE block_exit find_exit(const walker *w, const course along[2], vint level) {
    vint within = (wide_int(1) << level) - 1;
    block_exit out;
    vfloat times[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        out.last[k] = vint_min(w->cell[k] | within, along[k].last);
        times[k] = time_to_cell(&along[k], out.last[k] + 1);
    }
    out.by_x = vless(times[0], times[1]);
    out.t = vmax(vmin(vmin(times[0], times[1]), w->end), w->t);
    return out;
}

/* A ray that crosses into another block goes up a level if that has another parent, or if the ray is rising,
 * and so is probably leaving the surface behind. */
INLINE vint level_after(const luar_heights *heights, const walker *w, const block_exit *out, vmask crossing) {
    vint parent =
        vint_max(vint_min(w->level + 1, wide_int(heights->top_level)), wide_int(LUAR_FINEST_BLOCK_LEVEL));
    vint entered = vint_select(out->by_x, out->last[0], out->last[1]) + 1;
    vmask goes_up = vint_equal(entered & ((wide_int(1) << parent) - 1), 0) | vgreater(w->ray.direction.y, 0);
    return vint_select(crossing, vint_select(goes_up, parent, w->level),
                       vint_select(vint_equal(w->level, LUAR_FINEST_BLOCK_LEVEL), 0, w->level - 1));
}

/* Takes the lanes to t. Those that are `crossing` go into the next block, and the rest go down a level. No
 * cell's number ever falls, so a walk must end. */
INLINE void advance(const luar_heights *heights, walker *w, const course along[2], const block_exit *out,
                    vmask lanes, vmask crossing, vfloat t) {
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        vmask steps = crossing & (k == 0 ? out->by_x : ~out->by_x);
        vint cell = vint_select(steps, out->last[k] + 1, cell_at(&along[k], t, w->cell[k], out->last[k]));
        w->cell[k] = vint_select(lanes, cell, w->cell[k]);
    }
    vmask ends = (crossing & vgreater_equal(t, w->end)) | vgreater_equal(t, w->ray.t_max);
    w->level =
        vint_select(lanes, vint_select(ends, FINISHED, level_after(heights, w, out, crossing)), w->level);
    w->tag = vint_select(lanes & vgreater(t, w->t), w->tag & ~AT_BOUNDS, w->tag);
    w->t = vselect(lanes, t, w->t);
}

INLINE vrecord fetch_slabs(const luar_heights *heights, const walker *w, const course along[2], vint level,
                           vmask lanes) {
    const float *starts = (const float *)heights->level_starts;
    vint start = (vint)vselect(vint_less(level, 8), vpick_of_eight(starts, level & 7),
                               vpick_of_eight(starts + 8, level & 7));
    vint x = (w->cell[0] ^ along[0].mirror) >> level, z = (w->cell[1] ^ along[1].mirror) >> level;
    vint width = (wide_int(heights->counts[0] - 2) >> level) + 1;
    return vfetch(heights->slabs, sizeof *heights->slabs, vint_select(lanes, start + z * width + x, 0));
}

INLINE void cross_blocks(const luar_heights *heights, walker *w) {
    const ray *r = &w->ray;
    const course along[2] = {course_of(heights, r, 0), course_of(heights, r, 1)};
    vmask lanes = vint_less(0, w->level), inside = vflagged(w->tag, INSIDE);
    vint level = vint_max(w->level, wide_int(1)), half = wide_int(1) << (level - 1);
    vrecord slab = fetch_slabs(heights, w, along, level, lanes);
    /* The ray's height over the slab's plane that is on its own side, and how fast that changes. */
    vfloat gap = r->origin.y + w->t * r->direction.y - vselect(inside, slab.z, slab.w), rate = r->direction.y;
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        const course *c = &along[k];
        vfloat slope = k == 0 ? slab.x : slab.y, middle = vto_float((w->cell[k] & -half) | half) - c->middle;
        slope = vselect(c->is_mirrored, -slope, slope);
        gap -= slope * (c->origin - middle + w->t * c->speed);
        rate -= slope * c->speed;
    }
    block_exit out = find_exit(w, along, level);
    vmask starts_clear = inside ^ vgreater(gap, 0);
    vmask is_clear = starts_clear & (inside ^ vgreater(gap + rate * (out.t - w->t), 0));
    vfloat t = vselect(starts_clear, vclamp(w->t - gap / rate, w->t, out.t), w->t);
    /* A ray inside goes down to its last cell, to be offered its hit on the bounds. */
    advance(heights, w, along, &out, lanes, is_clear & ~(inside & vgreater_equal(out.t, w->end)),
            vselect(is_clear, out.t, t));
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

/* The rays and hits that the caller gave. */
typedef struct wave {
    const trace_context *ctx;
    ray *rays;
    hit_record *hits;
} wave;

/* Rays that were clipped away or only attenuated go on, on the other side. A hit's u is 0 on top. */
INLINE void cross_surface(const wave *all, walker *w, vmask lanes, hit_record *found, vmask on_bounds) {
    const trace_context *ctx = all->ctx;
    ray before = w->ray;
    vmask accepted = accept(ctx, &w->ray, lanes & in_ray_range(&before, found->distance), found->distance, 0);
    if (vany(accepted & on_bounds)) {
        v3 normal = side_normal(heights_of(ctx->accel->body), &w->ray, &found->distance);
        found->normal = v3_select(on_bounds, normal, found->normal);
        found->u = vselect(vgreater(found->normal.y, 0), 0, 1);
    }
    FOR_EACH_BIT (lane, vbits(lanes & changes(&before, &w->ray))) {
        unsigned number = (unsigned)w->tag[lane] % WAVE;
        all->rays[number / LANES].t_max[number % LANES] = w->ray.t_max[lane];
        all->rays[number / LANES].primitive[number % LANES] = w->ray.primitive[lane];
        if (!ctx->shadows)
            copy_lane(&all->hits[number / LANES], number % LANES, found, lane, offsetof(hit_record, element));
    }
    w->level = vint_select(accepted | ~ray_is_active(&w->ray), FINISHED, w->level);
    w->tag ^= vint_select(lanes, INSIDE, 0);
}

/* A ray's height over a cell's surface is a s^2 + b s + c, as s goes from 0 to 1 across the cell. */
typedef struct passage {
    vfloat a, b, c;
    vfloat slopes[2], slope_changes[2]; /* of the surface: at the start, and from there to the end */
    vfloat reach;
} passage;

INLINE passage passage_of(const luar_heights *heights, const walker *w, const course along[2],
                          vfloat length) {
    vfloat from[2], span[2];
    vint cell[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        const course *c = &along[k];
        vfloat within = c->origin - (vto_float(w->cell[k]) - c->middle) + w->t * c->speed;
        cell[k] = vint_select(vint_equal(w->level, 0), w->cell[k] ^ c->mirror, 0);
        from[k] = vselect(c->is_mirrored, 1 - within, within);
        span[k] = length * vselect(c->is_mirrored, -c->speed, c->speed);
    }
    bilinear p = heights_in_cell(heights, cell[0], cell[1]);
    vfloat by_x = p.by_x + p.twist * from[1], by_z = p.by_z + p.twist * from[0];
    float x_scale = (float)heights->cells_per_length[0], z_scale = (float)heights->cells_per_length[1];
    return (passage){-p.twist * span[0] * span[1],
                     length * w->ray.direction.y - by_x * span[0] - by_z * span[1],
                     w->ray.origin.y + w->t * w->ray.direction.y - height_in(&p, from[0], from[1]),
                     {by_x * x_scale, by_z * z_scale},
                     {p.twist * span[1] * x_scale, p.twist * span[0] * z_scale},
                     1 / x_scale + 1 / z_scale + vabs(p.corner)};
}

static void cross_cells(const wave *all, walker *w) {
    const luar_heights *heights = heights_of(all->ctx->accel->body);
    const course along[2] = {course_of(heights, &w->ray, 0), course_of(heights, &w->ray, 1)};
    block_exit out = find_exit(w, along, wide_int(0));
    passage p = passage_of(heights, w, along, out.t - w->t);
    w->tag = (w->tag & ~UNSIDED) | vint_select(vflagged(w->tag, UNSIDED) & vless_equal(p.c, 0), INSIDE, 0);

    /* The height is monotonic between these, so each piece has one crossing at most. */
    const vfloat ends[3] = {wide(0), vclamp(-0.5F * p.b / p.a, 0, 1), wide(1)};
    for (int i = 0; i < 3; i++) {
        vmask inside = vflagged(w->tag, INSIDE),
              is_under = vless_equal((p.a * ends[i] + p.b) * ends[i] + p.c, 0);
        vmask crosses = vint_equal(w->level, 0) & (inside ^ is_under);
        if (!vany(crosses)) continue;
        vfloat root = vsqrt(vmax(p.b * p.b - 4 * p.a * p.c, 0)), slope = vselect(inside, root, -root);
        vfloat s = vselect(vgreater(slope * p.b, 0), -2 * p.c / (slope + p.b), (slope - p.b) / (2 * p.a));
        s = i == 0 ? ends[0] : vclamp(s, ends[i - 1], ends[i]);
        hit_record found = {
            v3_of(-p.slopes[0] - s * p.slope_changes[0], 1, -p.slopes[1] - s * p.slope_changes[1]),
            w->t + s * (out.t - w->t), .reach = p.reach};
        cross_surface(all, w, crosses, &found, i == 0 ? vflagged(w->tag, AT_BOUNDS) : no_lanes());
    }
    vmask leaves = vint_equal(w->level, 0) & vflagged(w->tag, INSIDE) & vgreater_equal(out.t, w->end);
    if (vany(leaves))
        cross_surface(all, w, leaves, &(hit_record){.distance = out.t, .reach = p.reach}, leaves);
    vmask lanes = vint_equal(w->level, 0);
    advance(heights, w, along, &out, lanes, lanes, out.t);
}

INLINE void enqueue(walker_queue *queue, const walker *w, vmask lanes) {
    if (!vany(lanes)) return;
    lane_move move = plan_append(&queue->count, lanes);
    APPEND_LANES(&move, queue->walkers, w);
}

INLINE void sort_into(walk *to, const walker *w) {
    enqueue(&to->at_blocks, w, vint_less(0, w->level));
    enqueue(&to->at_cells, w, vint_equal(w->level, 0));
}

/* Empties it, and returns how many vectors it had. */
INLINE int take_all(walker_queue *queue) {
    walker *last = &queue->walkers[queue->count / LANES];
    int vectors = vectors_for(queue->count);
    if (queue->count % LANES) last->level = vint_select(vfirst(queue->count % LANES), last->level, FINISHED);
    queue->count = 0;
    return vectors;
}

/* Vectors take their steps in turn, since each step must wait for the loads of the last. */
static void take_steps(const wave *all, walk *from, walk *to) {
    const luar_heights heights = *heights_of(all->ctx->accel->body); /* a copy, which no store can change */
    int blocks = take_all(&from->at_blocks), cells = take_all(&from->at_cells);
    for (int step = 0; step < BLOCK_STEPS; step++)
        for (int i = 0; i < blocks; i++) cross_blocks(&heights, &from->at_blocks.walkers[i]);
    for (int i = 0; i < cells; i++) cross_cells(all, &from->at_cells.walkers[i]);
    for (int i = 0; i < blocks; i++) sort_into(to, &from->at_blocks.walkers[i]);
    for (int i = 0; i < cells; i++) sort_into(to, &from->at_cells.walkers[i]);
}

void intersect_heightfield(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    walk walks[2];
    for (int i = 0; i < 2; i++) walks[i].at_blocks.count = walks[i].at_cells.count = 0;
    for (int next = 0, turn = 0;; turn ^= 1) {
        walk *now = &walks[turn];
        for (; next < vectors && now->at_blocks.count + now->at_cells.count <= (QUEUED - 1) * LANES; next++) {
            walker w = start_walking(heights_of(ctx->accel->body), &rays[next], next * LANES);
            sort_into(now, &w);
        }
        if (now->at_blocks.count + now->at_cells.count == 0) return;
        take_steps(&(wave){ctx, rays, hits}, now, &walks[turn ^ 1]);
    }
}
