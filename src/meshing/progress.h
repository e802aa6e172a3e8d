/* The progress of one stage of meshing. */
#ifndef LUAR_MESHING_PROGRESS_H
#define LUAR_MESHING_PROGRESS_H
#include "base/stop.h"
#include "meshing/solid_mesh.h"

typedef struct luar_meshing_stage {
    const luar_meshing_job *job;
    double start, end; /* its part of the whole */
} luar_meshing_stage;

/* Takes the share of the stage that is done. Fails when the work is to stop. */
static inline bool stage_report(luar_meshing_stage stage, double done, luar_error *error) {
    return luar_check_stop(error) && (stage.job->progress(stage.job->progress_context,
                                                          stage.start + done * (stage.end - stage.start)) ||
                                      luar_fail(error, "stopped"));
}
#endif
