/* The tape interpreter. Each instruction runs over a whole batch of points, which amortises dispatch. */
#include "tape/machine.h"
#include "tape/operations.h"

/* Where a slot's words are. A constant is one vector that is read over and over. */
typedef struct source {
    const float *words;
    size_t index_mask;
} source;

INLINE float *register_at(const tape_batch *batch, uint32_t slot) {
    return batch->registers + (slot - LUAR_FIRST_REGISTER) * batch->register_size;
}

INLINE source source_at(const tape_batch *batch, uint32_t slot) {
    if (slot >= LUAR_FIRST_CONSTANT) return (source){batch->tape->constants[slot - LUAR_FIRST_CONSTANT], 0};
    if (slot >= LUAR_FIRST_REGISTER) return (source){register_at(batch, slot), SIZE_MAX};
    return (source){batch->inputs[slot] + batch->first, SIZE_MAX};
}

INLINE vfloat read_source(source from, size_t i) { return vload(from.words + (i & from.index_mask)); }

/* Takes the lanes past the last point out of a mask, and returns whether any are left. */
INLINE bool limit_mask(vfloat *mask, size_t points) {
    *mask = vselect(vfirst((int)points), *mask, 0);
    return vany(mask_of_word(*mask));
}

#define UNROLLED _Pragma("GCC unroll 8") for

/* A result may share its register with an argument, so each vector is read in full before any is written. */
#define DEFINE_KERNEL(name, argument_count, result_count, is_needed)                                         \
    static __attribute__((noinline)) void kernel_##name(const tape_batch *batch,                             \
                                                        const luar_instruction *instruction) {               \
        source from[argument_count];                                                                         \
        float *to[result_count];                                                                             \
        UNROLLED(int k = 0; k < (argument_count); k++)                                                       \
        from[k] = source_at(batch, instruction->arguments[k]);                                               \
        UNROLLED(int k = 0; k < (result_count); k++) to[k] = register_at(batch, instruction->results[k]);    \
        const struct luar_tape_resource *resource = &batch->tape->resources[instruction->resource];          \
        for (size_t i = 0, count = (size_t)batch->count; i < count; i += LANES) {                            \
            vfloat in[argument_count], out[result_count] = {0};                                              \
            UNROLLED(int k = 0; k < (argument_count); k++) in[k] = read_source(from[k], i);                  \
            if (is_needed) operate_##name(in, out, resource);                                                \
            UNROLLED(int k = 0; k < (result_count); k++) vstore(to[k] + i, out[k]);                          \
        }                                                                                                    \
    }
#define DEFINE_UNMASKED_KERNEL(name, arguments, results) DEFINE_KERNEL(name, arguments, results, true)
#define DEFINE_MASKED_KERNEL(name, arguments, results)                                                       \
    DEFINE_KERNEL(name, arguments, results, limit_mask(in, count - i))
LUAR_UNMASKED_OPERATIONS(DEFINE_UNMASKED_KERNEL)
LUAR_MASKED_OPERATIONS(DEFINE_MASKED_KERNEL)

#define KERNEL_NAME(name, arguments, results) kernel_##name,
static void (*const kernels[])(const tape_batch *, const luar_instruction *) = {
    LUAR_UNMASKED_OPERATIONS(KERNEL_NAME) LUAR_MASKED_OPERATIONS(KERNEL_NAME)};

static bool true_anywhere(const tape_batch *batch, uint32_t slot) {
    source from = source_at(batch, slot);
    for (int i = 0; i < batch->count; i += LANES)
        if (vany(mask_of_word(read_source(from, (size_t)i)) & vfirst(batch->count - i))) return true;
    return false;
}

static void write_outputs(const tape_batch *batch) {
    for (size_t k = 0; k < batch->tape->output_count; k++) {
        source from = source_at(batch, batch->tape->outputs[k]);
        float *to = batch->outputs[k] + batch->first;
        for (size_t i = 0, count = (size_t)batch->count; i < count; i += LANES)
            vstore(to + i, read_source(from, i));
    }
}

INLINE bool may_continue(tape_poller *poller, size_t instructions) {
    poller->instructions += instructions;
    return poller->instructions < INSTRUCTIONS_BETWEEN_POLLS || luar_tape_poll(poller);
}

const char *tape_run_batch(const tape_batch *batch) {
    const luar_tape *tape = batch->tape;
    if (!may_continue(batch->poller, tape->code_count)) return "stopped";
    int iterations = 0;
    for (size_t next = 0; next < tape->code_count;) {
        const luar_instruction *instruction = &tape->code[next++];
        bool failed = false;
        switch (instruction->operation) {
        case LUAR_OP_check: failed = true_anywhere(batch, instruction->arguments[0]); break;
        case LUAR_OP_exit_loop:
            if (!true_anywhere(batch, instruction->arguments[0])) next = instruction->target;
            break;
        case LUAR_OP_repeat_loop:
            if (!may_continue(batch->poller, next - instruction->target)) return "stopped";
            failed = ++iterations > LUAR_TAPE_MAX_ITERATIONS;
            next = instruction->target;
            break;
        default: kernels[instruction->operation](batch, instruction);
        }
        if (failed) return tape->resources[instruction->resource].bytes.start;
    }
    write_outputs(batch);
    return NULL;
}

void tape_run(luar_machine *machine, const luar_tape *tape, const float *const inputs[],
              float *const outputs[], int count) {
    tape_batch batch = {tape,
                        inputs,
                        outputs,
                        .registers = machine->registers,
                        .register_size = (size_t)tape->batch,
                        .poller = &machine->poller};
    for (; batch.first < count && !machine->fault.message[0]; batch.first += tape->batch) {
        batch.count = count - batch.first < tape->batch ? count - batch.first : tape->batch;
        const char *fault = tape_run_batch(&batch);
        if (fault) luar_fail(&machine->fault, "%s", fault);
    }
    if (!machine->fault.message[0]) return;
    for (size_t k = 0; k < tape->output_count; k++)
        for (int i = 0; i < count; i += LANES) vstore(outputs[k] + i, (vfloat){0});
}
