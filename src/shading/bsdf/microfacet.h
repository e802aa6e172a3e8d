/* The GGX (Trowbridge-Reitz) distribution, with Smith's height-correlated masking. Directions
 * are in the shading frame. Walter and others, "Microfacet Models for Refraction through Rough Surfaces"
 * (2007); Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs" (2014). */
#ifndef LUAR_MICROFACET_H
#define LUAR_MICROFACET_H
#include "shading/bsdf/lobe.h"
#include "shading/bsdf/microfacet_tables.h"

#define DELTA_ALPHA 9e-4F           /* a narrower lobe is a delta distribution: a roughness of 0.03 */
#define NEGLIGIBLE_LOSS_ALPHA 0.02F /* a narrower one needs no gain for multiple scattering */

INLINE ggx isotropic(vfloat alpha) { return (ggx){alpha, alpha}; }

/* OpenPBR's mapping, which keeps the root mean square of the widths. */
INLINE ggx anisotropic(vfloat alpha, vfloat anisotropy) {
    vfloat ratio = 1 - anisotropy, along = alpha * vsqrt(2 / (1 + ratio * ratio));
    return (ggx){along, vmax(along * ratio, vmin(alpha, DELTA_ALPHA))};
}

INLINE vfloat ggx_d(v3 wm, ggx alpha) {
    vfloat area = alpha.x * alpha.y;
    v3 stretched = v3_of(wm.x * alpha.y, wm.y * alpha.x, wm.z * area);
    vfloat spread = v3_dot(stretched, stretched);
    return area * area * area / (PI * spread * spread);
}

/* |cos| (1 + 2 Lambda), in which form Smith's terms need no tangents. */
INLINE vfloat smith_term(v3 w, ggx alpha) { return v3_length(v3_of(alpha.x * w.x, alpha.y * w.y, w.z)); }

/* The pdf of the visible normal wm, over its cosine with wo: D G1(wo) / cos(wo). */
INLINE vfloat visible_normal_pdf(v3 wo, v3 wm, ggx alpha) {
    return 2 * ggx_d(wm, alpha) / (wo.z + smith_term(wo, alpha));
}

/* G2(wo, wi) / G1(wo): the share of the facets that wo sees that wi sees too. */
INLINE vfloat smith_shadowing(v3 wo, v3 wi, ggx alpha) {
    vfloat term = smith_term(wo, alpha), cosine = vabs(wi.z);
    return cosine * (wo.z + term) / (wo.z * smith_term(wi, alpha) + cosine * term);
}

/* The same for transmission, with G2 as the lesser G1. Nothing is then lost where light is hardly bent. */
INLINE vfloat smith_shadowing_through(v3 wo, v3 wi, ggx alpha) {
    vfloat cosine = vabs(wi.z);
    return vmin(cosine * (wo.z + smith_term(wo, alpha)) / (wo.z * (cosine + smith_term(wi, alpha))), 1);
}

/* Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023). */
INLINE v3 sample_visible_normal(v3 wo, ggx alpha, sample2 u) {
    v3 stretched = v3_unit(v3_of(alpha.x * wo.x, alpha.y * wo.y, vmax(wo.z, 1e-6F)));
    v3 half = v3_add(sample_cap(u, 1 + stretched.z), stretched);
    return v3_unit(v3_of(alpha.x * half.x, alpha.y * half.y, vmax(half.z, 1e-9F)));
}

/* The normal itself in the `smooth` lanes, and in all of them without a sample. */
INLINE v3 sample_facet(v3 wo, ggx alpha, const sample2 *u, vmask smooth) {
    v3 normal = v3_of(0, 0, 1);
    return u && !vall(smooth) ? v3_select(smooth, normal, sample_visible_normal(wo, alpha, *u)) : normal;
}

/* Splits a coordinate from 0 to 1 into a table's step, and the way from there to the next. */
INLINE vint table_step(vfloat coordinate, vfloat *fraction) {
    vfloat place = vclamp(coordinate, 0, JUST_UNDER_ONE) * LUAR_MICROFACET_STEPS;
    *fraction = place - vfloor(place);
    return vtruncate(place);
}

INLINE vfloat look_up_slice(const luar_microfacet_cell *table, vint slice, vfloat alpha, vfloat cosine) {
    vfloat up, across;
    vint row = slice * LUAR_MICROFACET_STEPS + table_step(vsqrt(alpha), &up);
    vrecord at =
        vfetch(table, sizeof *table, row * LUAR_MICROFACET_STEPS + table_step(vsqrt(vabs(cosine)), &across));
    vfloat low = at.x + across * (at.y - at.x), high = at.z + across * (at.w - at.z);
    return low + up * (high - low);
}

/* Either of eta and 1 / eta chooses the same slices, counted from `first_slice`. */
INLINE vfloat look_up_dielectric(const luar_microfacet_cell *table, vint first_slice, vfloat eta,
                                 vfloat alpha, vfloat cosine) {
    vfloat between;
    vint slice = first_slice + table_step(vsqrt(vabs(eta - 1) / (eta + 1)), &between);
    vfloat low = look_up_slice(table, slice, alpha, cosine);
    return low + between * (look_up_slice(table, slice + 1, alpha, cosine) - low);
}

INLINE vfloat conductor_gain(vfloat alpha, vfloat cosine) {
    return look_up_slice(luar_conductor_gain, wide_int(0), alpha, cosine);
}

/* The same for any anisotropy. The slices go by that, and then by the root of the cosine of the azimuth. */
INLINE vfloat anisotropic_gain(vfloat alpha, vfloat anisotropy, v3 w) {
    vfloat azimuth = vsqrt(w.x * w.x / vmax(w.x * w.x + w.y * w.y, 1e-20F));
    vfloat across = vclamp(vsqrt(azimuth), 0, JUST_UNDER_ONE) * LUAR_AZIMUTH_STEPS,
           up = vclamp(anisotropy, 0, JUST_UNDER_ONE) * LUAR_ANISOTROPY_STEPS;
    vint slice = vtruncate(up) * (LUAR_AZIMUTH_STEPS + 1) + vtruncate(across);
    vfloat rows[2];
    for (int i = 0; i < 2; i++, slice += LUAR_AZIMUTH_STEPS + 1) {
        vfloat low = look_up_slice(luar_anisotropic_gain, slice, alpha, w.z);
        rows[i] = low + (across - vfloor(across)) *
                            (look_up_slice(luar_anisotropic_gain, slice + 1, alpha, w.z) - low);
    }
    return rows[0] + (up - vfloor(up)) * (rows[1] - rows[0]);
}
#endif
