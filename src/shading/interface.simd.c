#include "shading/interface.h"

#include "shading/programs.h"
#include "shading/volumes/mixtures.h"
#include "trace/context.h"
#include "trace/region.h"

typedef struct search {
    const luar_world *world;
    probe probe;
    vint known;     /* a rank that need not be tested */
    vint best;      /* the highest rank of glass that holds the point */
    int32_t hidden; /* solids with this flag are passed over */
} search;

INLINE const luar_solid *solid_ranked(const luar_world *world, int32_t rank) {
    return &world->tables.solids.items[world->solids_by_rank.items[rank]];
}

INLINE bool is_passed_over(const search *s, const luar_solid *solid) {
    return s->hidden && s->world->tables.primitives.items[solid->primitive].flags & s->hidden;
}

INLINE vmask in_box(v3 p, v3 min, v3 max, vmask lanes) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        lanes &= vgreater_equal(p.axis[i], min.axis[i]) & vless_equal(p.axis[i], max.axis[i]);
    return lanes;
}

INLINE void test_solid(search *s, int32_t rank, vmask lanes) {
    lanes &= vint_less(s->best, rank) & ~vint_equal(s->known, rank);
    const luar_solid *solid = solid_ranked(s->world, rank);
    if (!vany(lanes) || !solid->is_glass || is_passed_over(s, solid)) return;
    s->best = vint_select(in_region(solid->region, &s->probe, lanes), rank, s->best);
}

typedef void solid_visitor(void *context, int32_t rank, unsigned lanes);

/* Visits the solids beneath a node of the media's BVH whose boxes hold the search's points. */
static void visit_solids(const search *s, const luar_bvh_node *node, unsigned lanes, solid_visitor *visit,
                         void *context) {
    const luar_bvh *media = &s->world->media;
    for (unsigned child = 0; child < node->count; child++) {
        vmask inside = in_box(s->probe.point, one_corner(node->min, child), one_corner(node->max, child),
                              vmask_of(lanes));
        if (!vany(inside)) continue;
        if (node->leaf_size[child])
            visit(context, (int32_t)media->order[node->child[child]], vbits(inside));
        else
            visit_solids(s, &media->nodes[node->child[child]], vbits(inside), visit, context);
    }
}

static void visit_glass(void *s, int32_t rank, unsigned lanes) { test_solid(s, rank, vmask_of(lanes)); }

INLINE void find_glass(search *s, unsigned lanes) {
    visit_solids(s, s->world->media.nodes, lanes, visit_glass, s);
}

/* `own` is known to hold the point in the `within` lanes, and known not to in the others. */
INLINE search search_at(const chunk *c, v3 point, vint own, vmask within) {
    return (search){
        c->world, {point, wide(0), c->machine, NULL}, own, vint_select(within, own, LUAR_NONE), 0};
}

INLINE void test_neighbour(search *near, search *far, vint ranks, vmask lanes) {
    const luar_solid *solids = near->world->tables.solids.items;
    vint numbers = vint_gather(near->world->solids_by_rank.items, ranks);
    v3 min = v3_from_record(vfetch(solids->box.min, sizeof *solids, numbers)),
       max = v3_from_record(vfetch(solids->box.max, sizeof *solids, numbers));
    vmask holds_near = in_box(near->probe.point, min, max, lanes),
          holds_far = in_box(far->probe.point, min, max, lanes);
    for (vmask rest = holds_near | holds_far; vany(rest);) {
        int32_t rank = 0;
        vmask matching = take_matching_lanes(&rest, ranks, &rank);
        test_solid(near, rank, matching & holds_near);
        test_solid(far, rank, matching & holds_far);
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
        test_neighbour(near, far, vint_select(rest, ranks, 0), rest);
    }
    if (!vany(lanes &= ~listed)) return;
    find_glass(near, vbits(lanes));
    find_glass(far, vbits(lanes));
}

/* What a solid is made of, at some points. */
typedef struct interior {
    v3 absorption;
    vfloat ior, dispersion;
} interior;

INLINE void select_interior(interior *into, vmask lanes, interior from) {
    into->absorption = v3_select(lanes, from.absorption, into->absorption);
    into->ior = vselect(lanes, from.ior, into->ior);
    into->dispersion = vselect(lanes, from.dispersion, into->dispersion);
}

