/* Look-ups in a texture, on vectors. */
#ifndef LUAR_SAMPLING_H
#define LUAR_SAMPLING_H
#include "math/simd.h"
#include "tape/texture.h"

/* The part of a texture that a sample stands for: an ellipse about u and v. */
typedef struct texture_footprint {
    vfloat u, v;
    vfloat axes[2][2]; /* any two conjugate diameters, each as a change of u and of v */
    vfloat max_taps;   /* as LUAR_INPUT_MAX_TAPS */
} texture_footprint;

/* Takes a column and a row. */
void fetch_texel(const luar_texture *texture, const vfloat place[2], vrecord *result) KERNEL(fetch_texel);
/* At a point, without mipmaps. */
void sample_texture(const luar_texture *texture, const vfloat uv[2], vrecord *result) KERNEL(sample_texture);
/* The mean over a footprint, in the given lanes. Mipmaps weigh colours by alpha, which is right only if the
 * caller does so too. For one that does not, the parts that are not opaque are read without mipmaps. */
void filter_texture(const luar_texture *texture, const texture_footprint *footprint, unsigned lanes,
                    bool uses_alpha, vrecord *result) KERNEL(filter_texture);
#endif
