#include "geometry/bvh/bvh.h"

#include "base/memory.h"

#include <float.h>

luar_bvh_item luar_bvh_item_of(luar_box box, uint32_t number) {
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = box.max.axis[axis] > largest ? box.max.axis[axis] : largest;
        largest = -box.min.axis[axis] > largest ? -box.min.axis[axis] : largest;
    }
    double margin = 8 * (double)FLT_EPSILON * largest + FLT_MIN;
    return (luar_bvh_item){
        .min = {(float)(box.min.x - margin), (float)(box.min.y - margin), (float)(box.min.z - margin)},
        .max = {(float)(box.max.x + margin), (float)(box.max.y + margin), (float)(box.max.z + margin)},
        .number = number,
    };
}

luar_bvh luar_bvh_share(const luar_bvh *bvh) {
    luar_share(bvh->nodes);
    luar_share(bvh->order);
    return *bvh;
}

void luar_bvh_free(luar_bvh *bvh) {
    luar_free(bvh->nodes);
    luar_free(bvh->order);
    *bvh = (luar_bvh){0};
}

static bool touches(const luar_bvh_node *node, uint32_t slot, const luar_box *box) {
    for (int axis = 0; axis < 3; axis++)
        if (node->min[axis][slot] > box->max.axis[axis] || node->max[axis][slot] < box->min.axis[axis])
            return false;
    return true;
}

bool luar_bvh_query(const luar_bvh *bvh, luar_box box, luar_bvh_visitor *visit, void *context) {
    uint32_t stack[LUAR_BVH_WIDTH * LUAR_BVH_MAX_DEPTH];
    stack[0] = 0;
    for (int height = 1; height > 0;) {
        const luar_bvh_node *node = &bvh->nodes[stack[--height]];
        for (uint32_t slot = 0; slot < node->count; slot++) {
            if (!touches(node, slot, &box)) continue;
            if (!node->leaf_size[slot]) stack[height++] = node->child[slot];
            for (uint32_t i = 0; i < node->leaf_size[slot]; i++)
                if (!visit(context, bvh->order[node->child[slot] + i])) return false;
        }
    }
    return true;
}
