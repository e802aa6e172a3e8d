/* Safe ranges of the operations that may have their extremes anywhere within the ranges of their arguments.
 */
#ifndef LUAR_TAPE_RANGES_H
#define LUAR_TAPE_RANGES_H
#include "math/vrange.h"
#include "tape/code.h"

typedef enum range_outcome {
    RANGE_FOUND,
    RANGE_AT_PROBES, /* the extremes are at the arguments' ends, or at known points between */
    RANGE_UNKNOWN,
} range_outcome;

range_outcome operation_range(luar_operation operation, const struct luar_tape_resource *resource,
                              const vrange *in, vrange *out) KERNEL(operation_range);
#endif
