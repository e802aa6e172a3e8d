/* In a constant mixture, a path that the eye still sees sharply is split, as all are in Whitted's model: it
 * goes on to the surface with the transmittance, and also scatters, and its whole segment is lit. Any other
 * path either scatters or goes on. */
#include "render/volumes/scatter.h"

#include "render/integrators/bounce.h"
#include "render/learning/region_lookup.h"
#include "render/volumes/inscatter.h"
#include "render/volumes/transmittance.h"
#include "render/wavefront.h"
#include "shading/bsdf/phase.h"

enum { LONG_WALK = 1024 };        /* segments */
#define LONG_WALK_SURVIVAL 0.999F /* so that a path ends even where nothing absorbs */
#define FAINT_TRANSMITTANCE 0.02F /* a split path with less may be ended */

INLINE vmask is_subsurface(const mixtures *m) { return vflagged(m->flags, MIXTURE_SUBSURFACE); }

INLINE vmask is_split(const luar_worker *w, const path_state *path, const mixtures *m) {
    return w->shared->mode == LUAR_MODE_PATH ? ~is_diffused(path) & ~is_subsurface(m) : ~no_lanes();
}

/* Flights are drawn by the scattering coefficient of one channel, which is chosen by its throughput. */
INLINE v3 channel_chances(const path_state *path) {
    return v3_scale(path->throughput, (1.0F / 3) / vmax(v3_mean(path->throughput), 1e-30F));
}

INLINE vfloat choose_channel(v3 values, v3 chances, vfloat u) {
    return vselect(vless(u, chances.x), values.x,
                   vselect(vless(u, chances.x + chances.y), values.y, values.z));
}

INLINE vfloat sample_flight(const path_state *path, const mixtures *m) {
    sampler samples = segment_sampler(path, 0);
    sample2 u = sample_2d(&samples, wide_int(DIM_FLIGHT));
    vfloat rate = choose_channel(m->scattering, channel_chances(path), u.b);
    return vselect(vgreater(rate, 0), free_depth(u.a) / rate, INFINITY);
}

/* The weight of a path that has flown that far, and then has scattered in some lanes. */
INLINE v3 flight_weight(const path_state *path, const mixtures *m, vfloat distance, vmask scatters) {
    v3 drawn = v3_mul(transmittance(m->scattering, distance), v3_select(scatters, m->scattering, v3_all(1)));
    v3 kept = v3_mul(drawn, transmittance(v3_max(v3_sub(m->extinction, m->scattering), v3_all(0)), distance));
    return v3_scale(kept, 1 / vmax(v3_dot(channel_chances(path), drawn), 1e-30F));
}

void shorten_paths(luar_worker *w, int vectors) {
    volume_work *work = w->volumes;
    for (int i = 0; i < vectors; i++) {
        ray *r = &w->wave.rays[i];
        const path_state *path = &w->wave.paths[i];
        vmask lanes = w->shared->mode == LUAR_MODE_PATH ? in_volume(r, &path->medium) : no_lanes();
        work->flights[i] = wide(INFINITY);
        work->meets_light[i] = no_lanes();
        if (!vany(lanes)) continue;
        mixtures m;
        fetch_mixtures(&m, &work->mixtures, path->medium.mixture, lanes);
        if (!vany(lanes &= ~varies(&m) & ~is_split(w, path, &m))) continue;
        work->flights[i] = vselect(lanes, sample_flight(path, &m), INFINITY);
        r->t_max = vmin(r->t_max, work->flights[i]);
    }
}

void dim_met_light(luar_worker *w, int vector, const vfloat *distance, unsigned lanes, v3 *light) {
    const path_state *path = &w->wave.paths[vector];
    vmask inside = vmask_of(lanes) & in_volume(&w->wave.rays[vector], &path->medium);
    if (!vany(inside)) return;
    mixtures m;
    fetch_mixtures(&m, &w->volumes->mixtures, path->medium.mixture, inside);
    vmask shortened = inside & ~varies(&m) & ~is_split(w, path, &m);
    v3 weight = v3_keep(vless(*distance, w->volumes->flights[vector]),
                        flight_weight(path, &m, *distance, no_lanes()));
    *light = v3_select(shortened, v3_mul(*light, weight), *light);
    dim_rays(w, &(dimmed_ray){*distance, inside & ~shortened, &w->wave.rays[vector], &path->medium, light},
             1);
}

