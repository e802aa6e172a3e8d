/* Makes a row of the new history, and of the picture. */
#include "render/temporal/rows.h"

#include <string.h>

luar_row_shower show_row KERNEL(show_row);

/* A pixel's weight is the inverse of its variance, which grows by these from one frame to the next: always,
 * once it moves enough to be blurred by resampling, and for each pixel that it moves. */
#define AGEING 0.025F
#define RESAMPLING 0.235F
#define TRAVEL 0.0012F
#define PRIOR_WEIGHT 0.4F    /* of a pixel that has had no samples */
#define UNTRUSTED_WORTH 0.2F /* of a wide filter's samples, in later frames */

/* Where a vector of pixels lies among the samples. There are no more samples than pixels, so one load from a
 * row holds a tap for each. */
typedef struct pixel_taps {
    int first; /* the column of the first lane's first tap */
    vint lanes;
    vfloat share; /* of the way from the second tap to the third */
} pixel_taps;

INLINE pixel_taps taps_at(const luar_upscaling *job, int x) {
    float step = (float)job->frame->image->width / (float)job->width;
    vfloat place = vfma(vto_float(vlane_numbers() + x), step, 0.5F * step - 0.5F - job->frame->jitter.x),
           second = vfloor(place);
    vint columns = vtruncate(second), lanes = columns - columns[0];
    return (pixel_taps){columns[0] - 1, vint_select(vint_less(lanes, LANES), lanes, LANES - 1),
                        place - second};
}

INLINE vfloat tap(const pixel_taps *taps, const float *plane, int number) {
    return vpermute(vload(plane + taps->first + number), taps->lanes);
}
INLINE vfloat interpolate(const pixel_taps *taps, const float *plane) {
    vfloat second = tap(taps, plane, 1);
    return vfma(tap(taps, plane, 2) - second, taps->share, second);
}
INLINE v3 interpolate_v3(const pixel_taps *taps, float *const planes[3]) {
    return v3_of(interpolate(taps, planes[0]), interpolate(taps, planes[1]), interpolate(taps, planes[2]));
}

/* All the planes but the colours. */
static void interpolate_rows(const fitted_row *upper, const fitted_row *lower, float share, int width,
                             const fitted_row *between) {
    for (size_t i = offsetof(fitted_row, smoothed) / sizeof(float *); i < sizeof *upper / sizeof(float *);
         i++) {
        const float *a = ((float *const *)upper)[i], *b = ((float *const *)lower)[i];
        float *to = ((float *const *)between)[i];
        for (int x = -LANES; x < width + 2; x += LANES)
            vstore(to + x, vfma(vload(b + x) - vload(a + x), share, vload(a + x)));
    }
}

/* Where a vector of pixels was in the history. */
typedef struct pixel_sources {
    vint starts; /* of the vector that has the lane's patch, at its second row and column */
    vfloat share_x, share_y;
    vfloat ageing;
} pixel_sources;

INLINE pixel_sources find_sources(const luar_upscaling *job, int x, int y, const vfloat motion[2]) {
    enum { BITS = 8, STEPS = 1 << BITS }; /* rounding gives the pixels that have not moved one start */
    vfloat column = vclamp(vto_float(vlane_numbers() + x) + motion[0], 0, (float)job->width - 1),
           row = vclamp((float)y + motion[1], 0, (float)job->height - 1);
    vint from_x = vtruncate(vfma(column, STEPS, 0.5F)), from_y = vtruncate(vfma(row, STEPS, 0.5F));
    return (pixel_sources){(from_y >> BITS) * job->stride + (from_x >> BITS) - vlane_numbers(),
                           vto_float(from_x & (STEPS - 1)) * (1.0F / STEPS),
                           vto_float(from_y & (STEPS - 1)) * (1.0F / STEPS),
                           AGEING + RESAMPLING * (1 - stillness(motion)) + TRAVEL * speed_of(motion)};
}

