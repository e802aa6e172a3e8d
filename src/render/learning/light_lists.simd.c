/* A light is chosen from the region's list, or else by the light BVH or, rarely, from all clusters alike. */
#include "render/learning/region_lookup.h"

/* Of the rest. It finds the lights that far brighter ones, which are hidden, would leave unsampled. */
#define UNIFORM_CHANCE 0.25F

typedef union light_lists {
    struct {
        vint clusters[LUAR_LISTED_LIGHTS];
        vfloat chances[LUAR_LISTED_LIGHTS];
    };
    vfloat fields[2 * LUAR_LISTED_LIGHTS];
} light_lists;

INLINE receiver receiver_of(vint context, v3 position) {
    receiver to = {.position = position};
    for (int i = 2; i >= 0; i--, context >>= NORMAL_BITS)
        to.normal.axis[i] =
            vto_float((context & ((1 << NORMAL_BITS) - 1)) - NORMAL_STEPS) * (1.0F / NORMAL_STEPS);
    return to;
}

/* A pose of a moving scene may have other clusters than were trained on. */
INLINE bool has_lists(const luar_render_shared *shared) {
    const luar_learning *learning = shared->learning;
    return learning && learning->uses_light_lists &&
           learning->cluster_hash == shared->emitters.bvh.cluster_hash;
}

/* Gives the chance of choosing from the list. */
INLINE vfloat fetch_lists(const luar_learning *learning, vint context, vmask lanes, light_lists *lists) {
    vint region = (context >> 3 * NORMAL_BITS) - 1;
    vfloat listed = wide(0);
    if (vany(lanes &= ~vint_equal(region, LUAR_NONE)))
        fetch_rows(lists->fields, LUAR_LISTED_LIGHTS / 2, learning->regions.light_lists,
                   sizeof(luar_light_list), region, lanes);
    else
        *lists = (light_lists){0};
    for (int i = 0; i < LUAR_LISTED_LIGHTS; i++)
        listed += lists->chances[i] = vselect(lanes, lists->chances[i], 0);
    return listed;
}

INLINE void mix_chances(const luar_render_shared *shared, const light_lists *lists, vfloat listed,
                        light_choice *choice) {

    vfloat chance = (1 - listed) * ((1 - UNIFORM_CHANCE) * choice->cluster_chance +
                                    UNIFORM_CHANCE / (float)shared->emitters.bvh.clusters.count);
    for (int i = 0; i < LUAR_LISTED_LIGHTS; i++)
        chance += vselect(vint_equal(lists->clusters[i], choice->cluster), lists->chances[i], 0);
    choice->cluster_chance = chance;
}

/* LUAR_NONE leaves it to the BVH. */
INLINE vint choose_cluster(const luar_render_shared *shared, const light_lists *lists, vfloat listed,
                           vfloat *u) {
    vint cluster = wide_int(LUAR_NONE);
    vfloat below = wide(0), start = listed, width = 1 - listed;
    for (int i = 0; i < LUAR_LISTED_LIGHTS; below += lists->chances[i++]) {
        vmask chosen = vgreater_equal(*u, below) & vless(*u, below + lists->chances[i]);
        cluster = vint_select(chosen, lists->clusters[i], cluster);
        start = vselect(chosen, below, start);
        width = vselect(chosen, lists->chances[i], width);
    }
    *u = vclamp((*u - start) / width, 0, JUST_UNDER_ONE);
    vmask unlisted = vint_equal(cluster, LUAR_NONE);
    vfloat rest = *u;
    vmask alike = unlisted & choose_and_remap(&rest, wide(UNIFORM_CHANCE));
    const luar_light_bvh *bvh = &shared->emitters.bvh;
    vfloat place = vmin(rest * (float)bvh->clusters.count, (float)bvh->clusters.count * JUST_UNDER_ONE);
    *u = vselect(alike, place - vfloor(place), vselect(unlisted, rest, *u));
    return vany(alike)
               ? vint_select(alike, vint_gather(bvh->clusters.items, vint_select(alike, vtruncate(place), 0)),
                             cluster)
               : cluster;
}

void choose_light(const luar_worker *w, const vint *context, const v3 *from, unsigned lanes, vfloat *u,
                  light_choice *choice) {
    const luar_render_shared *shared = w->shared;
    receiver to = receiver_of(*context, *from);
    if (!has_lists(shared)) {
        choice->cluster = wide_int(LUAR_NONE);
        choose_emitter(&shared->emitters, &to, lanes, u, choice);
        return;
    }
    light_lists lists;
    vfloat listed = fetch_lists(shared->learning, *context, vmask_of(lanes), &lists);
    choice->cluster = choose_cluster(shared, &lists, listed, u);
    choose_emitter(&shared->emitters, &to, lanes, u, choice);
    mix_chances(shared, &lists, listed, choice);
}

void find_light_chances(const luar_worker *w, const vint *context, const v3 *from, unsigned lanes,
                        light_choice *choice) {
    receiver to = receiver_of(*context, *from);
    find_chances(&w->shared->emitters, &to, lanes, choice);
    if (!has_lists(w->shared)) return;
    light_lists lists;
    vfloat listed = fetch_lists(w->shared->learning, *context, vmask_of(lanes), &lists);
    mix_chances(w->shared, &lists, listed, choice);
}
