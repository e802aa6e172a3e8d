/* The sRGB transfer function for kernels. */
#ifndef LUAR_SRGB_LEVEL_H
#define LUAR_SRGB_LEVEL_H
#include "formats/srgb.h"
#include "math/simd.h"

/* From light between 0 and 1 to a level between 0 and 255, to within 0.0006. */
INLINE vfloat srgb_level(vfloat x) {
    vfloat q = vsqrt(vsqrt(x));
    /* 255 times the power curve, as a function of q, interpolated at Chebyshev nodes. */
    vfloat curve = vfma(vfma(vfma(q, 15.7422484F, -75.0331475F), q, 158.355582F), q, -210.446404F);
    curve = vfma(vfma(vfma(curve, q, 345.416025F), q, 36.1993571F), q, -15.2334479F);
    return vselect(vless(x, (float)SRGB_LINEAR_KNEE), x * (255 * (float)SRGB_SLOPE), curve);
}
#endif
