/* Decodes the buffer views of EXT_meshopt_compression and KHR_meshopt_compression, with meshoptimizer. */
#ifndef LUAR_GLTF_MESHOPT_H
#define LUAR_GLTF_MESHOPT_H
#include "base/error.h"

#include <stddef.h>

typedef enum luar_meshopt_mode {
    LUAR_MESHOPT_ATTRIBUTES,
    LUAR_MESHOPT_TRIANGLES,
    LUAR_MESHOPT_INDICES
} luar_meshopt_mode;
typedef enum luar_meshopt_filter {
    LUAR_MESHOPT_UNFILTERED,
    LUAR_MESHOPT_OCTAHEDRAL,
    LUAR_MESHOPT_QUATERNION,
    LUAR_MESHOPT_EXPONENTIAL,
    LUAR_MESHOPT_COLOR
} luar_meshopt_filter;

typedef struct luar_meshopt_view {
    const unsigned char *bytes;
    size_t size;
    size_t count, stride; /* of what it decodes to */
    luar_meshopt_mode mode;
    luar_meshopt_filter filter;
} luar_meshopt_view;

/* `decoded` has room for count * stride bytes, and is aligned for floats. */
bool luar_meshopt_decode(const luar_meshopt_view *view, void *decoded, luar_error *error);
#endif
