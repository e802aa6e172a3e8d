/* Samples a tile's pixels, a wave at a time, and adds the results to the film. A pixel's samples lie side by
 * side in the wave and pixels come in Morton order, so that neighbouring rays stay close. */
#include "render/film/tile.h"
#include "math/morton.h"
#include "render/camera.h"
#include "render/film/exposure.h"
#include "render/film/pixel_filter.h"
#include "render/wavefront.h"

#include <string.h>

/* The pixels of one wave, each as x + 65536 y. */
typedef struct batch {
    luar_film_tile *film_tile;
    const int32_t *pixels;
    int pixel_count, first_sample, sample_bits;
} batch;

static int list_open_pixels(const luar_film_tile *film_tile, int side, luar_pixel_subset subset,
                            int32_t *pixels) {
    luar_tile tile = film_tile->tile;
    int count = 0;
    for (int first = 0; first < side * side; first += LANES) {
        vint code = vlane_numbers() + first, x = even_bits(code), y = even_bits(code >> 1);
        vmask open = vint_less(x, tile.width) & vint_less(y, tile.height);
        if (film_tile->flags)
            open &= ~vflagged(vint_gather(film_tile->flags, vint_select(open, y * tile.width + x, 0)),
                              LUAR_PIXEL_CLOSED);
        x += tile.x;
        y += tile.y;
        if (subset.mask)
            open &= vint_equal((vint)hash_bits(hash_bits((vuint)(x | y << 16)) + subset.salt) & subset.mask,
                               subset.remainder);
        vstore(&pixels[count], vpack((vfloat)(x | y << 16), open));
        count += vcount(open);
    }
    vint_store(&pixels[count], wide_int(0));
    return count;
}

static int make_camera_rays(luar_worker *w, const batch *b) {
    int count = b->pixel_count << b->sample_bits, vectors = vectors_for(count);
    vuint seed = hash_bits((vuint)wide_int(1) + w->job->seed);
    luar_jitter jitter = w->job->jitter;
    for (int first = 0; first < vectors; first += CHUNK_VECTORS) {
        vfloat x[CHUNK_VECTORS], y[CHUNK_VECTORS];
        vmask lanes[CHUNK_VECTORS];
        int some = vectors - first < CHUNK_VECTORS ? vectors - first : CHUNK_VECTORS;
        for (int i = 0; i < some; i++) {
            int first_slot = (first + i) * LANES;
            vint slots = vlane_numbers() + first_slot;
            vint pixels = (vint)vpermute(vload(&b->pixels[first_slot >> b->sample_bits]),
                                         vlane_numbers() >> b->sample_bits);
            sampler samples = sampler_of(hash_bits((vuint)pixels + seed) ^ seed,
                                         (vuint)((slots & ((1 << b->sample_bits) - 1)) + b->first_sample));
            sample2 within =
                w->shared->is_soft && jitter.scale == 0
                    ? sample_pixel_filter(w->job->filter, sample_2d(&samples, wide_int(DIM_PIXEL)))
                    : (sample2){wide(0.5F + jitter.x), wide(0.5F + jitter.y)};
            x[i] = vto_float(pixels & 0xFFFF) + within.a;
            y[i] = vto_float(pixels >> 16) + within.b;
            if (jitter.scale > 0) {
                x[i] += JITTER_STAGGER(vto_float, pixels >> 16);
                y[i] -= JITTER_STAGGER(vto_float, pixels);
            }
            lanes[i] = vfirst(count - first_slot);
            w->wave.paths[first + i] =
                (path_state){.throughput = v3_all(1), .slot = slots, .sampler = samples};
        }
        generate_camera_rays(w, first, some, x, y, lanes);
    }
    return vectors;
}

/* Adds neighbours until each lane holds one pixel's samples. The order never depends on the
 * instruction set. */
static void fold(vfloat *fields, size_t field_count, int vectors, int times) {
    for (; times > 0; times--, vectors = (vectors + 1) / 2)
        for (size_t i = 0; 2 * i < (size_t)vectors; i++)
            for (size_t k = 0; k < field_count; k++)
                fields[i * field_count + k] =
                    pair_sums(fields[2 * i * field_count + k],
                              fields[(2 * i + (2 * i + 1 < (size_t)vectors)) * field_count + k]);
}

