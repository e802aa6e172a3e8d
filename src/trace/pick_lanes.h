/* Moves picks into and out of the lanes of a vector. */
#ifndef LUAR_PICK_LANES_H
#define LUAR_PICK_LANES_H
#include "trace/context.h"
#include "trace/pick.h"

/* Lanes from `count` on are inactive. */
INLINE ray load_picks(const luar_pick *picks, int count) {
    vmask live = vfirst(count);
    vint lanes = vint_select(live, vlane_numbers(), 0); /* those past the end must hold numbers too */
    vrecord from = vfetch(picks->origin, sizeof *picks, lanes),
            along = vfetch(picks->direction, sizeof *picks, lanes);
    ray r = ray_along(v3_of(from.x, from.y, from.z), v3_of(along.x, along.y, along.z), live);
    r.t_max = vselect(live & vgreater(from.w, 0), from.w, INACTIVE);
    return r;
}

/* Writes what was found into LANES picks. */
INLINE void store_picks(luar_pick *picks, const ray *r, const hit_record *hit, vfloat margin) {
    vstore_records(picks->normal, sizeof *picks,
                   (vrecord){hit->normal.x, hit->normal.y, hit->normal.z, hit->distance});
    vstore_records(&picks->primitive, sizeof *picks,
                   (vrecord){(vfloat)r->primitive, (vfloat)hit->element, margin, margin});
}
#endif
