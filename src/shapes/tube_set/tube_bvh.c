/* The BVH of a set of tubes, and the queries that use it.
 *
 * Where segments are shorter than they are wide, their spheres overlap many times over. So a segment is
 * bounded without them, as a piece: its cone, and the wedge of its second sphere that lies between that cone
 * and the next. At the end of a tube the wedge is a cap. Together the pieces fill the tube. */
#include "base/memory.h"
#include "base/stop.h"
#include "base/workers.h"
#include "geometry/bvh/refit.h"
#include "shapes/tube_set/segment.h"

#include <float.h>
#include <string.h>

enum { ITEMS_A_JOB = 4096, NODES_A_JOB = 128 };

#define WHOLE_SPHERE 2.0

typedef struct piece {
    tube_segment segment;
    double wedges[2]; /* how far each sphere's part reaches from the rim of the cone, in radii */
} piece;

static piece piece_at(const luar_tube_set *set, size_t segment) {
    piece p = {rounded_segment(set, segment), {ends_tube(set, segment) ? WHOLE_SPHERE : 0, WHOLE_SPHERE}};
    if (ends_tube(set, segment + 1) || p.segment.cosine == 0) return p;
    tube_segment next = rounded_segment(set, segment + 1);
    luar_vec3 taper = vec3(next.sine - p.segment.sine, next.cosine - p.segment.cosine, 0);
    if (next.cosine > 0) p.wedges[1] = vec3_length(vec3_sub(next.axis, p.segment.axis)) + vec3_length(taper);
    return p;
}

typedef struct extent {
    double low, high;
} extent;

static inline double clamp_share(double x) { return x < 0 ? 0 : x > 1 ? 1 : x; }

/* Along a unit direction. */
__attribute__((always_inline)) static inline extent extent_of(const piece *p, luar_vec3 direction) {
    const tube_segment *s = &p->segment;
    double shift = s->sine * vec3_dot(s->axis, direction),
           rim = s->cosine * vec3_length(vec3_cross(s->axis, direction));
    extent ends[2];
    for (int i = 0; i < 2; i++) {
        double center = vec3_dot(s->ends[i].center, direction), radius = s->ends[i].radius;
        ends[i] = (extent){center - radius * clamp_share(rim + p->wedges[i] - shift),
                           center + radius * clamp_share(rim + p->wedges[i] + shift)};
    }
    return (extent){ends[ends[1].low < ends[0].low].low, ends[ends[1].high > ends[0].high].high};
}

static luar_box box_of(const piece *p) {
    extent x = extent_of(p, vec3(1, 0, 0)), y = extent_of(p, vec3(0, 1, 0)), z = extent_of(p, vec3(0, 0, 1));
    return (luar_box){vec3(x.low, y.low, z.low), vec3(x.high, y.high, z.high)};
}

typedef struct preparation {
    luar_tube_set *set;
    luar_bvh_item *items;
    size_t count;
} preparation;

static bool box_segments(void *context, size_t index, int worker) {
    (void)worker;
    const preparation *job = context;
    for (size_t i = index * ITEMS_A_JOB; i < (index + 1) * ITEMS_A_JOB && i < job->count; i++) {
        piece p = piece_at(job->set, job->items[i].number);
        job->items[i] = luar_bvh_item_of(box_of(&p), job->items[i].number);
    }
    return true;
}

static bool build_bvh(luar_tube_set *set, luar_effort effort, luar_error *error) {
    preparation job = {set, luar_allocate(set->point_count - set->tube_count, sizeof *job.items), 0};
    if (!job.items) return luar_out_of_memory(error);
    for (size_t tube = 0; tube < set->tube_count; tube++)
        for (uint32_t segment = first_segment(set, tube); segment < end_of_segments(set, tube); segment++)
            job.items[job.count++].number = segment;
    luar_run_jobs(box_segments, &job, job.count / ITEMS_A_JOB + 1, effort.threads);
    bool ok = luar_bvh_build(&set->bvh, job.items, job.count, LUAR_BVH_MAX_LEAF, effort, error);
    luar_free(job.items);
    return ok;
}

