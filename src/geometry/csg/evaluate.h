/* CSG boundary evaluation: turns booleans and clipped shapes into clipped faces. */
#ifndef LUAR_CSG_EVALUATE_H
#define LUAR_CSG_EVALUATE_H
#include "geometry/faces.h"

bool luar_csg_evaluate(const luar_shape *shape, const luar_placement *outer, int threads,
                       luar_face_visitor *visit, void *context, luar_error *error);
#endif