INLINE interior interior_of(const surface *s) { return (interior){s->absorption, s->ior, s->dispersion}; }

/* The solid's functions see the points as hits on one of its faces, which gives them its coordinates. */
static void evaluate_interior(chunk *c, const luar_solid *solid, const v3 *point, unsigned lanes,
                              interior *into) {
    surface s = {
        .at = {*point, v3_of(0, 1, 0), v3_of(0, 1, 0), wide(1), .primitive = wide_int(solid->primitive)},
        .shading_normal = v3_of(0, 1, 0),
        .tangent = v3_of(1, 0, 0),
        .active = vmask_of(lanes)};
    s.absorption = into->absorption;
    s.ior = into->ior;
    s.dispersion = into->dispersion;
    run_medium_programs(c, &s, c->world->tables.materials.items[solid->material].source);
    select_interior(into, s.active, interior_of(&s));
}

/* The material of a surface `s` has had its functions run, and so comes from there. */
static interior find_interior(chunk *c, const search *found, vmask lanes, const surface *s) {
    interior f = {.ior = wide(1)};
    for (vmask rest = lanes & ~vint_equal(found->best, LUAR_NONE); vany(rest);) {
        int32_t rank = 0;
        vmask matching = take_matching_lanes(&rest, found->best, &rank);
        const luar_solid *solid = solid_ranked(c->world, rank);
        const luar_material_record *material = &c->world->tables.materials.items[solid->material];
        const float *values = material->values;
        select_interior(&f, matching,
                        (interior){v3_from(&values[LUAR_ABSORPTION]), wide(values[LUAR_IOR]),
                                   wide(values[LUAR_DISPERSION])});
        if (!(material->flags & LUAR_INTERIOR_VARIES)) continue;
        vmask own = no_lanes();
        if (s && material->flags & LUAR_MIXED) /* its surfaces have the materials of its parts */
            own = matching & vint_equal(s->solid, c->world->solids_by_rank.items[rank]);
        else if (s)
            own = matching & vint_equal(s->material, solid->material);
        if (s && vany(own)) select_interior(&f, own, interior_of(s));
        if (vany(matching & ~own))
            evaluate_interior(c, solid, &found->probe.point, vbits(matching & ~own), &f);
    }
    return f;
}

/* Collects the volumes that hold some points, whose glass has been found. */
typedef struct volume_search {
    const search *glass;
    mixture_table *table;
    vmask within; /* the solid that need not be tested */
    vfloat glass_size;
    vint mixture;
} volume_search;

/* Glass displaces a larger volume that it stands in, and holds a smaller one. */
static void visit_volume(void *context, int32_t rank, unsigned bits) {
    volume_search *s = context;
    vmask lanes = vmask_of(bits);
    const luar_solid *solid = solid_ranked(s->glass->world, rank);
    if (!solid->volume || is_passed_over(s->glass, solid)) return;
    if (solid->is_glass) {
        lanes &= vint_equal(s->glass->best, rank);
    } else {
        vmask known = vint_equal(s->glass->known, rank);
        lanes &= vless_equal(solid_diagonal(solid), s->glass_size);
        vmask tested =
            vany(lanes & ~known) ? in_region(solid->region, &s->glass->probe, lanes & ~known) : no_lanes();
        lanes = tested | (lanes & known & s->within);
    }
    while (vany(lanes)) {
        int32_t rest = 0;
        vmask alike = take_matching_lanes(&lanes, s->mixture, &rest);
        s->mixture = vint_select(
            alike, mixture_with(s->table, rest, s->glass->world->solids_by_rank.items[rank]), s->mixture);
    }
}

