/* Sums and products have rules of their own. Other operations are left to ranges.h, or are run by the
 * ordinary evaluator at the points where it can have its extremes. A mask's `low` is "possibly true", and its
 * `high` "certainly true".
 */
#include "tape/bounds.h"
#include "tape/machine.h"
#include "tape/ranges.h"

enum {
    MOST_REGISTERS = sizeof((luar_machine *)0)->registers / (sizeof(affine)),
    MOST_STEPS = 1 << 16,
    MOST_PROBES = 8,
};
static const float QUARTER_TURN = 1.57079633F;

/* Arguments at which to run one operation. */
typedef struct probes {
    vfloat arguments[LUAR_MAX_ARGUMENTS][MOST_PROBES];
    int count;
} probes;

INLINE affine interval(vfloat low, vfloat high) { return (affine){.low = low, .high = high}; }
INLINE vfloat linear_radius(affine a) { return vabs(a.du) + vabs(a.dv); }
INLINE vfloat middle_of(affine a) {
    return vselect(vint_equal((vint)a.low, (vint)a.high), a.low, 0.5F * (a.low + a.high));
}

/* Masks and integers have no linear part, and keep their bits. */
INLINE affine to_interval(affine a) {
    vfloat radius = linear_radius(a);
    vmask is_wider = vgreater(radius, 0);
    return interval(vselect(is_wider, a.low - radius, a.low), vselect(is_wider, a.high + radius, a.high));
}

INLINE affine sum_of(affine a, affine b) {
    return (affine){a.du + b.du, a.dv + b.dv, a.low + b.low, a.high + b.high};
}

INLINE affine negative_of(affine a) { return (affine){-a.du, -a.dv, -a.high, -a.low}; }

/* Infinities would make a product NaN. */
INLINE affine finite_part(affine a) {
    return (affine){a.du, a.dv, vclamp(a.low, -1e18F, 1e18F), vclamp(a.high, -1e18F, 1e18F)};
}

INLINE affine product_of(affine a, affine b) {
    a = finite_part(a);
    b = finite_part(b);
    vrange corners = vrange_product((vrange){a.low, a.high}, (vrange){b.low, b.high});
    vfloat a_middle = middle_of(a), b_middle = middle_of(b);
    vfloat rest =
        linear_radius(a) * (linear_radius(b) + (b.high - b_middle)) + linear_radius(b) * (a.high - a_middle);
    return (affine){a.du * b_middle + b.du * a_middle, a.dv * b_middle + b.dv * a_middle, corners.low - rest,
                    corners.high + rest};
}

/* Where the product's range would reach below zero, a plain interval is tighter. */
INLINE affine square_of(affine a) {
    affine product = product_of(a, a), range = to_interval(a);
    vfloat least = vclamp(wide(0.0F), range.low, range.high), most = vmax(-range.low, range.high);
    vmask is_loose = vless(product.low, linear_radius(product));
    return (affine){vselect(is_loose, 0, product.du), vselect(is_loose, 0, product.dv),
                    vselect(is_loose, least * least, product.low),
                    vselect(is_loose, most * most, product.high)};
}

static affine bound_product(const luar_instruction *instruction, const affine *in) {
    return instruction->arguments[0] == instruction->arguments[1] ? square_of(in[0])
                                                                  : product_of(in[0], in[1]);
}

/* A divisor that spans zero is nearly always a square, or guarded by a test for being positive. */
INLINE affine reciprocal_of(affine a) {
    a = to_interval(a);
    vmask spans_zero = vless_equal(a.low, 0) & vgreater(a.high, 0);
    return interval(1 / a.high, 1 / vselect(spans_zero, a.high * 0x1p-10F, a.low));
}

static void add_probe(probes *p, const affine *arguments, int count, unsigned corner) {
    for (int k = 0; k < count; k++)
        p->arguments[k][p->count] = corner >> k & 1 ? arguments[k].high : arguments[k].low;
    p->count++;
}

/* Adds a probe whose first argument is as near to `value` as it gets. */
static void probe_near(probes *p, const affine *arguments, int count, vfloat value) {
    add_probe(p, arguments, count, 0);
    p->arguments[0][p->count - 1] = vclamp(value, arguments->low, arguments->high);
}