/* Rounds up, and allows for a packed axis that is not quite unit. */
static uint32_t high_half_of(double size) {
    float grown = (float)(1.005 * size);
    uint32_t bits;
    memcpy(&bits, &grown, sizeof bits);
    return (bits >> 16) + 1;
}

/* The cylinder is fitted to its axis as that is after packing. */
static void put_cylinder(const piece *p, float *column, size_t stride) {
    const tube_segment *s = &p->segment;
    luar_packed_direction packed = pack_direction(s->length > 0 ? s->axis : vec3(1, 0, 0));
    luar_vec3 axis = unpack_direction(packed), middle = vec3_along(s->ends[0].center, s->axis, s->length / 2);
    extent along = extent_of(p, axis);
    luar_vec3 center = vec3_along(middle, axis, (along.low + along.high) / 2 - vec3_dot(middle, axis));
    double rounding = 4 * FLT_EPSILON * (fabs(center.x) + fabs(center.y) + fabs(center.z));
    double radius = s->ends[s->ends[1].radius > s->ends[0].radius].radius +
                    vec3_length(vec3_cross(s->axis, axis)) * s->length / 2;
    uint32_t sizes =
        high_half_of(radius + rounding) << 16 | high_half_of((along.high - along.low) / 2 + rounding);
    for (size_t k = 0; k < 3; k++) column[(LUAR_ROW_CENTER + k) * stride] = (float)center.axis[k];
    memcpy(&column[LUAR_ROW_AXIS * stride], &packed, sizeof packed);
    memcpy(&column[LUAR_ROW_SIZES * stride], &sizes, sizeof sizes);
}

static bool fill_leaves(void *context, size_t index, int worker) {
    (void)worker;
    const luar_tube_set *set = context;
    const luar_bvh *bvh = &set->bvh;
    for (size_t i = index * NODES_A_JOB; i < (index + 1) * NODES_A_JOB && i < bvh->node_count; i++)
        for (uint32_t slot = 0; slot < bvh->nodes[i].count; slot++) {
            size_t first = bvh->nodes[i].child[slot], size = bvh->nodes[i].leaf_size[slot];
            for (size_t ahead = first + size; ahead < first + 2 * size && ahead < bvh->item_count; ahead++)
                __builtin_prefetch(set->points[bvh->order[ahead] + 1]);
            for (size_t place = 0; place < size; place++) {
                piece p = piece_at(set, bvh->order[first + place]);
                put_cylinder(&p, set->leaves + LUAR_TUBE_LEAF_ROWS * first + place, size);
            }
        }
    return true;
}

static bool allocate_leaves(luar_tube_set *set, size_t segment_count, luar_error *error) {
    size_t words = LUAR_TUBE_LEAF_ROWS * segment_count;
    set->leaves = luar_allocate(words, sizeof *set->leaves);
    if (!set->leaves) return luar_out_of_memory(error);
    memset(set->leaves + words, 0, LUAR_ALIGNMENT); /* the last leaf's loads run on into this */
    return true;
}

bool luar_tube_set_prepare(luar_tube_set *set, luar_effort effort, luar_error *error) {
    if (set->leaves) return true;
    return (set->bvh.nodes || build_bvh(set, effort, error)) &&
           allocate_leaves(set, set->bvh.item_count, error) &&
           luar_run_jobs(fill_leaves, set, set->bvh.node_count / NODES_A_JOB + 1, effort.threads);
}

static luar_float4 rounded_corner(luar_vec3 p) { return (luar_float4){(float)p.x, (float)p.y, (float)p.z}; }

static void fit_leaves(const void *context, const luar_bvh_leaf *leaves, size_t count) {
    const luar_tube_set *set = context;
    for (const luar_bvh_leaf *leaf = leaves; leaf < leaves + count; leaf++) {
        luar_box box = box_empty();
        for (size_t first = leaf->first, place = 0; place < leaf->size; place++) {
            piece p = piece_at(set, set->bvh.order[first + place]);
            put_cylinder(&p, set->leaves + LUAR_TUBE_LEAF_ROWS * first + place, leaf->size);
            box = box_union(box, box_of(&p));
        }
        luar_fit_leaf(leaf, (luar_box4){rounded_corner(box.min), rounded_corner(box.max)});
    }
}