/* Where some lanes of a vector of paths scatter. */
typedef struct scattering {
    vmask lanes, is_lit, is_subsurface;
    vfloat distance, anisotropy;
    v3 weight;
} scattering;

static void scatter(luar_worker *w, int vector, const scattering *event) {
    const ray *r = &w->wave.rays[vector];
    const path_state *path = &w->wave.paths[vector];
    vmask lanes = event->lanes & (event->is_subsurface | vint_less(depth_of(path->flags), w->depth));
    if (!vany(lanes)) return;
    volume_point point = {v3_along(r->origin, r->direction, event->distance), v3_negate(r->direction),
                          event->anisotropy};
    path_state next = *path;
    next.throughput = attenuate(v3_mul(path->throughput, event->weight), &path->medium, event->distance);
    next.sampler = segment_sampler(path, 0);
    light_volume_points(w, &point, &next, vbits(lanes & event->is_lit));
    if (w->shared->mode != LUAR_MODE_PATH) return;

    v3 local = sample_phase_function(event->anisotropy, sample_2d(&next.sampler, wide_int(DIM_BSDF)));
    vfloat pdf = phase_function(event->anisotropy, local.z);
    lanes = russian_roulette(&next.throughput, 1 + path->guiding_gain, &next.sampler, wide_int(0), lanes);
    vmask is_long = lanes & vint_less(LONG_WALK, path->segments);
    if (vany(is_long)) {
        lanes &= ~is_long | vless(sample_1d(&next.sampler, wide_int(DIM_OPACITY)), LONG_WALK_SURVIVAL);
        next.throughput = v3_scale(next.throughput, vselect(is_long, 1 / LONG_WALK_SURVIVAL, 1));
    }
    /* A walk beneath a surface is a part of one bounce. Others count towards the depth only if glass does. */
    vint flags = (path->flags & ~(PATH_CAUSTIC | PATH_BLURRED | PATH_IN_EMITTER)) | PATH_SCATTERED |
                 PATH_DIFFUSED | PATH_REFLECTED | PATH_FROM_VOLUME | PATH_AFTER_VOLUME;
    next.flags = vint_select(event->is_subsurface, path->flags, flags + (w->job->free_glass_vertices == 0));
    next.pdf = vselect(event->is_subsurface, 0, pdf);
    next.length = wide(0);
    next.cone.width += path->cone.spread * event->distance;
    next.cone.spread += vselect(event->is_subsurface, 0, 1 / vsqrt(1 + pdf));
    next.light_context = pack_light_context(wide_int(LUAR_NONE), v3_all(0));
    next.sampler = path->sampler;
    next.segments += 1;
    v3_frame frame = frame_around(r->direction);
    ray onward = ray_along(point.position, v3_unit(out_of_frame(&frame, local)), lanes);
    push_paths(w, &onward, &next, vbits(lanes));
    w->counts.reflect += (uint64_t)vcount(lanes);
}

void scatter_at(luar_worker *w, int vector, const vfloat *distance, const v3 *weight, float anisotropy,
                unsigned lanes) {
    scatter(
        w, vector,
        &(scattering){vmask_of(lanes), vmask_of(lanes), no_lanes(), *distance, wide(anisotropy), *weight});
}

/* Leaves the paths that go on to the end of their segments. */
INLINE void pass(luar_worker *w, int vector, vmask lanes, v3 weight) {
    path_state *path = &w->wave.paths[vector];
    path->throughput = v3_select(lanes, v3_mul(path->throughput, weight), path->throughput);
    path->segments += vint_select(lanes, 1, 0);
    w->wave.rays[vector].t_max =
        vselect(lanes & ~vgreater(v3_largest(weight), 0), INACTIVE, w->wave.rays[vector].t_max);
}

