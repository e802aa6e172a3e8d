/* luar and each of Embree's methods take turns to trace all the waves. Each wave is first put in the cache,
 * in their own layout, as it would be in a renderer, and only the tracing is timed. */
#include "../clock.h"
#include "embree.h"
#include "shading/surface.h"
#include "waves.h"

static const embree_method METHODS[] = {
    {1, false, false}, {8, false, false}, {8, true, false}, {16, false, false}, {16, true, false},
    {1, false, true},  {8, false, true},  {8, true, true},  {16, false, true},  {16, true, true},
};
enum { METHOD_COUNT = sizeof METHODS / sizeof *METHODS, LUAR = METHOD_COUNT, CANDIDATES };

#define CUTOFF 1.5     /* a method that is this much slower than Embree's best drops out */
#define AGREEMENT 1e-3 /* in the distance of a hit */

typedef struct bench_state {
    ray rays[WAVE_VECTORS];
    hit_record hits[WAVE_VECTORS];
    tracer *tracer;
    embree *embree;
    double clock_cost;
} bench_state;

static double clock_cost(void) {
    double least = INFINITY;
    for (int i = 0; i < 1000; i++) {
        double start = thread_seconds();
        least = fmin(least, thread_seconds() - start);
    }
    return least;
}

/* Copies the vectors that hold a ray, as the renderer would have them, and notes where each chunk ends. */
static int load_wave(bench_state *t, const wave *w, int ends[WAVE / CHUNK]) {
    int vectors = 0;
    for (int i = 0; i < WAVE_VECTORS; i++) {
        if (vany(ray_is_active(&w->rays[i]))) t->rays[vectors++] = w->rays[i];
        ends[i / CHUNK_VECTORS] = vectors;
    }
    return vectors;
}

static void cast_by_chunks(bench_state *t, const int ends[WAVE / CHUNK]) {
    for (int i = 0, first = 0; i < WAVE / CHUNK; first = ends[i++])
        if (ends[i] > first) trace_shadows(t->tracer, &t->rays[first], ends[i] - first, COHERENT, true);
}

static double run(bench_state *t, int candidate, const wave *w, ray_kind kind) {
    int ends[WAVE / CHUNK], vectors = load_wave(t, w, ends);
    if (vectors == 0) return 0;
    if (candidate != LUAR) embree_load(t->embree, t->rays, vectors, METHODS[candidate]);
    double start = thread_seconds();
    if (candidate != LUAR)
        embree_trace(t->embree, kind == SHADOW_RAYS);
    else if (kind == SHADOW_RAYS)
        cast_by_chunks(t, ends);
    else
        trace_nearest(t->tracer, t->rays, t->hits, vectors, kind == EYE_RAYS ? COHERENT : INCOHERENT);
    return thread_seconds() - start - t->clock_cost;
}

static void cross_check(bench_state *t, int method, const wave *w, ray_kind kind, comparison_result *result) {
    run(t, method, w, kind);
    run(t, LUAR, w, kind);
    for (size_t i = 0, vector = 0; i < WAVE_VECTORS; i++) {
        unsigned live = vbits(ray_is_active(&w->rays[i]));
        FOR_EACH_BIT (lane, live) {
            float ours = t->rays[vector].t_max[lane], theirs = embree_limit(t->embree, vector * LANES + lane);
            bool agree = kind == SHADOW_RAYS ? (ours < 0) == (theirs < 0)
                                             : ours == theirs || fabsf(ours - theirs) < AGREEMENT;
            result->rays++;
            result->hits += kind == SHADOW_RAYS ? ours < 0 : ours < INFINITY;
            result->disagreements += !agree;
        }
        vector += live != 0;
    }
}

static comparison_result compare_waves(bench_state *t, const wave_list *waves, ray_kind kind, int rounds) {
    double(*least)[CANDIDATES] = luar_allocate((size_t)waves->count, sizeof *least), totals[CANDIDATES] = {0};
    for (int method = 0; method < METHOD_COUNT; method++)
        if (!embree_can_use(t->embree, METHODS[method])) totals[method] = INFINITY;
    int best = 0;
    for (int round = 0; round < rounds; round++) {
        for (int candidate = 0; candidate < CANDIDATES; candidate++) {
            double cutoff = (round == 1 ? 2 * CUTOFF : CUTOFF) * totals[best]; /* one round is noisy */
            if (isinf(totals[candidate]) || (candidate != LUAR && round > 0 && totals[candidate] > cutoff))
                continue;
            totals[candidate] = 0;
            for (int i = 0; i < waves->count; i++) {
                double seconds = run(t, candidate, &waves->items[i], kind);
                least[i][candidate] = round == 0 ? seconds : fmin(least[i][candidate], seconds);
                totals[candidate] += least[i][candidate];
            }
        }
        for (int method = 0; method < METHOD_COUNT; method++)
            if (totals[method] < totals[best]) best = method;
    }
    luar_free(least);
    comparison_result result = {
        .luar_seconds = totals[LUAR], .embree_seconds = totals[best], .method = METHODS[best]};
    for (int i = 0; i < waves->count; i++) cross_check(t, best, &waves->items[i], kind, &result);
    return result;
}

comparison_function compare_rays KERNEL(compare_rays);
double compare_rays(const comparison_def *def, comparison_result results[RAY_KINDS]) {
    bench_state *t = luar_allocate(1, sizeof *t);
    t->tracer = tracer_create(def->world, NULL);
    t->embree = embree_create(def->world, t->tracer);
    double refitting = def->rest ? embree_refit(t->embree, def->rest, 3 * def->rounds) : 0;
    t->clock_cost = clock_cost();
    wave_list lists[RAY_KINDS];
    make_waves(def, t->tracer, lists);
    for (ray_kind kind = 0; kind < RAY_KINDS; kind++) {
        results[kind] = compare_waves(t, &lists[kind], kind, def->rounds);
        luar_free(lists[kind].items);
    }
    embree_destroy(t->embree);
    luar_free(t->tracer);
    luar_free(t);
    return refitting;
}
