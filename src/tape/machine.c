/* Creates register machines, and evaluates single points for callers that don't have one. */
#include "tape/machine.h"

#include "base/memory.h"
#include "base/stop.h"

#include <math.h>

KERNEL_BUILDS(tape_run_batch_function, tape_run_batch);
enum { BASELINE_LANES = 4 };

luar_machine *luar_machine_create(void) {
    luar_machine *machine = luar_allocate(1, sizeof *machine);
    if (!machine) return NULL;
    machine->fault.message[0] = '\0';
    machine->poller = (tape_poller){0};
    return machine;
}

void luar_machine_destroy(luar_machine *machine) { luar_free(machine); }

const char *luar_machine_fault(const luar_machine *machine) {
    if (machine->poller.stopped && machine->poller.keep_running) return NULL;
    return machine->fault.message[0] ? machine->fault.message : NULL;
}

void luar_machine_set_poll(luar_machine *machine, bool (*keep_running)(void *context), void *context) {
    machine->poller = (tape_poller){.keep_running = keep_running, .context = context};
}

bool luar_tape_poll(tape_poller *poller) {
    poller->instructions = 0;
    poller->stopped = poller->keep_running ? !poller->keep_running(poller->context) : luar_is_stopping();
    return !poller->stopped;
}

bool luar_machine_keeps_running(luar_machine *machine) {
    return !machine->fault.message[0] && luar_tape_poll(&machine->poller);
}

/* Inputs past the given ones are zero. Returns whether the tape ran to its end. */
static bool run_one_point(const luar_tape *tape, const float *given, int given_count, float *results) {
    float registers[LUAR_TAPE_MAX_REGISTERS * BASELINE_LANES];
    float in[LUAR_INPUT_COUNT][BASELINE_LANES], out[LUAR_TAPE_MAX_OUTPUTS][BASELINE_LANES];
    const float *inputs[LUAR_INPUT_COUNT];
    float *outputs[LUAR_TAPE_MAX_OUTPUTS];
    static const float zeros[BASELINE_LANES];
    for (int k = 0; k < LUAR_INPUT_COUNT; k++) inputs[k] = zeros;
    for (int k = 0; k < given_count; k++) {
        for (int lane = 0; lane < BASELINE_LANES; lane++) in[k][lane] = given[k];
        inputs[k] = in[k];
    }
    for (size_t k = 0; k < tape->output_count; k++) outputs[k] = out[k];
    tape_batch batch = {tape,
                        inputs,
                        outputs,
                        .count = 1,
                        .registers = registers,
                        .register_size = BASELINE_LANES,
                        .poller = &(tape_poller){0}};
    if (tape_run_batch_builds[LUAR_ISA_BASELINE](&batch)) return false;
    for (size_t k = 0; k < tape->output_count; k++) results[k] = out[k][0];
    return true;
}

double luar_tape_call(const luar_tape *tape, double x, double y, double z) {
    float results[LUAR_TAPE_MAX_OUTPUTS] = {0};
    return run_one_point(tape, (const float[]){(float)x, (float)y, (float)z}, 3, results) ? results[0] : NAN;
}

void luar_operate(luar_operation operation, struct luar_tape_resource resource, const float *arguments,
                  float *results) {
    const luar_signature *signature = &luar_signatures[operation];
    luar_instruction instruction = {.operation = operation};
    luar_tape tape = {.code = &instruction,
                      .resources = &resource,
                      .code_count = 1,
                      .output_count = (size_t)signature->results};
    for (int k = 0; k < signature->arguments; k++) instruction.arguments[k] = (uint32_t)k;
    for (int k = 0; k < signature->results; k++)
        tape.outputs[k] = instruction.results[k] = LUAR_FIRST_REGISTER + (uint32_t)k;
    run_one_point(&tape, arguments, signature->arguments, results);
}
