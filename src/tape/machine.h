/* The internals of tapes and of the register machine that runs them. Private to this folder. */
#ifndef LUAR_MACHINE_H
#define LUAR_MACHINE_H
#include "tape/code.h"

enum { MAX_LANES = 16 };
/* About 0.1 ms of arithmetic, or 0.1 s of the costliest noise. */
enum { INSTRUCTIONS_BETWEEN_POLLS = 4096 };

struct luar_tape {
    luar_instruction *code;
    float (*constants)[MAX_LANES];
    struct luar_tape_resource *resources;
    uint32_t outputs[LUAR_TAPE_MAX_OUTPUTS];
    size_t code_count, output_count, resource_count;
    uint64_t inputs;
    uint32_t register_count;
    int batch; /* how many points go through each instruction at once */
};

/* Instructions are counted a whole batch or loop iteration at a time, so the count costs next to nothing. */
typedef struct tape_poller {
    size_t instructions; /* since the last poll */
    bool (*keep_running)(void *context);
    void *context;
    bool stopped;
} tape_poller;

bool luar_tape_poll(tape_poller *poller); /* returns whether to keep running */

struct luar_machine {
    float registers[LUAR_TAPE_MAX_REGISTERS * MAX_LANES];
    luar_error fault; /* empty until there is one */
    tape_poller poller;
};

/* A batch of points that is being evaluated. */
typedef struct tape_batch {
    const luar_tape *tape;
    const float *const *inputs;
    float *const *outputs;
    int first, count; /* within the inputs and outputs */
    float *registers;
    size_t register_size;
    tape_poller *poller;
} tape_batch;

/* Returns the message of the check that failed, or "stopped", or NULL. */
typedef const char *tape_run_batch_function(const tape_batch *batch);
tape_run_batch_function tape_run_batch KERNEL(tape_run_batch);
#endif
