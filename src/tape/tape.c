/* Makes tapes, checking every slot and jump so that the evaluator need not. */
#include "base/memory.h"
#include "tape/machine.h"

#include <string.h>

#define SIGNATURE(name, arguments, results) {#name, arguments, results},
const luar_signature luar_signatures[LUAR_OPERATION_COUNT] = {LUAR_OPERATIONS(SIGNATURE)};

enum { LARGEST_BATCH = 256, CACHED_WORDS = 8192, LARGEST_TABLE = 1 << 24 };

/* What has been seen of a tape so far. */
typedef struct survey {
    const luar_tape_def *def;
    uint32_t inputs, register_count;
} survey;

static bool survey_slot(survey *seen, uint32_t slot) {
    if (slot >= LUAR_FIRST_CONSTANT) return slot - LUAR_FIRST_CONSTANT < seen->def->constant_count;
    if (slot < LUAR_FIRST_REGISTER)
        seen->inputs |= 1U << slot;
    else if (slot - LUAR_FIRST_REGISTER >= seen->register_count)
        seen->register_count = slot - LUAR_FIRST_REGISTER + 1;
    return true;
}

static bool detail_suits(const luar_tape_def *def, const luar_instruction *instruction) {
    const struct luar_detail *detail =
        instruction->detail < def->detail_count ? &def->details[instruction->detail] : NULL;
    size_t size = detail ? detail->bytes.size : 0;
    switch (instruction->operation) {
    case LUAR_OP_texel:
    case LUAR_OP_sample: return detail && detail->texture;
    case LUAR_OP_lookup: return size >= sizeof(float) && size / sizeof(float) <= LARGEST_TABLE;
    case LUAR_OP_check:
    case LUAR_OP_again: return size > 0 && detail->bytes.start[0];
    default: return instruction->detail == 0;
    }
}

static bool survey_instruction(survey *seen, size_t index) {
    const luar_instruction *instruction = &seen->def->code[index];
    if (instruction->operation >= LUAR_OPERATION_COUNT || instruction->target > seen->def->code_count)
        return false;
    if (instruction->operation == LUAR_OP_leave && instruction->target <= index) return false;
    if (instruction->operation == LUAR_OP_again && instruction->target > index) return false;
    const luar_signature *signature = &luar_signatures[instruction->operation];
    for (int k = 0; k < signature->arguments; k++)
        if (!survey_slot(seen, instruction->arguments[k])) return false;
    for (int k = 0; k < signature->results; k++) {
        uint32_t slot = instruction->results[k];
        if (slot < LUAR_FIRST_REGISTER || slot >= LUAR_FIRST_CONSTANT) return false;
        survey_slot(seen, slot);
    }
    return detail_suits(seen->def, instruction);
}

static bool survey_tape(survey *seen, luar_error *error) {
    const luar_tape_def *def = seen->def;
    if (def->output_count < 1 || def->output_count > LUAR_TAPE_MAX_OUTPUTS)
        return luar_fail(error, "a tape must have from 1 to %d outputs", LUAR_TAPE_MAX_OUTPUTS);
    for (size_t i = 0; i < def->code_count; i++)
        if (!survey_instruction(seen, i))
            return luar_fail(error, "instruction %zu of the tape is malformed", i + 1);
    for (size_t i = 0; i < def->output_count; i++)
        if (!survey_slot(seen, def->outputs[i]))
            return luar_fail(error, "output %zu of the tape is malformed", i + 1);
    return true;
}

/* Halves the batch to keep the registers in the nearest cache, and then as far as the machine needs. */
static int batch_size(uint32_t register_count) {
    uint32_t batch = LARGEST_BATCH;
    if (batch * register_count > CACHED_WORDS) batch /= 2;
    while (batch * register_count > LUAR_TAPE_MAX_REGISTERS * WIDEST_VECTOR) batch /= 2;
    return (int)batch;
}

static void copy_arrays(luar_tape *tape, const luar_tape_def *def) {
    for (size_t i = 0; i < def->code_count; i++) tape->code[i] = def->code[i];
    for (size_t i = 0; i < def->detail_count; i++) tape->details[i] = def->details[i];
    for (size_t i = 0; i < def->output_count; i++) tape->outputs[i] = def->outputs[i];
    for (size_t i = 0; i < def->constant_count; i++)
        for (int lane = 0; lane < WIDEST_VECTOR; lane++)
            memcpy(&tape->constants[i][lane], &def->constants[i], sizeof(float));
}

luar_tape *luar_tape_create(const luar_tape_def *def, luar_error *error) {
    survey seen = {.def = def};
    if (!survey_tape(&seen, error)) return NULL;
    luar_tape *tape = luar_allocate(1, sizeof *tape);
    if (tape)
        *tape = (luar_tape){.code = luar_allocate(def->code_count, sizeof *tape->code),
                            .constants = luar_allocate(def->constant_count, sizeof *tape->constants),
                            .details = luar_allocate(def->detail_count, sizeof *tape->details),
                            .code_count = def->code_count,
                            .output_count = def->output_count,
                            .inputs = seen.inputs,
                            .batch = batch_size(seen.register_count)};
    if (!tape || !tape->code || !tape->constants || !tape->details) {
        luar_tape_destroy(tape);
        luar_out_of_memory(error);
        return NULL;
    }
    copy_arrays(tape, def);
    return tape;
}

void luar_tape_destroy(luar_tape *tape) {
    if (!tape) return;
    luar_free(tape->code);
    luar_free(tape->constants);
    luar_free(tape->details);
    luar_free(tape);
}

uint32_t luar_tape_inputs(const luar_tape *tape) { return tape->inputs; }
int luar_tape_output_count(const luar_tape *tape) { return (int)tape->output_count; }
