/* The table of kernels of each kind of body. */
#include "trace/shape_kernels.h"

#define ENTRY(NAME, name) [LUAR_SHAPE_##NAME] = &name##_kernels,
const shape_kernels *const kernels_by_kind[LUAR_SHAPE_KIND_COUNT] = {LUAR_BODY_KINDS(ENTRY)};
