/* One step of a random walk, for paths from the eye and photons from the lamps alike. */
#ifndef LUAR_BOUNCE_H
#define LUAR_BOUNCE_H
#include "render/integrators/catcher.h"

#define LEAST_SPARED                                                                                         \
    0.16F /* the weight under which a path may be ended; more saves less time than it adds noise */

#define BLURRED_SHININESS 40.0F

/* At its first dispersive glass a path settles on one wavelength, and takes on that colour. */
INLINE void disperse(surface *s) {
    vmask lanes = is_kind(s, LUAR_GLASS) & ~s->thin & ~vequal(s->dispersion, 0);
    if (!vany(lanes)) return;
    path_state *t = &s->at.path_state;
    vfloat u = sample_1d(&t->sampler, wide_int(DIM_WAVELENGTH)), microns = 0.43F + 0.22F * u;
    /* Cauchy's law, through the index at 589 nm and the difference between 486 and 656. */
    vfloat shift =
        (1 / (microns * microns) - 1 / (0.589F * 0.589F)) / (1 / (0.486F * 0.486F) - 1 / (0.656F * 0.656F));
    s->eta = vselect(lanes, s->eta * vmax(1 + s->dispersion * shift, 0.1F), s->eta);
    vfloat blue = vclamp(1.8F - 4 * u, 0, 1), red = vclamp(4 * u - 2.2F, 0, 1);
    v3 hue = v3_of(red * (1 / 0.325F), (1 - red - blue) * (1 / 0.35F),
                   blue * (1 / 0.325F)); /* each has a mean of 1 */
    t->weight = v3_select(lanes & ~vflagged(t->state, PATH_DISPERSED), v3_mul(t->weight, hue), t->weight);
    t->state |= vint_select(lanes, PATH_DISPERSED, 0);
}

INLINE void ready_to_bounce(const luar_worker *w, surface *s) {
    /* A sharp highlight that is seen only through a blur adds the same light when it is broad, and no
     * speckle. */
    s->shininess = vselect(vflagged(s->at.path_state.state, PATH_DIFFUSED),
                           vmin(s->shininess, BLURRED_SHININESS), s->shininess);
    ready_to_scatter(&w->chunk, s, w->shared->rough_table);
    if (has_kind(&w->chunk, LUAR_GLASS)) disperse(s);
}

INLINE void roll_bounce(const chunk *c, const surface *s, bsdf_direction *bounce) {
    sample2 r = sample_2d(&s->at.path_state.sampler, dimension_at(&s->at.path_state, DIM_BSDF));
    bsdf_sample(c, s, &r, bounce);
}

/* Queues the rays that survive Russian roulette, and gives their lanes. */
INLINE vmask send_bounce(luar_worker *w, const surface *s, const bsdf_direction *bounce, vint state) {
    path_state t = s->at.path_state;
    t.weight = v3_mul(t.weight, bounce->weight);
    vfloat chance = vmin(v3_largest(t.weight) * (1 / LEAST_SPARED), 1);
    vmask lanes = bounce->lanes & vgreater(chance, 0);
    if (vany(lanes & vless(chance, 1))) {
        lanes &= vless(sample_1d(&t.sampler, dimension_at(&t, DIM_ROULETTE)), chance);
        t.weight = v3_scale(t.weight, 1 / chance);
    }
    t.absorption = v3_select(bounce->through, s->beyond, t.absorption);
    t.state = (state + 1) | PATH_SCATTERED;
    t.pdf = bounce->pdf;
    t.length = wide(0);
    ray r = ray_along(leaving_point(&s->at, bounce->direction), bounce->direction, lanes);
    push_rays(w, &w->paths, &r, &t, vbits(lanes));
    vmask caught = lanes & is_catching(w, s);
    if (vany(caught)) { /* a twin too short to hit anything sees the sky unshadowed */
        t.slot = unshadowed_slot(s);
        r.t_max = wide(0);
        push_rays(w, &w->paths, &r, &t, vbits(caught));
    }
    return lanes;
}
#endif
