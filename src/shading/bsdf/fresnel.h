/* Smooth interfaces. `eta` is the index beyond a surface over the index on the near side, and cosines are
 * from the normal on the near side. */
#ifndef LUAR_FRESNEL_H
#define LUAR_FRESNEL_H
#include "math/v3.h"

/* Snell's law: 0 under total internal reflection. */
INLINE vfloat refracted_cosine(vfloat cosine, vfloat eta) {
    vfloat inverse = 1 / eta;
    return vsqrt(vmax(1 - (1 - cosine * cosine) * inverse * inverse, 0));
}

INLINE v3 refract(v3 wo, v3 normal, vfloat cosine, vfloat eta) {
    vfloat inverse = 1 / eta;
    return v3_along(v3_scale(wo, -inverse), normal, cosine * inverse - refracted_cosine(cosine, eta));
}

/* Fresnel's equations, for unpolarised light. */
INLINE vfloat fresnel_dielectric(vfloat cosine, vfloat eta) {
    vfloat beyond = refracted_cosine(cosine, eta);
    vfloat across = (cosine - eta * beyond) / (cosine + eta * beyond),
           along = (eta * cosine - beyond) / (eta * cosine + beyond);
    return vmin(0.5F * (across * across + along * along), 1);
}

/* A thin pane reflects from both its faces, and from all the bounces between them. */
INLINE vfloat pane_reflectance(vfloat front, vfloat back) {
    return vmin((front + back - 2 * front * back) / (1 - front * back), 1);
}

/* The index of the dielectric that has this reflectance face on. */
INLINE vfloat eta_of_reflectance(vfloat f0) {
    vfloat root = vmin(vsqrt(f0), 0.999F);
    return (1 + root) / (1 - root);
}

/* Schlick's curve: how far a conductor's reflectance has risen from that face on towards 1. */
INLINE vfloat schlick_weight(vfloat cosine) {
    vfloat rest = vclamp(1 - cosine, 0, 1), square = rest * rest;
    return square * square * rest;
}
#endif
