/* Fills voxels from a compiled function. */
#include "base/workers.h"
#include "tape/voxels/voxel_grid.h"

#include <string.h>

KERNEL_BUILDS(tape_run_function, tape_run);

enum { SPAN = 256 };

typedef struct evaluation {
    const luar_voxels *samples;
    luar_box bounds;
    const luar_tape *tape;
    luar_isa isa;
    luar_machine *machines[LUAR_MAX_THREADS];
} evaluation;

static float sample_position(const evaluation *job, int axis, int index) {
    double t = index > 0 ? (double)index / (job->samples->size[axis] - 1) : 0;
    return (float)((1 - t) * job->bounds.min.axis[axis] + t * job->bounds.max.axis[axis]);
}

static bool evaluate_slice(void *context, size_t z, int worker) {
    evaluation *job = context;
    if (!job->machines[worker]) job->machines[worker] = luar_machine_create();
    luar_machine *machine = job->machines[worker];
    if (!machine) return false;

    static const float zeros[SPAN];
    _Alignas(64) float point[3][SPAN] = {0}, values[SPAN];
    const float *inputs[LUAR_INPUT_COUNT];
    for (int i = 0; i < LUAR_INPUT_COUNT; i++) inputs[i] = i < 3 ? point[i] : zeros;
    const luar_voxels *samples = job->samples;
    for (int i = 0; i < SPAN; i++) point[2][i] = sample_position(job, 2, (int)z);
    for (int first = 0; first < samples->size[0]; first += SPAN) {
        int count = samples->size[0] - first < SPAN ? samples->size[0] - first : SPAN;
        for (int i = 0; i < count; i++) point[0][i] = sample_position(job, 0, first + i);
        for (int y = 0; y < samples->size[1] && !luar_machine_fault(machine); y++) {
            float height = sample_position(job, 1, y);
            for (int i = 0; i < SPAN; i++) point[1][i] = height;
            tape_run_builds[job->isa](machine, job->tape, inputs, (float *const[]){values}, count);
            memcpy((float *)samples->data + voxel_index(samples, first, y, (int)z), values,
                   (size_t)count * sizeof *values);
        }
    }
    return !luar_machine_fault(machine);
}

bool luar_evaluate_voxels(const luar_voxels *samples, luar_box bounds, const luar_tape *tape, luar_isa isa,
                          int threads, luar_error *error) {
    evaluation job = {samples, bounds, tape, isa, {NULL}};
    bool done =
        luar_run_jobs(evaluate_slice, &job, (size_t)samples->size[2], threads) || luar_out_of_memory(error);
    for (int worker = 0; worker < LUAR_MAX_THREADS; worker++) {
        const char *fault = job.machines[worker] ? luar_machine_fault(job.machines[worker]) : NULL;
        if (fault) luar_fail(error, "%s", fault);
        luar_machine_destroy(job.machines[worker]);
    }
    return done;
}
