/* One thread's part in a render. A wave of rays is traced, its hits are shaded a chunk at a time, and shading
 * queues more rays, until none are left. */
#ifndef LUAR_WORKER_H
#define LUAR_WORKER_H
#include "render/ray_stack.h"
#include "render/shared.h"
#include "render/states.h"
#include "shading/bsdf/bsdf.h"

/* A sample's sums. A shadow catcher's go in the slots one and two waves further on, and an AOV's after
 * those. */
typedef struct sums {
    v3 radiance;
    vfloat transparency;
} sums;
enum { CAUGHT_SHADOWED = WAVE, CAUGHT_UNSHADOWED = 2 * WAVE, AOV_SLOTS = 3 * WAVE };

/* What has been learned for a vector of the chunk's hits. */
typedef struct path_vertex {
    vint region;         /* or LUAR_NONE */
    vfloat guide_chance; /* that its bounce follows the region's guide */
    vint light_context;
    vmask is_rough; /* in Whitted's model: a specular lobe was no delta before it was widened */
} path_vertex;

typedef struct training training;
typedef struct volume_work volume_work;

/* What the rays of a wave are for. Those that survey the view for the photon pass count as its own. */
typedef enum ray_kind { CAST_RAYS, PATH_RAYS, SHADOW_RAYS, PHOTON_RAYS } ray_kind;

/* A chunk that is being shaded once for each part of its mixes, as it was before the first. See mixes.h. */
typedef struct mixed_hit {
    v3 shading_normal;
    vint material;
    vfloat start; /* of the range of the parts that are left */
    vmask active;
} mixed_hit;
typedef struct pending_mixes {
    mixed_hit hits[CHUNK_VECTORS];
    union {
        path_state paths[CHUNK_VECTORS];
        crossing_state crossings[CHUNK_VECTORS];
    } states;
    int splits;
} pending_mixes;

struct luar_worker {
    chunk chunk;
    chunk wall_exits;                  /* the far faces of the chunk's thin walls */
    alignas(64) float variances[WAVE]; /* that a sample's value does not show */
    vfloat camera_hits[WAVE_VECTORS];  /* 1 where a sample's camera ray hit a surface */
    sums film_sums[4 * WAVE_VECTORS];

    ray_array wave;           /* in hand, which lies in one of the stacks */
    bool carries_whole_paths; /* or only SHORT_PATH_SIZE of each */
    hit_record hits[WAVE_VECTORS];
    /* The states of the chunk's hits, which next_chunk packs together within the wave's own array. */
    union {
        void *states;
        path_state *paths;
        crossing_state *crossings;
        photon_state *photons;
    } shaded;

    path_vertex vertices[CHUNK_VECTORS];

    ray shadows[WAVE_VECTORS + 2];
    shadow_state shadow_states[WAVE_VECTORS + 2];
    pending_mixes mixes;
    ray_stack paths, crossings, photons;

    /* These are the film's and the job's, unless it is training. */
    sums *sums;
    training *training, *training_memory;
    int depth;
    bool catches, records_hits;

    bool out_of_memory;
    volume_work *volumes; /* NULL in a scene without any */

    luar_render_shared *shared;
    const luar_render_job *job;
    tracer *tracer;
    luar_render_stats counts;
    coherence coherence; /* of the wave in hand */
    bool has_diverged;   /* some wave of the tile has not been coherent */
    int number, shadow_count, round_size;
};

/* False once the render has been stopped, or this worker has met a fault. */
bool should_continue(luar_worker *w) KERNEL(should_continue);

INLINE void use_film(luar_worker *w) {
    w->sums = w->film_sums;
    w->depth = w->job->depth;
    w->catches = w->shared->film.catches;
    w->records_hits = false;
    w->training = NULL;
}

INLINE void add_radiance(luar_worker *w, vint slots, v3 radiance, vmask lanes) {
    if (!vany(lanes)) return;
    uint32_t vector = (uint32_t)slots[0] / LANES;
    if (vall(vint_equal(slots, (vint)((vuint)vlane_numbers() + vector * LANES)))) {
        w->sums[vector].radiance = v3_add(w->sums[vector].radiance, v3_keep(lanes, radiance));
        return;
    }
    FOR_EACH_BIT (lane, vbits(lanes)) {
        uint32_t slot = (uint32_t)slots[lane];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            w->sums[slot / LANES].radiance.axis[i][slot % LANES] += radiance.axis[i][lane];
    }
}

INLINE void add_transparency(luar_worker *w, vint slots, vfloat share, vmask lanes) {
    FOR_EACH_BIT (lane, vbits(lanes))
        w->sums[slots[lane] / LANES].transparency[slots[lane] % LANES] += share[lane];
}
#endif
