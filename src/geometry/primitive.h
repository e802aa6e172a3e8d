/* The faces, regions and bounds of leaf shapes, through their tables of operations. */
#ifndef LUAR_GEOMETRY_PRIMITIVE_H
#define LUAR_GEOMETRY_PRIMITIVE_H
#include "geometry/csg/region.h"

/* `placement` has entered the shape. */
bool luar_primitive_faces(const luar_shape *shape, const luar_placement *placement, luar_face_visitor *visit,
                          void *context, luar_error *error);
/* Writes a region that agrees with the shape's solid throughout `within`. If `face` is not NULL, it need only
 * agree near that. */
luar_cover luar_write_primitive(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                luar_box within, const luar_face *face);

/* As tight as the body can give, which may take a pass over all its points. */
luar_box luar_body_bounds(const luar_shape *shape, const luar_affine *to_world);
/* Quick, and so not tight for a large body that is rotated. */
luar_box luar_body_box(const luar_term *body);
bool luar_is_near_identity(const luar_affine *a, double tolerance); /* which is for its translation */
bool luar_bodies_coincide(const luar_term *a, const luar_term *b, double tolerance);
/* In the shape's own coordinates. */
bool luar_body_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                        luar_error *error);
#endif
