#include "formats/gltf/meshopt.h"

#include "formats/shared_library.h"

#include <meshoptimizer.h>

enum { MAX_STRIDE = 256, BAD_HEADER = -1 };

static const luar_library MESHOPTIMIZER = {"meshoptimizer",
                                           LUAR_PACKAGE("libmeshoptimizer-dev", "meshoptimizer"),
                                           {LUAR_SHARED("libmeshoptimizer")}};

/* The library only asserts these. */
static bool is_allowed(const luar_meshopt_view *view) {
    size_t stride = view->stride;
    if (view->mode != LUAR_MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && view->filter == LUAR_MESHOPT_UNFILTERED &&
               (view->mode == LUAR_MESHOPT_INDICES || view->count % 3 == 0);
    if (view->filter == LUAR_MESHOPT_QUATERNION) return stride == 8;
    if (view->filter == LUAR_MESHOPT_OCTAHEDRAL || view->filter == LUAR_MESHOPT_COLOR)
        return stride == 4 || stride == 8;
    return stride > 0 && stride <= MAX_STRIDE && stride % 4 == 0;
}

bool luar_meshopt_decode(const luar_meshopt_view *view, void *decoded, luar_error *error) {
    static const char *const decoders[] = {[LUAR_MESHOPT_ATTRIBUTES] = "meshopt_decodeVertexBuffer",
                                           [LUAR_MESHOPT_TRIANGLES] = "meshopt_decodeIndexBuffer",
                                           [LUAR_MESHOPT_INDICES] = "meshopt_decodeIndexSequence"};
    static const char *const filters[] = {[LUAR_MESHOPT_OCTAHEDRAL] = "meshopt_decodeFilterOct",
                                          [LUAR_MESHOPT_QUATERNION] = "meshopt_decodeFilterQuat",
                                          [LUAR_MESHOPT_EXPONENTIAL] = "meshopt_decodeFilterExp",
                                          [LUAR_MESHOPT_COLOR] = "meshopt_decodeFilterColor"};
    if (!is_allowed(view))
        return luar_fail(error, "its byteStride or count does not suit its mode and filter");
    __typeof__(meshopt_decodeVertexBuffer) *decode = NULL;
    if (!luar_library_find(&MESHOPTIMIZER, decoders[view->mode], (void *)&decode, error)) return false;
    int status = decode(decoded, view->count, view->stride, view->bytes, view->size);
    if (status != 0)
        return luar_fail(error, "its compressed data is damaged%s",
                         status == BAD_HEADER ? ", or needs a later version of meshoptimizer" : "");
    if (view->filter == LUAR_MESHOPT_UNFILTERED) return true;
    __typeof__(meshopt_decodeFilterOct) *filter = NULL;
    if (!luar_library_find(&MESHOPTIMIZER, filters[view->filter], (void *)&filter, error)) return false;
    filter(decoded, view->count, view->stride);
    return true;
}
