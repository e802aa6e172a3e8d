/* Builds mipmaps with a box filter in linear light, so that every level has the texture's mean. This is plain
 * C, so that the levels are the same whichever instruction set renders with them. */
#include "base/memory.h"
#include "base/workers.h"
#include "tape/texture.h"

#define SPECIALIZED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4") for

enum {
    MOST_TEXELS_WITH_LEVEL_1 = 2048 * 2048,
    TEXELS_PER_JOB = 1 << 16,
    ENCODING_STEPS = 16383,
    CODE_FRACTION_BITS = 8
};

/* The making of one level from the one before. */
typedef struct reduction {
    luar_texels from, to;
    int from_width, from_height, width, height, rows_per_job;
    const uint16_t *codes; /* for bytes: the fixed-point code of each of ENCODING_STEPS + 1 linear values */
} reduction;

static int side_at(int side, int level) { return side >> level > 0 ? side >> level : 1; }

/* Inverts `levels`, as a straight line from each code to the next. */
static void fill_codes(const float levels[256], uint16_t *codes) {
    for (int step = 0, code = 0; step <= ENCODING_STEPS; step++) {
        float value = (float)step / ENCODING_STEPS;
        while (code < 254 && levels[code + 1] <= value) code++;
        float fraction = (value - levels[code]) / (levels[code + 1] - levels[code]);
        codes[step] = (uint16_t)lrintf(((float)code + fraction) * (1 << CODE_FRACTION_BITS));
    }
}

/* Bytes are dithered, since rounding errors would otherwise add up from level to level. A value that is just
 * a code's stays that code. */
SPECIALIZED void store(const luar_texels *to, const uint16_t *codes, size_t texel, int channel, float value,
                       int dither) {
    size_t at = texel * (size_t)to->channels + (size_t)channel;
    if (to->type == LUAR_TEXEL_FLOAT) {
        ((float *)to->values)[at] = value;
    } else if (to->type == LUAR_TEXEL_HALF) {
        ((uint16_t *)to->values)[at] = half_of_float(value);
    } else {
        bool is_alpha = texels_have_alpha(to) && channel == to->channels - 1;
        int code = is_alpha ? (int)(value * (255 << CODE_FRACTION_BITS))
                            : codes[(int)(value * (2 * ENCODING_STEPS) + 1) >> 1];
        ((uint8_t *)to->values)[at] = (uint8_t)((code + dither) >> CODE_FRACTION_BITS);
    }
}

/* The rows or columns from 2 * index on that a smaller one covers, and the weight of each. */
typedef struct span {
    int count;
    float weights[3];
} span;

SPECIALIZED span span_at(int index, int from_size) {
    if (from_size % 2 == 0) return (span){2, {1, 1}};
    if (from_size == 1) return (span){1, {1}};
    int size = from_size / 2;
    float unit = 1 / (float)from_size;
    return (span){3, {(float)(size - index) * unit, (float)size * unit, (float)(index + 1) * unit}};
}

SPECIALIZED void reduce_texel(const reduction *r, int x, int y, span columns, span rows) {
    static const int DITHER[2][2] = {{32, 160}, {224, 96}};
    bool has_alpha = texels_have_alpha(&r->from);
    int colors = r->from.channels < 3 ? 1 : 3;
    float sums[3] = {-0.0F, -0.0F, -0.0F}, alpha = 0, area = 0,
          total = 0; /* adding to -0 takes no instruction */
    UNROLLED(int j = 0; j < rows.count; j++) {
        UNROLLED(int i = 0; i < columns.count; i++) {
            size_t texel = (size_t)(2 * y + j) * (size_t)r->from_width + (size_t)(2 * x + i);
            float weight = rows.weights[j] * columns.weights[i];
            area += weight;
            if (has_alpha) {
                float opacity = texel_channel(&r->from, texel, colors);
                alpha += weight * opacity;
                weight *= opacity > LUAR_LEAST_TEXEL_WEIGHT ? opacity : LUAR_LEAST_TEXEL_WEIGHT;
            }
            UNROLLED(int k = 0; k < colors; k++) sums[k] += weight * texel_channel(&r->from, texel, k);
            total += weight;
        }
    }
    size_t texel = (size_t)y * (size_t)r->width + (size_t)x;
    int dither = DITHER[y % 2][x % 2];
    UNROLLED(int k = 0; k < colors; k++) store(&r->to, r->codes, texel, k, sums[k] / total, dither);
    if (has_alpha) store(&r->to, r->codes, texel, colors, alpha / area, dither);
}