/* Neighbours mostly move by the same whole number of pixels, so a few plain loads do in place of gathers. */
INLINE void fetch_patch(const luar_upscaling *job, const pixel_sources *from, vmask lanes,
                        history_patch *patch) {
    ptrdiff_t stride = job->stride;
    *patch = (history_patch){.share_x = from->share_x, .share_y = from->share_y};
    do {
        int32_t start;
        vmask alike = take_matching_lanes(&lanes, from->starts, &start);
        const uint32_t *corner = job->last + start - stride - 1;
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            if (!is_corner(i / 4, i % 4))
                patch->pixels[i / 4][i % 4] = vint_select(alike, vint_load(corner + i / 4 * stride + i % 4),
                                                          patch->pixels[i / 4][i % 4]);
    } while (vany(lanes));
}

/* The rows of a pixel's taps, and where their samples lie from it before their columns are counted in. */
typedef struct tap_rows {
    const float *colors[TAPS][3];
    float x[TAPS], y[TAPS], stagger;
} tap_rows;

typedef struct weighted_sum {
    v3 color;
    vfloat weight;
} weighted_sum;

/* Filters the square of taps that leaves out so many at each side. A tap's offset is a column's part plus a
 * row's, so most of the ellipse's form is worked out once for each. */
INLINE weighted_sum filter_taps(const tap_rows *rows, const pixel_taps *taps, v3 ellipse, int inset) {
    weighted_sum sum = {v3_all(0), wide(0)};
    vfloat of_rows[TAPS];
#pragma GCC unroll 4
    for (int j = inset; j < TAPS - inset; j++)
        of_rows[j] =
            v3_dot(ellipse, v3_of(rows->x[j] * rows->x[j], rows->x[j] * rows->y[j], rows->y[j] * rows->y[j]));
#pragma GCC unroll 4
    for (int i = inset; i < TAPS - inset; i++) {
        vfloat x = (float)(i - 1) - taps->share,
               y = -rows->stagger * JITTER_STAGGER(vto_float, taps->lanes + (taps->first + i));
        vfloat for_x = 2 * ellipse.x * x + ellipse.y * y, for_y = 2 * ellipse.z * y + ellipse.y * x,
               inside = 1 - 0.5F * (for_x * x + for_y * y);
#pragma GCC unroll 4
        for (int j = inset; j < TAPS - inset; j++) {
            vfloat weight = vmax(inside - of_rows[j] - for_x * rows->x[j] - for_y * rows->y[j], 0);
            weight *= weight;
            weight *= weight;
            const float *const *planes = rows->colors[j];
            sum.color = v3_along(
                sum.color, v3_of(tap(taps, planes[0], i), tap(taps, planes[1], i), tap(taps, planes[2], i)),
                weight);
            sum.weight += weight;
        }
    }
    return sum;
}

/* Away from edges, the ellipse is too small to reach the outer taps. */
INLINE weighted_sum filter_samples(const tap_rows *rows, const pixel_taps *taps, v3 ellipse) {
    bool is_small = vall(vgreater_equal(vmin(ellipse.x, ellipse.z) - 0.5F * vabs(ellipse.y), 1));
    return is_small ? filter_taps(rows, taps, ellipse, 1) : filter_taps(rows, taps, ellipse, 0);
}

INLINE void store_bytes(uint8_t *to, int count, vint pixels) {
    vint bytes = bytes_of(pixels);
    if (count >= LANES)
        vint_store(to, bytes);
    else
        memcpy(to, &bytes, 4 * (size_t)count);
}

void show_row(const uint32_t *pixels, uint8_t *rgba, int width) {
    for (int x = 0; x < width; x += LANES)
        store_bytes(rgba + 4 * (size_t)x, width - x, vint_load(pixels + x));
}

static tap_rows place_rows(const luar_upscaling *job, int y, const fitted_row *const rows[TAPS]) {
    tap_rows placed = {.stagger = stagger_of(job)};
    for (int i = 0, number = first_tap_row(job, y); i < TAPS; i++, number++) {
        memcpy(placed.colors[i], rows[i]->color, sizeof rows[i]->color);
        placed.x[i] = placed.stagger * JITTER_STAGGER((float), number);
        placed.y[i] = (float)number - place_of_row(job, y);
    }
    return placed;
}