bool luar_tube_set_refit(luar_tube_set *set, const luar_tube_set *from, int threads, luar_error *error) {
    if (!allocate_leaves(set, from->bvh.item_count, error) ||
        !luar_bvh_refit(&set->bvh, &from->bvh, fit_leaves, set, threads, error))
        return false;
    if (!luar_bvh_is_worn(&set->bvh, luar_bvh_build_price(set->bvh.item_count))) return true;
    luar_bvh_free(&set->bvh);
    luar_free(set->leaves);
    set->leaves = NULL;
    return true;
}

typedef struct overlap_query {
    const luar_tube_set *set;
    uint32_t segment;
    piece own;
} overlap_query;

static bool separates(luar_vec3 direction, const piece *a, const piece *b) {
    double length = vec3_length(direction);
    if (length == 0) return false;
    direction = vec3_scale(direction, 1 / length);
    extent first = extent_of(a, direction), second = extent_of(b, direction);
    return first.high < second.low || second.high < first.low;
}

static bool is_neighbour_or_apart(void *context, uint32_t segment) {
    const overlap_query *q = context;
    if (segment + 1 >= q->segment && segment <= q->segment + 1) return true;
    piece other = piece_at(q->set, segment);
    luar_vec3 axis = q->own.segment.axis,
              offset = vec3_sub(other.segment.ends[0].center, q->own.segment.ends[0].center);
    return separates(axis, &q->own, &other) ||
           separates(vec3_along(offset, axis, -vec3_dot(offset, axis)), &q->own, &other) ||
           separates(vec3_cross(axis, other.segment.axis), &q->own, &other);
}

static bool mark_overlaps(void *context, size_t index, int worker) {
    (void)worker;
    const luar_tube_set *set = context;
    for (size_t i = index * ITEMS_A_JOB; i < (index + 1) * ITEMS_A_JOB && i < set->bvh.item_count; i++) {
        overlap_query q = {set, set->bvh.order[i], piece_at(set, set->bvh.order[i])};
        set->overlaps[q.segment] = !luar_bvh_query(&set->bvh, box_of(&q.own), is_neighbour_or_apart, &q);
    }
    return !luar_is_stopping();
}

bool luar_tube_set_find_overlaps(luar_tube_set *set, luar_effort effort, luar_error *error) {
    if (set->overlaps) return true;
    set->overlaps = luar_allocate_zeroed(set->point_count, sizeof *set->overlaps);
    if (!set->overlaps) return luar_out_of_memory(error);
    if (!luar_run_jobs(mark_overlaps, set, set->bvh.item_count / ITEMS_A_JOB + 1, effort.threads)) {
        luar_free(set->overlaps);
        set->overlaps = NULL;
        return luar_check_stop(error) && luar_out_of_memory(error);
    }
    set->has_overlaps = memchr(set->overlaps, true, set->point_count) != NULL;
    return true;
}

typedef struct point_query {
    const luar_tube_set *set;
    uint32_t ignored;
    luar_vec3 p;
    double depth;
} point_query;

static bool lacks_point(void *context, uint32_t segment) {
    const point_query *q = context;
    return segment == q->ignored || !(segment_implicit(q->set, segment, q->p).value < -q->depth);
}

bool luar_tube_set_hides(const luar_tube_set *set, uint32_t segment, luar_vec3 p, double depth) {
    return !luar_bvh_query(&set->bvh, (luar_box){p, p}, lacks_point, &(point_query){set, segment, p, depth});
}

bool luar_tube_set_contains(const luar_tube_set *set, luar_vec3 p) {
    return luar_tube_set_hides(set, UINT32_MAX, vec3_sub(p, set->center), -DBL_MIN);
}
