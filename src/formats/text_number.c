/* Decimal numbers, several times faster than strtod and independent of the locale. Up to 15 digits are
 * rounded correctly, and more are within two roundings. */
#include "formats/text.h"
#include "geometry/bvh/bvh.h"

enum { EXACT_POWERS = 22, WHOLE_DIGITS = 19 };

static inline const char *read_digits(const char *at, uint64_t *value) {
    uint64_t sum = *value;
    for (; text_is_digit(*at); at++) sum = 10 * sum + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* For more digits than 64 bits hold: keeps the leading ones, and gives how many were dropped. */
static long read_leading_digits(const char *at, const char *end, uint64_t *value) {
    long dropped = 0;
    for (*value = 0; at < end; at++) {
        if (*at == '.') continue;
        if (*value < UINT64_MAX / 10 - 1)
            *value = 10 * *value + (uint64_t)(*at - '0');
        else
            dropped++;
    }
    return dropped;
}

static const char *read_exponent(const char *at, long *exponent) {
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!text_is_digit(*digit)) return at;
    long size = 0;
    for (; text_is_digit(*digit); digit++)
        size = size < LUAR_MAX_LINE_BYTES ? 10 * size + (*digit - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

static inline double scaled(uint64_t digits, long exponent) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && exponent >= -EXACT_POWERS) return (double)digits / powers[-exponent];
    if (exponent > 0 && exponent <= EXACT_POWERS) return (double)digits * powers[exponent];
    return digits == 0 ? 0 : (double)digits * pow(10, (double)exponent);
}

static inline bool parse_number(const char **cursor, double *number) {
    bool negative = **cursor == '-';
    const char *start = *cursor + (negative | (**cursor == '+'));
    uint64_t digits = 0;
    const char *point = read_digits(start, &digits);
    const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
    long exponent = end > point ? point + 1 - end : 0, count = point - start - exponent;
    if (count == 0) return false;
    if (count > WHOLE_DIGITS) exponent += read_leading_digits(start, end, &digits);
    *cursor = *end == 'e' || *end == 'E' ? read_exponent(end, &exponent) : end;
    *number = scaled(digits, exponent) * (1 - 2 * negative); /* signs are too random to branch on */
    return true;
}

bool luar_parse_number(const char **at, double *number) { return parse_number(at, number); }

bool luar_text_number(luar_text *text, const char *what, double *number) {
    text_has_more(text);
    const char *at = text->at;
    if (!parse_number(&at, number) || !text_ends_word(*at)) return luar_text_expected(text, what);
    if (fabs(*number) > LUAR_MAX_COORDINATE) return luar_text_expected(text, "a number from -1e15 to 1e15");
    text->at = at;
    return true;
}

/* Such as nan, -nan(ind), Infinity, and the 1.#QNAN and -1.#IND00 of old versions of Windows. */
static bool skip_nan(luar_text *text) {
    static const char *const names[] = {"nan", "inf", "1.#", NULL};
    const char *at = text->at + (*text->at == '-' || *text->at == '+'), *end = at;
    while ((unsigned char)*end > ' ') end++;
    if (end - at < 3 || !names[word_index((luar_word){at, 3}, names)]) return false;
    if (*at == '1' && at[3] != 'I' && at[3] != 'Q' && at[3] != 'S') return false;
    text->at = end;
    return true;
}

bool luar_text_number_or_nan(luar_text *text, const char *what, double *number) {
    text_has_more(text);
    const char *at = text->at;
    if (parse_number(&at, number) && (unsigned char)*at <= ' ' && fabs(*number) <= LUAR_MAX_COORDINATE) {
        text->at = at;
        return true;
    }
    *number = NAN;
    return skip_nan(text) || luar_text_number(text, what, number);
}
