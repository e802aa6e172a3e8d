#include "render/body_media.h"

#include "trace/shape_kernels.h"

INLINE const luar_primitive *medium_face(const luar_world *world, size_t index) {
    return &world->tables.primitives.items[world->medium_faces.items[index]];
}
INLINE int next_chunk(int vectors_left) {
    return vectors_left < CHUNK_VECTORS ? vectors_left : CHUNK_VECTORS;
}

static void apply_to_chunk(luar_worker *w, const luar_instance *instance, luar_vec3 color, int first,
                           int vectors) {
    haze_segment segments[CHUNK_VECTORS];
    const ray *rays = w->rays + first;
    path_state *paths = w->wave.paths + first;
    for (int i = 0; i < vectors; i++) {
        segments[i].lanes =
            ray_is_active(&rays[i]) & ~is_diffused(&paths[i]) & ~medium_absorbs(&paths[i].medium);
        segments[i].length = vselect(ray_hit(&rays[i]), w->hits[first + i].distance, INFINITY);
        segments[i].importance = v3_largest(paths[i].throughput);
    }
    kernels_of(instance->accel.body)->cross_haze(instance, rays, segments, vectors);
    for (int i = 0; i < vectors; i++) {
        if (!vany(segments[i].lanes)) continue;
        vfloat clear = segments[i].transmittance;
        add_radiance(w, paths[i].slot, v3_mul(v3_scale(paths[i].throughput, 1 - clear), v3_of_vec3(color)),
                     vless(clear, 1));
        paths[i].throughput = v3_scale(paths[i].throughput, clear);
    }
}

void apply_haze(luar_worker *w, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t index = 0; index < world->medium_faces.count; index++) {
        const luar_instance *instance = medium_face(world, index)->instance;
        const shape_kernels *kernels = kernels_of(instance->accel.body);
        const luar_vec3 *color = kernels->haze_color ? kernels->haze_color(instance->accel.body) : NULL;
        for (int i = 0; color && i < vectors; i += CHUNK_VECTORS)
            apply_to_chunk(w, instance, *color, i, next_chunk(vectors - i));
    }
}

void filter_shadow_rays(const luar_worker *w, const ray *rays, shadow_state *states, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t index = 0; index < world->medium_faces.count; index++) {
        const luar_primitive *face = medium_face(world, index);
        for (int i = 0; i < vectors; i += CHUNK_VECTORS)
            kernels_of(face->instance->accel.body)
                ->filter_shadows(&w->chunk, face, rays + i, states + i, next_chunk(vectors - i));
    }
}
