/* Decides how many photons to shoot from each source at each caster. Earlier passes show how much noise each
 * pair puts into the picture, and it gets the number of shots that gives the least error for the time. That
 * is in proportion to the square root of its variance over its cost. Any number leaves the mean the same. */
#ifndef LUAR_SHOT_PLAN_H
#define LUAR_SHOT_PLAN_H
#include "render/photons/casters.h"

enum { LUAR_SHOT_GROUP = 16 }; /* shots come in groups, each a whole number of vectors */

/* The samples that a photon map serves. */
typedef struct luar_photon_round {
    int first_sample;           /* of this pass */
    int samples, samples_after; /* that the round adds to each pixel, and that a pixel then has */
    int passes;                 /* in the round: one, unless things move */
} luar_photon_round;

/* A source and a caster. Its number is the source's, times the count of casters, plus the caster's. */
typedef struct luar_shot_pair {
    /* In this pass: */
    uint32_t groups_end; /* its groups follow those of the pair before */
    uint32_t first_shot; /* a pair's shots are one low-discrepancy sequence, over all passes */
    double shots;        /* what its power is divided by; the expected number, if that is under a group */
    /* Sums over the passes that have been learned from. `variance` is that of the picture, relative to its
     * brightness, if it were lit by one shot. */
    double tried, landed, variance;
} luar_shot_pair;

typedef struct luar_shot_plan {
    LUAR_ARRAY(luar_shot_pair) pairs;
    size_t groups; /* in this pass */
    bool has_learned;
} luar_shot_plan;

/* Forgets what was learned if the count of pairs has changed. False when memory runs out. */
bool luar_shot_plan_resize(luar_shot_plan *plan, size_t pairs);
/* Sets the shots of the next pass. */
void luar_shot_plan_allot(luar_shot_plan *plan, const luar_casters *casters, const luar_render_job *job,
                          luar_photon_round round);
/* Counts this pass's shots as tried. The caller adds what their photons did to `landed` and `variance`. */
void luar_shot_plan_finish_pass(luar_shot_plan *plan);
size_t luar_shot_plan_pair_of(const luar_shot_plan *plan, size_t group);

static inline uint32_t luar_first_group_of(const luar_shot_plan *plan, size_t pair) {
    return pair > 0 ? plan->pairs.items[pair - 1].groups_end : 0;
}
#endif
