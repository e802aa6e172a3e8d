/* Stream traversal, for incoherent rays. Rays are known by index, and gathered into a vector wherever several
 * need the same work. stream.simd.c takes long lists of them down a BVH, and stream_leaves.simd.c intersects
 * those with leaves. Short lists go to single_rays.simd.c and instance_queues.simd.c. */
#ifndef LUAR_TRAVERSAL_STREAM_H
#define LUAR_TRAVERSAL_STREAM_H
#include "trace/context.h"

typedef struct stream {
    const trace_context *ctx;
    stream_memory *memory;
    hit_record *hits;
} stream;

/* A list of numbers is followed by a vector of valid ones, which `left` rules out. */
INLINE ray fetch_rays(const stream *s, const uint32_t *numbers, int left) {
    vrecord start, way;
    vload_record_pairs((const float(*)[8])s->memory->records, numbers, &start, &way);
    return (ray){v3_from_record(start), vselect(vfirst(left), start.w, INACTIVE), v3_from_record(way),
                 .transmittance = way.w};
}

/* Only an instance, or a mesh with vertex attributes, needs the `whole` hit record. */
INLINE void store_lane(const stream *s, uint32_t number, const ray *r, const hit_record *hit, unsigned lane,
                       bool whole) {
    s->memory->records[number].t_max = r->t_max[lane];
    s->memory->records[number].primitive = r->primitive[lane];
    if (s->ctx->shadows) return;
    if (whole)
        copy_lane(&s->hits[number / LANES], number % LANES, hit, lane, sizeof *hit);
    else
        copy_lane(&s->hits[number / LANES], number % LANES, hit, lane, offsetof(hit_record, u));
}

/* Culls rays that miss a bounding sphere, or a bounding cylinder through its centre. A cylinder of zeros
 * culls none. */
INLINE vmask may_hit_bounds(const ray *r, vrecord sphere, vrecord cylinder) {
    v3 to_center = v3_sub(v3_from_record(sphere), r->origin),
       across = v3_cross(r->direction, v3_from_record(cylinder));
    vfloat middle = v3_dot(to_center, r->direction), slack = 2 * hit_margin(r, vabs(middle), sphere.w);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center);
    vfloat reach = sphere.w + slack, aside = vmax(vabs(v3_dot(nearest, across)) - slack, 0);
    return ray_is_active(r) & vless_equal(v3_dot(nearest, nearest), reach * reach) &
           vless_equal(aside * aside, cylinder.w * cylinder.w * v3_dot(across, across));
}

void visit_leaf(const stream *s, int32_t link, uint32_t *list, int count)
    KERNEL(visit_leaf); /* overwrites the list */

/* Returns false if the rays cannot be queued, and must traverse the instance now. */
bool enqueue_for_instance(const stream *s, int32_t number, const uint32_t *list, int count)
    KERNEL(enqueue_for_instance);
void flush_instance_queues(const stream *s) KERNEL(flush_instance_queues);

void add_single_rays(const stream *s, int32_t link, const uint32_t *list, int count) KERNEL(add_single_rays);
void finish_single_rays(const stream *s) KERNEL(finish_single_rays);
#endif
