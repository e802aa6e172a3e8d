/* The reflectance of a surface with a thin film on it. Cosines are those in the air. */
#ifndef LUAR_THIN_FILM_H
#define LUAR_THIN_FILM_H
#include "shading/surface.h"

void film_on_dielectric(const surface *s, const vfloat *cosine, const vfloat *eta, v3 *reflectance)
    KERNEL(film_on_dielectric);
/* *reflectance is that of the bare metal at first. */
void film_on_conductor(const surface *s, const vfloat *cosine, v3 *reflectance) KERNEL(film_on_conductor);

INLINE vmask has_film(const surface *s) { return has_flag(s, LUAR_HAS_FILM) & vgreater(s->film, 0); }
#endif
