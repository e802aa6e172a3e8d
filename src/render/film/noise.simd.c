/* A pixel that stops because its own samples agree is biased: it stops when they have all missed something
 * bright (Kirk and Arvo, "Unbiased Sampling Techniques for Image Synthesis", 1991). So a pixel is judged by
 * its neighbours and by its whole tile, and is opened again if they find more noise later. */
#include "render/film/noise.h"
#include "math/lanes.h"
#include "render/film/exposure.h"

#include <string.h>

luar_noise_reviewer review_noise KERNEL(review_noise);

enum {
    ROW = LUAR_LARGEST_TILE + LANES, /* leaves room for a border */
    DARK_SAMPLES = 128,              /* after which a tile that finds no more light is taken to be black */
    DARK_SHARE = 8,                  /* a tile is dark if over one in this many of its surfaces are */
};
static const float OUTLIER = 9;    /* a pixel's own variance counts only if it is this many times too high */
static const float MARGIN = 1.25F; /* a variance from few samples is more often too low than too high */
/* Of Gaussian noise's variance, the share that shows as peaks. */
static const float PEAK_SHARE = 1.0F / 16;

/* A number for each pixel, inside a border of zeros. */
typedef struct plane {
    float values[(LUAR_LARGEST_TILE + 2) * ROW + LANES];
} plane;

typedef struct survey {
    plane brightness; /* exposed */
    plane variance;   /* of one sample, as displayed */
    int surfaces, dark_surfaces;
} survey;

/* The neighbours of a pixel. Each is opposite the one that is four further on. */
static const int NEIGHBOURS[8] = {-ROW - 1, -ROW, -ROW + 1, 1, ROW + 1, ROW, ROW - 1, -1};

INLINE int place_of(int x, int y) { return (y + 1) * ROW + x + 1; }

/* Above white the slope falls with the light, and not to zero. So highlights keep a small relative error, for
 * float files and for a lower exposure. */
INLINE vfloat slope_at(const luar_noise_target *target, vfloat brightness) {
    vint step = vtruncate(vclamp(vsqrt(brightness) * LUAR_DISPLAY_STEPS, 0, LUAR_DISPLAY_STEPS - 1));
    return vgather(target->slopes, step) / vmax(brightness, 1);
}

static void measure_pixels(const luar_noise_target *target, const luar_film_tile *film_tile, survey *s) {
    luar_tile tile = film_tile->tile;
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x += LANES) {
            vmask inside = vfirst(tile.width - x);
            vint column = vint_select(inside, vlane_numbers() + x, 0), pixel = y * tile.width + column;
            vrecord mean = vfetch(film_tile->rgba, sizeof(float[4]), y * film_tile->stride + column);
            v3 color = exposed(v3_from_record(mean), target->gain);
            vfloat variance =
                vgather(film_tile->squares, pixel) - v3_dot(color, color) - (1 - mean.w) * (1 - mean.w);
            vfloat brightness = vmax(v3_mean(color), 0), slope = slope_at(target, brightness);
            vstore(&s->brightness.values[place_of(x, y)], vselect(inside, brightness, 0));
            vstore(&s->variance.values[place_of(x, y)],
                   vselect(inside, vmax(variance, 0) * slope * slope * (1.0F / 3), 0));
            vmask surface = inside & vflagged(vint_gather(film_tile->flags, pixel), LUAR_PIXEL_SEES_SURFACE);
            s->surfaces += vcount(surface);
            s->dark_surfaces += vcount(surface & vequal(brightness, 0));
        }
    }
}

/* The tile's mean variance from pixels that are brighter than all their neighbours. These have found light
 * that any other pixel may have missed. An edge makes no such peaks. */
