#include "render/mixes.h"

#include <string.h>

/* Rays with less are not split, or their number could double at every surface. */
#define LEAST_SPLIT_THROUGHPUT (1.0F / 64)
enum { MOST_SPLITS = 15 }; /* of one hit; then one of the remaining parts is chosen */

/* A ray that passes through a surface meets the next at the same vertex, and needs another sample there. */
INLINE vfloat sample_for_path(const path_state *path, const interaction *at) {
    vint layer = vint_select(vgreater(path->length, 0),
                             (vint)hash_bits((vuint)at->distance + (vuint)path->length) & INT32_MAX / 2, 0);
    return sample_1d(&path->sampler, dimension_at(path->flags, DIM_MIX) + layer);
}

INLINE vfloat hash_of_hit(const interaction *at) {
    vuint hash = (vuint)at->distance;
    for (int i = 0; i < 3; i++) hash = hash_bits(hash + (vuint)at->position.axis[i]) + (vuint)at->wo.axis[i];
    return to_unit_float(hash_bits(hash));
}

/* Gives the lanes that are split, and sets *u for the others. */
static vmask plan_choice(const luar_worker *w, ray_kind kind, int i, vfloat *u) {
    const interaction *at = &w->chunk.surfaces[i].at;
    bool may_split = w->shared->mode != LUAR_MODE_PATH && w->mixes.splits < MOST_SPLITS;
    vfloat throughput = wide(0);
    if (kind == CAST_RAYS || luar_pass_is_point_sampled(w->job->pass)) {
        *u = wide(0.5F); /* distances and objects' numbers cannot be blended */
    } else if (kind == PATH_RAYS) {
        *u = sample_for_path(&w->shaded.paths[i], at);
        throughput = v3_largest(w->shaded.paths[i].throughput);
    } else {
        *u = hash_of_hit(at);
        if (kind == SHADOW_RAYS) throughput = w->shaded.crossings[i].share;
    }
    return may_split ? vgreater(throughput, LEAST_SPLIT_THROUGHPUT) : no_lanes();
}

static void scale_light(luar_worker *w, ray_kind kind, int i, const vfloat *weight) {
    if (kind == PATH_RAYS) w->shaded.paths[i].throughput = v3_scale(w->shaded.paths[i].throughput, *weight);
    if (kind != SHADOW_RAYS) return;
    crossing_state *crossing = &w->shaded.crossings[i];
    crossing->shadow.radiance = v3_scale(crossing->shadow.radiance, *weight);
    crossing->share *= *weight;
}

static size_t size_of_states(const luar_worker *w, ray_kind kind) {
    return (size_t)w->chunk.vectors * (kind == PATH_RAYS ? sizeof(path_state) : sizeof(crossing_state));
}

static bool choose_parts(luar_worker *w, ray_kind kind) {
    chunk *c = &w->chunk;
    pending_mixes *mixes = &w->mixes;
    vfloat u[CHUNK_VECTORS], ends[CHUNK_VECTORS];
    vmask splits[CHUNK_VECTORS], any_left = no_lanes();
    for (int i = 0; i < c->vectors; i++) {
        vfloat start = mixes->hits[i].start, random;
        splits[i] = plan_choice(w, kind, i, &random);
        u[i] = vselect(splits[i], start, vmin(start + random * (1 - start), JUST_UNDER_ONE));
    }
    choose_mix_parts(c, u, ends);
    for (int i = 0; i < c->vectors; i++) {
        ends[i] = vselect(splits[i], ends[i], 1);
        any_left |= vless(ends[i], 1);
    }
    if (vany(any_left) && mixes->splits == 0)
        memcpy(&mixes->states, w->shaded.states, size_of_states(w, kind));
    for (int i = 0; i < c->vectors; i++) {
        vfloat weight = ends[i] - mixes->hits[i].start;
        scale_light(w, kind, i, &weight);
        mixes->hits[i].start = ends[i];
    }
    mixes->splits++;
    return vany(any_left);
}

bool choose_first_parts(luar_worker *w, ray_kind kind) {
    pending_mixes *mixes = &w->mixes;
    mixes->splits = 0;
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        mixes->hits[i] = (mixed_hit){s->shading_normal, s->material, wide(0), s->active};
    }
    return choose_parts(w, kind);
}

bool choose_next_parts(luar_worker *w, ray_kind kind) {
    memcpy(w->shaded.states, &w->mixes.states, size_of_states(w, kind));
    for (int i = 0; i < w->chunk.vectors; i++) {
        const mixed_hit *hit = &w->mixes.hits[i];
        surface *s = &w->chunk.surfaces[i];
        s->shading_normal = hit->shading_normal;
        s->material = hit->material;
        s->active = hit->active & vless(hit->start, 1);
    }
    return choose_parts(w, kind);
}