/* Where the batch's pixels from `first` on lie, in one of the tile's arrays. */
INLINE vint places_of(const batch *b, int first, int stride) {
    vint pixels = (vint)vload(&b->pixels[first]);
    return ((pixels >> 16) - b->film_tile->tile.y) * stride + (pixels & 0xFFFF) - b->film_tile->tile.x;
}

/* The weight of the batch's samples in the running means of its pixels from `first` on. */
INLINE vfloat weights_of(const batch *b, int first) {
    vint before = wide_int(b->first_sample);
    if (b->film_tile->samples)
        before =
            vint_gather(b->film_tile->samples, vint_select(vfirst(b->pixel_count - first),
                                                           places_of(b, first, b->film_tile->tile.width), 0));
    return (float)(1 << b->sample_bits) / vto_float(before + (1 << b->sample_bits));
}

/* Adds the batch's sums to running means of four floats a pixel. */
static void accumulate(float *means, int stride, sums *found, const batch *b, int vectors) {
    typedef float four __attribute__((vector_size(16), aligned(4)));
    fold((vfloat *)found, 4, vectors, b->sample_bits);
    float count = (float)(1 << b->sample_bits);
    for (int first = 0; first < b->pixel_count; first += LANES, found++) {
        four records[LANES];
        v3 light = v3_scale(found->radiance, 1 / count);
        vstore_records(records, sizeof *records,
                       (vrecord){light.x, light.y, light.z, found->transparency * (1 / count)});
        int32_t places[LANES];
        vint_store(places, places_of(b, first, stride));
        int some = b->pixel_count - first < LANES ? b->pixel_count - first : LANES;
        four *mean = (four *)means;
        vfloat weights = weights_of(b, first);
        if (b->first_sample > 0)
            for (int i = 0; i < some; i++) mean[places[i]] += (records[i] - mean[places[i]]) * weights[i];
        else
            for (int i = 0; i < some; i++) mean[places[i]] = records[i];
    }
}

/* Updates what adaptive sampling keeps. It comes last, since it changes the counts of samples. */
static void accumulate_statistics(luar_worker *w, const batch *b, int vectors) {
    luar_film_tile *film_tile = b->film_tile;
    vfloat *squares = (vfloat *)w->variances;
    int count = 1 << b->sample_bits;
    fold(squares, 1, vectors, b->sample_bits);
    fold(w->camera_hits, 1, vectors, b->sample_bits);
    for (int first = 0; first < b->pixel_count; first += LANES) {
        vint places = places_of(b, first, film_tile->tile.width);
        vfloat weights = weights_of(b, first), means = squares[first / LANES] * (1 / (float)count);
        for (int i = 0; i < LANES && first + i < b->pixel_count; i++) {
            film_tile->squares[places[i]] += (means[i] - film_tile->squares[places[i]]) * weights[i];
            film_tile->samples[places[i]] += count;
            if (w->camera_hits[first / LANES][i] > 0) film_tile->flags[places[i]] |= LUAR_PIXEL_SEES_SURFACE;
        }
    }
}

/* Puts each sample's variance into exposed units, and adds its square. */
static void square_samples(luar_worker *w, int vectors) {
    vfloat *squares = (vfloat *)w->variances;
    float gain = w->shared->film.gain;
    for (int i = 0; i < vectors; i++) {
        v3 color = exposed(w->sums[i].radiance, gain);
        vfloat transparency = 1 - w->sums[i].transparency;
        squares[i] =
            vmin(squares[i] * gain * gain, 1e24F) + v3_dot(color, color) + transparency * transparency;
    }
}

static void accumulate_catches(luar_worker *w, const batch *b, int vectors) {
    sums *shadowed = &w->sums[CAUGHT_SHADOWED / LANES], *unshadowed = &w->sums[CAUGHT_UNSHADOWED / LANES];
    for (size_t i = 0; i < (size_t)vectors; i++) {
        vfloat with = v3_mean(shadowed[i].radiance), without = v3_mean(unshadowed[i].radiance);
        vstore(&w->variances[i * LANES],
               vload(&w->variances[i * LANES]) + 0.1F * vclamp(1 - with / without, 0, 1));
        shadowed[i].radiance = v3_of(shadowed[i].transparency, without, with); /* a luar_catch */
    }
    accumulate(&b->film_tile->catches->coverage, b->film_tile->tile.width, shadowed, b, vectors);
}

/* The film keeps means. So a pixel's first hit counts for all of the batch's samples, and the mean of the
 * first n odd numbers gives n. */
