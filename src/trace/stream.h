/* Rays that have drifted apart are known by number, and fetched into a vector wherever some have the same
 * thing to do. stream.simd.c takes long lists of them down a tree, and visits.simd.c brings those to leaves.
 * Short lists are left to strays.simd.c, stray_hits.simd.c and convoys.simd.c. */
#ifndef LUAR_STREAM_H
#define LUAR_STREAM_H
#include "trace/walk.h"

typedef struct stream {
    const walk *walk;
    stream_memory *memory;
    hit_record *hits;
} stream;

/* A list of numbers is followed by a vector of valid ones, which `left` rules out. */
INLINE ray fetch_rays(const stream *s, const uint32_t *numbers, int left) {
    const ray_record *records = s->memory->records;
    vrecord start = vload_records(records->origin, sizeof *records, numbers);
    vrecord way = vload_records(records->direction, sizeof *records, numbers);
    return (ray){v3_from_record(start), vselect(vfirst(left), start.w, INACTIVE), v3_from_record(way),
                 .transmittance = way.w};
}

/* Only an instance, or a mesh that blends its corners, needs the `whole` contact. */
INLINE void put_back(const stream *s, uint32_t number, const ray *r, const hit_record *c, unsigned lane,
                     bool whole) {
    s->memory->records[number].t_max = r->t_max[lane];
    s->memory->records[number].primitive = r->primitive[lane];
    if (s->walk->shadows) return;
    if (whole)
        copy_lane(&s->hits[number / LANES], number % LANES, c, lane, sizeof *c);
    else
        copy_lane(&s->hits[number / LANES], number % LANES, c, lane, offsetof(hit_record, u));
}

/* Rules out rays that pass by a ball, or by a tube through its centre. A tube of zeros rules out none. */
INLINE vmask comes_near(const ray *r, vrecord ball, vrecord tube) {
    v3 to_center = v3_sub(v3_from_record(ball), r->origin),
       across = v3_cross(r->direction, v3_from_record(tube));
    vfloat middle = v3_dot(to_center, r->direction), slack = 2 * hit_margin(r, vabs(middle), ball.w);
    v3 nearest = v3_sub(v3_scale(r->direction, middle), to_center);
    vfloat reach = ball.w + slack, aside = vmax(vabs(v3_dot(nearest, across)) - slack, 0);
    return ray_is_active(r) & vless_equal(v3_dot(nearest, nearest), reach * reach) &
           vless_equal(aside * aside, tube.w * tube.w * v3_dot(across, across));
}

void visit_leaf(const stream *s, int32_t link, uint32_t *list, int count)
    KERNEL(visit_leaf); /* spoils the list */

/* Gives false if the rays must visit the instance by themselves. */
bool join_convoy(const stream *s, int32_t number, const uint32_t *list, int count) KERNEL(join_convoy);
void send_convoys(const stream *s) KERNEL(send_convoys);

void add_strays(const stream *s, int32_t link, const uint32_t *list, int count) KERNEL(add_strays);
void finish_strays(const stream *s) KERNEL(finish_strays);
#endif
