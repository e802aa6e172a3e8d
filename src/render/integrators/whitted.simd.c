/* Whitted's model (1980): direct light, a ray each for specular reflection and for refraction, and an ambient
 * term for all the rest. */
#include "render/integrators/bounce.h"
#include "render/integrators/catcher.h"
#include "render/integrators/direct.h"
#include "render/integrators/integrators.h"
#include "render/integrators/passthrough.h"
#include "render/integrators/visibility.h"
#include "render/wavefront.h"

#define FAINT (1.0F / 512)          /* ambient light stands in for a ray with less throughput */
#define FAINT_WHEN_LIVE (1.0F / 16) /* after the first bounce */
#define HIGHLIGHT_ROUGHNESS 0.12F   /* lets smooth surfaces show lights that have no size */
#define GUIDE_ROUGHNESS 0.15F

/* One of the two rays from a vector of hits. */
typedef struct branch {
    v3 direction, throughput;
    vmask lanes;
} branch;

/* An exact picture traces every ray up to the depth limit, even one that carries nothing, as the published
 * counts of rays for NFF scenes do. Glass can take a path past that, where the number of rays would double at
 * each surface. A ray that is still in glass at the last free vertex is taken as trapped. */
INLINE vfloat least_throughput(const luar_worker *w, const path_state *path) {
    vint vertices = vertices_of(path->flags);
    vfloat least = w->job->exact
                       ? vselect(vint_less(vertices, w->job->depth), -1, FAINT)
                       : vselect(w->job->hurried ? ~is_camera_ray(path) : no_lanes(), FAINT_WHEN_LIVE, FAINT);
    return vselect(vint_equal(vertices + 1, w->job->free_glass_vertices), INFINITY, least);
}

/* Adds to *untraced the throughput of the rays that are too faint. */
INLINE void set_branch(branch *b, v3 direction, v3 throughput, vmask lanes, vfloat least, v3 *untraced) {
    *b = (branch){direction, throughput, lanes & vgreater(v3_largest(throughput), least)};
    *untraced = v3_add(*untraced, v3_keep(lanes & ~b->lanes, throughput));
}

INLINE void find_branches(const luar_worker *w, const surface *s, const path_state *path, vmask is_rough,
                          branch *reflected, branch *refracted, v3 *untraced) {
    vmask lanes = bsdf_classes(s, false).specular;
    reflected->lanes = refracted->lanes = no_lanes();
    if (!vany(lanes)) return;
    lanes &= vint_less(depth_of(flags_after_bounce(w, path->flags, bsdf_is_clear(s))), w->job->depth);
    if (!vany(lanes)) return;
    bool jitters = w->shared->is_soft && vany(is_rough);
    sample2 u = jitters ? sample_2d(&path->sampler, dimension_at(path->flags, DIM_BSDF)) : (sample2){0};
    lobe_rays rays;
    bsdf_delta_lobes(s, jitters ? &u : NULL, &rays);
    vfloat least = least_throughput(w, path);
    set_branch(reflected, rays.reflected, v3_mul(path->throughput, rays.reflectance), lanes, least, untraced);
    set_branch(refracted, rays.refracted, v3_mul(path->throughput, rays.transmittance),
               lanes & vgreater(v3_largest(rays.transmittance), 0), least, untraced);
}

INLINE void send_branch(luar_worker *w, int vector, const branch *b, bool crosses) {
    const surface *s = &w->chunk.surfaces[vector];
    const path_state *path = &w->shaded.paths[vector];
    path_state next;
    copy_path(w, &next, path);
    next.throughput = b->throughput;
    if (crosses) next.medium = medium_after(s, b->lanes, &path->medium);
    next.length = wide(0);
    next.flags = flags_after_bounce(w, path->flags & ~(PATH_HIGHLIGHTED | PATH_BLURRED), bsdf_is_clear(s));
    if (!crosses)
        next.flags |= vint_select(bsdf_has_highlights(s), PATH_HIGHLIGHTED, 0) |
                      vint_select(w->vertices[vector].is_rough, PATH_BLURRED, 0) |
                      reflection_flag(s, no_lanes());
    ray r = ray_along(spawn_point(&s->at, b->direction), b->direction, b->lanes);
    *(crosses ? &w->counts.refract : &w->counts.reflect) += (uint64_t)vcount(b->lanes);
    push_paths(w, &r, &next, vbits(b->lanes));
}

void shade_whitted(luar_worker *w) {
    chunk *c = &w->chunk;
    pass_paths_through(w, PASS_STRAIGHT);
    branch reflected = {0}, refracted[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        begin_catching(w, s, path);
        bsdf_init(c, s, &(bsdf_options){no_lanes(), .specular_roughness = 1, .is_whitted = true});
        v3 untraced = v3_mul(bsdf_albedo(s), path->throughput);
        w->vertices[i].is_rough = bsdf_classes(s, true).specular;
        find_branches(w, s, path, w->vertices[i].is_rough, &reflected, &refracted[i], &untraced);
        v3 radiance = v3_mul(untraced, v3_from(w->shared->ambient));
        if (c->flags & LUAR_LAYERED)
            radiance = v3_scale(radiance, vselect(has_flag(s, LUAR_LAYERED), s->ambient, 1));
        if (chunk_emits(c)) radiance = v3_add(radiance, v3_mul(s->emission, path->throughput));
        add_radiance(w, path->slot, radiance, s->active & vgreater(v3_largest(radiance), 0));
        add_radiance(w, unshadowed_slot(path), radiance, is_catching(w, s, path));
        if (vany(reflected.lanes)) send_branch(w, i, &reflected, false);
        bsdf_widen(s, vbits(w->job->hurried ? is_camera_ray(path) : s->active), HIGHLIGHT_ROUGHNESS);
    }
    /* Refractions follow all the reflections, so that neighbours in the queue go the same way. */
    for (int i = 0; i < c->vectors; i++)
        if (vany(refracted[i].lanes)) send_branch(w, i, &refracted[i], true);
    sample_direct_light(w);
}

/* The same rays with no lights, for LUAR_PASS_GUIDE. A blurred reflection counts as albedo. */
void shade_guide(luar_worker *w) {
    static const float ASKEW[3] = {0.36F, 0.8F, 0.48F}; /* tells the faces of an upright box apart */
    chunk *c = &w->chunk;
    pass_paths_through(w, PASS_STRAIGHT);
    branch reflected = {0}, refracted = {0};
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        bsdf_init(c, s,
                  &(bsdf_options){no_lanes(), .specular_roughness = GUIDE_ROUGHNESS, .is_whitted = true});
        v3 albedo = v3_mul(bsdf_albedo(s), path->throughput);
        if (!vall(is_camera_ray(path)))
            add_transparency(w, path->slot, v3_mean(albedo) * v3_dot(s->shading_normal, v3_from(ASKEW)),
                             s->active & ~is_camera_ray(path));
        w->vertices[i].is_rough = bsdf_classes(s, true).specular;
        find_branches(w, s, path, w->vertices[i].is_rough, &reflected, &refracted, &albedo);
        if (chunk_emits(c)) albedo = v3_add(albedo, v3_mul(s->emission, path->throughput));
        add_radiance(w, path->slot, albedo, s->active);
        if (vany(reflected.lanes)) send_branch(w, i, &reflected, false);
        if (vany(refracted.lanes)) send_branch(w, i, &refracted, true);
    }
}