static void accumulate_aov(luar_worker *w, const batch *b, int vectors) {
    sums *found = &w->sums[AOV_SLOTS / LANES];
    int count = 1 << b->sample_bits;
    if (w->job->aov == LUAR_AOV_HITS && b->first_sample > 0) return;
    for (int i = 0; i < vectors; i++) {
        vint sample = (vlane_numbers() + i * LANES) & (count - 1);
        vfloat level = vmin(v3_mean(w->sums[i].radiance), 1e12F);
        vfloat factor = vselect(vint_equal(sample, 0), (float)count, 0);
        found[i] =
            w->job->aov == LUAR_AOV_HITS
                ? (sums){v3_scale(found[i].radiance, factor), found[i].transparency * factor}
                : (sums){v3_of(level * level, vto_float(2 * (sample + b->first_sample) + 1), 0), wide(0)};
    }
    accumulate(b->film_tile->aov, b->film_tile->stride, found, b, vectors);
}

static void clear_sums(luar_worker *w, int vectors) {
    const luar_film *film = &w->shared->film;
    for (size_t i = 0; i < (film->catches ? 3U : 1U); i++)
        memset(&w->sums[i * WAVE_VECTORS], 0, (size_t)vectors * sizeof *w->sums);
    if (film->has_aov) memset(&w->sums[AOV_SLOTS / LANES], 0, (size_t)vectors * sizeof *w->sums);
    if (film->adapts) memset(w->variances, 0, (size_t)vectors * sizeof(vfloat));
}

static void add_to_film(luar_worker *w, const batch *b, int vectors) {
    const luar_film *film = &w->shared->film;
    for (sums *s = w->sums; s < w->sums + vectors; s++) {
        /* One degenerate ray must not spoil a pixel for good. */
        s->radiance =
            v3_keep(vless(vabs(s->radiance.x + s->radiance.y + s->radiance.z), INFINITY), s->radiance);
        s->transparency = 1 - s->transparency; /* from here on, alpha */
    }
    if (film->has_aov) accumulate_aov(w, b, vectors);
    if (film->adapts) square_samples(w, vectors);
    if (film->catches) accumulate_catches(w, b, vectors);
    accumulate(b->film_tile->rgba, b->film_tile->stride, w->sums, b, vectors);
    if (film->adapts) accumulate_statistics(w, b, vectors);
}

static uint64_t secondary_rays(const luar_worker *w) {
    return w->counts.reflect + w->counts.refract + w->counts.shadow;
}

/* Whitted's rays split at glass, and what comes of a whole wave then outgrows the processor's cache. A
 * quarter of one is up to 6% quicker while packets can trace it; streams need every ray that they can get. */
static int pixels_per_wave(const luar_worker *w, int samples) {
    enum { SHORT_WAVE = WAVE / 4 };
    const luar_world *world = w->shared->world;
    /* The size of a wave changes the order of sums, which in an animation must not depend on earlier frames.
     */
    bool splits = w->shared->mode == LUAR_MODE_WHITTED && world->tables.has_dielectric && !world->pin.is_set;
    return (splits && !w->has_diverged && samples <= SHORT_WAVE ? SHORT_WAVE : WAVE) / samples;
}

int draw_tile(luar_worker *w, luar_film_tile *film_tile, int first, int count) {
    int32_t pixels[LUAR_LARGEST_TILE * LUAR_LARGEST_TILE + 2 * LANES];
    int total = list_open_pixels(film_tile, w->shared->film.tiling.side, w->shared->subset, pixels);
    batch b = {.film_tile = film_tile, .first_sample = first, .sample_bits = __builtin_ctz((unsigned)count)};
    w->round_size = count;
    w->records_hits = w->job->aov == LUAR_AOV_HITS;
    uint64_t rays_before = secondary_rays(w);
    w->has_diverged = false;
    for (int done = 0; done < total; done += b.pixel_count) {
        int most = pixels_per_wave(w, count);
        b.pixels = &pixels[done];
        b.pixel_count = total - done < most ? total - done : most;
        clear_sums(w, vectors_for(b.pixel_count * count));
        int vectors = make_camera_rays(w, &b);
        if (!follow_wave(w, vectors)) break;
        add_to_film(w, &b, vectors);
    }
    w->records_hits = false;
    film_tile->scatters |= secondary_rays(w) > rays_before;
    return total * count;
}
