/* In a forest, a stream brings only a few rays to each tree. But the trees are copies, so those rays are
 * saved up, each in its own copy's coordinates, and go through the shared tree together. */
#include "trace/instance.h"
#include "trace/stream.h"

static void bring_back_lanes(const stream *s, const ray *local, const ticket *held, const hit_record *found) {
    const walk *w = s->walk;
    hit_record *c = w->tracer->leaf_hits;
    uint32_t numbers[LANES];
    vint_store(numbers, held->number);
    for (vmask rest = ray_hit(local); vany(rest);) {
        int32_t primitive = 0;
        vmask lanes = take_matching_lanes(&rest, held->primitive, &primitive);
        ray before = fetch_rays(s, numbers, LANES),
            r = before; /* again, since a ray may be in several lanes */
        bring_back(w, primitive, &r, c, lanes, local, found, held->stretch);
        FOR_EACH_BIT (lane, vbits(changes(&before, &r))) put_back(s, numbers[lane], &r, c, lane, true);
    }
}

static void send(const stream *s, convoy *v) {
    const walk *w = s->walk;
    int vectors = vectors_for(v->count);
    vmask used = vfirst(v->count - (vectors - 1) * LANES);
    ray *last = &v->rays[vectors - 1];
    last->t_max = vselect(used, last->t_max, INACTIVE);
    walk inner = walk_within(w, v->leader);
    walk_tree(&inner, v->rays, w->tracer->local_hits, vectors);
    for (int i = 0; i < vectors; i++) {
        if (!w->shadows)
            bring_back_lanes(s, &v->rays[i], &v->tickets[i], &w->tracer->local_hits[i]);
        else
            FOR_EACH_BIT (lane, vbits(vfirst(v->count - i * LANES) & ~ray_is_active(&v->rays[i])))
                s->memory->records[v->tickets[i].number[lane]].t_max = INACTIVE;
    }
    v->count = 0;
}

/* What copies have in common. Water has nothing. */
INLINE const void *original_of(const luar_primitive *primitive) {
    const luar_tree *tree = &primitive->instance->tree;
    return tree->kind == LUAR_TREE_FIELD ? (const void *)tree->field : tree->nodes;
}

/* The one for the instance's tree, or else the shortest, which is sent off first. */
static convoy *convoy_for(const stream *s, const luar_primitive *primitive) {
    convoy *all = s->walk->tracer->convoys, *shortest = all;
    for (convoy *v = all; v < all + CONVOYS; v++) {
        if (v->count > 0 && original_of(v->leader) == original_of(primitive)) return v;
        if (v->count < shortest->count) shortest = v;
    }
    if (shortest->count > 0) send(s, shortest);
    shortest->leader = primitive;
    return shortest;
}

bool join_convoy(const stream *s, int32_t number, const uint32_t *list, int count) {
    const luar_primitive *primitive = &s->walk->primitives[number];
    const luar_instance *instance = primitive->instance;
    /* Within the tree, nothing may depend on which copy it is. */
    if (count > CONVOY / 4 || !original_of(primitive) || instance->clip || instance->tree.merged ||
        primitive->flags & LUAR_CLEAR)
        return false;
    convoy *v = convoy_for(s, primitive);
    for (int i = 0; i < count; i += LANES) {
        ray r = fetch_rays(s, &list[i], count - i), local;
        ticket held = {vint_load(&list[i]), wide_int(number), take_in(s->walk, instance, &r, &local)};
        lane_move move = plan_append(&v->count, ray_is_active(&r));
        APPEND_LANES(&move, v->rays, &local);
        APPEND_LANES(&move, v->tickets, &held);
    }
    if (v->count > CONVOY - CONVOY / 4) send(s, v);
    return true;
}

void send_convoys(const stream *s) {
    convoy *all = s->walk->tracer->convoys;
    for (convoy *v = all; v < all + CONVOYS; v++)
        if (v->count > 0) send(s, v);
}
