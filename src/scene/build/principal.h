#ifndef LUAR_BUILD_PRINCIPAL_H
#define LUAR_BUILD_PRINCIPAL_H
#include "scene/primitive.h"

/* Rewrites a curved quadric so that floats serve best within `near`, which may be infinite. */
luar_principal luar_principal_of(const luar_quadric *quadric, luar_box near, luar_vec3 origin);
/* Gives a primitive a bounding cylinder, if it is a thin part of this quadric. It must have its bounding
 * sphere. */
void luar_bound_quadric_by_cylinder(luar_primitive *primitive, const luar_principal *quadric);
#endif
