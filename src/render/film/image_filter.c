#include "render/film/image_filter.h"

#include "base/workers.h"
#include "tape/code.h"

KERNEL_BUILDS(tape_run_function, tape_run);

enum { SPAN = 256 };

typedef struct filtering {
    const luar_tape *tape;
    const luar_image *from;
    luar_image *to;
    luar_isa isa;
    luar_machine *machines[LUAR_MAX_THREADS];
} filtering;

static void filter_span(const filtering *job, luar_machine *machine, int first, int row, int count) {
    static const float zeros[SPAN];
    _Alignas(64) float color[4][SPAN] = {0}, place[4][SPAN] = {0}, result[4][SPAN];
    const float *inputs[LUAR_INPUT_COUNT] = {color[0], color[1], color[2], place[0], place[1], color[3]};
    for (int i = LUAR_INPUT_NORMAL; i < LUAR_INPUT_COUNT; i++) inputs[i] = zeros;
    inputs[LUAR_INPUT_UV] = place[2];
    inputs[LUAR_INPUT_UV + 1] = place[3];

    size_t start = 4 * ((size_t)row * (size_t)job->from->width + (size_t)first);
    const float *from = job->from->rgba + start;
    for (int i = 0; i < count; i++, from += 4) {
        for (int k = 0; k < 4; k++) color[k][i] = from[k];
        place[0][i] = (float)(first + i);
        place[1][i] = (float)row;
        place[2][i] = (place[0][i] + 0.5F) / (float)job->from->width;
        place[3][i] = 1 - (place[1][i] + 0.5F) / (float)job->from->height;
    }
    tape_run_builds[job->isa](machine, job->tape, inputs,
                              (float *const[]){result[0], result[1], result[2], result[3]}, count);
    float *to = job->to->rgba + start;
    for (int i = 0; i < count; i++, to += 4)
        for (int k = 0; k < 4; k++) to[k] = result[k][i];
}

static bool filter_row(void *context, size_t row, int worker) {
    filtering *job = context;
    if (!job->machines[worker]) job->machines[worker] = luar_machine_create();
    luar_machine *machine = job->machines[worker];
    for (int first = 0, width = job->from->width; machine && first < width; first += SPAN)
        filter_span(job, machine, first, (int)row, width - first < SPAN ? width - first : SPAN);
    return machine && !luar_machine_fault(machine);
}

bool luar_filter_image(const luar_tape *tape, const luar_image *from, luar_image *to, luar_effort effort,
                       luar_error *error) {
    if (luar_tape_output_count(tape) != 4) return luar_fail(error, "a filter must give four numbers");
    filtering job = {tape, from, to, effort.isa, {NULL}};
    bool done =
        luar_run_jobs(filter_row, &job, (size_t)from->height, effort.threads) || luar_out_of_memory(error);
    for (int worker = 0; worker < LUAR_MAX_THREADS; worker++) {
        const char *fault = job.machines[worker] ? luar_machine_fault(job.machines[worker]) : NULL;
        if (fault) luar_fail(error, "%s", fault);
        luar_machine_destroy(job.machines[worker]);
    }
    return done;
}