/* Most textures are bytes with even sides. With that and the channels as constants, this is several times as
 * fast as the general loop. */
SPECIALIZED void halve_row_of_bytes(reduction r, int y, int channels) {
    r.from.type = r.to.type = LUAR_TEXEL_BYTE;
    r.from.channels = r.to.channels = channels;
    for (int x = 0; x < r.width; x++) reduce_texel(&r, x, y, span_at(x, 2), span_at(y, 2));
}

static void reduce_row(const reduction *r, int y) {
    bool halves_bytes = r->from.type == LUAR_TEXEL_BYTE && r->from_width % 2 == 0 && r->from_height % 2 == 0;
    switch (halves_bytes ? r->from.channels : 0) {
    case 1: halve_row_of_bytes(*r, y, 1); break;
    case 3: halve_row_of_bytes(*r, y, 3); break;
    case 4: halve_row_of_bytes(*r, y, 4); break;
    default:
        for (int x = 0; x < r->width; x++)
            reduce_texel(r, x, y, span_at(x, r->from_width), span_at(y, r->from_height));
    }
}

static bool reduce_rows(void *context, size_t job, int worker) {
    (void)worker;
    const reduction *r = context;
    int first = (int)job * r->rows_per_job;
    for (int y = first; y < first + r->rows_per_job && y < r->height; y++) reduce_row(r, y);
    return true;
}

/* Lays out the levels, with no values yet, and gives their size in bytes. */
static size_t plan_mipmaps(const luar_texture *texture, luar_mipmaps *plan) {
    *plan =
        (luar_mipmaps){.texels = texture->texels,
                       .first_level = texture->width * texture->height > MOST_TEXELS_WITH_LEVEL_1 ? 2 : 1};
    if (plan->texels.type == LUAR_TEXEL_SHORT) plan->texels.type = LUAR_TEXEL_HALF;
    int32_t count = 0;
    for (int level = plan->first_level; (texture->width | texture->height) >> level > 0; level++) {
        plan->starts[level] = count;
        plan->last_level = level;
        count += side_at(texture->width, level) * side_at(texture->height, level);
    }
    return (size_t)count * texel_size(&plan->texels);
}

size_t luar_missing_mipmap_bytes(const luar_texture *texture) {
    if (texture->mode.has_no_mipmaps || texture->mipmaps.last_level > 0) return 0;
    return plan_mipmaps(texture, &(luar_mipmaps){0});
}

/* `scratch` takes level 1, if that is not kept. */
static void fill_levels(const luar_texture *texture, const luar_mipmaps *mipmaps, void *scratch,
                        int threads) {
    uint16_t codes[ENCODING_STEPS + 1];
    if (mipmaps->texels.type == LUAR_TEXEL_BYTE) fill_codes(mipmaps->texels.levels, codes);
    reduction r = {.to = texture->texels, .width = texture->width, .height = texture->height};
    for (int level = 1; level <= mipmaps->last_level; level++) {
        r = (reduction){r.to,          mipmaps->texels,     r.width,
                        r.height,      side_at(r.width, 1), side_at(r.height, 1),
                        .codes = codes};
        r.to.values = level < mipmaps->first_level
                          ? scratch
                          : (char *)r.to.values + (size_t)mipmaps->starts[level] * texel_size(&r.to);
        r.rows_per_job = TEXELS_PER_JOB / r.width;
        luar_run_jobs(reduce_rows, &r, (size_t)((r.height + r.rows_per_job - 1) / r.rows_per_job), threads);
    }
}

bool luar_build_mipmaps(luar_texture *texture, int threads) {
    if (luar_missing_mipmap_bytes(texture) == 0) return true;
    luar_mipmaps mipmaps;
    size_t bytes = plan_mipmaps(texture, &mipmaps);
    size_t skipped =
        mipmaps.first_level > 1 ? (size_t)(texture->width / 2) * (size_t)(texture->height / 2) : 0;
    mipmaps.texels.values = luar_allocate(bytes, 1);
    void *scratch = luar_allocate(skipped, texel_size(&mipmaps.texels));
    bool ok = mipmaps.texels.values && scratch;
    if (ok) {
        fill_levels(texture, &mipmaps, scratch, threads);
        texture->mipmaps = mipmaps;
    } else {
        luar_free(mipmaps.texels.values);
    }
    luar_free(scratch);
    return ok;
}
