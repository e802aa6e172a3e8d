#include "render/volumes/inscatter.h"

#include "render/integrators/direct.h"
#include "shading/lights/light_sampling.h"

enum { MOST_TARGETS = 6 };

void flush_volume_points(luar_worker *w) {
    volume_work *work = w->volumes;
    chunk *c = &w->chunk;
    if (work->point_count == 0) return;
    c->vectors = vectors_for(work->point_count);
    c->flags = 1 << LUAR_LOBE_PHASE;
    w->shaded.paths = work->point_paths;
    for (int i = 0; i < c->vectors; i++) {
        const volume_point *point = &work->points[i];
        surface *s = &c->surfaces[i];
        s->at =
            (interaction){point->position, point->wo, point->wo, wide(1), .primitive = wide_int(LUAR_NONE)};
        s->shading_normal = point->wo;
        s->lift = wide(0);
        s->active = vfirst(work->point_count - i * LANES);
        s->bounds_medium = no_lanes();
        s->flags = wide_int(c->flags);
        s->primitive_flags = wide_int(0);
        s->anisotropy = point->anisotropy;
        bsdf_init(c, s, &(bsdf_options){.is_whitted = w->shared->mode != LUAR_MODE_PATH});
        w->vertices[i] = (path_vertex){.region = wide_int(LUAR_NONE)};
    }
    work->point_count = 0;
    /* Nothing is learned at these points, and their light counts for the vertex that the path came from. */
    training *paused = w->training;
    coherence of_wave = w->coherence;
    w->training = NULL;
    if (of_wave == COHERENT) w->coherence = SEMI_COHERENT;
    sample_direct_light(w);
    w->training = paused;
    w->coherence = of_wave;
}

void light_volume_points(luar_worker *w, const volume_point *point, const path_state *path, unsigned lanes) {
    volume_work *work = w->volumes;
    if (!lanes) return;
    if (work->point_count > CHUNK - LANES) flush_volume_points(w);
    lane_move move = plan_append(&work->point_count, vmask_of(lanes));
    APPEND_LANES(&move, work->points, point);
    APPEND_LANES(&move, work->point_paths, path);
}

/* Distances in proportion to the inverse square of the distance from a lamp: Kulla and Fajardo, "Importance
 * Sampling Techniques for Path Tracing in Participating Media" (2012). */
typedef struct equiangular {
    vfloat nearest, miss; /* where the ray passes the lamp, and by how much */
    vfloat first_angle, angle;
} equiangular;

/* Half of the distances follow the transmittance, and the other half are shared among the lamps. */
typedef struct distance_sampling {
    vfloat length, extinction;
    vfloat integral; /* of the transmittance */
    equiangular targets[MOST_TARGETS];
    int target_count;
} distance_sampling;

INLINE void add_target(distance_sampling *by, const ray *r, v3 lamp) {
    v3 to = v3_sub(lamp, r->origin);
    vfloat nearest = v3_dot(to, r->direction);
    vfloat miss = vmax(v3_length(v3_along(to, r->direction, -nearest)), 1e-4F * vabs(nearest) + 1e-12F);
    vfloat first = vatan2(-nearest, miss);
    by->targets[by->target_count++] =
        (equiangular){nearest, miss, first, vmax(vatan2(by->length - nearest, miss) - first, 1e-6F)};
}

/* The lamps that are sampled at every point, and one that the light BVH chooses. */
static void add_targets(distance_sampling *by, const luar_emitters *all, const ray *r,
                        const sampler *samples) {
    if (has_light_bvh(all)) {
        v3 from =
            v3_along(r->origin, r->direction, distance_of_integral(by->extinction, 0.5F * by->integral));
        sample2 u = sample_2d(samples, wide_int(DIM_LENS));
        light_sample light = {.lanes = ray_is_active(r)};
        sample_light_bvh(all, &from, &u, &light);
        add_target(by, r, v3_select(light.lanes, v3_along(from, light.wi, light.distance), from));
    }
    for (size_t i = 0; i < all->direct.count && by->target_count < MOST_TARGETS; i++)
        if (!(all->direct.items[i].kind & LUAR_EMITTER_SUN))
            add_target(by, r, v3_from(all->direct.items[i].position));
}

static void sample_distance(const distance_sampling *by, const vfloat *given, vfloat *distance, vfloat *pdf) {
    vfloat u = *given;
    float chance = by->target_count > 0 ? 0.5F : 1;
    vmask decided = choose_and_remap(&u, wide(chance));
    vfloat t = distance_of_integral(by->extinction, u * by->integral), place = u * (float)by->target_count;
    for (int i = 0; i < by->target_count; i++) {
        const equiangular *e = &by->targets[i];
        vfloat sine, cosine;
        vsincos(e->first_angle + (place - (float)i) * e->angle, &sine, &cosine);
        t = vselect(~decided & vgreater_equal(place, (float)i),
                    e->nearest + e->miss * sine / vmax(cosine, 1e-9F), t);
    }
    *distance = t = vclamp(t, 0, by->length);
    *pdf = chance * vexp(-by->extinction * t) / by->integral;
    for (const equiangular *e = by->targets; e < by->targets + by->target_count; e++)
        *pdf += (1 - chance) / (float)by->target_count * e->miss /
                (e->angle * (e->miss * e->miss + (t - e->nearest) * (t - e->nearest)));
}

void light_constant_segment(luar_worker *w, int vector, const mixtures *m, unsigned lanes, int count) {
    const ray *r = &w->wave.rays[vector];
    const path_state *path = &w->wave.paths[vector];
    v3 extinction = v3_add(m->extinction, path->medium.absorption),
       scattered = v3_mul(path->throughput, m->scattering);
    distance_sampling by;
    by.length = vmin(traced_length(w, vector), m->extent);
    lanes &= vbits(vgreater(v3_largest(scattered), 0) & vgreater(by.length, 0));
    if (!lanes) return;
    /* Of the channels that scatter, the one that is seen furthest. */
    by.extinction = wide(INFINITY);
    for (int i = 0; i < 3; i++)
        by.extinction =
            vmin(vselect(vgreater(scattered.axis[i], 0), extinction.axis[i], INFINITY), by.extinction);
    by.integral = transmittance_integral(v3_all(by.extinction), by.length).x;
    by.target_count = 0;
    path_state lit = *path;
    lit.sampler = segment_sampler(path, 0);
    add_targets(&by, &w->shared->emitters, r, &lit.sampler);
    vfloat u = sample_1d(&lit.sampler, wide_int(DIM_PIXEL));
    for (int i = 0; i < count; i++) {
        vfloat stratum = vmin((u + (float)i) / (float)count, JUST_UNDER_ONE), distance, pdf;
        sample_distance(&by, &stratum, &distance, &pdf);
        lit.sampler = segment_sampler(path, i);
        lit.throughput =
            v3_scale(v3_mul(scattered, transmittance(extinction, distance)), 1 / (pdf * (float)count));
        volume_point point = {v3_along(r->origin, r->direction, distance), v3_negate(r->direction),
                              m->anisotropy};
        light_volume_points(w, &point, &lit, lanes & vbits(vgreater(pdf, 0)));
    }
}
