/* What each operation of code.h does to one vector of points: `in` holds its arguments, `out` its results. */
#ifndef LUAR_OPERATIONS_H
#define LUAR_OPERATIONS_H
#include "math/noise.h"
#include "tape/arithmetic.h"
#include "tape/code.h"
#include "tape/distance/sampling.h"
#include "tape/sampling.h"
#include "tape/voxels/trilinear.h"

#define OPERATION(name)                                                                                      \
    INLINE void operate_##name(const vfloat *in, vfloat *out,                                                \
                               const struct luar_tape_resource *resource __attribute__((unused)))

INLINE vmask mask_of_word(vfloat word) { return vint_less((vint)word, 0); }
INLINE vfloat word_of_mask(vmask mask) { return (vfloat)vint_select(mask, -1, 0); }
INLINE vinteger integer_at(const vfloat *in) { return (vinteger){(vuint)in[0], (vuint)in[1]}; }
INLINE noise_point point_at(const vfloat *in) { return (noise_point){{in[0], in[1], in[2]}}; }
INLINE noise_octaves octaves_at(const vfloat *in) { return (noise_octaves){in[0], in[1], in[2]}; }

INLINE void put_integer(vfloat *out, vinteger value) {
    out[0] = (vfloat)value.low;
    out[1] = (vfloat)value.high;
}

INLINE void put_point(vfloat *out, noise_point point) {
    out[0] = point.axis[0];
    out[1] = point.axis[1];
    out[2] = point.axis[2];
}

INLINE void put_texel(vfloat *out, vrecord texel) {
    put_point(out, (noise_point){{texel.x, texel.y, texel.z}});
    out[3] = texel.w;
}

OPERATION(copy) { *out = in[0]; }
OPERATION(select) { *out = (vfloat)(((vint)in[0] & (vint)in[1]) | (~(vint)in[0] & (vint)in[2])); }
OPERATION(bit_and) { *out = (vfloat)((vint)in[0] & (vint)in[1]); }
OPERATION(bit_or) { *out = (vfloat)((vint)in[0] | (vint)in[1]); }
OPERATION(bit_xor) { *out = (vfloat)((vint)in[0] ^ (vint)in[1]); }
OPERATION(bit_equal) { *out = word_of_mask(vint_equal((vint)in[0], (vint)in[1])); }

OPERATION(add) { *out = in[0] + in[1]; }
OPERATION(subtract) { *out = in[0] - in[1]; }
OPERATION(multiply) { *out = in[0] * in[1]; }
/* Not fused: a result must not depend on whether the compiler merged the two operations. */
OPERATION(multiply_add) { *out = unfused_product(in[0], in[1]) + in[2]; }
OPERATION(multiply_or_zero) {
    *out = vselect(vequal(in[0], 0.0F) | vequal(in[1], 0.0F), 0.0F, in[0] * in[1]);
}
OPERATION(divide) { *out = in[0] / in[1]; }
OPERATION(modulo) { *out = float_modulo(in[0], in[1]); }
OPERATION(power) { *out = float_power(in[0], in[1]); }
OPERATION(min) { *out = vmin(in[1], in[0]); } /* as in Lua, the first wins unless the second beats it */
OPERATION(max) { *out = vmax(in[1], in[0]); }
OPERATION(negate) { *out = -in[0]; }
OPERATION(abs) { *out = vabs(in[0]); }
OPERATION(floor) { *out = vfloor(in[0]); }
OPERATION(sqrt) { *out = vsqrt(in[0]); }
OPERATION(exp) { *out = vexp(in[0]); }
OPERATION(log2) { *out = vlog2(in[0]); }
OPERATION(sin) { *out = vsin(in[0]); }
OPERATION(cos) { *out = vcos(in[0]); }
OPERATION(asin) { *out = vasin(in[0]); }
OPERATION(acos) { *out = vacos(in[0]); }
OPERATION(atan) { *out = vatan2(in[0], in[1]); }
OPERATION(less) { *out = word_of_mask(vless(in[0], in[1])); }
OPERATION(less_equal) { *out = word_of_mask(vless_equal(in[0], in[1])); }
OPERATION(equal) { *out = word_of_mask(vequal(in[0], in[1])); }

