#include "render/body_media.h"

#include "render/volumes/inscatter.h"
#include "render/volumes/scatter.h"
#include "trace/shape_kernels.h"

#define FAINT_HAZE 0.02F     /* of a pixel's light */
#define HAZE_ANISOTROPY 0.4F /* droplets scatter forwards */

INLINE const luar_primitive *medium_face(const luar_world *world, size_t index) {
    return &world->tables.primitives.items[world->medium_faces.items[index]];
}
INLINE int next_chunk(int vectors_left) {
    return vectors_left < CHUNK_VECTORS ? vectors_left : CHUNK_VECTORS;
}

/* NULL if the face has no haze. */
INLINE const luar_vec3 *haze_albedo(const luar_primitive *face) {
    const luar_shape *body = face->instance->accel.body;
    return kernels_of(body)->haze_color ? kernels_of(body)->haze_color(body) : NULL;
}

/* False if no lane meets any. */
INLINE bool cross_haze(const luar_primitive *face, const ray *r, haze_segment *s, haze_distance wanted) {
    if (vany(s->lanes)) kernels_of(face->instance->accel.body)->cross_haze(face->instance, r, s, wanted);
    return vany(s->lanes);
}

bool world_has_haze(const luar_world *world) {
    for (size_t index = 0; index < world->medium_faces.count; index++)
        if (haze_albedo(medium_face(world, index))) return true;
    return false;
}

/* The path is split. The part that scatters may be ended if it is faint, and mostly is once it is diffused.
 */
static void scatter_in_haze(luar_worker *w, const luar_primitive *face, int vector) {
    const ray *r = &w->wave.rays[vector];
    path_state *path = &w->wave.paths[vector];
    sampler samples = segment_sampler(path, 0);
    sample2 u = sample_2d(&samples, wide_int(DIM_MIX));
    haze_segment s = {traced_length(w, vector), vselect(is_diffused(path), 0, v3_largest(path->throughput)),
                      u.a, .lanes = ray_is_active(r) & ~medium_absorbs(&path->medium)};
    /* A lone sample would show a drawn distance as noise. */
    if (!cross_haze(face, r, &s, w->shared->is_soft ? HAZE_DRAWN_DISTANCE : HAZE_MEAN_DISTANCE)) return;
    vfloat opacity = 1 - s.transmittance;
    v3 albedo = v3_of_vec3(*haze_albedo(face));
    /* More than 1 would make light grow with each scattering. */
    if (w->shared->mode == LUAR_MODE_PATH) albedo = v3_min(albedo, v3_all(1));
    v3 weight = v3_scale(albedo, opacity);
    dim_met_light(w, vector, &s.distance, vbits(s.lanes), &weight);
    add_radiance(w, path->slot, v3_mul(v3_mul(path->throughput, weight), ambient_of(w)), s.lanes);
    vfloat chance = vmin(opacity * vselect(is_diffused(path), 1, s.importance * (1 / FAINT_HAZE)), 1);
    weight = v3_scale(weight, 1 / chance);
    scatter_at(w, vector, &s.distance, &weight, HAZE_ANISOTROPY, vbits(s.lanes & vless(u.b, chance)));
    path->throughput = v3_scale(path->throughput, s.transmittance);
    path->segments += vint_select(s.lanes, 1, 0);
}

void apply_haze(luar_worker *w, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t index = 0; index < world->medium_faces.count; index++) {
        const luar_primitive *face = medium_face(world, index);
        if (!haze_albedo(face)) continue;
        for (int i = 0; i < vectors; i++) scatter_in_haze(w, face, i);
    }
}

void dim_by_haze(const luar_worker *w, const dimmed_ray *rays, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t index = 0; index < world->medium_faces.count; index++) {
        const luar_primitive *face = medium_face(world, index);
        if (!haze_albedo(face)) continue;
        for (const dimmed_ray *d = rays; d < rays + vectors; d++) {
            haze_segment s = {d->length, .lanes = d->lanes};
            if (cross_haze(face, d->ray, &s, HAZE_NO_DISTANCE))
                *d->light = v3_scale(*d->light, s.transmittance);
        }
    }
}

void filter_shadow_rays(const luar_worker *w, const ray *rays, shadow_state *states, int vectors) {
    const luar_world *world = w->chunk.world;
    for (size_t index = 0; index < world->medium_faces.count; index++) {
        const luar_primitive *face = medium_face(world, index);
        if (face->flags & LUAR_SHADOWLESS) continue;
        for (int i = 0; i < vectors; i += CHUNK_VECTORS)
            kernels_of(face->instance->accel.body)
                ->filter_shadows(&w->chunk, face, rays + i, states + i, next_chunk(vectors - i));
    }
}
