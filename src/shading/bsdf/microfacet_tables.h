/* Integrals of the GGX lobes, which scripts/microfacet_tables.lua works out when luar is built.
 *
 * One scattering event loses the light that other facets would have caught. Both ways of making up for that
 * keep the BSDF reciprocal. A conductor is scaled by gain(wo) gain(wi), which keeps the shape of its lobe.
 * No such gains suit glass, whose loss is scattered again on both sides in proportion to loss(wi): Kulla and
 * Conty, "Revisiting Physically Based Shading at Imageworks" (2017). */
#ifndef LUAR_MICROFACET_TABLES_H
#define LUAR_MICROFACET_TABLES_H

enum { LUAR_MICROFACET_STEPS = 16, LUAR_ANISOTROPY_STEPS = 5, LUAR_AZIMUTH_STEPS = 6 };

/* A slice has STEPS rows by roughness, of STEPS cells by the square root of the cosine. A cell holds the
 * values at its four corners. A table for dielectrics has STEPS + 1 slices, by the fourth root of the
 * reflectance face on. */
typedef float luar_microfacet_cell[4];

extern const luar_microfacet_cell luar_dielectric_albedo[]; /* the share that is reflected, from outside */
extern const luar_microfacet_cell luar_conductor_gain[];
extern const luar_microfacet_cell luar_anisotropic_gain[];
extern const luar_microfacet_cell
    luar_sheen_albedo[]; /* of one scattering event; its rows go by sqrt(alpha) too */
extern const luar_microfacet_cell luar_dielectric_loss[]; /* from outside, and then as many from inside */
/* A slice for each side, whose cells go by the fourth root of the reflectance. */
extern const luar_microfacet_cell luar_dielectric_mean_loss[];
#endif
