#include "tape/ranges.h"

#include "math/noise_bounds.h"
#include "tape/distance/sampling.h"
#include "tape/voxels/trilinear.h"

static const float HALF_TURN = 3.14159274F;

INLINE vmask spans_zero(vrange a) { return vless_equal(a.low, 0.0F) & vgreater_equal(a.high, 0.0F); }
INLINE vfloat mask_word(vmask mask) { return (vfloat)vint_select(mask, -1, 0); }

INLINE vrange choose_range(vmask mask, vrange a, vrange b) {
    return (vrange){vselect(mask, a.low, b.low), vselect(mask, a.high, b.high)};
}

static bool are_single_values(const vrange *in, int count) {
    for (int k = 0; k < count; k++)
        if (!vall(vint_equal((vint)in[k].low, (vint)in[k].high))) return false;
    return true;
}

/* A mask's `low` is "possibly true", and its `high` "certainly true". */
static vrange equal_range(vrange a, vrange b) {
    return (vrange){mask_word(vless_equal(a.low, b.high) & vless_equal(b.low, a.high)),
                    mask_word(vequal(a.low, b.high) & vequal(b.low, a.high))};
}

static vrange modulo_range(vrange a, vrange b) {
    vrange ratio = vrange_product(a, (vrange){1 / b.high, 1 / b.low});
    vfloat quotient = vfloor(ratio.low - 0x1p-22F * vabs(ratio.low));
    vmask wraps = spans_zero(b) | ~vequal(quotient, vfloor(ratio.high + 0x1p-22F * vabs(ratio.high)));
    vrange taken = vrange_product(vrange_of(quotient), b);
    return choose_range(wraps, vrange_union(b, vrange_of(wide(0.0F))),
                        (vrange){a.low - taken.high, a.high - taken.low});
}

static vrange angle_range(vrange rise, vrange run) {
    vrange range = vrange_empty();
    for (int i = 0; i < 4; i++)
        range =
            vrange_union(range, vrange_of(vatan2(i & 1 ? rise.high : rise.low, i & 2 ? run.high : run.low)));
    return vrange_within(range, ~(spans_zero(rise) & vless_equal(run.low, 0.0F)), -HALF_TURN, HALF_TURN);
}

/* Fails for a table of masks or of parts of integers that are not ordered as floats are. */
static range_outcome lookup_range(const luar_bytes *table, vrange index, vrange *out) {
    size_t last = table->size / sizeof(float) - 1;
    vint from = vtruncate(vclamp(index.low, 0.0F, (float)last));
    vint count = vtruncate(vclamp(index.high, 0.0F, (float)last)) - from;
    *out = vrange_empty();
    for (int i = 0; vany(vint_less(i - 1, count)); i++) {
        vfloat word = vgather(table->start, from + vint_select(vint_less(i, count), i, count));
        if (!vall(vequal(word, word))) return RANGE_UNKNOWN;
        *out = vrange_union(*out, vrange_of(word));
    }
    return RANGE_FOUND;
}

static range_outcome texture_range(const luar_texture *texture, vrange out[4]) {
    if (texture->texels.type == LUAR_TEXEL_FLOAT || texture->texels.type == LUAR_TEXEL_HALF)
        return RANGE_UNKNOWN;
    for (int k = 0; k < 4; k++) out[k] = (vrange){wide(0.0F), wide(1.0F)};
    return RANGE_FOUND;
}

static vrange distance_range(const luar_distance_field *field, const vrange box[3]) {
    vfloat center[3], square = wide(0.0F), results[2];
    for (int k = 0; k < 3; k++) {
        center[k] = 0.5F * (box[k].low + box[k].high);
        square += (box[k].high - center[k]) * (box[k].high - center[k]);
    }
    vmask is_finite = vless(square, INFINITY);
    sample_distance(field->root, center, vbits(is_finite), (luar_distance_shift){0}, results);
    return vrange_within((vrange){results[0] - vsqrt(square), results[0] + vsqrt(square)}, is_finite,
                         -INFINITY, INFINITY);
}

static range_outcome masked_range(luar_operation operation, const struct luar_tape_resource *resource,
                                  const vrange *in, vrange *out) {
    const noise_box *box = &(noise_box){{in[0], in[1], in[2]}};
    switch (operation) {
    case LUAR_OP_perlin: *out = perlin_range(box); break;
    case LUAR_OP_fbm:
    case LUAR_OP_turbulence: *out = fractal_range(box, in + 3, operation == LUAR_OP_turbulence); break;
    case LUAR_OP_worley: worley_ranges(box, out); break;
    case LUAR_OP_sines: *out = sines_range(box); break;
    case LUAR_OP_hash: *out = hash_range(box); break;
    case LUAR_OP_grid: *out = grid_range(resource->grid, in); break;
    case LUAR_OP_distance: *out = distance_range(resource->field, in); break;
    case LUAR_OP_sample:
    case LUAR_OP_texel: return texture_range(resource->texture, out);
    default: return RANGE_UNKNOWN;
    }
    return RANGE_FOUND;
}

range_outcome operation_range(luar_operation operation, const struct luar_tape_resource *resource,
                              const vrange *in, vrange *out) {
    const luar_signature *signature = &luar_signatures[operation];
    if (are_single_values(in, signature->arguments)) return RANGE_AT_PROBES;
    if (operation >= LUAR_OP_perlin) {
        for (int k = 0; k < signature->results; k++) out[k] = (vrange){0};
        return vany(vint_less((vint)in[0].low, 0)) ? masked_range(operation, resource, in + 1, out)
                                                   : RANGE_FOUND;
    }
    if (operation >= LUAR_OP_to_integer && operation <= LUAR_OP_integer_less) return RANGE_UNKNOWN;
    switch (operation) {
    case LUAR_OP_lookup: return lookup_range(&resource->bytes, in[0], out);
    case LUAR_OP_equal: *out = equal_range(in[0], in[1]); break;
    case LUAR_OP_modulo: *out = modulo_range(in[0], in[1]); break;
    case LUAR_OP_atan: *out = angle_range(in[0], in[1]); break;
    default: return RANGE_AT_PROBES;
    }
    return RANGE_FOUND;
}
