/* The loop over waves, and the packing of a wave's hits into chunks. */
#ifndef LUAR_WAVEFRONT_H
#define LUAR_WAVEFRONT_H
#include "render/footprints.h"
#include "render/mixes.h"

#include <string.h>

/* Inlined, so that a state that has just been changed goes straight from the registers to the queue. */
INLINE void push_paths(luar_worker *w, const ray *r, const path_state *path, unsigned lanes) {
    if (!ray_stack_push(&w->paths, r, path, sizeof *path, lanes)) w->out_of_memory = true;
}
/* Follows the wave of camera rays in hand, and all that comes of it. False if the render has been stopped. */
bool follow_wave(luar_worker *w, int vectors) KERNEL(follow_wave);
/* The same, for the paths and shadow rays that are queued. */
bool follow_queued_rays(luar_worker *w) KERNEL(follow_queued_rays);

/* How far through a wave next_chunk has come. Only `kind` and `vectors` are set at first. */
typedef struct wave_cursor {
    ray_kind kind;
    int vectors, next;
    int count;           /* hits that have been packed; those past a chunk wait for the next */
    bool has_parts_left; /* of the mixes in the last chunk */
} wave_cursor;

/* Coherent rays keep their lanes, and so stay side by side. */
INLINE void pack_hits(luar_worker *w, wave_cursor *cursor, size_t state_size) {
    int vector = cursor->next++;
    const ray *r = &w->rays[vector];
    vmask hit = ray_hit(r);
    if (!vany(hit)) return;
    const char *state = (const char *)&w->wave + (size_t)vector * state_size;
    surface *surfaces = w->chunk.surfaces;
    if (w->coherence == COHERENT || (vall(hit) && cursor->count % LANES == 0)) {
        size_t place = (size_t)cursor->count / LANES;
        set_interaction(&surfaces[place].at, r, &w->hits[vector], hit);
        copy_vectors((char *)&w->shaded + place * state_size, state, state_size);
        cursor->count += LANES;
        return;
    }
    interaction at;
    set_interaction(&at, r, &w->hits[vector], hit);
    lane_move move = plan_append(&cursor->count, hit);
    append_lanes(&move, surfaces, sizeof *surfaces, &at, sizeof at);
    append_lanes(&move, &w->shaded, state_size, state, state_size);
}

/* Describes the next of the wave's hits in the worker's chunk, with their states in w->shaded. False when
 * none are left. */
INLINE bool next_chunk(luar_worker *w, wave_cursor *cursor, size_t state_size) {
    chunk *c = &w->chunk;
    if (cursor->has_parts_left) {
        cursor->has_parts_left = choose_next_parts(w, cursor->kind);
        evaluate_materials(c);
        return true;
    }
    cursor->count = cursor->count > CHUNK ? cursor->count - CHUNK : 0;
    if (cursor->count > 0) {
        c->surfaces[0].at = c->surfaces[CHUNK_VECTORS].at;
        copy_vectors(&w->shaded, (char *)&w->shaded + CHUNK_VECTORS * state_size, state_size);
    }
    do {
        /* A chunk of coherent rays is cut from one run of neighbours, however few of them hit. */
        int end = cursor->next + CHUNK_VECTORS;
        if (w->coherence != COHERENT || end > cursor->vectors) end = cursor->vectors;
        while (cursor->next < end && cursor->count < CHUNK) pack_hits(w, cursor, state_size);
    } while (cursor->count == 0 && cursor->next < cursor->vectors);
    if (cursor->count == 0) return false;
    c->vectors = cursor->count < CHUNK ? vectors_for(cursor->count) : CHUNK_VECTORS;
    for (int i = 0; i < c->vectors; i++)
        c->surfaces[i].active =
            vfirst(cursor->count - i * LANES) & ~vint_equal(c->surfaces[i].at.primitive, LUAR_NONE);
    c->has_ambient = cursor->kind == PATH_RAYS && w->shared->mode == LUAR_MODE_WHITTED;
    c->has_footprints = cursor->kind == PATH_RAYS && w->shared->filters_textures;
    if (c->has_footprints) set_footprints(w);
    find_materials(c);
    if (c->flags & LUAR_MIXED) cursor->has_parts_left = choose_first_parts(w, cursor->kind);
    evaluate_materials(c);
    return true;
}
#endif
