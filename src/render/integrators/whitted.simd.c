/* Whitted's model (1980): direct light, an ambient term for all the rest, and a ray each for mirror
 * reflection and for refraction. */
#include "render/integrators/catcher.h"

#define FAINT (1.0F / 512)           /* a ray that counts for less is dropped */
#define FAINT_IN_A_HURRY (1.0F / 16) /* after the first bounce; ambient light then stands in for it */
#define GLINT 0.12F                  /* a lamp has no size, so smooth things are this rough to show it */

typedef struct branch {
    v3 direction, weight;
    vmask lanes;
} branch;

static void send(luar_worker *w, const surface *s, const branch *b, const v3 *absorption, uint64_t *count) {
    path_state t = s->at.path_state;
    t.weight = v3_mul(t.weight, b->weight);
    vmask lanes = b->lanes;
    vmask hurried = w->job->hurried ? ~is_direct_view(&t) : no_lanes();
    if (!w->job->exact) lanes &= vgreater(v3_largest(t.weight), vselect(hurried, FAINT_IN_A_HURRY, FAINT));
    add_radiance(w, t.slot, v3_mul(t.weight, v3_from(w->shared->ambient)), hurried & b->lanes & ~lanes);
    if (!vany(lanes)) return;
    t.absorption = *absorption;
    t.length = wide(0);
    t.state = (t.state + 1) | PATH_SCATTERED;
    v3 direction = v3_unit(b->direction);
    ray r = ray_along(leaving_point(&s->at, direction), direction, lanes);
    *count += (uint64_t)vcount(lanes);
    push_rays(w, &w->paths, &r, &t, vbits(lanes));
}

static void branch_out(const luar_worker *w, const surface *s, branch *reflected, branch *bent) {
    vmask glass = is_kind(s, LUAR_GLASS), metal = is_kind(s, LUAR_METAL), phong = is_kind(s, LUAR_PHONG);
    vmask clear = glass | (phong & vgreater(s->transmission, 0)),
          goes_on = vint_less(depth_of(&s->at.path_state) + 1, w->job->depth);
    reflected->lanes =
        goes_on & (clear | metal | is_kind(s, LUAR_MIRROR) | (phong & vgreater(s->specular, 0)));
    bent->lanes = goes_on & clear;
    if (!vany(reflected->lanes)) return;
    v3 facet = s->shading;
    if (w->shared->is_soft && vany(is_rough(s))) {
        v3_frame frame = frame_around(facet);
        sample2 r = sample_2d(&s->at.path_state.sampler, dimension_at(&s->at.path_state, DIM_BSDF));
        facet = v3_select(is_rough(s),
                          sample_visible_normal(&frame, s->at.view, s->roughness * s->roughness, r), facet);
    }
    vfloat cosine = vmax(v3_dot(facet, s->at.view), 0);
    v3 mirrored = v3_reflect(s->at.view, facet);
    reflected->direction = on_side(s, mirrored, wide(1));
    reflected->weight = v3_select(phong, v3_all(s->specular),
                                  v3_select(metal, metal_reflectance(cosine, s->color), s->color));
    if (!vany(bent->lanes)) return;
    vfloat reflectance = glass_reflectance(cosine, s->eta, s->thin);
    vmask trapped = vgreater_equal(reflectance, 1);
    reflected->weight = v3_select(
        clear, v3_all(vselect(glass, reflectance, s->specular + vselect(trapped, s->transmission, 0))),
        reflected->weight);
    bent->lanes &= ~trapped;
    bent->direction =
        on_side(s, v3_select(s->thin, mirrored, refracted(s->at.view, facet, cosine, s->eta)), wide(-1));
    bent->weight = v3_select(glass, v3_scale(s->color, 1 - reflectance), v3_all(s->transmission));
}

/* All the reflections first, and then the refractions, so that neighbours in the queue go the same way. */
static void send_branches(luar_worker *w) {
    const chunk *c = &w->chunk;
    branch reflected, bent[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        branch_out(w, s, &reflected, &bent[i]);
        if (vany(reflected.lanes)) send(w, s, &reflected, &s->at.path_state.absorption, &w->counts.reflect);
    }
    for (int i = 0; i < c->vectors; i++)
        if (vany(bent[i].lanes))
            send(w, &c->surfaces[i], &bent[i], &c->surfaces[i].beyond, &w->counts.refract);
}

void shade_whitted(luar_worker *w) {
    enum { BRANCHING = 1 << LUAR_METAL | 1 << LUAR_MIRROR | 1 << LUAR_GLASS | 1 << LUAR_PHONG };
    chunk *c = &w->chunk;
    pass_through(w, &w->paths);
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        begin_catching(w, s);
        ready_to_scatter(c, s, NULL);
        v3 albedo = v3_keep(has_diffuse(s), blurred_albedo(s));
        v3 light =
            v3_mul(v3_add(v3_mul(albedo, v3_from(w->shared->ambient)), s->emission), s->at.path_state.weight);
        add_radiance(w, s->at.path_state.slot, light, s->active & vgreater(v3_largest(light), 0));
        add_radiance(w, unshadowed_slot(s), light, is_catching(w, s));
    }
    if (c->kinds & BRANCHING) send_branches(w);
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        vmask glints = w->job->hurried ? is_direct_view(&s->at.path_state) : s->active;
        s->roughness = vselect(glints, vmax(s->roughness, GLINT), s->roughness);
        /* A pane has been a mirror since pass_through, but glints as glass. */
        if (has_kind(c, LUAR_GLASS)) s->kind = vint_select(s->thin, LUAR_GLASS, s->kind);
    }
    light_directly(w);
}
