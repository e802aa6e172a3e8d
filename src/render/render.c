/* Draws a picture in rounds, each of which adds samples to every pixel that needs them. So a render that is
 * stopped early has a whole picture to show. */
#include "base/workers.h"
#include "render/film/sampling.h"
#include "render/learning/learning.h"
#include "render/photons/photon_pass.h"
#include "render/shared.h"
#include "scene/rounding.h"
#include "tape/tape.h"

#include <string.h>

KERNEL_BUILDS(kernels_function, kernels);

enum { MOST_DIRECT_IN_PATHS = 4 };
#define POLL_SECONDS 0.02
#define GRACE_SECONDS 0.75 /* past the time limit, to finish the first round */

typedef struct session {
    luar_render_shared shared; /* first, so that poll() finds the rest */
    const luar_kernels *kernels;
    luar_worker *workers[LUAR_MAX_THREADS];
    luar_photon_map photons;
    luar_learning learning;
    luar_sampling sampling;
    int taken, round_size; /* samples in each open pixel */
    int first, count;      /* the samples of this pass, which is the whole round unless things move */
    /* Work is counted in samples. */
    atomic_llong done, to_come;
    double started, polled, reported, sky_seconds;
    atomic_bool out_of_memory;
    luar_error sky_error; /* empty unless the survey failed */
    bool interrupted, timed_out, is_brief;
} session;

static void poll(luar_render_shared *shared) {
    session *s = (session *)shared;
    const luar_render_job *job = shared->job;
    double now = luar_clock(), elapsed = now - s->started;
    /* The first round gets a little longer, since part of the picture is missing until it ends. */
    if (job->seconds > 0 && elapsed >= job->seconds + (s->taken > 0 ? 0 : GRACE_SECONDS)) {
        shared->stopped = true;
        if (s->taken == 0) s->interrupted = s->timed_out = true;
    }
    if (!job->progress || now - s->polled < POLL_SECONDS) return;
    s->polled = now;
    double done = (double)s->done / ((double)s->done + (double)s->to_come + 1);
    s->reported = fmax(s->reported, fmin(fmax(done, job->seconds > 0 ? elapsed / job->seconds : 0), 0.999));
    if (!job->progress(job->progress_context, s->reported)) shared->stopped = s->interrupted = true;
}

static void poll_session(void *context) { poll(context); }

static luar_worker *worker_for(void *context, int number) {
    session *s = context;
    if (!s->workers[number]) s->workers[number] = s->kernels->create_worker(&s->shared, number);
    if (!s->workers[number]) s->out_of_memory = s->shared.stopped = true;
    return s->workers[number];
}

static void add_samples(session *s, luar_film_tile *film_tile, luar_worker *worker) {
    int taken = s->taken + s->round_size;
    s->done += s->kernels->draw_tile(worker, film_tile, s->first, s->count);
    if (s->first + s->count < taken || s->shared.subset.remainder < s->shared.subset.mask) return;
    double to_come = luar_sampling_review(&s->sampling, film_tile, taken);
    s->to_come += (long long)(to_come - film_tile->forecast);
    film_tile->forecast = to_come;
}

/* Gives the tile this pass's samples, and finishes it if they are its last or the render has stopped. */
static bool draw(void *context, size_t number, int thread) {
    session *s = context;
    luar_film_tile *film_tile = &s->shared.film.tiles[number];
    if (film_tile->is_finished) return true;
    bool is_new = !film_tile->rgba && s->shared.job->first_sample == 0;
    if (!luar_film_open(&s->shared.film, film_tile)) {
        s->out_of_memory = s->shared.stopped = true;
        return false;
    }
    if (is_new && s->shared.subset.mask)
        luar_film_tile_clear(film_tile); /* the other strands may never come */
    luar_worker *worker = s->shared.stopped ? NULL : worker_for(s, thread);
    if (worker) add_samples(s, film_tile, worker);
    bool stopped = s->shared.stopped;
    if (stopped && is_new) luar_film_tile_clear(film_tile);
    if (stopped || film_tile->forecast == 0) luar_film_finish(&s->shared.film, film_tile);
    return true;
}

static bool build_emitters(luar_render_shared *shared) {
    luar_emitters_free(&shared->emitters);
    shared->emitters = (luar_emitters){0};
    return shared->mode == LUAR_MODE_FLAT ||
           luar_emitters_build(&shared->emitters, shared->world, shared->job->lights,
                               shared->job->light_count,
                               shared->mode == LUAR_MODE_PATH ? MOST_DIRECT_IN_PATHS : SIZE_MAX);
}

