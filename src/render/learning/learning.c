#include "render/learning/learning.h"

#include "base/workers.h"
#include "scene/rounding.h"

enum {
    FEWEST_SAMPLES = 1 << 17, /* in a picture that is worth training for */
    FEWEST_BATCHES = 8,
    MOST_BATCHES = 1024,
    LARGEST_ROUND = 24, /* batches, whose samples are all held at once */
    MOST_SHARES = 16,
    FEWEST_BOUNCES_LEFT = 6,
    BATCHES_BEFORE_REVIEW = 6,
    CACHE_SLOTS_PER_BATCH = 2048,
    REGIONS_PER_BATCH = 256,
    MOST_CACHE_SLOTS = 1 << 20,
};
/* Training takes at least this share of the picture's own samples. */
#define LEAST_TRAINING (1.0 / 16)
/* It goes on to this share while the standard error of the cache's mean brightness would show as flicker, */
#define USUAL_TRAINING (1.0 / 6)
#define FLICKER_ERROR 0.003
/* and to this share of the most samples that the picture may take while it would show in a still. */
#define MOST_TRAINING (1.0 / 3)
#define VISIBLE_ERROR 0.015
#define USELESS_ERROR 0.08     /* a cache that is left with more is not used */
#define REGIONS_ACROSS 1.5     /* the picture, times the fourth root of the number of batches */
#define MOST_TRAINING_TIME 0.3 /* as a share of a time limit */
/* With fewer of these, training stops early. */
#define LEAST_CACHE_SAMPLES 0.5 /* for each path */
#define LEAST_GUIDED_SHARE 0.2

typedef struct trainer {
    luar_learning *learning;
    luar_render_shared *shared;
    const luar_worker_pool *pool;
    luar_training_batch batches[LARGEST_ROUND];
    size_t round_size, done, cache_samples;
    double deep, deeper;
    double indirect[MOST_BATCHES]; /* that each batch found */
    uint32_t shares;
} trainer;

static double picture_samples(const luar_render_job *job, int samples) {
    return (double)job->width * job->height * samples;
}

bool luar_is_worth_learning(const luar_render_shared *shared, int samples) {
    return shared->mode == LUAR_MODE_PATH && picture_samples(shared->job, samples) >= FEWEST_SAMPLES;
}

static bool run_batch(void *context, size_t index, int thread) {
    trainer *t = context;
    luar_training_batch *batch = &t->batches[index];
    batch->number = (uint32_t)(t->done + index);
    luar_worker *worker = t->pool->worker_for(t->pool->context, thread);
    if (worker) t->pool->kernels->train(worker, batch);
    return !t->shared->stopped;
}

static void poll_trainer(void *context) {
    const trainer *t = context;
    t->pool->poll(t->pool->context);
}

static bool add_share(void *context, size_t index, int thread) {
    (void)thread;
    trainer *t = context;
    luar_bucket_share share = {t->shares - 1, (uint32_t)index};
    for (size_t i = 0; i < t->round_size; i++)
        luar_radiance_cache_add_walls(&t->learning->cache, &t->batches[i].walls, share);
    for (const luar_training_batch *batch = t->batches; batch < t->batches + t->round_size; batch++) {
        if (t->learning->uses_cache) luar_radiance_cache_add(&t->learning->cache, &batch->cache, share);
        luar_regions_add(&t->learning->regions, &batch->regions, share);
    }
    luar_regions_update(&t->learning->regions, share);
    return true;
}

static bool trace_round(trainer *t) {
    bool ok =
        luar_run_jobs_polling(run_batch, poll_trainer, t, t->round_size, t->shared->job->effort.threads);
    t->done += t->round_size;
    return ok;
}

/* Regions are alike in size out to half the usual distance of what is seen. False if nothing is. */
static bool measure_view(trainer *t, size_t batches) {
    luar_learning *learning = t->learning;
    const luar_render_job *job = t->shared->job;
    t->round_size = 1;
    if (!trace_round(t) || t->batches[0].first_hits == 0) return false;
    float pixels =
        (float)(sqrt((double)job->width * job->height) / (REGIONS_ACROSS * pow((double)batches, 0.25)));
    luar_footprint pixel = t->shared->pixel;
    round_vec3(learning->eye, vec3_sub(job->camera.eye, t->shared->world->origin));
    learning->size = pixel.width * pixels;
    learning->spread = pixel.width > 0 ? 0 : fminf(fmaxf(pixel.spread * pixels, 0.04F), 0.6F);
    learning->near = (float)exp2(t->batches[0].log_distances / t->batches[0].first_hits) / 2;
    return true;
}

static size_t power_of_two_from(size_t least, size_t most) {
    size_t size = 1;
    while (size < least && size < most) size *= 2;
    return size;
}

static bool would_more_training_help(const luar_learning *learning) {
    return learning->uses_cache || learning->uses_light_lists ||
           luar_regions_guided_share(&learning->regions) > LEAST_GUIDED_SHARE;
}

/* The relative standard error of the indirect light, with batches weighted as the cache weighs them. */
static double standard_error(const trainer *t) {
    double weights = 0, sum = 0, squares = 0;
    for (size_t i = 1; i < t->done; i++) {
        weights += (double)i;
        sum += (double)i * t->indirect[i];
    }
    for (size_t i = 1; i < t->done; i++) squares += pow((double)i * (t->indirect[i] - sum / weights), 2);
    return sum > 0 ? sqrt(squares) / sum : INFINITY;
}

/* In batches. */
typedef struct budget {
    size_t least, usual, most;
} budget;