INLINE void add_along_path(luar_worker *w, int vector, v3 radiance, vmask lanes) {
    const path_state *path = &w->wave.paths[vector];
    add_radiance(w, path->slot, v3_mul(path->throughput, radiance),
                 lanes & vgreater(v3_largest(radiance), 0));
}

INLINE v3 split_weight(const luar_worker *w, int vector, const mixtures *m, vfloat length) {
    v3 weight = transmittance(m->extinction, length);
    if (w->shared->mode != LUAR_MODE_PATH) return weight;
    sampler samples = segment_sampler(&w->wave.paths[vector], 0);
    vfloat chance = vmin(v3_largest(weight) * (1 / FAINT_TRANSMITTANCE), 1);
    if (vall(vequal(chance, 1))) return weight;
    return v3_keep(vless(sample_1d(&samples, wide_int(DIM_LOBE)), chance), v3_scale(weight, 1 / chance));
}

/* A path that is not split gets as far as its flight, which stands for the loss by scattering. */
INLINE void add_glow(luar_worker *w, int vector, const mixtures *m, vfloat length, vmask lanes, vmask split) {
    v3 source = v3_add(m->emission, v3_mul(m->scattering, ambient_of(w)));
    if (!vany(lanes & vgreater(v3_largest(source), 0))) return;
    const path_state *path = &w->wave.paths[vector];
    v3 extinction = v3_add(m->extinction, path->medium.absorption);
    v3 seen = transmittance_integral(v3_select(split, extinction, v3_sub(extinction, m->scattering)),
                                     vselect(split, length, vmin(w->volumes->flights[vector], length)));
    add_along_path(w, vector, v3_mul(source, seen), lanes);
}

/* The part of a split path that scatters, which is made to do so before the end of its segment. */
static void force_scattering(luar_worker *w, int vector, const mixtures *m, const vfloat *length,
                             unsigned lanes) {
    const path_state *path = &w->wave.paths[vector];
    sampler samples = segment_sampler(path, 0);
    sample2 u = sample_2d(&samples, wide_int(DIM_FLIGHT));
    v3 reach = transmittance_integral(m->scattering, *length),
       chances = v3_mul(path->throughput, v3_mul(m->scattering, reach));
    vmask scatters = vmask_of(lanes) & vgreater(v3_mean(chances), 0);
    if (!vany(scatters)) return;
    chances = v3_scale(chances, (1.0F / 3) / v3_mean(chances));
    vfloat rate = choose_channel(m->scattering, chances, u.b);
    vfloat distance = vmin(distance_of_integral(rate, u.a * choose_channel(reach, chances, u.b)), *length);
    v3 drawn = transmittance(m->scattering, distance);
    vfloat pdf =
        chances.x * drawn.x / reach.x + chances.y * drawn.y / reach.y + chances.z * drawn.z / reach.z;
    v3 weight = v3_scale(v3_mul(m->scattering, transmittance(m->extinction, distance)), 1 / pdf);
    scatter(
        w, vector,
        &(scattering){scatters & vgreater(pdf, 0), no_lanes(), no_lanes(), distance, m->anisotropy, weight});
}

