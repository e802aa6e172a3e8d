#include "render/film/fast_denoise.h"

#include "base/memory.h"
#include "base/workers.h"
#include "render/film/planes.h"

#include <string.h>

luar_fast_denoiser denoise_fast KERNEL(denoise_fast);

enum { LEVELS = 5, MARGIN = 1 << (LEVELS - 1), ROWS_IN_JOB = 16, PIXELS_FOR_A_THREAD = 1 << 15 };
#define LEAST_ALBEDO 0.03F /* added to every one, so that what is black can be divided by */
#define FEWEST_SAMPLES 4   /* whose variance means anything */
#define LEAST_ALPHA 1e-3F
#define MOST_LIGHT 1e12F /* keeps squares finite */
/* A pair exchanges nothing once its squared differences, each over one of these, add up to 1. */
#define NORMAL_LIMIT 1.0F
#define SEEN_NORMAL_LIMIT 0.12F
#define NOISE_LIMIT 25.0F /* in variances */
#define MOST_VARIANCE_RATIO 200.0F
/* The least of four squared second differences is about so many times less than the variance. */
#define CURVATURE_TO_VARIANCE 3.0F

/* The filter's planes have a float for each pixel, and between the rows, margins whose albedo is 0. */
typedef struct lighting {
    float *irradiance[3]; /* light over albedo */
    float *variance;      /* of its mean channel */
} lighting;

typedef struct filter {
    const luar_fast_denoise_def *def;
    luar_image *to;
    int width, height, step;
    size_t stride;
    float *albedo[3]; /* times alpha */
    float *normal[3], *seen_normal;
    lighting now, next;
    void (*on_row)(const struct filter *f, int y);
} filter;
enum { PLANES = 7 + 2 * 4 };

INLINE ptrdiff_t place_of(const filter *f, int x, int y) { return y * (ptrdiff_t)f->stride + x; }
INLINE bool has_row(const filter *f, int y) { return y >= 0 && y < f->height; }

INLINE v3 albedo_of(vrecord guide) {
    return v3_add(v3_min(v3_max(v3_from_record(guide), v3_all(0)), v3_all(MOST_LIGHT)), v3_all(LEAST_ALBEDO));
}

/* Leaves the variance that the samples showed in `now`. */
static void read_row(const filter *f, int y) {
    const luar_fast_denoise_def *def = f->def;
    for (int x = 0; x < f->width + MARGIN; x += LANES) {
        ptrdiff_t at = place_of(f, x, y);
        vmask inside = vfirst(f->width - x);
        vrecord pixel = load_pixels(def->picture, x, y), guide = load_pixels(def->guide, x, y);
        v3 albedo = albedo_of(guide), light = v3_min(v3_from_record(pixel), v3_all(MOST_LIGHT));
        store_v3(f->albedo, at, v3_keep(inside, v3_scale(albedo, vmax(pixel.w, LEAST_ALPHA))));
        store_v3(f->normal, at, v3_from_record(load_pixels(def->normal, x, y)));
        vstore(f->seen_normal + at, guide.w);
        store_v3(f->now.irradiance, at, v3_of(light.x / albedo.x, light.y / albedo.y, light.z / albedo.z));
        vfloat variance = wide(MOST_LIGHT * MOST_LIGHT);
        if (def->moments) {
            vrecord moments = load_pixels(def->moments, x, y);
            vfloat mean = v3_mean(light) * pixel.w, scale = v3_mean(albedo) * vmax(pixel.w, LEAST_ALPHA);
            variance = vselect(vless(moments.y, FEWEST_SAMPLES - 0.5F), variance,
                               vmax(moments.x - mean * mean, 0) / ((moments.y - 1) * scale * scale));
        }
        vstore(f->now.variance + at, variance);
    }
}

/* Noise differs from pixel to pixel, so it is what is left along the direction in which the picture is
 * smoothest. Leaves that in `next`. */
static void measure_curvature(const filter *f, int y) {
    ptrdiff_t down = has_row(f, y - 1) && has_row(f, y + 1) ? (ptrdiff_t)f->stride : 0;
    const ptrdiff_t directions[4] = {1, down ? down : 1, down + 1, down - 1};
    for (int x = 0; x < f->width; x += LANES) {
        ptrdiff_t at = place_of(f, x, y);
        v3 own = load_v3(f->now.irradiance, at);
        vfloat least = wide(INFINITY);
        for (int i = 0; i < 4; i++) {
            v3 sum = v3_add(load_v3(f->now.irradiance, at - directions[i]),
                            load_v3(f->now.irradiance, at + directions[i]));
            v3 off = v3_along(own, sum, -0.5F);
            least = vmin(v3_dot(off, off), least);
        }
        vstore(f->next.variance + at, least * (1.0F / 3));
    }
}

static vfloat mean_around(const filter *f, const float *plane, int x, int y) {
    vfloat sum = wide(0);
    for (int row = y - 1; row <= y + 1; row++) {
        const float *middle = plane + place_of(f, x, has_row(f, row) ? row : y);
        sum += vload(middle - 1) + vload(middle) + vload(middle + 1);
    }
    return sum * (1.0F / 9);
}

/* Both estimates can only be too high: one takes a small highlight for noise, and the other a fine texture.
 * Leaves the lesser in the first of `next`'s planes. */
static void estimate_variance(const filter *f, int y) {
    for (int x = 0; x < f->width; x += LANES)
        vstore(f->next.irradiance[0] + place_of(f, x, y),
               f->def->strength * vmin(CURVATURE_TO_VARIANCE * mean_around(f, f->next.variance, x, y),
                                       mean_around(f, f->now.variance, x, y)));
}

