#include "render/film/sampling.h"

#include <math.h>

KERNEL_BUILDS(luar_noise_reviewer, review_noise);
KERNEL_BUILDS(luar_tone_mapper, apply_tone_map);

enum { LARGEST_ROUND = 64, LATE = 128 };

/* With few samples, a pattern that runs to the horizon always exceeds the target, and is not worth a warning.
 */
static const struct adaptive_defaults {
    int least, most, noisy;
    float noise;
} defaults[] = {
    [LUAR_MODE_FLAT] = {4, 16, 1024, 0.01F},
    [LUAR_MODE_WHITTED] = {4, 64, 512, 0.015F},
    [LUAR_MODE_PATH] = {32, 512, 1024, 0.012F},
};

/* 0 where sampling adapts. */
static int samples_of(const luar_render_job *job) {
    return luar_pass_is_point_sampled(job->pass) ? 1 : job->samples;
}

/* Close to sRGB's curve, with its finite slope at black. */
static float displayed(float light) { return sqrtf(fmaxf(light, 0) + 0.01F); }

/* Puts a ramp of greys through the tone map, and measures the steps between them. */
static void measure_slopes(luar_tone_map_kind kind, luar_isa isa, float slopes[LUAR_DISPLAY_STEPS]) {
    float lights[LUAR_DISPLAY_STEPS + 1], greys[LUAR_DISPLAY_STEPS + 16][4] = {0};
    for (int i = 0; i <= LUAR_DISPLAY_STEPS; i++)
        greys[i][0] = greys[i][1] = greys[i][2] = lights[i] =
            (float)(i * i) / (LUAR_DISPLAY_STEPS * LUAR_DISPLAY_STEPS);
    apply_tone_map_builds[isa](&(luar_tone_map){.kind = kind}, (float *)greys, LUAR_DISPLAY_STEPS + 1);
    for (int i = 0; i < LUAR_DISPLAY_STEPS; i++)
        slopes[i] = (displayed(greys[i + 1][0]) - displayed(greys[i][0])) / (lights[i + 1] - lights[i]);
    /* A pixel that is darker than a curve's toe may only be short of samples. */
    for (int i = LUAR_DISPLAY_STEPS - 1; i > 0; i--) slopes[i - 1] = fmaxf(slopes[i - 1], slopes[i]);
}

luar_sampling luar_sampling_of(const luar_render_job *job) {
    luar_sampling sampling = {
        .is_timed = job->seconds > 0, .has_motion_blur = job->instants > 0, .isa = job->effort.isa};
    if (samples_of(job) > 0) {
        sampling.first = job->first_sample;
        sampling.least = sampling.most = job->first_sample + samples_of(job);
        return sampling;
    }
    luar_mode mode = job->pass == LUAR_PASS_PICTURE ? job->mode : LUAR_MODE_FLAT;
    sampling.least = defaults[mode].least;
    sampling.most = defaults[mode].most;
    sampling.target = (luar_noise_target){.noise = job->noise > 0 ? (float)job->noise : defaults[mode].noise,
                                          .gain = exp2f(job->tone_map.exposure),
                                          .most = sampling.most,
                                          .noisy = defaults[mode].noisy,
                                          .has_rare_light = mode == LUAR_MODE_PATH};
    measure_slopes(job->tone_map.kind, sampling.isa, sampling.target.slopes);
    return sampling;
}

/* Powers of two, each beginning at a multiple of itself, which keeps every round's samples stratified. Late
 * rounds have few pixels open, and are longer, to spend less on photons. Under a time limit the first
 * is of one sample, so that there is a whole picture as soon as can be. */
int luar_sampling_round_size(const luar_sampling *sampling, int taken) {
    int size = taken < 8 ? 4 : taken < 16 ? 8 : taken < LATE ? 16 : LARGEST_ROUND;
    if (sampling->is_timed && taken == 0) size = 1;
    while (size > 1 && (size > sampling->most - taken || taken % size != 0)) size /= 2;
    return size;
}

double luar_sampling_review(const luar_sampling *sampling, luar_film_tile *film_tile, int taken) {
    bool adapts = sampling->least != sampling->most;
    /* A pixel covers the shutter evenly only with whole runs of samples, which end at powers of two. */
    if (adapts && sampling->has_motion_blur && (taken & (taken - 1)) != 0) return film_tile->forecast;
    if (adapts && taken >= sampling->least)
        return ceil(review_noise_builds[sampling->isa](&sampling->target, film_tile, taken));
    /* Until there is noise to go by, guess at a few times the least. */
    int expected = adapts ? 4 * sampling->least : sampling->most;
    return (double)tile_area(film_tile->tile) * (expected - taken);
}

/* Tiles are as small as will still fill a wave in most rounds, which spreads work evenly over threads and
 * shards. A pass of a blurred picture takes few samples, however many there are in all. */
static int tile_side_for(const luar_render_job *job) {
    int samples = samples_of(job);
    if ((samples > 0 && samples < 4) || job->instants > 0) return LUAR_LARGEST_TILE;
    bool is_path = job->pass == LUAR_PASS_PICTURE && job->mode == LUAR_MODE_PATH;
    bool is_long = samples > 0 ? samples >= LARGEST_ROUND : is_path;
    return is_long ? LUAR_LARGEST_TILE / 4 : LUAR_LARGEST_TILE / 2;
}

luar_tiling luar_render_tiling(const luar_render_job *job) {
    return (luar_tiling){job->width, job->height, tile_side_for(job), job->shard,
                         job->shards > 0 ? job->shards : 1};
}
