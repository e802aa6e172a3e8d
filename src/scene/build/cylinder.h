/* Recognizes open circular cylinders, which have an intersector of their own. */
#ifndef LUAR_BUILD_CYLINDER_H
#define LUAR_BUILD_CYLINDER_H
#include "scene/primitive.h"

/* If the face is the outside of a long circular cylinder with square ends, fits the primitive's bounding
 * sphere and cylinder to it exactly, and returns true. */
bool luar_fit_cylinder(luar_primitive *primitive, const luar_face *face, luar_vec3 origin);
#endif
