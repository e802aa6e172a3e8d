#include "render/film/hits.h"

INLINE vfloat distance_to_hit(const luar_worker *w, int vector) {
    return vselect(ray_hit(&w->wave.rays[vector]), w->hits[vector].distance, LUAR_SKY_DISTANCE);
}

/* Each four lanes are neighbours in the picture. */
INLINE vmask is_flat(v3 normal, vmask hit) {
    normal = v3_keep(hit, normal);
    v3 across;
    for (int i = 0; i < 3; i++) across.axis[i] = vpermute(normal.axis[i], vlane_numbers() ^ 3);
    across = v3_sub(across, normal);
    return vless(v3_dot(across, across), 1e-8F * v3_dot(normal, normal));
}

INLINE vfloat object_hit(const luar_worker *w, int vector) {
    vmask hit = ray_hit(&w->wave.rays[vector]);
    if (!vany(hit)) return wide(0);
    vfloat row[4];
    fetch_rows(row, 1, &w->shared->world->tables.primitives.items->material, sizeof(luar_primitive),
               w->wave.rays[vector].primitive, hit);
    return vselect(hit, vto_float((vint)row[3] + 1), 0);
}

void record_first_hits(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++)
        w->sums[AOV_SLOTS / LANES + i] =
            (sums){v3_of(distance_to_hit(w, i), object_hit(w, i), 0),
                   vselect(is_flat(w->hits[i].normal, ray_hit(&w->wave.rays[i])), 1, 0)};
}

void record_further_hits(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++) {
        const path_state *path = &w->wave.paths[i];
        vmask lanes = ray_is_active(&w->wave.rays[i]) & ~is_diffused(path) &
                      vgreater(v3_largest(path->throughput), 0.5F);
        if (!vany(lanes)) continue;
        vfloat distance = distance_to_hit(w, i), object = object_hit(w, i);
        FOR_EACH_BIT (lane, vbits(lanes)) {
            uint32_t slot = (uint32_t)path->slot[lane] + AOV_SLOTS;
            sums *found = &w->sums[slot / LANES];
            found->radiance.z[slot % LANES] += distance[lane];
            if (found->transparency[slot % LANES] > 0) found->transparency[slot % LANES] = 1 + object[lane];
        }
    }
}
