/* The steps of a random walk that paths and photons share. */
#ifndef LUAR_BOUNCE_H
#define LUAR_BOUNCE_H
#include "render/worker.h"
#include "shading/bsdf/dispersion.h"

/* Paths with less may be ended. A higher threshold saves less time than it adds noise. */
#define ROULETTE_THROUGHPUT 0.16F

/* The lanes where glass does not count towards the depth limit, given the flags of a path. */
INLINE vmask crosses_glass_freely(const luar_worker *w, vint flags) {
    return vint_less(vertices_of(flags), w->job->free_glass_vertices);
}

INLINE vint flags_after_bounce(const luar_worker *w, vint flags, vmask clear) {
    return ((flags & ~(PATH_IN_EMITTER | PATH_FROM_VOLUME)) + PATH_VERTEX +
            vint_select(clear & crosses_glass_freely(w, flags), 0, 1)) |
           PATH_SCATTERED;
}

/* Call this before bsdf_init. */
INLINE void sample_wavelength(const chunk *c, surface *s, const sampler *samples, vint *flags,
                              v3 *throughput) {
    vmask lanes = is_dispersive(c, s);
    if (!vany(lanes)) return;
    v3 color = disperse(s, lanes, sample_1d(samples, wide_int(DIM_WAVELENGTH)));
    *throughput =
        v3_select(lanes & ~vflagged(*flags, PATH_DISPERSED), v3_mul(*throughput, color), *throughput);
    *flags |= vint_select(lanes, PATH_DISPERSED, 0);
}

INLINE void draw_for_bsdf(const surface *s, const sampler *samples, vint flags, bsdf_draw *draw) {
    draw->given = no_lanes();
    draw->u = sample_2d(samples, dimension_at(flags, DIM_BSDF));
    draw->uc = bsdf_has_choice(s) ? sample_1d(samples, dimension_at(flags, DIM_LOBE)) : wide(0);
}

/* Gives the lanes that survive, which it judges by the throughput times `scale`. */
INLINE vmask russian_roulette(v3 *throughput, vfloat scale, const sampler *samples, vint flags, vmask lanes) {
    vfloat chance = vmin(v3_largest(*throughput) * scale * (1 / ROULETTE_THROUGHPUT), 1);
    lanes &= vgreater(chance, 0);
    if (!vany(lanes & vless(chance, 1))) return lanes;
    *throughput = v3_scale(*throughput, 1 / chance);
    return lanes & vless(sample_1d(samples, dimension_at(flags, DIM_ROULETTE)), chance);
}
#endif
