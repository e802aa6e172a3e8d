#ifndef LUAR_PRINCIPAL_H
#define LUAR_PRINCIPAL_H
#include "scene/primitive.h"

/* Rewrites a curved quadric so that floats serve best within `near`, which may be infinite. */
luar_principal luar_principal_of(const luar_quadric *quadric, luar_box near, luar_vec3 origin);
/* Gives a primitive that has its sphere a tube too, if it is a thin part of this quadric. */
void luar_fit_tube(luar_primitive *primitive, const luar_principal *quadric);
#endif
