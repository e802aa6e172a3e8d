/* What lies on each side of a glass surface. Rays keep no stack of the media that they have entered; the
 * solids are asked instead. So faces may coincide, the eye may be anywhere, and one mistake spoils no more.
 */
#include "shading/surface.h"
#include "trace/region.h"
#include "trace/walk.h"

typedef struct search {
    const luar_world *world;
    probe probe;
    vint known; /* a rank that need not be asked */
    vint best;  /* the highest rank that holds the point */
} search;

static void search_node(search *s, const luar_bvh_node *node, unsigned lanes) {
    const luar_bvh *media = &s->world->media;
    for (unsigned child = 0; child < node->count; child++) {
        vmask inside = vmask_of(lanes);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            inside &= vgreater_equal(s->probe.point.axis[i], node->min[i][child]) &
                      vless_equal(s->probe.point.axis[i], node->max[i][child]);
        if (!vany(inside)) continue;
        if (!node->leaf_size[child]) {
            search_node(s, &media->nodes[node->child[child]], vbits(inside));
            continue;
        }
        int32_t rank = (int32_t)media->order[node->child[child]];
        inside &= vint_less(s->best, rank) & ~vint_equal(s->known, rank);
        const luar_solid *solid = &s->world->tables.solids.items[s->world->solids_by_rank.items[rank]];
        if (vany(inside)) s->best = vint_select(in_region(solid->region, &s->probe, inside), rank, s->best);
    }
}

/* `own` is known to hold the point in the `within` lanes, and known not to in the others. */
INLINE vint rank_at(const chunk *c, v3 point, vmask lanes, vint own, vmask within) {
    search s = {c->world, {point, wide(0), c->machine}, own, vint_select(within, own, LUAR_NONE)};
    search_node(&s, c->world->media.nodes, vbits(lanes));
    return s.best;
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
        vmask alike = take_alike(&rest, ranks, &rank);
        int32_t material = world->tables.solids.items[world->solids_by_rank.items[rank]].material;
        const float *values = world->tables.finishes.items[material].values;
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
    vmask all = ~no_lanes();
    *absorption =
        medium_of(c->world, rank_at(c, *point, all, wide_int(LUAR_NONE), no_lanes()), all, NULL).absorption;
}

void settle_glass(const chunk *c, surface *s) {
    vmask glass = is_kind(s, LUAR_GLASS), solid = glass & ~vint_equal(s->solid, LUAR_NONE),
          outside = vgreater(s->at.side, 0);
    s->thin = glass & ~solid;
    /* NFF's surfaces enclose nothing, and are entered from the front. */
    s->eta = vselect(outside | s->thin, s->ior, 1 / s->ior);
    s->beyond = s->at.trail.absorption;
    if (!vany(solid)) return;
    vint own =
        vint_gather(c->world->solid_ranks.items, vint_select(solid, s->solid, s->solid[first_lane(solid)]));
    vint near_rank = rank_at(c, v3_along(s->at.position, s->at.normal, s->at.margin), solid, own, ~outside);
    vint far_rank = rank_at(c, v3_along(s->at.position, s->at.normal, -s->at.margin), solid, own, outside);
    medium near = medium_of(c->world, near_rank, solid, s), far = medium_of(c->world, far_rank, solid, s);
    vmask hidden = solid & vint_equal(near_rank, far_rank);
    s->opacity = vselect(hidden, 0, s->opacity);
    s->eta = vselect(solid, far.ior / near.ior, s->eta);
    s->dispersion = vselect(solid, far.dispersion / far.ior - near.dispersion / near.ior, s->dispersion);
    s->beyond = v3_select(solid, far.absorption, s->beyond);
}
