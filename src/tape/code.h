/* A tape's instruction set, and how to create a tape. */
#ifndef LUAR_CODE_H
#define LUAR_CODE_H
#include "tape/distance/field.h"
#include "tape/tape.h"
#include "tape/texture.h"
#include "tape/voxels/voxel_grid.h"

#include <stddef.h>

enum {
    LUAR_TAPE_MAX_REGISTERS = 4096,
    LUAR_TAPE_MAX_OUTPUTS = 16,
    LUAR_TAPE_MAX_ITERATIONS = 10000000, /* of all loops together, for one batch of points */
    LUAR_MAX_ARGUMENTS = 8,
    LUAR_MAX_RESULTS = 6,
};

/* Each list gives a name, how many arguments it takes and how many results it gives. All are 32-bit words: a
 * float, a mask of all ones or all zeros, or half of an integer, with the low half first. */
#define LUAR_UNMASKED_OPERATIONS(X)                                                                          \
    X(copy, 1, 1)                                                                                            \
    X(select, 3, 1)                                                                                          \
    X(bit_and, 2, 1)                                                                                         \
    X(bit_or, 2, 1)                                                                                          \
    X(bit_xor, 2, 1)                                                                                         \
    X(bit_equal, 2, 1)                                                                                       \
    X(add, 2, 1)                                                                                             \
    X(subtract, 2, 1)                                                                                        \
    X(multiply, 2, 1)                                                                                        \
    X(multiply_add, 3, 1)                                                                                    \
    X(multiply_or_zero, 2, 1) /* zero when either factor is, even if the other is not finite */              \
    X(divide, 2, 1)                                                                                          \
    X(modulo, 2, 1)                                                                                          \
    X(power, 2, 1)                                                                                           \
    X(min, 2, 1)                                                                                             \
    X(max, 2, 1)                                                                                             \
    X(negate, 1, 1)                                                                                          \
    X(abs, 1, 1)                                                                                             \
    X(floor, 1, 1)                                                                                           \
    X(sqrt, 1, 1)                                                                                            \
    X(exp, 1, 1)                                                                                             \
    X(log2, 1, 1)                                                                                            \
    X(sin, 1, 1)                                                                                             \
    X(cos, 1, 1)                                                                                             \
    X(asin, 1, 1)                                                                                            \
    X(acos, 1, 1)                                                                                            \
    X(atan, 2, 1)                                                                                            \
    X(less, 2, 1)                                                                                            \
    X(less_equal, 2, 1)                                                                                      \
    X(equal, 2, 1)                                                                                           \
    X(fits_integer, 1, 1)                                                                                    \
    X(to_integer, 1, 2)                                                                                      \
    X(to_float, 2, 1)                                                                                        \
    X(integer_add, 4, 2)                                                                                     \
    X(integer_subtract, 4, 2)                                                                                \
    X(integer_multiply, 4, 2)                                                                                \
    X(integer_divide, 4, 4) /* the quotient, rounded down, and the remainder */                              \
    X(integer_shift, 4, 2)  /* left, or right for a negative count */                                        \
    X(integer_less, 4, 1)                                                                                    \
    X(lookup, 1, 1) /* in the table that `resource` names, by a float that counts from 0 */

/* Costly operations. The first argument masks the points that need the result; the others may get zero. */
#define LUAR_MASKED_OPERATIONS(X)                                                                            \
    X(perlin, 4, 1)                                                                                          \
    X(perlin_gradient, 4, 3)                                                                                 \
    X(fbm, 7, 1)                                                                                             \
    X(fbm_gradient, 7, 3)                                                                                    \
    X(turbulence, 7, 1)                                                                                      \
    X(turbulence_gradient, 7, 3)                                                                             \
    X(worley, 4, 3)                                                                                          \
    X(worley_gradient, 4, 6)                                                                                 \
    X(sines, 4, 1)                                                                                           \
    X(sines_gradient, 4, 3)                                                                                  \
    X(grid, 4, 1) /* the grid that `resource` names, at a point */                                           \
    X(grid_gradient, 4, 3)                                                                                   \
    X(distance, 4, 1) /* the distance field that `resource` names, at a point */                             \
    X(distance_gradient, 4, 3)                                                                               \
    X(hash, 4, 1)                                                                                            \
    X(sample, 3, 4)       /* the texture that `resource` names, at u and v */                                \
    X(texel, 3, 4)        /* the same at a column and row */                                                 \
    X(filter, 8, 4)       /* the same over a footprint, as texture_footprint has it */                       \
    X(filter_color, 8, 4) /* the same, where the alpha is not used */

#define LUAR_CONTROL_OPERATIONS(X)                                                                           \
    X(check, 1, 0)       /* fails with the message that `resource` names, if the mask is true anywhere */    \
    X(exit_loop, 1, 0)   /* jumps to `target`, unless the mask is true somewhere */                          \
    X(repeat_loop, 0, 0) /* jumps to `target`; fails with a message after too many iterations */

#define LUAR_OPERATIONS(X) LUAR_UNMASKED_OPERATIONS(X) LUAR_MASKED_OPERATIONS(X) LUAR_CONTROL_OPERATIONS(X)

#define X(name, arguments, results) LUAR_OP_##name,
typedef enum luar_operation { LUAR_OPERATIONS(X) LUAR_OPERATION_COUNT } luar_operation;
#undef X

typedef struct luar_signature {
    const char *name;
    int arguments, results;
} luar_signature;
extern const luar_signature luar_signatures[LUAR_OPERATION_COUNT];

/* Arguments and outputs are slots: first the inputs, then the registers, then the constants. */
enum {
    LUAR_FIRST_REGISTER = LUAR_INPUT_COUNT,
    LUAR_FIRST_CONSTANT = LUAR_FIRST_REGISTER + LUAR_TAPE_MAX_REGISTERS,
};

typedef struct luar_instruction {
    uint32_t operation, resource, target;
    uint32_t arguments[LUAR_MAX_ARGUMENTS], results[LUAR_MAX_RESULTS];
} luar_instruction;

/* A lookup table's words, or a message with a zero after it. */
typedef struct luar_bytes {
    const char *start;
    size_t size;
} luar_bytes;

/* The tape copies the arrays, but what `resources` point to must outlive it. */
typedef struct luar_tape_def {
    const luar_instruction *code;
    const uint32_t *constants, *outputs;
    const struct luar_tape_resource {
        luar_bytes bytes;
        const luar_texture *texture;
        const luar_voxel_grid *grid;
        const luar_distance_field *field;
    } * resources;
    size_t code_count, constant_count, output_count, resource_count;
} luar_tape_def;

/* Returns NULL and fills *error when memory runs out, or when the code could reach outside its arrays. */
luar_tape *luar_tape_create(const luar_tape_def *def, luar_error *error);
void luar_tape_destroy(luar_tape *tape); /* NULL is allowed */
/* The distance fields that it measures and that can change, from 0 up until NULL. */
const luar_distance_field *luar_tape_changing_field(const luar_tape *tape, size_t index);
int luar_tape_output_count(const luar_tape *tape);

#define LUAR_MASK_TRUE                                                                                       \
    (-1.0F) /* as the first argument of a masked operation, of which only the sign counts */

/* Evaluates one operation at one point. It must not be a lookup or a control operation. */
void luar_operate(luar_operation operation, struct luar_tape_resource resource, const float *arguments,
                  float *results);
#endif
