#include "render/film/sampling.h"

#include <math.h>

enum { LARGEST_ROUND = 64, LATE = 128 };

static const luar_sampling defaults[] = {
    [LUAR_MODE_FLAT] = {0, 4, 16, 0.01F},
    [LUAR_MODE_WHITTED] = {0, 4, 64, 0.015F},
    [LUAR_MODE_PATH] = {0, 32, 512, 0.012F},
};

/* 0 where sampling adapts. */
static int samples_of(const luar_render_job *job) {
    return job->pass == LUAR_PASS_DEPTH || job->pass == LUAR_PASS_OBJECT ? 1 : job->samples;
}

luar_sampling luar_sampling_of(const luar_render_job *job) {
    int samples = samples_of(job), total = job->first_sample + samples;
    if (samples > 0) return (luar_sampling){job->first_sample, total, total, 0};
    luar_sampling sampling = defaults[job->pass == LUAR_PASS_PICTURE ? job->mode : LUAR_MODE_FLAT];
    if (job->noise > 0) sampling.noise = (float)job->noise;
    return sampling;
}

/* Powers of two, each beginning at a multiple of itself, which keeps every round's samples stratified. Late
 * rounds have few pixels open, and are longer, to spend less on photons. */
int luar_sampling_round_size(const luar_sampling *sampling, int taken) {
    int size = taken < 8 ? 4 : taken < 16 ? 8 : taken < LATE ? 16 : LARGEST_ROUND;
    while (size > sampling->most - taken || taken % size != 0) size /= 2;
    return size;
}

double luar_sampling_review(const luar_sampling *sampling, luar_film_tile *film_tile, int taken) {
    if (taken >= sampling->most) return 0;
    bool adapts = sampling->least != sampling->most;
    if (adapts && taken >= sampling->least)
        return ceil(luar_film_tile_converge(film_tile, taken, sampling->most, sampling->noise));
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
