/* The faces and regions of shapes that hold no others. */
#ifndef LUAR_GEOMETRY_PRIMITIVE_H
#define LUAR_GEOMETRY_PRIMITIVE_H
#include "geometry/csg/region.h"

/* `placement` has entered the shape. */
bool luar_primitive_faces(const luar_shape *shape, const luar_placement *placement, luar_face_visitor *visit,
                          void *context, luar_error *error);
/* Writes a region that agrees with the shape's solid throughout `within`. */
luar_cover luar_write_primitive(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                luar_box within);

/* Bodies: tori, meshes, sphere sets and fields. */
luar_term luar_body_of(const luar_shape *shape, const luar_affine *to_world);
/* Exact, but for a field. For a mesh or a sphere set it takes a pass over every point. */
luar_box luar_body_bounds(const luar_shape *shape, const luar_affine *to_world);
/* Quick, and so not tight for a large mesh or sphere set that is turned. */
luar_box luar_body_box(const luar_term *body);
bool luar_bodies_coincide(const luar_term *a, const luar_term *b, double tolerance);
/* In the shape's own coordinates. */
bool luar_body_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                        luar_error *error);
#endif
