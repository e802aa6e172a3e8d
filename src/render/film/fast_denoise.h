/* An edge-avoiding à-trous filter, after Dammertz and others (2010), with the variance that Schied and others
 * added in "Spatiotemporal Variance-Guided Filtering" (2017). It works on light divided by albedo, so
 * textures and reflections stay sharp. Pixels exchange light in pairs, so the picture's mean does not change.
 */
#ifndef LUAR_FAST_DENOISE_H
#define LUAR_FAST_DENOISE_H
#include "formats/images/image.h"

/* The images are of one size. */
typedef struct luar_fast_denoise_def {
    const luar_image *picture;
    const luar_image *guide, *normal; /* its passes of those names */
    const luar_image *moments; /* its LUAR_AOV_MOMENTS, or NULL to judge the noise by neighbours alone */
    float strength;            /* the share of the noise's variance that it acts on, usually 1 */
    int threads;
} luar_fast_denoise_def;

/* `to` may be the picture. Alpha is copied. False when memory runs out. */
typedef bool luar_fast_denoiser(const luar_fast_denoise_def *def, luar_image *to);
#endif