static void cross_constant(luar_worker *w, int vector, const mixtures *m, unsigned chosen) {
    const path_state *path = &w->wave.paths[vector];
    vmask lanes = vmask_of(chosen), split = lanes & is_split(w, path, m);
    vfloat length = traced_length(w, vector), flight = w->volumes->flights[vector];
    vmask scatters = lanes & vless_equal(flight, length) & vless(flight, INFINITY);
    length = vmin(length, m->extent); /* for a path that has slipped out through a crack */
    add_glow(w, vector, m, length, lanes, split);
    if (vany(split)) /* Whitted's model has few samples, and so takes several points for each */
        light_constant_segment(w, vector, m, vbits(split & vint_less(depth_of(path->flags), w->depth)),
                               w->shared->mode == LUAR_MODE_PATH ? 1 : MARCH_POINTS);
    if (vany(split) && w->shared->mode == LUAR_MODE_PATH)
        force_scattering(w, vector, m, &length, vbits(split));
    v3 weight = v3_all(0);
    if (vany(lanes & ~split)) weight = flight_weight(path, m, vselect(scatters, flight, length), scatters);
    if (vany(scatters))
        scatter(w, vector,
                &(scattering){scatters, ~is_subsurface(m), is_subsurface(m), flight, m->anisotropy, weight});
    weight = v3_keep(~scatters, weight);
    pass(w, vector, lanes,
         vany(split) ? v3_select(split, split_weight(w, vector, m, length), weight) : weight);
}

static void light_march(luar_worker *w, int vector, const segment *s, vmask lanes) {
    const path_state *path = &w->wave.paths[vector];
    path_state lit = *path;
    lanes &= vgreater(v3_largest(s->result.scattered), 0);
    for (int i = 0; i < MARCH_POINTS; i++) {
        vfloat distance = s->result.points[i];
        lit.sampler = segment_sampler(path, i);
        lit.throughput =
            attenuate(v3_mul(path->throughput, v3_scale(s->result.scattered, 1.0F / MARCH_POINTS)),
                      &path->medium, distance);
        volume_point point = {v3_along(s->origin, s->direction, distance), v3_negate(s->direction),
                              s->result.anisotropy};
        light_volume_points(w, &point, &lit, vbits(lanes));
    }
}

static void cross_varying(luar_worker *w, int vector, const segment *s) {
    const track_result *result = &s->result;
    vmask lanes = ~vint_equal(s->mixture, 0), scatters = lanes & vflagged(result->scatters, 1);
    add_along_path(w, vector, result->emitted, lanes);
    if (w->shared->mode != LUAR_MODE_PATH) {
        add_along_path(w, vector, v3_mul(result->scattered, ambient_of(w)), lanes);
        light_march(w, vector, s, lanes);
    } else if (vany(scatters)) {
        scatter(w, vector,
                &(scattering){scatters, scatters, no_lanes(), result->distance, result->anisotropy,
                              result->weight});
    }
    pass(w, vector, lanes, v3_keep(~scatters, result->weight));
}

void scatter_paths(luar_worker *w, int vectors) {
    volume_work *work = w->volumes;
    bool any_varies = false;
    for (int i = 0; i < vectors; i++) {
        const path_state *path = &w->wave.paths[i];
        vmask lanes = in_volume(&w->wave.rays[i], &path->medium);
        work->path_segments[i].mixture = wide_int(0);
        if (!vany(lanes)) continue;
        mixtures m;
        fetch_mixtures(&m, &work->mixtures, path->medium.mixture, lanes);
        vmask tracked = lanes & varies(&m);
        if (vany(tracked)) {
            sampler samples = segment_sampler(path, 0);
            set_segment(&work->path_segments[i], &w->wave.rays[i], traced_length(w, i),
                        vint_select(tracked, path->medium.mixture, 0), path->throughput,
                        sample_1d(&samples, wide_int(DIM_FLIGHT)));
            any_varies = true;
        }
        if (vany(lanes & ~tracked)) cross_constant(w, i, &m, vbits(lanes & ~tracked));
    }
    if (any_varies) {
        track_segments(work->tracker, &w->chunk, work->path_segments, vectors,
                       TRACK_GATHERS | (w->shared->mode == LUAR_MODE_PATH ? 0 : TRACK_MARCHES));
        for (int i = 0; i < vectors; i++)
            if (vany(~vint_equal(work->path_segments[i].mixture, 0)))
                cross_varying(w, i, &work->path_segments[i]);
    }
    flush_volume_points(w);
    for (int i = 0; i < vectors; i++)
        w->wave.rays[i].t_max = vselect(work->meets_light[i], INACTIVE, w->wave.rays[i].t_max);
}
