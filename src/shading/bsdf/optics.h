/* Smooth and rough interfaces. `eta` is the index beyond a surface over the index on the near side, and
 * cosines are from the normal on the near side. */
#ifndef LUAR_OPTICS_H
#define LUAR_OPTICS_H
#include "math/sampler.h"

/* Snell's law: 0 where all light is reflected. */
INLINE vfloat refracted_cosine(vfloat cosine, vfloat eta) {
    return vsqrt(vmax(1 - (1 - cosine * cosine) / (eta * eta), 0));
}

INLINE v3 refracted(v3 view, v3 normal, vfloat cosine, vfloat eta) {
    return v3_along(v3_scale(view, -1 / eta), normal, cosine / eta - refracted_cosine(cosine, eta));
}

/* Fresnel's equations, for unpolarised light. */
INLINE vfloat fresnel(vfloat cosine, vfloat eta) {
    vfloat beyond = refracted_cosine(cosine, eta);
    vfloat across = (cosine - eta * beyond) / (cosine + eta * beyond),
           along = (eta * cosine - beyond) / (eta * cosine + beyond);
    return vmin(0.5F * (across * across + along * along), 1);
}

/* A thin pane reflects from both its faces, and from all the bounces between them. */
INLINE vfloat glass_reflectance(vfloat cosine, vfloat eta, vmask thin) {
    vfloat once = fresnel(cosine, eta);
    return vselect(thin, 2 * once / (1 + once), once);
}

/* Schlick's curve, from the reflectance face on to 1 at a graze. */
INLINE v3 metal_reflectance(vfloat cosine, v3 color) {
    vfloat rest = vclamp(1 - cosine, 0, 1), square = rest * rest;
    return v3_mix(color, v3_all(1), square * square * rest);
}

/* Rough surfaces are GGX microfacets of width alpha: Walter and others, "Microfacet Models for Refraction
 * through Rough Surfaces" (2007). The sine comes from a cross product, as 1 - cos^2 has too few digits. */
INLINE vfloat ggx_d(v3 normal, v3 facet, vfloat alpha) {
    v3 sine = v3_cross(normal, facet);
    vfloat cosine = v3_dot(normal, facet), spread = v3_dot(sine, sine) + alpha * alpha * cosine * cosine;
    return alpha * alpha / (PI * spread * spread);
}

/* The share of facets that a direction sees unhidden is 2 cos / this. */
INLINE vfloat masking_divisor(vfloat cosine, vfloat alpha) {
    return cosine + vsqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}
INLINE vfloat smith_g1(vfloat cosine, vfloat alpha) { return 2 * cosine / masking_divisor(cosine, alpha); }

/* The density of the facets that `view` sees, over the cosine between it and the facet. */
INLINE vfloat visible_normal_pdf(v3 normal, v3 view, v3 facet, vfloat alpha) {
    return 2 * ggx_d(normal, facet, alpha) / masking_divisor(vmax(v3_dot(normal, view), 0), alpha);
}

/* Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023). */
INLINE v3 sample_visible_normal(const v3_frame *frame, v3 view, vfloat alpha, sample2 r) {
    v3 local = into_frame(frame, view),
       stretched = v3_unit(v3_of(alpha * local.x, alpha * local.y, vmax(local.z, 1e-6F)));
    v3 half = v3_add(sample_cap(r, 1 + stretched.z), stretched);
    return out_of_frame(frame, v3_unit(v3_of(alpha * half.x, alpha * half.y, vmax(half.z, 1e-9F))));
}
#endif