static void trace_photons(session *s) {
    luar_worker_pool pool = {s->kernels, worker_for, poll_session, s};
    luar_photon_round round = {s->first, s->round_size, s->taken + s->round_size, s->round_size / s->count};
    if (!luar_photons_trace(&s->photons, &s->shared, &pool, round))
        s->out_of_memory = s->shared.stopped = true;
}

/* Seconds. After a pass as short as this, starting threads for the next would cost more than they saved. */
static const double BRIEF_PASS = 3e-4;

/* The strands of one sample share their photons. */
static void draw_pass(session *s) {
    if (s->shared.photons && s->shared.subset.remainder == 0 && !s->shared.stopped) trace_photons(s);
    double started = luar_clock();
    luar_run_jobs_polling(draw, poll_session, s, s->shared.film.count,
                          s->is_brief ? 1 : s->shared.job->effort.threads);
    s->is_brief = luar_clock() - started < BRIEF_PASS;
}

static void pose(session *s, luar_instant instant) {
    luar_render_shared *shared = &s->shared;
    shared->subset = instant.subset;
    s->count = instant.samples < s->round_size ? instant.samples : s->round_size;
    if (!shared->job->pose(shared->job->pose_context, instant.share))
        shared->stopped = s->interrupted = true;
    else if (!build_emitters(shared) || !s->kernels->prepare_volumes(s->workers[0]))
        s->out_of_memory = shared->stopped = true;
    else if (instant.subset.remainder == 0)
        luar_photons_prepare(&s->photons, shared);
}

static void draw_round(session *s) {
    int instants = s->shared.job->instants;
    s->count = s->round_size;
    for (s->first = s->taken; s->first < s->taken + s->round_size; s->first += s->count) {
        for (int subset = 0; subset <= s->shared.subset.mask && !s->shared.stopped; subset++) {
            if (instants > 0) pose(s, luar_instant_of(instants, s->sampling.least, s->first, subset));
            draw_pass(s);
        }
    }
}

/* Training has photons of its own, so that caustics light the cache. */
static void learn(session *s) {
    int samples =
        s->sampling.least == s->sampling.most ? s->sampling.most - s->sampling.first : 4 * s->sampling.least;
    const luar_render_job *job = s->shared.job;
    luar_learning *learning = job->learning ? job->learning : &s->learning;
    if (job->learning) samples = job->planned_samples;
    if (luar_learning_use(learning, &s->shared) || !luar_is_worth_learning(&s->shared, samples)) return;
    luar_learning_free(learning);
    s->first = s->taken;
    s->count = s->round_size = luar_sampling_round_size(&s->sampling, s->taken);
    if (s->shared.photons) trace_photons(s);
    luar_worker_pool pool = {s->kernels, worker_for, poll_session, s};
    if (!s->shared.stopped &&
        !luar_learn(learning, &s->shared, &pool, samples, s->sampling.most - s->sampling.first))
        s->out_of_memory = s->shared.stopped = true;
}

static void draw_rounds(session *s) {
    const luar_film *film = &s->shared.film;
    int threads = s->shared.job->effort.threads;
    for (luar_film_tile *film_tile = film->tiles; film_tile < film->tiles + film->count; film_tile++)
        s->to_come +=
            (long long)(film_tile->forecast = luar_sampling_review(&s->sampling, film_tile, s->taken));
    learn(s);
    while (s->to_come > 0 && !s->shared.stopped) {
        s->round_size = luar_sampling_round_size(&s->sampling, s->taken);
        draw_round(s);
        s->taken += s->round_size;
    }
    if (s->shared.stopped) luar_run_jobs(draw, s, film->count, threads); /* to finish what is left */
}

static bool filters_textures(const luar_world *world) {
    size_t count = 0;
    luar_program *const *programs = luar_world_programs(world, &count);
    for (size_t i = 0; i < count; i++)
        if (luar_tape_filters_textures(programs[i]->tape)) return true;
    return false;
}

static void choose_sampling(session *s) {
    s->sampling = luar_sampling_of(s->shared.job);
    s->taken = s->sampling.first;
    /* A jittered frame reads textures as if it had a few samples, since the history will add to it. */
    float scale = s->shared.job->jitter.scale;
    s->shared.least_samples = scale > 0 ? (int)(1 / scale) : s->sampling.least;
    s->shared.filters_textures = !s->shared.job->exact && filters_textures(s->shared.world);
    s->shared.is_soft = s->sampling.most != 1 || s->shared.mode == LUAR_MODE_PATH;
}

static bool has_catcher(const luar_world *world) {
    for (size_t i = 0; i < world->tables.materials.count; i++)
        if (world->tables.materials.items[i].flags & LUAR_CATCHES) return true;
    return false;
}

