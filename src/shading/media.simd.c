/* What lies on each side of a glass surface. Rays keep no stack of the media that they have entered; the
 * solids are asked instead. So faces may coincide, the eye may be anywhere, and one mistake spoils
 * no more. */
#include "shading/surface.h"
#include "trace/context.h"
#include "trace/region.h"

typedef struct search {
    const luar_world *world;
    probe probe;
    vint known; /* a rank that need not be asked */
    vint best;  /* the highest rank that holds the point */
} search;

INLINE const luar_solid *solid_ranked(const luar_world *world, int32_t rank) {
    return &world->tables.solids.items[world->solids_by_rank.items[rank]];
}

INLINE vmask in_box(v3 p, v3 min, v3 max, vmask lanes) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        lanes &= vgreater_equal(p.axis[i], min.axis[i]) & vless_equal(p.axis[i], max.axis[i]);
    return lanes;
}

INLINE void ask_solid(search *s, int32_t rank, vmask lanes) {
    lanes &= vint_less(s->best, rank) & ~vint_equal(s->known, rank);
    if (!vany(lanes)) return;
    s->best = vint_select(in_region(solid_ranked(s->world, rank)->region, &s->probe, lanes), rank, s->best);
}

static void search_node(search *s, const luar_bvh_node *node, unsigned lanes) {
    const luar_bvh *media = &s->world->media;
    for (unsigned child = 0; child < node->count; child++) {
        vmask inside = in_box(s->probe.point, one_corner(node->min, child), one_corner(node->max, child),
                              vmask_of(lanes));
        if (!vany(inside)) continue;
        if (node->leaf_size[child])
            ask_solid(s, (int32_t)media->order[node->child[child]], inside);
        else
            search_node(s, &media->nodes[node->child[child]], vbits(inside));
    }
}

/* `own` is known to hold the point in the `within` lanes, and known not to in the others. */
INLINE search search_at(const chunk *c, v3 point, vint own, vmask within) {
    return (search){c->world, {point, wide(0), c->machine}, own, vint_select(within, own, LUAR_NONE)};
}

INLINE void ask_neighbour(search *near, search *far, vint ranks, vmask lanes) {
    const luar_solid *solids = near->world->tables.solids.items;
    vint numbers = vint_gather(near->world->solids_by_rank.items, ranks);
    v3 min = v3_from_record(vfetch(solids->box.min, sizeof *solids, numbers)),
       max = v3_from_record(vfetch(solids->box.max, sizeof *solids, numbers));
    vmask holds_near = in_box(near->probe.point, min, max, lanes),
          holds_far = in_box(far->probe.point, min, max, lanes);
    for (vmask rest = holds_near | holds_far; vany(rest);) {
        int32_t rank = 0;
        vmask alike = take_matching_lanes(&rest, ranks, &rank);
        ask_solid(near, rank, alike & holds_near);
        ask_solid(far, rank, alike & holds_far);
    }
}

/* Both points are `margin` from a face of the solid that `numbers` gives. */
INLINE void search_sides(search *near, search *far, vint numbers, vfloat margin, vmask lanes) {
    const luar_solid *solids = near->world->tables.solids.items;
    vrecord own = vfetch(&solids->leeway, sizeof *solids, numbers);
    vmask listed = lanes & vless(2 * margin, own.x), rest = listed;
    for (int i = 0; vany(rest &= vint_less(i, (vint)own.y)); i++) {
        vint ranks =
            vint_gather(&solids->neighbours[i], numbers * (int32_t)(sizeof *solids / sizeof(int32_t)));
        ask_neighbour(near, far, vint_select(rest, ranks, 0), rest);
    }
    if (!vany(lanes &= ~listed)) return;
    search_node(near, near->world->media.nodes, vbits(lanes));
    search_node(far, far->world->media.nodes, vbits(lanes));
}

typedef struct medium {
    v3 absorption;
    vfloat ior, dispersion;
} medium;

/* A surface's own material has had its functions run, and so comes from the surface. */
static medium medium_of(const luar_world *world, vint ranks, vmask lanes, const surface *s) {
    medium m = {.ior = wide(1)};
    for (vmask rest = lanes & ~vint_equal(ranks, LUAR_NONE); vany(rest);) {
        int32_t rank = 0;
        vmask alike = take_matching_lanes(&rest, ranks, &rank);
        int32_t material = solid_ranked(world, rank)->material;
        const float *values = world->tables.materials.items[material].values;
        m.absorption = v3_select(alike, v3_from(&values[LUAR_ABSORPTION]), m.absorption);
        m.ior = vselect(alike, values[LUAR_IOR], m.ior);
        m.dispersion = vselect(alike, values[LUAR_DISPERSION], m.dispersion);
        if (!s) continue;
        alike &= vint_equal(s->material, material);
        m.absorption = v3_select(alike, s->absorption, m.absorption);
        m.ior = vselect(alike, s->ior, m.ior);
        m.dispersion = vselect(alike, s->dispersion, m.dispersion);
    }
    return m;
}

void absorption_at(const chunk *c, const v3 *point, v3 *absorption) {
    search s = search_at(c, *point, wide_int(LUAR_NONE), no_lanes());
    search_node(&s, c->world->media.nodes, ALL_LANES);
    *absorption = medium_of(c->world, s.best, ~no_lanes(), NULL).absorption;
}

void settle_glass(const chunk *c, surface *s) {
    vmask glass = is_kind(s, LUAR_GLASS), solid = glass & ~vint_equal(s->solid, LUAR_NONE),
          outside = vgreater(s->at.side, 0);
    s->thin = glass & ~solid;
    /* NFF's surfaces enclose nothing, and are entered from the front. */
    s->eta = vselect(outside | s->thin, s->ior, 1 / s->ior);
    s->beyond = s->at.path_state.absorption;
    if (!vany(solid)) return;
    vint numbers = vint_select(solid, s->solid, s->solid[first_lane(solid)]);
    vint own = vint_gather(c->world->solid_ranks.items, numbers);
    search before = search_at(c, v3_along(s->at.position, s->at.normal, s->at.margin), own, ~outside);
    search behind = search_at(c, v3_along(s->at.position, s->at.normal, -s->at.margin), own, outside);
    search_sides(&before, &behind, numbers, s->at.margin, solid);
    medium near = medium_of(c->world, before.best, solid, s),
           far = medium_of(c->world, behind.best, solid, s);
    vmask hidden = solid & vint_equal(before.best, behind.best);
    s->opacity = vselect(hidden, 0, s->opacity);
    s->eta = vselect(solid, far.ior / near.ior, s->eta);
    s->dispersion = vselect(solid, far.dispersion / far.ior - near.dispersion / near.ior, s->dispersion);
    s->beyond = v3_select(solid, far.absorption, s->beyond);
}