static float peak_variance(const luar_noise_target *target, const luar_film_tile *film_tile,
                           const survey *s) {
    luar_tile tile = film_tile->tile;
    vfloat sum = {0};
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x += LANES) {
            const float *brightness = &s->brightness.values[place_of(x, y)];
            vfloat own = vload(brightness), around = {0};
            for (int i = 0; i < 8; i++) around = vmax(around, vload(brightness + NEIGHBOURS[i]));
            vfloat excess = vmax(own - around, 0) * slope_at(target, own);
            vfloat samples = vto_float(vint_load(&film_tile->samples[y * tile.width + x]));
            vfloat variance = vmin(excess * excess * samples, vload(&s->variance.values[place_of(x, y)]));
            sum += vselect(vfirst(tile.width - x), variance, 0);
        }
    }
    return vsum(sum) / (float)tile_area(tile);
}

/* Whether the tile has many black surfaces, whose light may be still to come. */
static bool awaits_light(luar_film_tile *film_tile, const survey *s, int taken) {
    bool is_finding_more = s->dark_surfaces < film_tile->dark_pixels;
    film_tile->dark_pixels = s->dark_surfaces;
    return film_tile->scatters && DARK_SHARE * s->dark_surfaces > s->surfaces &&
           (taken < DARK_SAMPLES || is_finding_more);
}

/* Noise that covers an area shows in the neighbours' mean, and noise along a line in an opposite pair. */
INLINE vfloat local_variance(const survey *s, luar_tile tile, int x, int y) {
    const float *variance = &s->variance.values[place_of(x, y)];
    vfloat sum = {0}, along_line = {0};
    for (int i = 0; i < 4; i++) {
        vfloat one = vload(variance + NEIGHBOURS[i]), other = vload(variance + NEIGHBOURS[i + 4]);
        sum += one + other;
        along_line = vmax(along_line, vmin(one, other));
    }
    vfloat column = vto_float(vlane_numbers() + x), own = vload(variance);
    vfloat columns = 1 + vmin(column, 1) + vclamp((float)tile.width - 1 - column, 0, 1);
    vfloat count = columns * (float)(1 + (y > 0) + (y < tile.height - 1)) - 1;
    return vmax(vselect(vgreater(count, 0), MARGIN * sum / count, own),
                vmax(along_line, own * (1 / OUTLIER)));
}

double review_noise(const luar_noise_target *target, luar_film_tile *film_tile, int taken) {
    luar_tile tile = film_tile->tile;
    survey s;
    size_t used = ((size_t)(tile.height + 2) * ROW + LANES) * sizeof(float);
    memset(&s.brightness, 0, used);
    memset(&s.variance, 0, used);
    s.surfaces = s.dark_surfaces = 0;
    measure_pixels(target, film_tile, &s);
    float peaks = peak_variance(target, film_tile, &s), per_variance = 1 / (target->noise * target->noise);
    bool is_dark = target->has_rare_light && awaits_light(film_tile, &s, taken);
    /* Stratified samples resolve a fine pattern much better than their variance says, and leave no peaks. */
    bool is_grainy = peaks * per_variance > PEAK_SHARE * (float)target->noisy;

    vfloat to_come = {0};
    film_tile->noisy_pixels = 0;
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x += LANES) {
            vmask inside = vfirst(tile.width - x);
            int32_t *at = &film_tile->flags[y * tile.width + x];
            vint flags = vint_load(at);
            vfloat needed = vmax(local_variance(&s, tile, x, y), peaks) * per_variance;
            vfloat lacking = needed - vto_float(vint_load(&film_tile->samples[y * tile.width + x]));
            if (is_dark)
                lacking =
                    vselect(vflagged(flags, LUAR_PIXEL_SEES_SURFACE), vmax(lacking, DARK_SAMPLES), lacking);
            vmask open = inside & vgreater(lacking, 0);
            to_come += vselect(open, vmin(lacking, (float)(target->most - taken)), 0);
            vint_store(at, vint_select(open, flags & ~LUAR_PIXEL_CLOSED,
                                       vint_select(inside, flags | LUAR_PIXEL_CLOSED, flags)));
            if (is_grainy) film_tile->noisy_pixels += vcount(inside & vgreater(needed, (float)target->noisy));
        }
    }
    return vsum(to_come);
}
