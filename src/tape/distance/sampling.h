/* Distance fields, on vectors. Results in lanes that are not asked for mean nothing. */
#ifndef LUAR_DISTANCE_SAMPLING_H
#define LUAR_DISTANCE_SAMPLING_H
#include "math/simd.h"
#include "tape/distance/field.h"

/* Gives the distance, and then the `second` of luar_distance_at. */
void sample_distance(const luar_distance_node *node, const vfloat point[3], unsigned lanes,
                     luar_distance_shift shift, vfloat results[2]) KERNEL(sample_distance);
/* By central differences, over a small share of `size`. */
void sample_distance_gradient(const luar_distance_node *node, const vfloat point[3], unsigned lanes,
                              float size, vfloat gradient[3]) KERNEL(sample_distance_gradient);
#endif
