#include "render/photons/shot_plan.h"

#include <string.h>

enum {
    /* These set the budget of a round, which is the most that it may take. */
    SAMPLES_PER_PHOTON = 12,
    MOST_ADAPTIVE_SAMPLES = 8, /* that are counted, since few pixels are open in the longer rounds */
    SMALLEST_BUDGET = 1 << 14,
    LARGEST_BUDGET = 3 << 18,
    LARGEST_BUDGET_FOR_WATER = 1 << 19,
    USUAL_SHOTS_PER_PHOTON = 4,
    MOST_SHOTS_PER_PHOTON = 24,

    PRIOR_SHOTS = 32, /* a pair is judged mostly by the others until it has tried this many */
};
#define SAMPLES_PER_PHOTON_UNDER_WATER 1.5
/* This share of the budget follows the prior, to find the light that earlier passes missed. */
#define EXPLORATION (1.0 / 32)
#define MISS_COST 0.15 /* of a shot that stores no photon, beside one that does */
/* In theory, the root of a camera path's cost in photons over its relative variance. It is set by experiment.
 */
#define PHOTON_WORTH 1.0
/* With too few photons, the lines that ripples make are blurred away, which variance does not show. */
#define PHOTON_WORTH_UNDER_WATER 6.0

bool luar_shot_plan_resize(luar_shot_plan *plan, size_t pairs) {
    if (plan->pairs.count == pairs) return true;
    plan->pairs.count = plan->groups = 0;
    plan->has_learned = false;
    if (!LUAR_RESERVE(plan->pairs, pairs)) return false;
    memset(plan->pairs.items, 0, pairs * sizeof *plan->pairs.items);
    plan->pairs.count = pairs;
    return true;
}

static double prior_of(const luar_shot_plan *plan, const luar_casters *casters, size_t pair) {
    return casters->all.items[pair % casters->all.count].prior * (double)casters->all.count /
           (double)plan->pairs.count;
}

static double landing_rate(const luar_shot_pair *pair) {
    return (pair->landed + (double)PRIOR_SHOTS / USUAL_SHOTS_PER_PHOTON) / (pair->tried + PRIOR_SHOTS);
}

/* Photons in a round. A lens gathers them into one spot, but ripples spread theirs over the whole view. */
static double budget_for(double samples, bool has_fine_caustics) {
    double usual = fmin(fmax(samples / SAMPLES_PER_PHOTON, SMALLEST_BUDGET), LARGEST_BUDGET);
    return has_fine_caustics
               ? fmax(usual, fmin(samples / SAMPLES_PER_PHOTON_UNDER_WATER, LARGEST_BUDGET_FOR_WATER))
               : usual;
}

/* A shot's variance over the square of its pair's prior, for all pairs together. */
static double pooled_variance(const luar_shot_plan *plan, const luar_casters *casters) {
    double variance = 0, weight = 0;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        double prior = prior_of(plan, casters, i);
        variance += plan->pairs.items[i].variance;
        weight += plan->pairs.items[i].tried * prior * prior;
    }
    return weight > 0 ? variance / weight : 0;
}

/* Sets each pair's `shots` to its optimum, and scales them all down if that is over the budget. */
static void find_optimum(luar_shot_plan *plan, const luar_casters *casters, double scale, double budget) {
    double pooled = pooled_variance(plan, casters), shots = 0, photons = 0;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        luar_shot_pair *pair = &plan->pairs.items[i];
        double prior = prior_of(plan, casters, i), rate = landing_rate(pair);
        double variance =
            (pair->variance + PRIOR_SHOTS * pooled * prior * prior) / (pair->tried + PRIOR_SHOTS);
        pair->shots = fmin(scale * sqrt(variance / (MISS_COST + rate)), 1e100);
        shots += pair->shots;
        photons += pair->shots * rate;
    }
    double excess = fmax(fmax(photons, shots / MOST_SHOTS_PER_PHOTON) / budget, 1);
    for (size_t i = 0; i < plan->pairs.count; i++) plan->pairs.items[i].shots /= excess;
}

/* To whole groups, and two significant bits. Runs of such lengths are well stratified, and a slight change in
 * the scene seldom changes them, so most photons stay the same from frame to frame. */
static double round_coarsely(double shots) {
    double unit = fmax(ldexp(1, ilogb(shots) - 1), LUAR_SHOT_GROUP);
    return round(shots / unit) * unit;
}

/* Systematic sampling, so that a pair that is due less than a group still gets one now and then. */
static void round_to_groups(luar_shot_plan *plan, double offset) {
    double due = offset;
    uint32_t start = 0;
    for (luar_shot_pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++) {
        if (pair->shots > LUAR_SHOT_GROUP) pair->shots = round_coarsely(pair->shots);
        double groups = pair->shots / LUAR_SHOT_GROUP;
        if (groups < 1) {
            due += groups;
            groups = floor(due);
            due -= groups;
        }
        pair->groups_end = start += (uint32_t)groups;
    }
    plan->groups = start;
}

void luar_shot_plan_allot(luar_shot_plan *plan, const luar_casters *casters, const luar_render_job *job,
                          luar_photon_round round) {
    double pixels = (double)job->width * job->height;
    double samples = job->samples > 0 ? round.samples : fmin(round.samples, MOST_ADAPTIVE_SAMPLES);
    double budget = budget_for(pixels * samples, casters->has_fine_caustics) / round.passes;
    double worth = casters->has_fine_caustics ? PHOTON_WORTH_UNDER_WATER : PHOTON_WORTH;
    find_optimum(plan, casters, worth * sqrt(pixels) * round.samples / round.passes, budget);
    double by_prior = budget * USUAL_SHOTS_PER_PHOTON * (plan->has_learned ? EXPLORATION : 1);
    for (size_t i = 0; i < plan->pairs.count; i++)
        plan->pairs.items[i].shots = fmax(plan->pairs.items[i].shots, by_prior * prior_of(plan, casters, i));
    uint32_t hash = ((uint32_t)round.first_sample + 1 + job->seed * 0x7FEB352DU) * 0x9E3779B9U;
    round_to_groups(plan, (hash ^ hash >> 15) * 0x846CA68BU * 0x1p-32);
}

void luar_shot_plan_finish_pass(luar_shot_plan *plan) {
    for (size_t i = 0; i < plan->pairs.count; i++) {
        luar_shot_pair *pair = &plan->pairs.items[i];
        uint32_t shots = (pair->groups_end - luar_first_group_of(plan, i)) * LUAR_SHOT_GROUP;
        pair->tried += shots;
        pair->first_shot += shots;
    }
    plan->has_learned = true;
}

size_t luar_shot_plan_pair_of(const luar_shot_plan *plan, size_t group) {
    size_t low = 0, high = plan->pairs.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (group < plan->pairs.items[middle].groups_end)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
