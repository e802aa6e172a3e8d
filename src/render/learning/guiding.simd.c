#include "render/learning/region_lookup.h"
#include "shading/lights/equal_area.h"

void find_regions(luar_worker *w) {
    const luar_learning *learning = w->shared->learning;
    bool has_regions = learning && (learning->uses_guides || learning->uses_light_lists);
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        path_vertex *vertex = &w->vertices[i];
        vertex->region = wide_int(LUAR_NONE);
        vertex->guide_chance = wide(0);
        if (!has_regions || !vany(s->active)) continue;
        vertex->region = find_cells(&learning->regions.table, region_keys(learning, &s->at));
        vmask found = s->active & ~vint_equal(vertex->region, LUAR_NONE);
        if (!learning->uses_guides || !vany(found)) continue;
        vfloat chance;
        diffuse_share share;
        bsdf_diffuse_share(s, &share);
        chance = vgather(learning->regions.guide_chances, vint_select(found, vertex->region, 0));
        vertex->guide_chance = vselect(found, chance * share.chance, 0);
    }
}

void sample_guides(const luar_worker *w, bsdf_draw draws[]) {
    const luar_guide *guides = w->shared->learning->regions.guides;
    int listed[CHUNK_VECTORS], count = 0;
    vint roots[CHUNK_VECTORS], nodes[CHUNK_VECTORS];
    sample2 u[CHUNK_VECTORS];
    for (int i = 0; i < w->chunk.vectors; i++) {
        const path_vertex *vertex = &w->vertices[i];
        if (!vany(vgreater(vertex->guide_chance, 0))) continue;
        vmask given = draws[i].given = choose_and_remap(&draws[i].u.a, vertex->guide_chance);
        if (!vany(given)) continue;
        roots[count] =
            vint_select(given, vertex->region, vertex->region[first_lane(given)]) * LUAR_GUIDE_NODES;
        nodes[count] = wide_int(0);
        u[count] = draws[i].u;
        listed[count++] = i;
    }
    /* A level at a time, since each step must wait for the one before. */
    for (int level = 0; level < LUAR_GUIDE_LEVELS; level++)
        for (int i = 0; i < count; i++) nodes[i] = choose_quarter(guides->nodes, roots[i], nodes[i], &u[i]);
    for (int i = 0; i < count; i++) {
        sample2 point = point_in_cell(nodes[i] - LUAR_GUIDE_NODES, u[i], LUAR_GUIDE_SIDE);
        draws[listed[i]].wi = direction_at(point.a, point.b);
    }
}

void guide_bin(const v3 *wi, vint *bin) {
    vfloat x, y;
    place_of(*wi, &x, &y);
    *bin = cell_at(vclamp(x, 0, JUST_UNDER_ONE) * LUAR_GUIDE_SIDE,
                   vclamp(y, 0, JUST_UNDER_ONE) * LUAR_GUIDE_SIDE);
}

void guide_pdf(const luar_worker *w, const vint *regions, unsigned lanes, const v3 *wi, vfloat *pdf) {
    vint bin;
    guide_bin(wi, &bin);
    vmask wanted = vmask_of(lanes);
    vint region = vint_select(wanted, *regions, (*regions)[first_lane(wanted)]);
    *pdf = vgather(w->shared->learning->regions.guides,
                   region * (4 * LUAR_GUIDE_NODES) + (LUAR_GUIDE_NODES - 1) + bin) *
           (LUAR_GUIDE_BINS / (4 * PI));
}
