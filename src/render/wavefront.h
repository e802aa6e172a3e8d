/* The loop over waves, and the packing of a wave's hits into chunks. */
#ifndef LUAR_WAVEFRONT_H
#define LUAR_WAVEFRONT_H
#include "render/footprints.h"
#include "render/mixes.h"

#include <string.h>

INLINE void copy_path(const luar_worker *w, path_state *to, const path_state *from) {
    *to = (path_state){0};
    if (w->carries_whole_paths)
        copy_vectors(to, from, sizeof *to);
    else
        copy_vectors(to, from, SHORT_PATH_SIZE);
}

/* Inlined, so that a state that has just been changed goes straight from the registers to the queue. */
INLINE void push_paths(luar_worker *w, const ray *r, const path_state *path, unsigned lanes) {
    bool ok = w->carries_whole_paths
                  ? ray_stack_push(&w->paths, r, path, sizeof *path, sizeof *path, lanes)
                  : ray_stack_push(&w->paths, r, path, sizeof *path, SHORT_PATH_SIZE, lanes);
    if (!ok) w->out_of_memory = true;
}
/* Follows the wave of camera rays in hand, and all that comes of it. False if the render has been stopped. */
bool follow_wave(luar_worker *w, int vectors) KERNEL(follow_wave);
/* The same, for the paths and shadow rays that are queued. */
bool follow_queued_rays(luar_worker *w) KERNEL(follow_queued_rays);

/* How far through a wave next_chunk has come. Only `kind` and `vectors` are set at first. */
typedef struct wave_cursor {
    ray_kind kind;
    int vectors, next;
    int first;           /* the vector of the wave at which the chunk's states begin */
    int count;           /* hits that have been packed; those past a chunk wait for the next */
    bool has_parts_left; /* of the mixes in the last chunk */
} wave_cursor;

INLINE void *wave_state(const luar_worker *w, int vector, size_t state_size) {
    return (char *)w->wave.states + (size_t)vector * state_size;
}

/* Coherent rays keep their lanes, and so stay side by side. States move only to close gaps within a chunk. */
INLINE void pack_hits(luar_worker *w, wave_cursor *cursor, size_t state_size, size_t used_size) {
    int vector = cursor->next++;
    const ray *r = &w->wave.rays[vector];
    vmask hit = ray_hit(r);
    if (!vany(hit)) return;
    if (cursor->count == 0) cursor->first = vector;
    const void *state = wave_state(w, vector, state_size);
    surface *surfaces = w->chunk.surfaces;
    if (w->coherence == COHERENT || (vall(hit) && cursor->count % LANES == 0)) {
        int place = cursor->count / LANES;
        set_interaction(&surfaces[place].at, r, &w->hits[vector], hit);
        if (cursor->first + place < vector)
            copy_vectors(wave_state(w, cursor->first + place, state_size), state, used_size);
        cursor->count += LANES;
        return;
    }
    interaction at;
    set_interaction(&at, r, &w->hits[vector], hit);
    lane_move move = plan_append(&cursor->count, hit);
    append_lanes(&move, surfaces, sizeof *surfaces, &at, sizeof at);
    append_lanes(&move, wave_state(w, cursor->first, state_size), state_size, state, used_size);
}

/* Describes the next of the wave's hits in the worker's chunk, with their states in w->shaded. False when
 * none are left. It overwrites the wave's states. */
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
        cursor->first += CHUNK_VECTORS;
    }
    do {
        /* A chunk of coherent rays is cut from one run of neighbours, however few of them hit. */
        int end = cursor->next + CHUNK_VECTORS;
        if (w->coherence != COHERENT || end > cursor->vectors) end = cursor->vectors;
        while (cursor->next < end && cursor->count < CHUNK) {
            if (cursor->kind == PATH_RAYS && !w->carries_whole_paths)
                pack_hits(w, cursor, state_size, SHORT_PATH_SIZE);
            else
                pack_hits(w, cursor, state_size, state_size);
        }
    } while (cursor->count == 0 && cursor->next < cursor->vectors);
    if (cursor->count == 0) return false;
    w->shaded.states = wave_state(w, cursor->first, state_size);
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
