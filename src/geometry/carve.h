/* The faces of booleans and clipped shapes. */
#ifndef LUAR_CARVE_H
#define LUAR_CARVE_H
#include "geometry/faces.h"

bool luar_carve(const luar_shape *shape, const luar_placement *outer, luar_face_visitor *visit, void *context,
                luar_error *error);
#endif
