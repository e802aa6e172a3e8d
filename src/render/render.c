/* Draws a picture in rounds, each of which adds samples to every pixel that needs them. So a render that is
 * stopped early has a whole picture to show. */
#include "base/workers.h"
#include "render/photon_map.h"
#include "render/stage.h"
#include "scene/rounding.h"

#include <string.h>
#include <time.h>

KERNEL_BUILDS(kernels_function, kernels);

enum { LARGEST_ROUND = 64, LATE = 128, MOST_DIRECT_IN_PATHS = 4 };
#define POLL_SECONDS 0.02

/* How adaptive sampling goes in each mode. */
static const struct sampling {
    int least, most;
    float noise;
} samplings[] = {
    [LUAR_MODE_FLAT] = {4, 16, 0.01F},
    [LUAR_MODE_WHITTED] = {4, 64, 0.015F},
    [LUAR_MODE_PATH] = {32, 512, 0.012F},
};

typedef struct session {
    luar_stage stage; /* first, so that poll() finds the rest */
    const luar_kernels *kernels;
    luar_worker *workers[LUAR_MAX_THREADS];
    void *sky_map;
    luar_photon_map photons;
    struct sampling sampling;
    int taken, round_size; /* samples in each open pixel */
    int first, count;      /* the samples of this pass, which is the whole round unless things move */
    /* Work is counted in samples. */
    atomic_llong done, to_come;
    double started, polled, reported, photon_seconds;
    atomic_bool out_of_memory;
    bool interrupted, is_brief;
} session;

static void poll(luar_stage *stage) {
    session *s = (session *)stage;
    const luar_render_job *job = stage->job;
    double now = luar_clock(), elapsed = now - s->started;
    /* The first round is always finished, or part of the picture would be missing. */
    if (job->seconds > 0 && elapsed >= job->seconds && s->taken > 0) stage->stopped = true;
    if (!job->progress || now - s->polled < POLL_SECONDS) return;
    s->polled = now;
    double done = (double)s->done / ((double)s->done + (double)s->to_come + 1);
    s->reported = fmax(s->reported, fmin(fmax(done, job->seconds > 0 ? elapsed / job->seconds : 0), 0.999));
    if (!job->progress(job->progress_context, s->reported)) stage->stopped = s->interrupted = true;
}

static luar_worker *worker_for(session *s, int number) {
    if (!s->workers[number]) s->workers[number] = s->kernels->create_worker(&s->stage, number);
    if (!s->workers[number]) s->out_of_memory = s->stage.stopped = true;
    return s->workers[number];
}

static double forecast(session *s, luar_plate *plate, int taken) {
    bool adapts = s->stage.film.adapts;
    if (adapts && taken >= s->sampling.least)
        return luar_plate_review(plate, taken, s->sampling.most, s->sampling.noise);
    /* Until there is noise to go by, guess at a few times the least. */
    int expected = adapts ? 4 * s->sampling.least : s->sampling.most;
    return (double)tile_area(plate->tile) * (expected - taken);
}

static void add_samples(session *s, luar_plate *plate, luar_worker *worker) {
    int taken = s->taken + s->round_size;
    s->done += s->kernels->draw_tile(worker, plate, s->first, s->count);
    if (s->first + s->count < taken || s->stage.strand.remainder < s->stage.strand.mask) return;
    double to_come = taken < s->sampling.most ? ceil(forecast(s, plate, taken)) : 0;
    s->to_come += (long long)(to_come - plate->forecast);
    plate->forecast = to_come;
}

/* Gives the tile this pass's samples, and develops it if they are its last or the render has stopped. */
static bool draw(void *context, size_t number, int thread) {
    session *s = context;
    luar_plate *plate = &s->stage.film.plates[number];
    if (plate->is_developed) return true;
    bool is_new = !plate->rgba && s->stage.job->first_sample == 0;
    if (!luar_film_open(&s->stage.film, plate)) {
        s->out_of_memory = s->stage.stopped = true;
        return false;
    }
    if (is_new && s->stage.strand.mask) luar_plate_clear(plate); /* the other strands may never come */
    luar_worker *worker = s->stage.stopped ? NULL : worker_for(s, thread);
    if (worker) add_samples(s, plate, worker);
    bool stopped = s->stage.stopped;
    if (stopped && is_new) luar_plate_clear(plate);
    if (stopped || plate->forecast == 0) luar_film_develop(&s->stage.film, plate);
    return true;
}