static bool load_film(session *s, float *rgba) {
    const luar_render_job *job = s->shared.job;
    luar_film *film = &s->shared.film;
    *film = (luar_film){.tiling = luar_render_tiling(job),
                        .adapts = s->sampling.least != s->sampling.most,
                        .catches = job->transparent && s->shared.mode != LUAR_MODE_FLAT &&
                                   has_catcher(s->shared.world),
                        .transparent = job->transparent,
                        .gain = s->sampling.target.gain,
                        .has_aov = job->aov != LUAR_AOV_NONE,
                        .aov_picture = job->aov_rgba,
                        .take_aov_context = job->take_aov_context,
                        .take = job->take_tile,
                        .take_context = job->take_context};
    film->picture = rgba;
    return luar_film_init(film);
}

static bool keep_surveying(void *context, int thread) {
    luar_render_shared *shared = context;
    if (thread == 0) poll(shared);
    return !shared->stopped;
}

static bool prepare_sky(session *s) {
    luar_render_shared *shared = &s->shared;
    const luar_render_job *job = shared->job;
    shared->sky = (luar_sky){.program = job->sky_program, .glare = INFINITY};
    round_vec3(shared->sky.color, job->sky);
    bool wants_map = shared->mode == LUAR_MODE_PATH,
         wants_mean = shared->mode == LUAR_MODE_WHITTED && !job->has_ambient && job->pass != LUAR_PASS_GUIDE;
    if (!job->sky_program || !(wants_map || wants_mean)) return true;
    luar_sky_survey_def def = {job->sky_program,    (float)job->time, wants_map, job->effort.isa,
                               job->effort.threads, keep_surveying,   shared};
    if (!luar_sky_survey_is_current(job->sky_survey, &def)) {
        double started = luar_clock();
        if (!luar_sky_survey_run(job->sky_survey, &def, &s->sky_error)) return false;
        s->sky_seconds = luar_clock() - started;
    }
    shared->sky = luar_sky_of_survey(job->sky_survey, job->sky_program);
    return true;
}

static bool prepare_lighting(session *s) {
    luar_render_shared *shared = &s->shared;
    const luar_render_job *job = shared->job;
    if (!prepare_sky(s) || !build_emitters(shared) || !worker_for(s, 0) ||
        !s->kernels->prepare_volumes(s->workers[0]))
        return false;
    shared->pixel = s->kernels->measure_pixel(s->workers[0]);
    s->kernels->prepare_fog(s->workers[0]);
    luar_vec3 ambient = job->has_ambient ? job->ambient : vec3_of(shared->sky.color);
    round_vec3(shared->ambient, job->pass == LUAR_PASS_GUIDE ? vec3_all(1) : ambient);
    luar_photons_prepare(&s->photons, shared);
    return true;
}

static bool close_session(session *s, luar_render_stats *stats, luar_error *error) {
    luar_film *film = &s->shared.film;
    *stats = (luar_render_stats){.stopped = s->interrupted,
                                 .timed_out = s->timed_out,
                                 .is_blank = luar_film_is_blank(film),
                                 .noisy_share = s->shared.stopped ? 0 : luar_film_noisy_share(film),
                                 .photon_seconds = s->photons.seconds,
                                 .sky_seconds = s->sky_seconds};
    if (stats->is_blank) memcpy(stats->first_pixel, film->tiles[0].first_pixel, sizeof stats->first_pixel);
    bool ok = !s->out_of_memory || luar_out_of_memory(error);
    if (s->sky_error.message[0]) ok = luar_fail(error, "%s", s->sky_error.message);
    for (int i = 0; i < LUAR_MAX_THREADS; i++)
        if (s->workers[i]) ok &= s->kernels->destroy_worker(s->workers[i], stats, error);
    luar_emitters_free(&s->shared.emitters);
    luar_photon_map_free(&s->photons);
    luar_learning_free(&s->learning);
    luar_majorants_free(&s->shared.majorants);
    luar_film_free(film);
    return ok;
}

static luar_mode mode_of(const luar_render_job *job) {
    if (job->pass == LUAR_PASS_PICTURE) return job->mode;
    return job->pass == LUAR_PASS_GUIDE ? LUAR_MODE_WHITTED : LUAR_MODE_FLAT;
}

bool luar_render_world(const luar_world *world, const luar_render_job *job, float *rgba,
                       luar_render_stats *stats, luar_error *error) {
    session s = {.shared = {world, job, mode_of(job), .poll = poll},
                 .kernels = kernels_builds[job->effort.isa](),
                 .started = luar_clock()};
    choose_sampling(&s);
    if (load_film(&s, rgba) && prepare_lighting(&s))
        draw_rounds(&s);
    else
        s.out_of_memory = true;
    return close_session(&s, stats, error);
}
