#include "shading/lights/sky_survey.h"

#include "base/memory.h"
#include "tape/tape.h"

#include <math.h>

KERNEL_BUILDS(luar_sky_surveyor, survey_sky);

bool luar_sky_survey_is_current(const luar_sky_survey *survey, const luar_sky_survey_def *def) {
    bool reads_time = luar_tape_inputs(def->program->tape) >> LUAR_INPUT_TIME & 1;
    return survey->is_complete && survey->is_for_map == def->wants_map && survey->isa == def->isa &&
           (!reads_time || survey->time == def->time);
}

bool luar_sky_survey_run(luar_sky_survey *survey, const luar_sky_survey_def *def, luar_error *error) {
    luar_sky_survey_clear(survey);
    *survey = (luar_sky_survey){
        .is_for_map = def->wants_map, .time = def->time, .isa = def->isa, .glare = INFINITY};
    return survey_sky_builds[def->isa](survey, def, error);
}

luar_sky luar_sky_of_survey(const luar_sky_survey *survey, const luar_program *program) {
    return (luar_sky){{survey->mean[0], survey->mean[1], survey->mean[2]},
                      program,
                      survey->map.nodes ? &survey->map : NULL,
                      survey->total,
                      survey->glare};
}

size_t luar_sky_survey_size(const luar_sky_survey *survey) {
    size_t nodes = LUAR_SKY_NODES + (size_t)survey->map.patch_count * LUAR_PATCH_NODES;
    return survey->map.nodes ? nodes * (sizeof(float[4]) + sizeof(int32_t[4])) : 0;
}

void luar_sky_survey_clear(luar_sky_survey *survey) {
    luar_free(survey->map.nodes);
    luar_free(survey->map.patches);
    *survey = (luar_sky_survey){0};
}