static bool build_lamps(luar_stage *stage) {
    luar_lamps_free(&stage->lamps);
    stage->lamps = (luar_lamps){0};
    return stage->mode == LUAR_MODE_FLAT ||
           luar_lamps_build(&stage->lamps, stage->world, stage->job->lights, stage->job->light_count,
                            stage->mode == LUAR_MODE_PATH ? MOST_DIRECT_IN_PATHS : SIZE_MAX);
}

static bool find_caustics(session *s) {
    luar_stage *stage = &s->stage;
    luar_photon_map *map = &s->photons;
    stage->photons = NULL;
    map->sources = stage->lamps.direct.count + (stage->lamps.many.count > 0) + (stage->sky.glare < INFINITY);
    if (stage->mode != LUAR_MODE_PATH || map->sources == 0 || stage->job->no_photons || stage->job->depth < 2)
        return true;
    map->targets.all.count = 0;
    map->targets.area = 0;
    if (!luar_targets_find(&map->targets, stage->world, &stage->job->camera)) return false;
    if (map->targets.all.count > 0) stage->photons = map;
    return true;
}

static bool shoot(void *context, size_t batch, int thread) {
    session *s = context;
    luar_worker *worker = worker_for(s, thread);
    if (worker) s->kernels->shoot_photons(worker, batch);
    return !s->stage.stopped;
}

static void renew_photons(session *s) {
    const luar_render_job *job = s->stage.job;
    luar_photon_map *map = &s->photons;
    clock_t started = clock();
    bool ok = luar_photon_map_begin(map, job, s->first, s->round_size, s->round_size / s->count);
    if (ok && luar_run_jobs(shoot, s, map->sources * map->batches_each, job->effort.threads))
        ok = luar_photon_map_sort(map, job, s->taken + s->round_size);
    if (!ok) s->out_of_memory = s->stage.stopped = true;
    s->photon_seconds += (double)(clock() - started) / CLOCKS_PER_SEC;
}

/* Powers of two, each beginning at a multiple of itself, which keeps every round's samples stratified. Late
 * rounds have few pixels open, and are longer, to spend less on photons. */
static int next_round_size(const session *s) {
    int size = s->taken < 8 ? 4 : s->taken < 16 ? 8 : s->taken < LATE ? 16 : LARGEST_ROUND;

    while (size > s->sampling.most - s->taken || s->taken % size != 0) size /= 2;
    return size;
}

/* Seconds. After a pass as short as this, starting threads for the next would cost more than they saved. */
static const double BRIEF_PASS = 3e-4;

/* The strands of one sample share their photons. */
static void draw_pass(session *s) {
    if (s->stage.photons && s->stage.strand.remainder == 0 && !s->stage.stopped) renew_photons(s);
    double started = luar_clock();
    luar_run_jobs(draw, s, s->stage.film.count, s->is_brief ? 1 : s->stage.job->effort.threads);
    s->is_brief = luar_clock() - started < BRIEF_PASS;
}

static void pose(session *s, luar_instant instant) {
    luar_stage *stage = &s->stage;
    stage->strand = instant.strand;
    s->count = instant.samples < s->round_size ? instant.samples : s->round_size;
    if (!stage->job->pose(stage->job->pose_context, instant.share))
        stage->stopped = s->interrupted = true;
    else if (!build_lamps(stage) || (instant.strand.remainder == 0 && !find_caustics(s)))
        s->out_of_memory = stage->stopped = true;
}

static void draw_round(session *s) {
    int instants = s->stage.job->instants;
    s->count = s->round_size;
    for (s->first = s->taken; s->first < s->taken + s->round_size; s->first += s->count) {
        for (int strand = 0; strand <= s->stage.strand.mask && !s->stage.stopped; strand++) {
            if (instants > 0) pose(s, luar_instant_of(instants, s->sampling.least, s->first, strand));
            draw_pass(s);
        }
    }
}

