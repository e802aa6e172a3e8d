/* Lua's arithmetic on vectors, where it is not C's: `%`, `^`, and 64-bit integers that wrap. */
#ifndef LUAR_ARITHMETIC_H
#define LUAR_ARITHMETIC_H
#include "math/elementary.h"

INLINE vfloat float_modulo(vfloat a, vfloat b) {
    vfloat quotient = vfloor(a / b);
    vfloat rest = __builtin_convertvector(vto_double(a) - vto_double(quotient) * vto_double(b), vfloat);
    /* The rest is exact unless the quotient is too large to be, or the divisor is infinite. */
    FOR_EACH_BIT (lane, vbits(vgreater(vabs(quotient), 0x1p22F) | vequal(vabs(b), INFINITY)))
        rest[lane] = fmodf(a[lane], b[lane]);
    return vselect(vless(rest * vcopysign(wide(1.0F), b), 0.0F), rest + b, rest);
}

INLINE vfloat float_power(vfloat base, vfloat exponent) {
    vfloat size = vpow(vabs(base), exponent), half = exponent * 0.5F;
    vfloat if_negative = vselect(vequal(vfloor(half), half), size, -size);
    if_negative = vselect(vequal(vfloor(exponent), exponent), if_negative, NAN);
    return vselect(vless(base, 0.0F), if_negative, size);
}

typedef struct vinteger {
    vuint low, high;
} vinteger;

INLINE vmask unsigned_less(vuint a, vuint b) { return vint_less((vint)a ^ INT32_MIN, (vint)b ^ INT32_MIN); }
INLINE vuint one_where(vmask mask) { return (vuint)vint_select(mask, 1, 0); }

INLINE vinteger integer_widen(vint x) { return (vinteger){(vuint)x, (vuint)(x >> 31)}; }
INLINE vmask integer_is_narrow(vinteger a) { return vint_equal((vint)a.high, (vint)a.low >> 31); }
INLINE int64_t integer_lane(vinteger a, unsigned lane) {
    return (int64_t)((uint64_t)a.high[lane] << 32 | a.low[lane]);
}
INLINE void integer_set_lane(vinteger *a, unsigned lane, uint64_t value) {
    a->low[lane] = (uint32_t)value;
    a->high[lane] = (uint32_t)(value >> 32);
}

INLINE vmask fits_integer(vfloat x) { return vless(x, 0x1p63F) & vgreater_equal(x, -0x1p63F); }

/* Zero for a float that does not fit. */
INLINE vinteger integer_of_float(vfloat x) {
    vmask narrow = vless(vabs(x), 0x1p31F);
    vinteger result = integer_widen(vtruncate(vselect(narrow, x, 0.0F)));
    FOR_EACH_BIT (lane, vbits(fits_integer(x) & ~narrow))
        integer_set_lane(&result, lane, (uint64_t)(int64_t)x[lane]);
    return result;
}

INLINE vfloat float_of_integer(vinteger a) {
    if (vall(integer_is_narrow(a))) return vto_float((vint)a.low);
    vdouble low = vto_double((vint)a.low ^ INT32_MIN) + 0x1p31;
    return __builtin_convertvector(vto_double((vint)a.high) * 0x1p32 + low, vfloat);
}

INLINE vinteger integer_add(vinteger a, vinteger b) {
    return (vinteger){a.low + b.low, a.high + b.high + one_where(unsigned_less(a.low + b.low, a.low))};
}

INLINE vinteger integer_subtract(vinteger a, vinteger b) {
    return (vinteger){a.low - b.low, a.high - b.high - one_where(unsigned_less(a.low, b.low))};
}

INLINE vinteger integer_multiply(vinteger a, vinteger b) {
    vuint a0 = a.low & 0xFFFF, a1 = a.low >> 16, b0 = b.low & 0xFFFF, b1 = b.low >> 16;
    vuint middle = a1 * b0 + (a0 * b0 >> 16);
    vuint carried = a1 * b1 + (middle >> 16) + ((a0 * b1 + (middle & 0xFFFF)) >> 16);
    return (vinteger){a.low * b.low, carried + a.low * b.high + a.high * b.low};
}

INLINE vmask integer_less(vinteger a, vinteger b) {
    return vint_less((vint)a.high, (vint)b.high) |
           (vint_equal((vint)a.high, (vint)b.high) & unsigned_less(a.low, b.low));
}

/* Shifts left, or right for a negative count. Zeros come in from both ends. */
INLINE vuint word_shift(vuint word, vint count) {
    vint size = vint_select(vint_less(count, 0), -count, count);
    vuint amount = (vuint)size & 31;
    vint shifted = vint_select(vint_less(count, 0), (vint)(word >> amount), (vint)(word << amount));
    return (vuint)vint_select(vint_less(size, 32), shifted, 0);
}

INLINE vinteger integer_shift(vinteger a, vinteger by) {
    vint count = vint_select(integer_is_narrow(by) & unsigned_less(by.low + 64, (vuint)wide_int(128)),
                             (vint)by.low, 64);
    return (vinteger){word_shift(a.low, count) | word_shift(a.high, count + 32),
                      word_shift(a.high, count) | word_shift(a.low, count - 32)};
}

/* Rounds towards zero. Division by zero gives anything. */
INLINE vinteger integer_truncated_quotient(vinteger a, vinteger b) {
    vmask easy = integer_is_narrow(a) & integer_is_narrow(b) & vint_less(0, (vint)b.low);
    vdouble ratio = vto_double((vint)a.low) / vto_double(vint_select(easy, (vint)b.low, 1));
    vinteger quotient = integer_widen(__builtin_convertvector(ratio, vint));
    FOR_EACH_BIT (lane, vbits(~easy) & ALL_LANES) {
        int64_t top = integer_lane(a, lane), bottom = integer_lane(b, lane);
        integer_set_lane(&quotient, lane,
                         bottom == 0 || bottom == -1 ? -(uint64_t)top : (uint64_t)(top / bottom));
    }
    return quotient;
}

/* Rounds down, so that the remainder has the divisor's sign. */
INLINE vinteger integer_divide(vinteger a, vinteger b, vinteger *remainder) {
    vinteger quotient = integer_truncated_quotient(a, b),
             rest = integer_subtract(a, integer_multiply(quotient, b));
    vint signs_differ = (vint)(rest.high ^ b.high) >> 31;
    vuint too_high = (vuint)vint_select(vint_equal((vint)(rest.low | rest.high), 0), 0, signs_differ);
    *remainder = integer_add(rest, (vinteger){b.low & too_high, b.high & too_high});
    return integer_add(quotient, (vinteger){too_high, too_high});
}
#endif