/* The first level spreads a lone bright sample. After that, a clean pixel takes little from a noisy one, or
 * else a glint far above white would be printed all around. */
INLINE vfloat pair_variance(const filter *f, vfloat one, vfloat other) {
    return f->step == 1 ? one + other : vmin(one + other, MOST_VARIANCE_RATIO * vmin(one, other));
}

static void exchange_light(const filter *f, int y) {
    const lighting *now = &f->now;
    for (int x = 0; x < f->width; x += LANES) {
        ptrdiff_t at = place_of(f, x, y);
        v3 own = load_v3(now->irradiance, at), albedo = load_v3(f->albedo, at),
           normal = load_v3(f->normal, at), gained = v3_all(0);
        vfloat seen_normal = vload(f->seen_normal + at), variance = vload(now->variance + at), kept = wide(1),
               others_variance = wide(0);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            int down = (i / 3 - 1) * f->step;
            if (i == 4 || !has_row(f, y + down)) continue;
            ptrdiff_t other = at + place_of(f, (i % 3 - 1) * f->step, down);
            v3 rise = v3_sub(load_v3(now->irradiance, other), own), its_albedo = load_v3(f->albedo, other),
               turn = v3_sub(load_v3(f->normal, other), normal);
            vfloat its_variance = vload(now->variance + other),
                   seen_turn = vload(f->seen_normal + other) - seen_normal;
            vfloat distance =
                v3_dot(turn, turn) * (1 / NORMAL_LIMIT) + seen_turn * seen_turn * (1 / SEEN_NORMAL_LIMIT) +
                v3_dot(rise, rise) / vfma(pair_variance(f, variance, its_variance), 3 * NOISE_LIMIT, 1e-30F);
            vfloat weight = vmax(1 - distance, 0);
            weight *= weight * (1.0F / 9);
            gained = v3_along(gained, v3_mul(rise, v3_min(albedo, its_albedo)), weight);
            kept -= weight;
            others_variance += weight * weight * its_variance;
        }
        vmask inside = vfirst(f->width - x);
        v3 change = v3_of(gained.x / albedo.x, gained.y / albedo.y, gained.z / albedo.z);
        store_v3(f->next.irradiance, at, v3_keep(inside, v3_add(own, change)));
        /* It never grows, which would open a clean pixel to the next level. */
        variance = vmin(kept * kept * variance + others_variance, variance);
        vstore(f->next.variance + at, vselect(inside, variance, 0));
    }
}

static void write_row(const filter *f, int y) {
    for (int x = 0; x < f->width; x += LANES) {
        v3 light = v3_mul(load_v3(f->now.irradiance, place_of(f, x, y)),
                          albedo_of(load_pixels(f->def->guide, x, y)));
        float pixels[LANES][4];
        vstore_records(pixels, sizeof *pixels,
                       (vrecord){light.x, light.y, light.z, load_pixels(f->def->picture, x, y).w});
        memcpy(f->to->rgba + 4 * ((size_t)y * (size_t)f->width + (size_t)x), pixels,
               (size_t)(f->width - x < LANES ? f->width - x : LANES) * sizeof *pixels);
    }
}

static bool run_rows(void *context, size_t job, int thread) {
    (void)thread;
    const filter *f = context;
    for (int y = (int)job * ROWS_IN_JOB; y < ((int)job + 1) * ROWS_IN_JOB && y < f->height; y++)
        f->on_row(f, y);
    return true;
}

static void for_each_row(filter *f, void (*on_row)(const filter *, int)) {
    size_t worthwhile = image_pixel_count(f->to) / PIXELS_FOR_A_THREAD + 1;
    f->on_row = on_row;
    luar_run_jobs(run_rows, f, (size_t)(f->height + ROWS_IN_JOB - 1) / ROWS_IN_JOB,
                  (size_t)f->def->threads < worthwhile ? f->def->threads : (int)worthwhile);
}

bool denoise_fast(const luar_fast_denoise_def *def, luar_image *to) {
    filter f = {def, to, to->width, to->height,
                .stride = (size_t)(to->width + MARGIN + 15) / 16 * 16 + MARGIN};
    /* An odd number of cache lines apart, or else a pixel's planes would all compete for one set. */
    size_t area = (f.stride * (size_t)f.height + MARGIN) | 16;
    float *memory = luar_allocate_zeroed(PLANES * area, sizeof *memory), *plane = memory + MARGIN;
    if (!memory) return false;
    float **planes[PLANES] = {&f.seen_normal, &f.now.variance, &f.next.variance};
    for (int i = 0; i < 3; i++) {
        planes[3 + i] = &f.albedo[i];
        planes[6 + i] = &f.normal[i];
        planes[9 + i] = &f.now.irradiance[i];
        planes[12 + i] = &f.next.irradiance[i];
    }
    for (int i = 0; i < PLANES; i++, plane += area) *planes[i] = plane;

    for_each_row(&f, read_row);
    for_each_row(&f, measure_curvature);
    for_each_row(&f, estimate_variance);
    plane = f.now.variance;
    f.now.variance = f.next.irradiance[0];
    f.next.irradiance[0] = plane;
    for (f.step = 1; f.step < 1 << LEVELS; f.step *= 2) {
        for_each_row(&f, exchange_light);
        lighting last = f.now;
        f.now = f.next;
        f.next = last;
    }
    for_each_row(&f, write_row);
    luar_free(memory);
    return true;
}
