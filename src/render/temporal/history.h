/* The history's pixels, and reading it between them. Memory limits the upscaler's speed, so a pixel is one
 * word. From the lowest bit up, it has red and green in half levels of sRGB, a flag, blue in whole levels,
 * and a weight. */
#ifndef LUAR_HISTORY_H
#define LUAR_HISTORY_H
#include "math/v3.h"
#include "render/temporal/job.h"

enum {
    RED_BITS = 0x1FF,
    GREEN_SHIFT = 9,
    LEAVES_TRAIL = 1 << 18, /* the pixel is of an object that will leave a trail */
    BLUE_SHIFT = 19,
    WEIGHT_SHIFT = 27,
    MOST_WEIGHT_STEPS = 31,
};
#define WEIGHT_STEP 0.15F
#define SHARPNESS 0.73F /* of the cubic; Catmull and Rom's is 0.5 */

/* Levels run from 0 to 255. The upper eight bits of each are the byte that it rounds to. */
INLINE vint pack_pixel(v3 levels, vfloat weight, vmask leaves_trail) {
    vuint steps = (vuint)vtruncate(vmin(vfma(weight, 1 / WEIGHT_STEP, 0.5F), MOST_WEIGHT_STEPS));
    return vtruncate(vfma(levels.x, 2, 1)) | vtruncate(vfma(levels.y, 2, 1)) << GREEN_SHIFT |
           vint_select(leaves_trail, LEAVES_TRAIL, 0) | vtruncate(levels.z + 0.5F) << BLUE_SHIFT |
           (vint)(steps << WEIGHT_SHIFT);
}

INLINE vint bytes_of(vint pixel) {
    return (pixel >> 1 & 0xFF) | (pixel >> 2 & 0xFF00) | (pixel >> 3 & 0xFF0000) | (int32_t)0xFF000000;
}

INLINE vfloat unpack_weight(vint pixel) {
    return vto_float((vint)((vuint)pixel >> WEIGHT_SHIFT)) * WEIGHT_STEP;
}

/* Leaves each channel at the scale of its bits, so that a mean of many needs only one scaling. */
INLINE v3 unpack_unscaled(vint pixel) {
    return v3_of(vto_float(pixel & RED_BITS), vto_float(pixel & RED_BITS << GREEN_SHIFT),
                 vto_float(pixel & 0xFF << BLUE_SHIFT));
}
INLINE v3 scale_unpacked(v3 mean) {
    return v3_of(vfma(mean.x, 0.5F, -0.25F), vfma(mean.y, 0.5F / (1 << GREEN_SHIFT), -0.25F),
                 mean.z * (1.0F / (1 << BLUE_SHIFT)));
}
INLINE v3 unpack_levels(vint pixel) { return scale_unpacked(unpack_unscaled(pixel)); }

/* Keys's cubic, for the four pixels around a point that is `share` of the way from the second to the third.
 * It is a sharp one, since the history is resampled again for every frame. */
INLINE void cubic_weights(vfloat share, vfloat weights[4]) {
    vfloat rest = 1 - share, both = -SHARPNESS * share * rest, eased = share * share * (3 - 2 * share);
    weights[0] = both * rest;
    weights[3] = both * share;
    weights[1] = 1 - eased - weights[3];
    weights[2] = eased - weights[0];
}

/* Four rows of four pixels, and where between the middle four a point lies. The corners count for little, and
 * are left out. */
typedef struct history_patch {
    vint pixels[4][4];
    vfloat share_x, share_y;
} history_patch;

INLINE bool is_corner(int row, int column) { return row % 3 == 0 && column % 3 == 0; }

INLINE v3 interpolate_patch(const history_patch *patch) {
    vfloat across[4], down[4];
    cubic_weights(patch->share_x, across);
    cubic_weights(patch->share_y, down);
    v3 sum = v3_all(0);
#pragma GCC unroll 4
    for (int y = 0; y < 4; y++) {
        v3 second = unpack_unscaled(patch->pixels[y][1]), third = unpack_unscaled(patch->pixels[y][2]), row;
        if (is_corner(y, 0)) {
            row = v3_mix(second, third, patch->share_x);
        } else {
            row = v3_along(v3_scale(second, across[1]), third, across[2]);
            row = v3_along(row, unpack_unscaled(patch->pixels[y][0]), across[0]);
            row = v3_along(row, unpack_unscaled(patch->pixels[y][3]), across[3]);
        }
        sum = v3_along(sum, row, down[y]);
    }
    return v3_max(scale_unpacked(sum), v3_all(0));
}
#endif
