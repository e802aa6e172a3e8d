/* The table of operations of each kind of shape. */
#include "geometry/shape_ops.h"

#define DECLARE(NAME, name) extern const luar_shape_ops luar_##name##_ops;
LUAR_QUADRIC_KINDS(DECLARE)
LUAR_BODY_KINDS(DECLARE)

static const luar_shape_ops NO_OPS = {0};

#define ENTRY(NAME, name) [LUAR_SHAPE_##NAME] = &luar_##name##_ops,
const luar_shape_ops *const luar_ops_by_kind[LUAR_SHAPE_KIND_COUNT] = {
    [LUAR_SHAPE_MOVED... LUAR_SHAPE_CLIPPED] = &NO_OPS, LUAR_QUADRIC_KINDS(ENTRY) LUAR_BODY_KINDS(ENTRY)};
