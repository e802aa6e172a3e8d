/* What a sky function's values come to: its mean, and its sampling table. Renders share a survey for as long
 * as the function is unchanged. */
#ifndef LUAR_SKY_SURVEY_H
#define LUAR_SKY_SURVEY_H
#include "base/isa.h"
#include "shading/lights/sky_map.h"

#include <stddef.h>

typedef struct luar_sky_survey_def {
    const luar_program *program;
    float time;
    bool wants_map;
    luar_isa isa;
    int threads;
    /* Called often, on every thread, of which number 0 is the caller's. False abandons the survey. */
    bool (*keep_going)(void *context, int thread);
    void *context;
} luar_sky_survey_def;

/* All zeros is an empty one. Its owner uses it for one tape only. */
typedef struct luar_sky_survey {
    bool is_complete, is_for_map;
    float time;
    luar_isa isa;

    float mean[3], total, glare; /* as in luar_sky */
    luar_sky_map map;            /* without nodes, if none was wanted or none would help */
} luar_sky_survey;

bool luar_sky_survey_is_current(const luar_sky_survey *survey, const luar_sky_survey_def *def);
/* Makes the survey afresh. The result does not depend on the threads. Gives false when memory runs out or the
 * function fails, and true with an incomplete survey when it is abandoned. */
bool luar_sky_survey_run(luar_sky_survey *survey, const luar_sky_survey_def *def, luar_error *error);
/* The sky borrows the survey's map. */
luar_sky luar_sky_of_survey(const luar_sky_survey *survey, const luar_program *program);
size_t luar_sky_survey_size(const luar_sky_survey *survey); /* the bytes that it owns */
void luar_sky_survey_clear(luar_sky_survey *survey);

typedef bool luar_sky_surveyor(luar_sky_survey *survey, const luar_sky_survey_def *def, luar_error *error);
#endif
