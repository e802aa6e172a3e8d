/* Creates tapes. Every slot and jump is validated here, so the evaluator does no bounds checks. */
#include "base/memory.h"
#include "tape/machine.h"

#include <string.h>

#define SIGNATURE(name, arguments, results) {#name, arguments, results},
const luar_signature luar_signatures[LUAR_OPERATION_COUNT] = {LUAR_OPERATIONS(SIGNATURE)};

enum { MAX_BATCH = 256, CACHED_WORDS = 8192, MAX_TABLE_WORDS = 1 << 24 };

/* The inputs and registers that the instructions so far use. */
typedef struct validator {
    const luar_tape_def *def;
    uint64_t inputs;
    uint32_t register_count;
} validator;

static bool validate_slot(validator *seen, uint32_t slot) {
    if (slot >= LUAR_FIRST_CONSTANT) return slot - LUAR_FIRST_CONSTANT < seen->def->constant_count;
    if (slot < LUAR_FIRST_REGISTER)
        seen->inputs |= 1ULL << slot;
    else if (slot - LUAR_FIRST_REGISTER >= seen->register_count)
        seen->register_count = slot - LUAR_FIRST_REGISTER + 1;
    return true;
}

static bool resource_is_valid(const luar_tape_def *def, const luar_instruction *instruction) {
    const struct luar_tape_resource *resource =
        instruction->resource < def->resource_count ? &def->resources[instruction->resource] : NULL;
    size_t size = resource ? resource->bytes.size : 0;
    switch (instruction->operation) {
    case LUAR_OP_texel:
    case LUAR_OP_filter:
    case LUAR_OP_filter_color:
    case LUAR_OP_sample: return resource && resource->texture;
    case LUAR_OP_grid:
    case LUAR_OP_grid_gradient: return resource && resource->grid;
    case LUAR_OP_distance:
    case LUAR_OP_distance_gradient: return resource && resource->field;
    case LUAR_OP_lookup: return size >= sizeof(float) && size / sizeof(float) <= MAX_TABLE_WORDS;
    case LUAR_OP_check:
    case LUAR_OP_repeat_loop: return size > 0 && resource->bytes.start[0];
    default: return instruction->resource == 0;
    }
}

static bool validate_instruction(validator *seen, size_t index) {
    const luar_instruction *instruction = &seen->def->code[index];
    if (instruction->operation >= LUAR_OPERATION_COUNT || instruction->target > seen->def->code_count)
        return false;
    if (instruction->operation == LUAR_OP_exit_loop && instruction->target <= index) return false;
    if (instruction->operation == LUAR_OP_repeat_loop && instruction->target > index) return false;
    const luar_signature *signature = &luar_signatures[instruction->operation];
    for (int k = 0; k < signature->arguments; k++)
        if (!validate_slot(seen, instruction->arguments[k])) return false;
    for (int k = 0; k < signature->results; k++) {
        uint32_t slot = instruction->results[k];
        if (slot < LUAR_FIRST_REGISTER || slot >= LUAR_FIRST_CONSTANT) return false;
        validate_slot(seen, slot);
    }
    return resource_is_valid(seen->def, instruction);
}

static bool validate_tape(validator *seen, luar_error *error) {
    const luar_tape_def *def = seen->def;
    if (def->output_count < 1 || def->output_count > LUAR_TAPE_MAX_OUTPUTS)
        return luar_fail(error, "a tape must have from 1 to %d outputs", LUAR_TAPE_MAX_OUTPUTS);
    for (size_t i = 0; i < def->code_count; i++)
        if (!validate_instruction(seen, i))
            return luar_fail(error, "instruction %zu of the tape is malformed", i + 1);
    for (size_t i = 0; i < def->output_count; i++)
        if (!validate_slot(seen, def->outputs[i]))
            return luar_fail(error, "output %zu of the tape is malformed", i + 1);
    return true;
}

/* Halves the batch once to keep the registers in the L1 cache, and then until they fit the machine. */
static int batch_size(uint32_t register_count) {
    uint32_t batch = MAX_BATCH;
    if (batch * register_count > CACHED_WORDS) batch /= 2;
    while (batch * register_count > LUAR_TAPE_MAX_REGISTERS * MAX_LANES) batch /= 2;
    return (int)batch;
}

static void copy_arrays(luar_tape *tape, const luar_tape_def *def) {
    for (size_t i = 0; i < def->code_count; i++) tape->code[i] = def->code[i];
    for (size_t i = 0; i < def->resource_count; i++) tape->resources[i] = def->resources[i];
    for (size_t i = 0; i < def->output_count; i++) tape->outputs[i] = def->outputs[i];
    for (size_t i = 0; i < def->constant_count; i++)
        for (int lane = 0; lane < MAX_LANES; lane++)
            memcpy(&tape->constants[i][lane], &def->constants[i], sizeof(float));
}

luar_tape *luar_tape_create(const luar_tape_def *def, luar_error *error) {
    validator seen = {.def = def};
    if (!validate_tape(&seen, error)) return NULL;
    /* One block holds it all, as a scene may have many thousands. The constants start on a cache line. */
    size_t constants = (sizeof(luar_tape) + LUAR_ALIGNMENT - 1) / LUAR_ALIGNMENT * LUAR_ALIGNMENT,
           resources = constants + def->constant_count * sizeof(float[MAX_LANES]),
           code = resources + def->resource_count * sizeof *def->resources;
    char *block = luar_allocate(1, code + def->code_count * sizeof *def->code);
    if (!block) {
        luar_out_of_memory(error);
        return NULL;
    }
    luar_tape *tape = (luar_tape *)block;
    *tape = (luar_tape){.code = (void *)(block + code),
                        .constants = (void *)(block + constants),
                        .resources = (void *)(block + resources),
                        .code_count = def->code_count,
                        .output_count = def->output_count,
                        .resource_count = def->resource_count,
                        .inputs = seen.inputs,
                        .register_count = seen.register_count,
                        .batch = batch_size(seen.register_count)};
    copy_arrays(tape, def);
    return tape;
}

void luar_tape_destroy(luar_tape *tape) { luar_free(tape); }

uint64_t luar_tape_inputs(const luar_tape *tape) { return tape->inputs; }

bool luar_tape_reads_images(const luar_tape *tape) {
    for (const luar_instruction *step = tape->code; step < tape->code + tape->code_count; step++)
        if (step->operation >= LUAR_OP_sample && step->operation <= LUAR_OP_filter_color) return true;
    return false;
}

const luar_distance_field *luar_tape_changing_field(const luar_tape *tape, size_t index) {
    for (size_t i = 0; i < tape->resource_count; i++) {
        const luar_distance_field *field = tape->resources[i].field;
        if (field && field->can_change && index-- == 0) return field;
    }
    return NULL;
}

int luar_tape_output_count(const luar_tape *tape) { return (int)tape->output_count; }