static void choose_probes(probes *p, luar_operation operation, const affine *arguments, int count) {
    p->count = 0;
    bool is_masked = operation >= LUAR_OP_perlin;
    if (is_masked || 1 << count > MOST_PROBES) {
        add_probe(p, arguments, count, 0);
        for (int k = is_masked; k < count; k++) p->arguments[k][0] = middle_of(arguments[k]);
        return;
    }
    for (unsigned corner = 0; corner < 1U << count; corner++) add_probe(p, arguments, count, corner);
    switch (operation) {
    case LUAR_OP_sin:
    case LUAR_OP_cos:
        for (int i = 1; i <= 4; i++)
            probe_near(p, arguments, 1, (vfloor(arguments->low / QUARTER_TURN) + (float)i) * QUARTER_TURN);
        break;
    case LUAR_OP_asin:
    case LUAR_OP_acos:
        probe_near(p, arguments, 1, wide(-1.0F));
        probe_near(p, arguments, 1, wide(1.0F));
        break;
    case LUAR_OP_abs:
    case LUAR_OP_sqrt:
    case LUAR_OP_log2:
    case LUAR_OP_power: probe_near(p, arguments, count, wide(0.0F)); break;
    default: break;
    }
}

/* Orders words as floats, with a true mask below all of them. */
INLINE vint rank_of(vfloat word) { return (vint)word ^ ((vint)word >> 31 & INT32_MAX); }
INLINE vmask is_undefined(vfloat word) { return ~vequal(word, word) & ~vint_equal((vint)word, -1); }

static affine range_of(const vfloat *values, int count) {
    affine range = interval(values[0], values[0]);
    for (int i = 1; i < count; i++) {
        vmask is_first = is_undefined(range.low), counts = ~is_undefined(values[i]);
        vint rank = rank_of(values[i]);
        range.low = vselect(is_first | (counts & vint_less(rank, rank_of(range.low))), values[i], range.low);
        range.high =
            vselect(is_first | (counts & vint_less(rank_of(range.high), rank)), values[i], range.high);
    }
    return range;
}

static void probe_operation(const luar_tape *tape, const luar_instruction *instruction, affine *arguments,
                            affine *results) {
    const luar_signature *signature = &luar_signatures[instruction->operation];
    for (int k = 0; k < signature->arguments; k++) arguments[k] = to_interval(arguments[k]);
    probes p;
    choose_probes(&p, instruction->operation, arguments, signature->arguments);

    luar_instruction alone = {.operation = instruction->operation, .resource = instruction->resource};
    luar_tape one_step = {.code = &alone, .resources = tape->resources, .code_count = 1};
    const float *inputs[LUAR_MAX_ARGUMENTS];
    for (int k = 0; k < signature->arguments; k++) {
        alone.arguments[k] = (uint32_t)k;
        inputs[k] = (const float *)p.arguments[k];
    }
    for (int k = 0; k < signature->results; k++) alone.results[k] = LUAR_FIRST_REGISTER + (uint32_t)k;
    vfloat values[LUAR_MAX_RESULTS][MOST_PROBES];
    tape_run_batch(&(tape_batch){&one_step, inputs, .count = p.count * LANES, .registers = (float *)values,
                                 .register_size = (size_t)MOST_PROBES * LANES, .poller = &(tape_poller){0}});
    for (int k = 0; k < signature->results; k++) results[k] = range_of(values[k], p.count);
}

/* Unbounded on each side of zero that the divisor reaches. */
INLINE affine safe_reciprocal_of(affine a) {
    a = to_interval(a);
    vmask spans_zero = vless_equal(a.low, 0) & vgreater_equal(a.high, 0);
    return interval(vselect(spans_zero & vless(a.low, 0), -INFINITY, 1 / a.high),
                    vselect(spans_zero & vgreater(a.high, 0), INFINITY, 1 / a.low));
}

static bool bound_safely(const luar_tape *tape, const luar_instruction *instruction, affine *in,
                         affine *out) {
    const luar_signature *signature = &luar_signatures[instruction->operation];
    vrange arguments[LUAR_MAX_ARGUMENTS], results[LUAR_MAX_RESULTS];
    for (int k = 0; k < signature->arguments; k++) {
        affine range = to_interval(in[k]);
        arguments[k] = (vrange){range.low, range.high};
    }
    range_outcome outcome =
        operation_range(instruction->operation, &tape->resources[instruction->resource], arguments, results);
    if (outcome == RANGE_AT_PROBES) probe_operation(tape, instruction, in, out);
    for (int k = 0; outcome == RANGE_FOUND && k < signature->results; k++)
        out[k] = interval(results[k].low, results[k].high);
    return outcome != RANGE_UNKNOWN;
}

