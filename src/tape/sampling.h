/* Bilinear look-ups in a texture, on vectors. */
#ifndef LUAR_SAMPLING_H
#define LUAR_SAMPLING_H
#include "math/simd.h"
#include "tape/texture.h"

/* The two rows or columns on either side of a coordinate, and how much each counts. */
typedef struct texel_pair {
    vint index[2];
    vfloat weight[2];
} texel_pair;

INLINE texel_pair texels_around(vfloat t, int size, luar_wrap wrap) {
    bool repeats = wrap == LUAR_WRAP_REPEAT;
    if (repeats) t -= vfloor(t);
    vfloat place = vclamp(t, 0.0F, 1.0F) * (float)size - 0.5F, whole = vfloor(place); /* NaN becomes 0 */
    vint before = vtruncate(whole), after = before + 1;
    return (texel_pair){{vint_select(vint_less(before, 0), repeats ? size - 1 : 0, before),
                         vint_select(vint_less(after, size), after, repeats ? 0 : size - 1)},
                        {1 - (place - whole), place - whole}};
}

INLINE vrecord load_texels(const luar_texture *texture, vint index) {
    if (!texture->levels) {
        uint32_t indices[LANES];
        vint_store(indices, index);
        return vload_records(texture->pixels, 4 * sizeof(float), indices);
    }
    vint bytes = (vint)vgather(texture->pixels, index);
    return (vrecord){vgather(texture->levels, bytes & 255), vgather(texture->levels, bytes >> 8 & 255),
                     vgather(texture->levels, bytes >> 16 & 255), vto_float(bytes >> 24 & 255) / 255};
}

INLINE vrecord texel_at(const luar_texture *texture, vfloat x, vfloat y) {
    vint column = vtruncate(vclamp(x, 0.0F, (float)(texture->width - 1)));
    vint row = vtruncate(vclamp(y, 0.0F, (float)(texture->height - 1)));
    return load_texels(texture, row * texture->width + column);
}

INLINE vrecord sample_texture(const luar_texture *texture, vfloat u, vfloat v) {
    texel_pair columns = texels_around(u, texture->width, texture->wrap_u);
    texel_pair rows = texels_around(1 - v, texture->height, texture->wrap_v);
    vrecord sum = {0};
    vfloat total = {0};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        vrecord texel =
            load_texels(texture, rows.index[corner >> 1] * texture->width + columns.index[corner & 1]);
        vfloat share = rows.weight[corner >> 1] * columns.weight[corner & 1];
        /* The colour of a transparent texel shows only where all four are transparent. */
        vfloat weight = share * vmax(texel.w, 0x1p-20F);
        sum = (vrecord){sum.x + weight * texel.x, sum.y + weight * texel.y, sum.z + weight * texel.z,
                        sum.w + share * texel.w};
        total += weight;
    }
    vfloat scale = 1 / total;
    return (vrecord){sum.x * scale, sum.y * scale, sum.z * scale, sum.w};
}
#endif
