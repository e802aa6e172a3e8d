/* What quads and boxes share. */
#ifndef LUAR_SHAPES_PARALLELOGRAM_H
#define LUAR_SHAPES_PARALLELOGRAM_H
#include "geometry/frame.h"
#include "geometry/shape_ops.h"

/* Writes the pair of planes that hold one coordinate of a frame between 0 and 1. */
void luar_unit_slab(luar_term pair[2], const luar_frame *frame, int axis, luar_vec3 middle);
bool luar_emit_parallelogram(luar_face_sink *sink, luar_vec3 corner, luar_vec3 u, luar_vec3 v);
/* Emits the middle of each side, as wide along each axis as `flat` says, with the uvs of the whole side. */
bool luar_emit_box_sides(luar_face_sink *sink, const luar_cuboid *box, luar_vec3 flat);
#endif