static bool bound_operation(const luar_tape *tape, const luar_instruction *instruction, bool is_safe,
                            affine *in, affine *out) {
    switch (instruction->operation) {
    case LUAR_OP_copy: *out = in[0]; break;
    case LUAR_OP_negate: *out = negative_of(in[0]); break;
    case LUAR_OP_add: *out = sum_of(in[0], in[1]); break;
    case LUAR_OP_subtract: *out = sum_of(in[0], negative_of(in[1])); break;
    case LUAR_OP_multiply: *out = bound_product(instruction, in); break;
    case LUAR_OP_multiply_add: *out = sum_of(bound_product(instruction, in), in[2]); break;
    case LUAR_OP_divide:
        *out = product_of(in[0], is_safe ? safe_reciprocal_of(in[1]) : reciprocal_of(in[1]));
        break;
    default:
        if (is_safe) return bound_safely(tape, instruction, in, out);
        probe_operation(tape, instruction, in, out);
    }
    return true;
}

INLINE affine read_slot(const luar_tape *tape, const affine *inputs, const affine *registers, uint32_t slot) {
    if (slot < LUAR_FIRST_REGISTER) return inputs[slot];
    if (slot < LUAR_FIRST_CONSTANT) return registers[slot - LUAR_FIRST_REGISTER];
    vfloat constant = vload(tape->constants[slot - LUAR_FIRST_CONSTANT]);
    return interval(constant, constant);
}

static bool bound_tape(luar_machine *machine, const luar_tape *tape, bool is_safe, const affine *inputs,
                       affine *outputs) {
    if (tape->register_count > MOST_REGISTERS) return false;
    affine *registers = (affine *)machine->registers;
    for (size_t next = 0, steps = 0; next < tape->code_count; steps++) {
        if (steps == MOST_STEPS || machine->poller.stopped) return false;
        if (++machine->poller.instructions >= INSTRUCTIONS_BETWEEN_POLLS) luar_tape_poll(&machine->poller);
        const luar_instruction *instruction = &tape->code[next++];
        const luar_signature *signature = &luar_signatures[instruction->operation];
        affine in[LUAR_MAX_ARGUMENTS], out[LUAR_MAX_RESULTS];
        in[0] = (affine){0};
        for (int k = 0; k < signature->arguments; k++)
            in[k] = read_slot(tape, inputs, registers, instruction->arguments[k]);
        if (signature->results > 0 && !bound_operation(tape, instruction, is_safe, in, out)) return false;
        for (int k = 0; k < signature->results; k++)
            registers[instruction->results[k] - LUAR_FIRST_REGISTER] = out[k];
        /* An estimate leaves a loop whose test is uncertain, since it might otherwise never end. */
        bool exits = instruction->operation == LUAR_OP_exit_loop &&
                     !vany(vint_less((vint)(is_safe ? in[0].low : in[0].high), 0));
        if (exits || instruction->operation == LUAR_OP_repeat_loop) next = instruction->target;
    }
    for (size_t k = 0; k < tape->output_count; k++)
        outputs[k] = to_interval(read_slot(tape, inputs, registers, tape->outputs[k]));
    return true;
}

bool tape_bounds(luar_machine *machine, const luar_tape *tape, const affine inputs[LUAR_INPUT_COUNT],
                 affine outputs[]) {
    return bound_tape(machine, tape, true, inputs, outputs);
}

bool tape_estimate(luar_machine *machine, const luar_tape *tape, const affine inputs[LUAR_INPUT_COUNT],
                   affine outputs[]) {
    return bound_tape(machine, tape, false, inputs, outputs);
}

void tape_run_boxes(luar_machine *machine, const luar_tape *tape, const float *const corners[],
                    float *const range[], int count) {
    affine inputs[LUAR_INPUT_COUNT] = {0}, outputs[LUAR_TAPE_MAX_OUTPUTS];
    for (int i = 0; i < count; i += LANES) {
        for (int k = 0; k < 3; k++)
            inputs[LUAR_INPUT_P + k] = interval(vload(corners[k] + i), vload(corners[3 + k] + i));
        if (!tape_bounds(machine, tape, inputs, outputs))
            outputs[0] = interval(wide(-INFINITY), wide(INFINITY));
        vstore(range[0] + i, outputs[0].low);
        vstore(range[1] + i, outputs[0].high);
    }
}
