#include "tape/distance/sampling.h"
#include "math/v3.h"
#include "tape/machine.h"

typedef float scalar;
#define NUMBERS rounded
#define ROUNDING 0x1p-23F
#define CONVERGED 0x1p-10F

#define STEP_SHARE 0x1p-7F /* of the size that a gradient is taken for */
#define LEAST_STEP                                                                                           \
    0x1p-13F /* of the point's coordinates, so that rounding leaves the gradient three digits */

enum { MOST_NESTED_REGISTERS = 256 };

/* The caller may itself be a tape, whose machine is in use, so the registers are on the stack. */
OUT_OF_LINE vfloat run_program(const luar_program *program, v3 p, vmask live) {
    vfloat registers[MOST_NESTED_REGISTERS], zero = wide(0), result = wide(NAN);
    if (program->tape->register_count > MOST_NESTED_REGISTERS) {
        FOR_EACH_BIT (lane, vbits(live))
            result[lane] = (float)luar_tape_call(program->tape, p.x[lane], p.y[lane], p.z[lane]);
        return result;
    }
    const float *inputs[LUAR_INPUT_COUNT];
    for (int i = 0; i < 3; i++) p.axis[i] = vpack(p.axis[i], live);
    for (int i = 0; i < LUAR_INPUT_COUNT; i++) inputs[i] = (const float *)(i < 3 ? &p.axis[i] : &zero);
    tape_run_batch(&(tape_batch){program->tape, inputs, (float *[]){(float *)&result}, .count = vcount(live),
                                 .registers = (float *)registers, .register_size = LANES,
                                 .poller = &(tape_poller){0}});
    return vunpack(result, live);
}

INLINE vfloat measure_body(const luar_distance_leaf *leaf, v3 p, vmask live) {
    vfloat result = wide(0);
    FOR_EACH_BIT (lane, vbits(live))
        result[lane] = (float)leaf->measure(leaf, vec3(p.x[lane], p.y[lane], p.z[lane]));
    return result;
}

#include "tape/distance/formulas.h"

void sample_distance(const luar_distance_node *node, const vfloat point[3], unsigned lanes,
                     luar_distance_shift shift, vfloat results[2]) {
    query q = {v3_of(point[0], point[1], point[2]), vmask_of(lanes), shift};
    results[0] = node_distance(node, &q, &results[1]);
}

void sample_distance_gradient(const luar_distance_node *node, const vfloat point[3], unsigned lanes,
                              float size, vfloat gradient[3]) {
    vmask live = vmask_of(lanes);
    size_t count = (size_t)vcount(live);
    v3 p = v3_of(vpack(point[0], live), vpack(point[1], live), vpack(point[2], live));
    vfloat step = vmax(LEAST_STEP * v3_magnitude(p), STEP_SHARE * size);
    /* The six points for each lane are packed, since few lanes may need them. */
    float rows[3][7 * LANES], values[7 * LANES] = {0};
    for (size_t side = 0; side < 6; side++) {
        v3 beside = p;
        beside.axis[side / 2] += side % 2 ? step : -step;
        for (int k = 0; k < 3; k++) vstore(&rows[k][side * count], beside.axis[k]);
    }
    for (size_t i = 0; i < 6 * count; i += LANES) {
        query q = {.lanes = vfirst((int)(6 * count - i))};
        for (int k = 0; k < 3; k++) q.point.axis[k] = vselect(q.lanes, vload(&rows[k][i]), 0);
        vstore(&values[i], node_distance(node, &q, NULL));
    }
    for (size_t k = 0; k < 3; k++) {
        vfloat rise = vload(&values[(2 * k + 1) * count]) - vload(&values[2 * k * count]);
        gradient[k] = vunpack(rise / ((p.axis[k] + step) - (p.axis[k] - step)), live);
    }
}