OPERATION(fits_integer) { *out = word_of_mask(fits_integer(in[0])); }
OPERATION(to_integer) { put_integer(out, integer_of_float(in[0])); }
OPERATION(to_float) { *out = float_of_integer(integer_at(in)); }
OPERATION(integer_add) { put_integer(out, integer_add(integer_at(in), integer_at(in + 2))); }
OPERATION(integer_subtract) { put_integer(out, integer_subtract(integer_at(in), integer_at(in + 2))); }
OPERATION(integer_multiply) { put_integer(out, integer_multiply(integer_at(in), integer_at(in + 2))); }
OPERATION(integer_shift) { put_integer(out, integer_shift(integer_at(in), integer_at(in + 2))); }
OPERATION(integer_less) { *out = word_of_mask(integer_less(integer_at(in), integer_at(in + 2))); }

OPERATION(integer_divide) {
    vinteger remainder;
    put_integer(out, integer_divide(integer_at(in), integer_at(in + 2), &remainder));
    put_integer(out + 2, remainder);
}

OPERATION(lookup) {
    size_t last = resource->bytes.size / sizeof(float) - 1;
    *out = vgather(resource->bytes.start, vtruncate(vclamp(in[0], 0.0F, (float)last)));
}

OPERATION(sample) {
    vrecord texel;
    sample_texture(resource->texture, in + 1, &texel);
    put_texel(out, texel);
}

OPERATION(texel) {
    vrecord texel;
    fetch_texel(resource->texture, in + 1, &texel);
    put_texel(out, texel);
}

INLINE void put_filtered(const vfloat *in, vfloat *out, const luar_texture *texture, bool uses_alpha) {
    texture_footprint footprint = {in[1], in[2], {{in[3], in[4]}, {in[5], in[6]}}, in[7]};
    vrecord texel;
    filter_texture(texture, &footprint, vbits(mask_of_word(in[0])), uses_alpha, &texel);
    put_texel(out, texel);
}
OPERATION(filter) { put_filtered(in, out, resource->texture, true); }
OPERATION(filter_color) { put_filtered(in, out, resource->texture, false); }

OPERATION(grid) { *out = sample_grid(resource->grid, in + 1); }
OPERATION(grid_gradient) {
    smooth_grid_gradient(resource->grid, in + 1, out);
    for (int k = 0; k < 3; k++) out[k] = vselect(grid_contains(resource->grid, in + 1), out[k], 0.0F);
}

OPERATION(distance) {
    vfloat results[2];
    sample_distance(resource->field->root, in + 1, vbits(mask_of_word(in[0])), (luar_distance_shift){0},
                    results);
    *out = results[0];
}
OPERATION(distance_gradient) {
    sample_distance_gradient(resource->field->root, in + 1, vbits(mask_of_word(in[0])),
                             (float)resource->field->least_size / 8, out);
}

OPERATION(hash) { *out = noise_hash(point_at(in + 1)); }

/* An operation for a noise's value, and one for its gradient. */
#define NOISE_OPERATIONS(name, function, ...)                                                                \
    OPERATION(name) { *out = function(__VA_ARGS__, NULL); }                                                  \
    OPERATION(name##_gradient) {                                                                             \
        noise_point slope;                                                                                   \
        function(__VA_ARGS__, &slope);                                                                       \
        put_point(out, slope);                                                                               \
    }
NOISE_OPERATIONS(perlin, noise_perlin, point_at(in + 1))
NOISE_OPERATIONS(sines, noise_sines, point_at(in + 1))
NOISE_OPERATIONS(fbm, noise_fractal, point_at(in + 1), octaves_at(in + 4), false)
NOISE_OPERATIONS(turbulence, noise_fractal, point_at(in + 1), octaves_at(in + 4), true)

OPERATION(worley) {
    noise_neighbours found = noise_worley(point_at(in + 1));
    put_point(out, (noise_point){{found.distance[0], found.distance[1], found.label}});
}

OPERATION(worley_gradient) {
    noise_neighbours found = noise_worley(point_at(in + 1));
    put_point(out, found.slope[0]);
    put_point(out + 3, found.slope[1]);
}
#endif
