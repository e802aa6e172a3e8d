/* A stream's list of rays against one leaf. */
#include "trace/stream.h"

enum { FEW = 8 }; /* vectors at a time, whose copies stay in the nearest cache */

__attribute__((noinline)) static void visit_instance(const stream *s, int32_t primitive, const uint32_t *list,
                                                     int count) {
    tracer *t = s->walk->tracer;
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        t->gathered[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        t->listed[i] = (uint16_t)i;
    }
    hit_instance(s->walk, primitive, t->gathered, t->gathered_hits, t->listed, vectors);
    for (int i = 0; i < vectors; i++, list += LANES) {
        ray before = fetch_rays(s, list, count - i * LANES);
        /* The lanes past the list's end name rays too, which may just have changed. */
        FOR_EACH_BIT (lane, vbits(ray_is_active(&before) & changes(&before, &t->gathered[i])))
            put_back(s, list[lane], &t->gathered[i], &t->gathered_hits[i], lane, true);
    }
}

/* Drops the rays that pass well clear of a thin primitive, and gives how many are left. */
static int sift(const stream *s, const luar_primitive *primitive, uint32_t *list, int count) {
    vrecord ball = vrecord_from(primitive->center), tube = vrecord_from(primitive->axis);
    int kept = 0;
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i);
        vmask near = comes_near(&r, ball, tube);
        vstore(&list[kept], vpack(vload(&list[i]), near));
        kept += vcount(near);
    }
    return kept;
}

INLINE void visit_with_few(const stream *s, int32_t link, const uint32_t *list, int count) {
    const walk *w = s->walk;
    hit_record *found = w->tracer->leaf_hits;
    ray rays[FEW], before[FEW];
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        rays[i] = fetch_rays(s, &list[(size_t)i * LANES], count - i * LANES);
        before[i].t_max = rays[i].t_max;
        before[i].primitive = rays[i].primitive;
    }
    FOR_EACH_BIT (i, hit_leaf(w, link, rays, found, (1U << vectors) - 1))
        FOR_EACH_BIT (lane, vbits(changes(&before[i], &rays[i])))
            put_back(s, list[i * LANES + lane], &rays[i], &found[i], lane, w->tree->is_blended);
}

void visit_leaf(const stream *s, int32_t link, uint32_t *list, int count) {
    const walk *w = s->walk;
    if (is_instance(w, target_of(link))) {
        int32_t primitive = (int32_t)target_of(link);
        if (!join_convoy(s, primitive, list, count)) visit_instance(s, primitive, list, count);
        return;
    }
    if (count > LANES && w->tree->kind == LUAR_TREE_PRIMITIVES && w->primitives[target_of(link)].girth > 0)
        count = sift(s, &w->primitives[target_of(link)], list, count);
    for (int i = 0; i < count; i += FEW * LANES)
        visit_with_few(s, link, &list[i], count - i < FEW * LANES ? count - i : FEW * LANES);
}
