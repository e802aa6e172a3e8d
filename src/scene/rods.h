/* Cylinders are the commonest quadric, and a plain one is described in full by its primitive's tube. */
#ifndef LUAR_RODS_H
#define LUAR_RODS_H
#include "scene/primitive.h"

/* If the face is the outside of a long round cylinder that is cut square at both ends, fits the primitive's
 * sphere and tube to it exactly, and gives true. */
bool luar_fit_rod(luar_primitive *primitive, const luar_face *face, luar_vec3 origin);
#endif