/* A vector of pixels on its way. */
typedef struct pixel_work {
    pixel_taps taps;
    pixel_sources from;
    v3 prior; /* the history, as far as it is trusted */
    vfloat trust, weight;
} pixel_work;

INLINE void find_prior(const luar_upscaling *job, const fitted_row *between, int x, pixel_work *p) {
    history_patch patch;
    fetch_patch(job, &p->from, vfirst(job->width - x), &patch);
    v3 history = interpolate_patch(&patch);
    vfloat weight = unpack_weight(patch.pixels[1][1]);
    p->trust = interpolate(&p->taps, between->trust);
    p->weight = p->trust * weight / (1 + weight * p->from.ageing);
    p->prior = v3_mix(interpolate_v3(&p->taps, between->smoothed), v3_mul(history, history), p->trust);
}

INLINE vfloat level_of(vfloat square) { return vsqrt(vclamp(square, 0, 255 * 255)); }

/* Gives the new pixels. */
INLINE vint add_samples(const tap_rows *rows, const fitted_row *between, float worth, const pixel_work *p) {
    weighted_sum fresh = filter_samples(rows, &p->taps, interpolate_v3(&p->taps, between->ellipse));
    vfloat gain = worth / (p->weight + PRIOR_WEIGHT + worth * fresh.weight);
    v3 color = v3_along(p->prior, v3_along(fresh.color, p->prior, -fresh.weight), gain);
    return pack_pixel(v3_of(level_of(color.x), level_of(color.y), level_of(color.z)),
                      p->weight + worth * fresh.weight * (UNTRUSTED_WORTH + (1 - UNTRUSTED_WORTH) * p->trust),
                      vgreater(interpolate(&p->taps, between->leaves_trail), 0.3F));
}

/* Each stage is a long chain of dependent steps, so a run of vectors goes through one before the next. */
void accumulate_row(const luar_upscaling *job, int y, const fitted_row *const rows[TAPS],
                    const fitted_row *between) {
    enum { RUN = 16 };
    tap_rows placed = place_rows(job, y, rows);
    interpolate_rows(rows[1], rows[2], -placed.y[1], job->frame->image->width, between);
    uint32_t *pixels = job->next + (ptrdiff_t)y * job->stride;
    uint8_t *bytes = job->rgba + 4 * (size_t)y * (size_t)job->width;
    for (int first = 0; first < job->width; first += RUN * LANES) {
        pixel_work run[RUN];
        int count = vectors_for(job->width - first) < RUN ? vectors_for(job->width - first) : RUN;
        for (int i = 0, x = first; i < count; i++, x += LANES) {
            run[i].taps = taps_at(job, x);
            vfloat motion[2] = {interpolate(&run[i].taps, between->motion[0]),
                                interpolate(&run[i].taps, between->motion[1])};
            run[i].from = find_sources(job, x, y, motion);
        }
        for (int i = 0, x = first; i < count; i++, x += LANES) {
            __builtin_prefetch(job->last + run[i].from.starts[0] +
                               (ptrdiff_t)3 * job->stride); /* for the next row */
            __builtin_prefetch(pixels + x, 1);
            __builtin_prefetch(bytes + 4 * (size_t)x, 1);
            find_prior(job, between, x, &run[i]);
        }
        for (int i = 0, x = first; i < count; i++, x += LANES) {
            vint made = add_samples(&placed, between, (float)job->frame->samples, &run[i]);
            vint_store(pixels + x, made);
            store_bytes(bytes + 4 * (size_t)x, job->width - x, made);
        }
    }
    vint_store(pixels - LANES, wide_int((int32_t)pixels[0]));
    vint_store(pixels + job->width, wide_int((int32_t)pixels[job->width - 1]));
}