/* The points lie in the solid ranked `own` in the `within` lanes, and outside it in the others. */
static void find_medium(chunk *c, const v3 *point, const vint *own, unsigned within, unsigned lanes,
                        const surface *s, int32_t hidden, medium *found) {
    const luar_world *world = c->world;
    vmask in_own_glass =
        vmask_of(within) & (s ? ~vflagged(s->primitive_flags, LUAR_VOLUME_BOUNDARY) : no_lanes());
    search glass = search_at(c, *point, *own, in_own_glass);
    glass.hidden = hidden;
    if (world->glass_count > 0) find_glass(&glass, lanes);
    *found = (medium){.absorption = find_interior(c, &glass, vmask_of(lanes), s).absorption};
    if (!c->mixtures || world->volume_count == 0) return;
    volume_search volumes = {&glass, c->mixtures, vmask_of(within), wide(INFINITY), wide_int(0)};
    FOR_EACH_BIT (lane, lanes & ~vbits(vint_equal(glass.best, LUAR_NONE)))
        volumes.glass_size[lane] = solid_diagonal(solid_ranked(world, glass.best[lane]));
    visit_solids(&glass, world->media.nodes, lanes, visit_volume, &volumes);
    found->mixture = volumes.mixture;
}

void medium_at(chunk *c, const v3 *point, int32_t hidden, medium *found) {
    vint none = wide_int(LUAR_NONE);
    find_medium(c, point, &none, 0, ALL_LANES, NULL, hidden, found);
}

void ior_at(chunk *c, const v3 *point, unsigned lanes, vfloat *ior) {
    search glass = search_at(c, *point, wide_int(LUAR_NONE), no_lanes());
    find_glass(&glass, lanes);
    *ior = find_interior(c, &glass, vmask_of(lanes), NULL).ior;
}

/* The solids are asked at every crossing, since a volume's boundary may be hidden by a surface that coincides
 * with it. */
void resolve_volumes(chunk *c) {
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        vmask lanes = has_flag(s, LUAR_UNSEALED | 1 << LUAR_LOBE_DIELECTRIC),
              bounds = lanes & ~s->is_wall & ~vint_equal(s->solid, LUAR_NONE);
        if (!vany(lanes)) continue;
        vint own = vint_select(
            bounds, vint_gather(c->world->solid_ranks.items, vint_select(bounds, s->solid, 0)), LUAR_NONE);
        v3 point = v3_along(s->at.position, s->at.normal, -s->at.margin);
        if (vany(s->is_wall)) point = v3_select(s->is_wall, s->wall_exit, point);
        find_medium(c, &point, &own, vbits(bounds & vgreater(s->at.side, 0)), vbits(lanes), s, 0, &s->beyond);
        s->bounds_medium = lanes;
    }
}

static void resolve_interface(chunk *c, surface *s) {
    vmask glass = has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~has_flag(s, LUAR_CONSTANT_FRESNEL);
    vmask solid = glass & ~vint_equal(s->solid, LUAR_NONE), outside = vgreater(s->at.side, 0);
    s->thin = glass & ~solid;
    s->bounds_medium = solid;
    /* The classic model's surfaces enclose nothing, and are entered from the front. */
    s->eta = vselect(outside | s->thin, s->ior, 1 / s->ior);
    if (!vany(solid)) return;
    vint numbers = vint_select(solid, s->solid, s->solid[first_lane(solid)]);
    vint own = vint_gather(c->world->solid_ranks.items, numbers);
    search before = search_at(c, v3_along(s->at.position, s->at.normal, s->at.margin), own, ~outside);
    search behind = search_at(c, v3_along(s->at.position, s->at.normal, -s->at.margin), own, outside);
    search_sides(&before, &behind, numbers, s->at.margin, solid);
    interior near = find_interior(c, &before, solid, s), far = find_interior(c, &behind, solid, s);
    s->opacity = vselect(solid & vint_equal(before.best, behind.best), 0, s->opacity);
    s->eta = vselect(solid, far.ior / near.ior, s->eta);
    s->dispersion = vselect(solid, far.dispersion / far.ior - near.dispersion / near.ior, s->dispersion);
    /* Like indices that disperse differently do refract, so a path must not also go straight on. */
    s->eta = vselect(solid & ~vequal(s->dispersion, 0) & vless(vabs(s->eta - 1), LUAR_MATCHED_IOR),
                     1 + 2 * LUAR_MATCHED_IOR, s->eta);
    s->beyond = (medium){.absorption = far.absorption};
}

void resolve_interfaces(chunk *c) {
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        s->bounds_medium = s->is_wall = no_lanes();
        if (vany(has_lobe(s, LUAR_LOBE_DIELECTRIC))) resolve_interface(c, s);
    }
}