static size_t batches_needed(const trainer *t, const budget *b) {
    double error = standard_error(t);
    if (t->done < b->least || error <= FLICKER_ERROR) return b->least;
    /* Where no light at all has been found by then, there may well be none. */
    return t->done < b->usual || error <= VISIBLE_ERROR || isinf(error) ? b->usual : b->most;
}

static size_t batches_for(double paths, size_t most) {
    return (size_t)fmin(fmax(paths / LUAR_TRAINING_BATCH, FEWEST_BATCHES), (double)most);
}

static void train(trainer *t, const budget *b) {
    const luar_render_job *job = t->shared->job;
    double deadline = job->seconds > 0 ? luar_clock() + MOST_TRAINING_TIME * job->seconds : INFINITY;
    for (size_t wanted = 2; luar_clock() < deadline; wanted += wanted / 2) {
        size_t needed = batches_needed(t, b), left = needed - t->done;
        if (t->done >= needed) return;
        wanted = wanted < LARGEST_ROUND ? wanted : LARGEST_ROUND;

        t->round_size = left < wanted + wanted / 2 && left <= LARGEST_ROUND ? left : wanted;
        if (!trace_round(t)) return;
        for (size_t i = 0; i < t->round_size; i++) {
            t->indirect[t->batches[i].number] = t->batches[i].indirect;
            t->cache_samples += t->batches[i].cache.count;
            t->deep += t->batches[i].deep;
            t->deeper += t->batches[i].deeper;
        }
        /* Decided before any sample is added, so that an open scene never touches the cache's memory. */
        t->learning->uses_cache &=
            (double)t->cache_samples > LEAST_CACHE_SAMPLES * (double)((t->done - 1) * LUAR_TRAINING_BATCH);
        luar_run_jobs(add_share, t, t->shares, job->effort.threads);
        if (t->done >= BATCHES_BEFORE_REVIEW && !would_more_training_help(t->learning)) return;
    }
}

/* Each bounce is taken to bring a fixed share of what the one before did. That is too rough near the limit.
 */
static void find_depth_shares(const trainer *t) {
    int limit = t->shared->job->depth;
    double ratio = fmin(t->deeper / fmax(t->deep, 1e-30), 0.99);
    for (int depth = 1; depth < limit; depth++)
        if (depth == 1 || limit - depth >= FEWEST_BOUNCES_LEFT)
            t->learning->depth_shares[depth] =
                (float)((1 - pow(ratio, limit - depth)) / (1 - pow(ratio, limit - 1)));
}

bool luar_learn(luar_learning *learning, luar_render_shared *shared, const luar_worker_pool *pool,
                int samples, int most_samples) {
    const luar_render_job *job = shared->job;
    size_t batches = batches_for(picture_samples(job, samples) * LEAST_TRAINING, MOST_BATCHES / 2);
    budget b = {batches, batches, batches};
    if (!job->hurried && job->first_sample == 0 && !job->learning) {
        b.usual = batches_for(picture_samples(job, samples) * USUAL_TRAINING, MOST_BATCHES);
        b.most = batches_for(picture_samples(job, most_samples) * MOST_TRAINING, MOST_BATCHES);
    }
    trainer t = {learning, shared, pool,
                 .shares = (uint32_t)power_of_two_from((size_t)job->effort.threads, MOST_SHARES)};
    shared->learning = learning;
    bool ok = true;
    if (measure_view(&t, batches)) {
        learning->uses_cache = !job->exact && job->depth > 1;
        learning->uses_guides = true;
        learning->uses_light_lists = shared->emitters.bvh.clusters.count > 1;
        learning->cluster_hash = shared->emitters.bvh.cluster_hash;
        ok = luar_radiance_cache_init(&learning->cache,
                                      power_of_two_from(learning->uses_cache ? batches * CACHE_SLOTS_PER_BATCH
                                                                             : CACHE_SLOTS_PER_BATCH,
                                                        MOST_CACHE_SLOTS)) &&
             luar_regions_init(&learning->regions,
                               power_of_two_from(batches * REGIONS_PER_BATCH, LUAR_MOST_REGIONS));
        if (ok) {
            train(&t, &b);
            learning->uses_cache &= job->hurried || standard_error(&t) <= USELESS_ERROR;
            find_depth_shares(&t);
            learning->uses_guides &= luar_regions_guided_share(&learning->regions) > 0;
            luar_regions_settle(&learning->regions);
        }
    }
    for (luar_training_batch *batch = t.batches; batch < t.batches + LARGEST_ROUND; batch++) {
        luar_free(batch->cache.items);
        luar_free(batch->walls.items);
        luar_free(batch->regions.items);
    }
    learning->is_trained = ok && !shared->stopped;
    learning->origin = shared->world->origin;
    learning->depth = job->depth;
    luar_learning_use(learning, shared);
    return ok;
}

bool luar_learning_use(const luar_learning *learning, luar_render_shared *shared) {
    bool suits = learning->is_trained && shared->mode == LUAR_MODE_PATH &&
                 learning->depth == shared->job->depth &&
                 vec3_magnitude(vec3_sub(learning->origin, shared->world->origin)) == 0;
    bool is_useful = learning->uses_cache || learning->uses_guides || learning->uses_light_lists;
    shared->learning = suits && is_useful ? learning : NULL;
    return suits;
}

void luar_learning_free(luar_learning *learning) {
    luar_radiance_cache_free(&learning->cache);
    luar_regions_free(&learning->regions);
    *learning = (luar_learning){0};
}
