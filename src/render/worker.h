/* One thread's part in a render. A wave of rays is traced, its hits are shaded a chunk at a time, and shading
 * queues more rays, until none are left. */
#ifndef LUAR_WORKER_H
#define LUAR_WORKER_H
#include "render/photons/photon_map.h"
#include "render/shared.h"
#include "shading/bsdf/bsdf.h"
#include "shading/lights/light_sampling.h"
#include "shading/lights/sky.h"

/* What a roll of the dice is for. Each depth has its own of each. */
typedef enum dimension {
    DIM_PIXEL,
    DIM_LENS,
    DIM_WAVELENGTH,
    DIM_BSDF,
    DIM_ROULETTE,
    DIM_SKY,
    DIM_LIGHT_BVH,
    DIM_LIGHT,
    DIMENSIONS_PER_BOUNCE = 16
} dimension;

/* The last in are the first out, which keeps it short however a ray tree branches. */
typedef struct ray_stack {
    ray *rays;
    path_state *states;
    int count, capacity;
} ray_stack;

/* What a shadow ray brings if it gets through. */
typedef struct shadow_state {
    v3 light, absorption;
    vint slot;
} shadow_state;

/* A sample's sums. A shadow catcher's go in the slots one and two waves further on. */
typedef struct sums {
    v3 light;
    vfloat transparency; /* the share that is transparent */
} sums;
enum { CAUGHT_SHADOWED = WAVE, CAUGHT_UNSHADOWED = 2 * WAVE };

struct luar_worker {
    chunk chunk;
    alignas(64) float variances[WAVE]; /* variance that a sample's value does not show */
    sums sums[3 * WAVE_VECTORS];

    /* The wave in hand. */
    ray rays[WAVE_VECTORS];
    hit_record hits[WAVE_VECTORS];
    path_state states[WAVE_VECTORS];

    ray shadows[WAVE_VECTORS + 2];
    shadow_state shadow_states[WAVE_VECTORS + 2];
    ray_stack paths;
    ray_stack crossings;  /* shadow rays that must be followed from surface to surface */
    luar_photons *landed; /* while it shoots photons */

    luar_render_shared *shared;
    const luar_render_job *job;
    tracer *tracer;
    luar_render_stats counts;
    coherence coherence; /* of the wave in hand */
    int number, shadow_count, round_size;
    bool out_of_memory;
};

/* Shades the worker's chunk. */
typedef void chunk_shader(luar_worker *w);
chunk_shader shade_flat KERNEL(shade_flat), shade_whitted KERNEL(shade_whitted),
    shade_path KERNEL(shade_path), shade_crossings KERNEL(shade_crossings);

/* wavefront.simd.c */
void push_rays(luar_worker *w, ray_stack *stack, const ray *r, const path_state *t, unsigned lanes)
    KERNEL(push_rays);
int pop_wave(luar_worker *w, ray_stack *stack) KERNEL(pop_wave); /* gives its number of vectors */
void shade_hits(luar_worker *w, int vectors, chunk_shader *shade) KERNEL(shade_hits);
bool should_continue(luar_worker *w) KERNEL(should_continue);
/* Follows the wave of eye rays in hand, and all that comes of it. False if the render has been stopped. */
bool follow_wave(luar_worker *w, int vectors) KERNEL(follow_wave);

/* escape.simd.c: adds the light that the wave's misses find. */
void shade_misses(luar_worker *w, int vectors) KERNEL(shade_misses);

/* fog.simd.c: adds the fog in front of the wave's hits, and leaves them what shows through it. */
void apply_fog(luar_worker *w, int vectors) KERNEL(apply_fog);
/* steam.simd.c: likewise for the steam of particle water, and for misses too. */
void apply_steam(luar_worker *w, int vectors) KERNEL(apply_steam);

/* sheer.simd.c: sends on the share of each ray that goes straight through, and leaves the rest to
 * be shaded. */
void pass_through(luar_worker *w, ray_stack *stack) KERNEL(pass_through);

/* shadows.simd.c */
/* Queues a shadow ray for each light, which by now is what the viewer gets of it. */
void cast_shadows(luar_worker *w, const light_sample lights[CHUNK_VECTORS], bool bundled)
    KERNEL(cast_shadows);
/* Focuses the light of traced shadow rays. For the open water that they passed by, it dims the light too. */
void light_through_water(const luar_worker *w, const ray *rays, shadow_state *shadow_states, int vectors)
    KERNEL(light_through_water);
void flush_shadows(luar_worker *w) KERNEL(flush_shadows);
void finish_crossings(luar_worker *w, int vectors) KERNEL(finish_crossings);

/* direct.simd.c: lights the chunk from the lamps and, where it is aimed at, the sky. */
void light_directly(luar_worker *w) KERNEL(light_directly);

/* photons.simd.c and gather.simd.c */
void shoot_photons(luar_worker *w, size_t batch) KERNEL(shoot_photons);
void gather_photons(luar_worker *w, const surface *s) KERNEL(gather_photons);

/* eye.simd.c: makes the wave's vectors from `first` on, for points on the picture in pixels. */
void generate_camera_rays(luar_worker *w, int first, int vectors, const vfloat *x, const vfloat *y,
                          const vmask *lanes) KERNEL(generate_camera_rays);
/* tile.simd.c */
int draw_tile(luar_worker *w, luar_film_tile *film_tile, int first, int count) KERNEL(draw_tile);

INLINE vint dimension_at(const path_state *t, int use) { return depth_of(t) * DIMENSIONS_PER_BOUNCE + use; }
INLINE vmask is_direct_view(const path_state *t) { return ~vflagged(t->state, PATH_SCATTERED); }

/* Lanes where a path that was blurred has met something shiny. Photons bring the lamps' light that way. */
INLINE vmask is_left_to_photons(const luar_worker *w, const surface *s) {
    return w->shared->photons ? is_shiny(s) & vflagged(s->at.path_state.state, PATH_DIFFUSED) : no_lanes();
}

INLINE void add_radiance(luar_worker *w, vint slots, v3 light, vmask lanes) {
    if (!vany(lanes)) return;
    uint32_t vector = (uint32_t)slots[0] / LANES;
    if (vall(vint_equal(slots, (vint)((vuint)vlane_numbers() + vector * LANES))) &&
        vector < 3 * WAVE_VECTORS) {
        w->sums[vector].light = v3_add(w->sums[vector].light, v3_keep(lanes, light));
        return;
    }
    FOR_EACH_BIT (lane, vbits(lanes)) {
        uint32_t slot = (uint32_t)slots[lane];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) w->sums[slot / LANES].light.axis[i][slot % LANES] += light.axis[i][lane];
    }
}

INLINE void add_transparency(luar_worker *w, vint slots, vfloat share, vmask lanes) {
    FOR_EACH_BIT (lane, vbits(lanes))
        w->sums[slots[lane] / LANES].transparency[slots[lane] % LANES] += share[lane];
}

/* Veach's power heuristic: the share of the light that goes to the way of finding it that has
 * density `own`. */
INLINE vfloat power_heuristic(vfloat own, vfloat other) {
    vfloat ratio = other / own;
    return vselect(vgreater(own, 0), 1 / (1 + ratio * ratio), 1);
}
#endif
