/* Path tracing (Kajiya, 1986). At each surface a path aims at the lamps and then bounces on, and light that
 * either could have found is shared between them by their densities. */

#include "render/integrators/bounce.h"

static void add_emission(luar_worker *w, const surface *s) {
    const path_state *t = &s->at.path_state;
    const luar_emitters *all = &w->shared->emitters;
    vmask lanes = s->active & vflagged(s->flags, LUAR_EMITS),
          caustic = lanes & vflagged(t->state, PATH_CAUSTIC);
    vmask shared = lanes & ~caustic & vgreater(t->pdf, 0);
    vfloat share = wide(1), pdf;
    vint emitters;
    if (vany(shared | caustic)) find_emitters(all, &w->chunk, s, vbits(shared | caustic), &emitters);
    if (vany(shared)) {
        light_pdf(all, s, vbits(shared), &emitters, &pdf);
        share = vselect(shared, power_heuristic(t->pdf, pdf), 1);
    }
    FOR_EACH_BIT (lane, vbits(caustic))
        share[lane] = all->many.items[emitters[lane]].kind & LUAR_EMITTER_PROXY ? 1 : 0;
    add_radiance(w, t->slot, v3_mul(s->emission, v3_scale(t->weight, share)),
                 lanes | (s->active & vflagged(s->flags, LUAR_GLOWS)));
}

/* A custom material is sampled as a matte one, and then shades the bounced light as it would a lamp's. */
static void weigh_custom(chunk *c, bsdf_direction *bounces) {
    light_sample lights[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++)
        lights[i] =
            (light_sample){bounces[i].direction, v3_all(1 / bounces[i].pdf), .lanes = bounces[i].lanes};
    run_shaders(c, lights);
    for (int i = 0; i < c->vectors; i++)
        bounces[i].weight =
            v3_select(is_kind(&c->surfaces[i], LUAR_CUSTOM), lights[i].light, bounces[i].weight);
}

static vint state_after(const luar_worker *w, const surface *s) {
    vint state = s->at.path_state.state;
    return vint_select(is_shiny(s), state | vint_select(is_left_to_photons(w, s), PATH_CAUSTIC, 0),
                       (state & ~PATH_CAUSTIC) | PATH_DIFFUSED);
}

static void bounce_on(luar_worker *w) {
    chunk *c = &w->chunk;
    bsdf_direction bounces[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) roll_bounce(c, &c->surfaces[i], &bounces[i]);
    if (has_kind(c, LUAR_CUSTOM)) weigh_custom(c, bounces);
    for (int i = 0; i < c->vectors; i++) {
        const surface *s = &c->surfaces[i];
        vmask sent = send_bounce(w, s, &bounces[i], state_after(w, s));
        w->counts.reflect += (uint64_t)vcount(sent & ~bounces[i].through);
        w->counts.refract += (uint64_t)vcount(sent & bounces[i].through);
    }
}

void shade_path(luar_worker *w) {
    chunk *c = &w->chunk;
    pass_through(w, &w->paths);
    vmask any = no_lanes();
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        if (c->flags & (LUAR_EMITS | LUAR_GLOWS)) add_emission(w, s);
        s->active &= vint_less(depth_of(&s->at.path_state), w->job->depth);
        any |= s->active;
        begin_catching(w, s);
        ready_to_bounce(w, s);
        if (w->shared->photons) gather_photons(w, s);
    }
    if (!vany(any)) return;
    light_directly(w);
    bounce_on(w);
}
