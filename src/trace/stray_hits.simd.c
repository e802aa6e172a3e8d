/* Strays against their leaves. A quick test drops most of the misses. Those that are left meet a triangle or
 * a cloud's ball in each lane, or visit a primitive with whatever company they have. */
#include "trace/leaf.h"
#include "trace/strays.h"
#include "trace/triangle.h"

/* Once a triangle is known, its place in the leaf replaces the distance above the ray's number. */
enum { PLACE_SHIFT = __builtin_ctz(WAVE) };

INLINE leaf_rows turned_rows(const walk *w, int32_t link, int first_axis) {
    return rows_of(w->tree->leaves + 9 * (size_t)target_of(link), size_of(link), first_axis);
}

INLINE void keep_pierced(const walk *w, const meeting *m, pairs *kept, int *count) {
    sights each = sights_of(m->ray.origin, m->ray.direction);
    vint sizes = vint_select(ray_is_active(&m->ray), m->links & SIZE_MASK, 0);
    int32_t links[LANES], axes[LANES];
    vint_store(links, m->links);
    vint_store(axes, each.first_axis);
    for (int slot = 0; slot < SLOTS; slot += LANES) {
        leaf_rows a = turned_rows(w, links[first_pair(slot)], axes[first_pair(slot)]);
        leaf_rows b = turned_rows(w, links[last_pair(slot)], axes[last_pair(slot)]);
        triangle t = each_triangle(&a, &b, (size_t)slot % 8);
        sights across = {.slope_x = spread(each.slope_x, slot),
                         .slope_y = spread(each.slope_y, slot),
                         .x = spread(each.x, slot),
                         .y = spread(each.y, slot)};
        vint places = (vlane_numbers() + slot) & 7;
        push_pairs(kept, count, spread_int(m->numbers, slot) | places << PLACE_SHIFT,
                   spread_int(m->links, slot),
                   vint_less(places, spread_int(sizes, slot)) & pierces(&across, &t));
    }
}

INLINE vmask may_hit(const walk *w, const meeting *m) {
    vint items = m->links >> SIZE_BITS;
    if (w->tree->kind == LUAR_TREE_BALLS)
        return pass_ball(&m->ray, ray_is_active(&m->ray), vfetch(w->tree->leaves, sizeof(float[4]), items))
            .crosses;
    return comes_near(&m->ray, vfetch(w->primitives->center, sizeof *w->primitives, items),
                      vfetch(w->primitives->axis, sizeof *w->primitives, items));
}

INLINE void hit_own_triangles(const walk *w, ray *r, hit_record *c, vmask lanes, vint links, vint places) {
    vint firsts = links >> SIZE_BITS, at = 9 * firsts + places;
    triangle t;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++, at += links & SIZE_MASK)
        t.corners[i / 3].axis[i % 3] = vgather(w->tree->leaves, at);
    vmask taken = hit_plane_of(w, r, c, lanes, normal_of(&t), t.corners[0], 0, firsts + places);
    if (w->shadows || !w->tree->is_blended) return;
    sights across = sights_of(r->origin, r->direction);
    weigh_corners(c, taken, &across, &t);
}

/* A ray may be in several lanes. Where another of them has changed it first, a lane must try again. */
static void hit_elements(const stream *s, const pairs *kept, int first) {
    const walk *w = s->walk;
    hit_record *c = w->tracer->leaf_hits;
    vmask rest = vfirst(kept->count - first);
    vint places = vint_select(rest, vint_load(&kept->rays[first]) >> PLACE_SHIFT, 0);
    while (vany(rest)) {
        meeting m = meet(s, kept, first);
        ray r = m.ray;
        if (w->tree->kind == LUAR_TREE_BALLS)
            hit_ball(w, &r, c, rest, vfetch(w->tree->leaves, sizeof(float[4]), m.links >> SIZE_BITS), 0,
                     m.links >> SIZE_BITS);
        else
            hit_own_triangles(w, &r, c, rest, m.links, places);
        unsigned again = 0;
        FOR_EACH_BIT (lane, vbits(changes(&m.ray, &r))) {
            const ray_record *now = &s->memory->records[m.numbers[lane]];
            if (now->t_max == m.ray.t_max[lane] && now->primitive == m.ray.primitive[lane])
                put_back(s, (uint32_t)m.numbers[lane], &r, c, lane, w->tree->is_blended);
            else
                again |= 1U << lane;
        }
        rest = vmask_of(again);
    }
}

static void visit_primitives(const stream *s, const pairs *kept, int first) {
    vint links = vint_load(&kept->links[first]);
    for (vmask rest = vfirst(kept->count - first); vany(rest);) {
        int32_t link = 0;
        vmask alike = take_matching_lanes(&rest, links, &link);
        uint32_t list[LANES];
        vint_store(list, (vint)vpack(vload(&kept->rays[first]), alike) & NUMBER_MASK);
        visit_leaf(s, link, list, vcount(alike));
    }
}

void hit_stray_leaves(const stream *s) {
    const walk *w = s->walk;
    pairs *leaves = &s->memory->at_leaves, *kept = &s->memory->kept;
    bool has_primitives = w->tree->kind == LUAR_TREE_PRIMITIVES;
    if (!has_primitives) prefetch_pairs(w, leaves, 0);
    int count = 0;
    for (int i = 0; i < leaves->count; i += LANES) {
        meeting m = meet(s, leaves, i);
        if (w->tree->kind == LUAR_TREE_TRIANGLES)
            keep_pierced(w, &m, kept, &count);
        else
            push_pairs(kept, &count, m.numbers, m.links, may_hit(w, &m));
    }
    leaves->count = 0;
    kept->count = count;
    for (int i = 0; has_primitives && i < count; i++) prefetch_link(w, kept->links[i]);
    for (int i = 0; i < count; i += LANES) (has_primitives ? visit_primitives : hit_elements)(s, kept, i);
}