static void draw_rounds(session *s) {
    const luar_film *film = &s->stage.film;
    int threads = s->stage.job->effort.threads;
    for (luar_plate *plate = film->plates; plate < film->plates + film->count; plate++)
        s->to_come += (long long)(plate->forecast = forecast(s, plate, s->taken));
    while (s->to_come > 0 && !s->stage.stopped) {
        s->round_size = next_round_size(s);
        draw_round(s);
        s->taken += s->round_size;
    }
    if (s->stage.stopped) luar_run_jobs(draw, s, film->count, threads); /* to develop what is left */
}

/* 0 where sampling adapts. */
static int samples_of(const luar_render_job *job) {
    return job->pass == LUAR_PASS_DEPTH || job->pass == LUAR_PASS_OBJECT ? 1 : job->samples;
}

static void choose_sampling(session *s) {
    const luar_render_job *job = s->stage.job;
    int samples = samples_of(job);
    s->taken = samples > 0 ? job->first_sample : 0;
    s->sampling =
        samples > 0 ? (struct sampling){s->taken + samples, s->taken + samples, 0} : samplings[s->stage.mode];
    if (samples == 0 && job->noise > 0) s->sampling.noise = (float)job->noise;
    s->stage.is_soft = s->sampling.most != 1 || s->stage.mode == LUAR_MODE_PATH;
}

static bool has_catcher(const luar_world *world) {
    for (size_t i = 0; i < world->tables.finishes.count; i++)
        if (world->tables.finishes.items[i].flags & LUAR_CATCHES) return true;
    return false;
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

static bool load_film(session *s, float *rgba) {
    const luar_render_job *job = s->stage.job;
    luar_film *film = &s->stage.film;
    *film = (luar_film){.tiling = luar_render_tiling(job),
                        .adapts = s->sampling.least != s->sampling.most,
                        .catches = job->transparent && s->stage.mode != LUAR_MODE_FLAT &&
                                   has_catcher(s->stage.world),
                        .transparent = job->transparent,
                        .take = job->take_tile,
                        .take_context = job->take_context};
    film->picture = rgba;
    return luar_film_load(film);
}

static bool light_stage(session *s) {
    luar_stage *stage = &s->stage;
    const luar_render_job *job = stage->job;
    bool is_path = stage->mode == LUAR_MODE_PATH;
    stage->sky = (luar_sky){.program = job->sky_program, .glare = INFINITY};
    round_vec3(stage->sky.color, job->sky);
    if (is_path && job->sky_program) {
        stage->sky.map = s->sky_map = luar_allocate_sparse(sizeof *stage->sky.map);
        if (!s->sky_map) return false;
    }
    if (!build_lamps(stage) || !worker_for(s, 0) || !s->kernels->set_stage(s->workers[0])) return false;
    round_vec3(stage->ambient, job->has_ambient ? job->ambient : vec3_of(stage->sky.color));
    return find_caustics(s);
}

static bool close_session(session *s, luar_render_stats *stats, luar_error *error) {
    luar_film *film = &s->stage.film;
    *stats = (luar_render_stats){
        .stopped = s->interrupted, .is_blank = luar_film_is_blank(film), .photon_seconds = s->photon_seconds};
    if (stats->is_blank) memcpy(stats->first_pixel, film->plates[0].first_pixel, sizeof stats->first_pixel);
    bool ok = !s->out_of_memory || luar_out_of_memory(error);
    for (int i = 0; i < LUAR_MAX_THREADS; i++)
        if (s->workers[i]) ok &= s->kernels->retire_worker(s->workers[i], stats, error);
    luar_lamps_free(&s->stage.lamps);
    luar_photon_map_free(&s->photons);
    luar_film_free(film);
    luar_free(s->sky_map);
    luar_free(s->stage.rough_table);
    return ok;
}

bool luar_render_world(const luar_world *world, const luar_render_job *job, float *rgba,
                       luar_render_stats *stats, luar_error *error) {
    session s = {
        .stage = {world, job, job->pass == LUAR_PASS_PICTURE ? job->mode : LUAR_MODE_FLAT, .poll = poll},
        .kernels = kernels_builds[job->effort.isa](),
        .started = luar_clock()};
    choose_sampling(&s);
    if (load_film(&s, rgba) && light_stage(&s))
        draw_rounds(&s);
    else
        s.out_of_memory = true;
    return close_session(&s, stats, error);
}
