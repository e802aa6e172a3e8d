/* A BVH for luar_bvh_query, over boxes that a function gives. */
#ifndef LUAR_BVH_OF_BOXES_H
#define LUAR_BVH_OF_BOXES_H
#include "base/memory.h"
#include "geometry/bvh/bvh.h"

typedef luar_box luar_box_getter(const void *context, size_t item);

static inline bool luar_bvh_of_boxes(luar_bvh *bvh, luar_box_getter *box_of, const void *context,
                                     size_t count, luar_error *error) {
    luar_bvh_item *items = luar_allocate(count, sizeof *items);
    if (!items) return luar_out_of_memory(error);
    for (size_t i = 0; i < count; i++) items[i] = luar_bvh_item_of(box_of(context, i), (uint32_t)i);
    bool ok = luar_bvh_build(bvh, items, count, LUAR_BVH_MAX_LEAF, (luar_effort){.threads = 1}, error);
    luar_free(items);
    return ok;
}
#endif
