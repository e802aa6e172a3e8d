/* Runs compiled Lua functions over many points at once. A tape is immutable, so threads can share it. */
#ifndef LUAR_TAPE_H
#define LUAR_TAPE_H
#include "base/isa.h"
#include "tape/program.h"

#include <stdint.h>

/* A register machine: one thread's registers, which serve any tape, and the first runtime error. */
typedef struct luar_machine luar_machine;

luar_machine *luar_machine_create(void); /* NULL when memory runs out */
void luar_machine_destroy(luar_machine *machine);
/* "file:line: cause" once a function has failed at some point, as by looping past the bound; else NULL. */
const char *luar_machine_fault(const luar_machine *machine);
/* Running tapes check now and then whether to stop. By default they ask luar_is_stopping, and fault with
 * "stopped". With a callback they ask that instead, and once it returns false all outputs are zero, with no
 * fault. */
void luar_machine_set_poll(luar_machine *machine, bool (*keep_running)(void *context), void *context);

/* For long work between runs. False once the machine has a fault or is told to stop. */
bool luar_machine_keeps_running(luar_machine *machine);

/* Bit i is set when the tape reads input i. The others may be left NULL. */
uint64_t luar_tape_inputs(const luar_tape *tape);
bool luar_tape_reads_images(const luar_tape *tape);
static inline bool luar_tape_filters_textures(const luar_tape *tape) {
    return luar_tape_inputs(tape) >> LUAR_INPUT_MAX_TAPS & 1;
}

/* Evaluates `count` points. Every array must have room up to the next multiple of 16 floats; what lies past
 * `count` is never the cause of a fault. */
typedef void tape_run_function(luar_machine *machine, const luar_tape *tape, const float *const inputs[],
                               float *const outputs[], int count);
tape_run_function tape_run KERNEL(tape_run);
/* Bounds the first result over boxes of points, as tape_bounds does. The inputs are the boxes' least x, y and
 * z, and then their greatest. The two outputs are the bounds, which are infinite where there are none. */
tape_run_function tape_run_boxes KERNEL(tape_run_boxes);

/* The first result at one point, for plain C. NaN when the function fails or is stopped. */
double luar_tape_call(const luar_tape *tape, double x, double y, double z);
#endif
