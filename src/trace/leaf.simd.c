/* Several vectors of rays against one leaf. An intersector is a long chain of steps, each waiting for the
 * last. Taking all the vectors through one part of it before the next lets the processor overlap them. */
#include "trace/leaf.h"

static unsigned hit_quadrics(const walk *w, ray *rays, hit_record *hits, unsigned vectors, int32_t item) {
    const luar_primitive *primitive = &w->primitives[item];
    approach approaches[MOST_IN_A_VISIT];
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors) {
        approaches[i] = approach_quadric(&rays[i], ray_is_active(&rays[i]), &primitive->patch->quadric);
        crossing |= (unsigned)vany(approaches[i].crosses) << i;
    }
    FOR_EACH_BIT (i, crossing) cross_quadric(w, &rays[i], &hits[i], &approaches[i], primitive, item);
    return crossing;
}

static unsigned hit_rods(const walk *w, ray *rays, hit_record *hits, unsigned vectors, int32_t item) {
    const luar_primitive *rod = &w->primitives[item];
    sidelong transmittance[MOST_IN_A_VISIT];
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors) {
        transmittance[i] = pass_rod(&rays[i], ray_is_active(&rays[i]), rod);
        crossing |= (unsigned)vany(transmittance[i].crosses) << i;
    }
    FOR_EACH_BIT (i, crossing) cross_rod(w, &rays[i], &hits[i], &transmittance[i], rod, item);
    return crossing;
}

static unsigned hit_balls(const walk *w, ray *rays, hit_record *hits, unsigned vectors, int32_t item) {
    vrecord ball = ball_of(w, item);
    unsigned crossing = 0;
    FOR_EACH_BIT (i, vectors)
        crossing |= (unsigned)vany(pass_ball(&rays[i], ray_is_active(&rays[i]), ball).crosses) << i;
    FOR_EACH_BIT (i, crossing)
        hit_ball(w, &rays[i], &hits[i], ray_is_active(&rays[i]), ball, item, wide_int(item));
    return crossing;
}

unsigned hit_leaf(const walk *w, int32_t link, ray *rays, hit_record *hits, unsigned vectors) {
    int32_t item = (int32_t)target_of(link);
    luar_primitive_kind kind = leaf_kind(w, item);
    if (kind == LUAR_TRIANGLE) return hit_triangles(w, link, rays, hits, vectors);
    if (kind == LUAR_BALL && !w->owner && w->primitives[item].flags & LUAR_ANCHORED)
        return hit_anchored_ball(w, link, rays, hits, vectors);
    if (kind == LUAR_BALL) return hit_balls(w, rays, hits, vectors, item);
    if (kind == LUAR_QUADRIC) return hit_quadrics(w, rays, hits, vectors, item);
    if (kind == LUAR_ROD) return hit_rods(w, rays, hits, vectors, item);
    if (kind == LUAR_STACK) return hit_stack(w, link, rays, hits, vectors);
    if (kind == LUAR_INSTANCE) {
        uint16_t listed[MOST_IN_A_VISIT] = {0};
        int count = 0;
        FOR_EACH_BIT (i, vectors) listed[count++] = (uint16_t)i;
        hit_instance(w, item, rays, hits, listed, count);
        return vectors;
    }
    unsigned changed = 0;
    FOR_EACH_BIT (i, vectors) {
        ray before = rays[i];
        hit_primitive(w, &rays[i], &hits[i], ray_is_active(&rays[i]), item);
        changed |= (unsigned)vany(changes(&before, &rays[i])) << i;
    }
    return changed;
}
