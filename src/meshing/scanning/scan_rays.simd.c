#include "meshing/scanning/scan_rays.h"

#include "shading/surface.h"
#include "trace/pick_lanes.h"

_Static_assert((int)LUAR_SCAN_BATCH <= (int)CHUNK, "a batch is shaded as one chunk");

enum { MIX_STRATA = 16 };

/* Sums the colours of a mix's parts, by their weights. */
static void mix_colors(chunk *c, v3 colors[]) {
    vfloat u[CHUNK_VECTORS], ends[CHUNK_VECTORS];
    for (int stratum = 0; stratum < MIX_STRATA; stratum++) {
        for (int i = 0; i < c->vectors; i++) u[i] = wide(((float)stratum + 0.5F) / MIX_STRATA);
        find_materials(c);
        choose_mix_parts(c, u, ends);
        evaluate_materials(c);
        for (int i = 0; i < c->vectors; i++)
            colors[i] = v3_along(stratum ? colors[i] : v3_all(0), c->surfaces[i].color, 1.0F / MIX_STRATA);
    }
}

static void shade(chunk *c, const ray *traced, const hit_record *hits, luar_appearance *appearances,
                  int count) {
    int sources[CHUNK_VECTORS] = {0}; /* a chunk has only vectors with hits */
    c->vectors = 0;
    for (int i = 0; i < vectors_for(count); i++) {
        surface *s = &c->surfaces[c->vectors];
        s->active = ray_hit(&traced[i]);
        set_interaction(&s->at, &traced[i], &hits[i], s->active);
        if (vany(s->active)) sources[c->vectors++] = i;
    }
    v3 mixed[CHUNK_VECTORS];
    find_materials(c);
    bool has_mixes = c->flags & LUAR_MIXED;
    if (has_mixes) mix_colors(c, mixed);
    describe_surfaces(c);
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        v3 color = has_mixes ? v3_select(has_flag(s, LUAR_BLENDED), mixed[i], s->color) : s->color;
        FOR_EACH_BIT (lane, vbits(s->active)) {
            luar_appearance *found = &appearances[sources[i] * LANES + (int)lane];
            found->material = s->material[lane];
            for (int k = 0; k < 3; k++) found->color[k] = color.axis[k][lane];
        }
    }
}

scan_rays_function scan_rays KERNEL(scan_rays);
bool scan_rays(const luar_world *world, luar_scan_memory *memory, luar_pick *picks, int count,
               luar_appearance *appearances) {
    if (!memory->tracer) memory->tracer = tracer_create(world, memory->machine);
    if (appearances && !memory->chunk) memory->chunk = luar_allocate_zeroed(1, sizeof(chunk));
    if (!memory->tracer || (appearances && !memory->chunk)) return false;
    ((tracer *)memory->tracer)->min_feature = memory->min_feature;
    ray traced[CHUNK_VECTORS];
    hit_record hits[CHUNK_VECTORS];
    for (int i = 0; i < vectors_for(count); i++) {
        traced[i] = load_picks(&picks[(size_t)i * LANES], count - i * LANES);
        hits[i] = (hit_record){0};
    }
    trace_nearest(memory->tracer, traced, hits, vectors_for(count), INCOHERENT);
    for (int i = 0; i < vectors_for(count); i++)
        store_picks(&picks[(size_t)i * LANES], &traced[i], &hits[i],
                    hit_margin(&traced[i], hits[i].distance, hits[i].reach));
    if (!appearances) return true;
    chunk *c = memory->chunk;
    c->world = world;
    c->machine = memory->machine;
    shade(c, traced, hits, appearances, count);
    return true;
}
