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

typedef struct nearest_search {
    const luar_bvh *bvh;
    luar_vec3 p;
    luar_bvh_measure *measure;
    const void *context;
    double least;
} nearest_search;

/* Visits the children from the nearest on, until the rest are too far. */
static void search_nearest(nearest_search *s, const luar_bvh_node *node) {
    double squares[LUAR_BVH_WIDTH];
    for (uint32_t i = 0; i < node->count; i++) {
        luar_vec3 gap = vec3_sub(s->p, box_nearest(luar_bvh_child_box(node, i), s->p));
        squares[i] = vec3_dot(gap, gap);
    }
    for (uint32_t left = node->count; left > 0; left--) {
        uint32_t slot = 0;
        for (uint32_t i = 1; i < node->count; i++) slot = squares[i] < squares[slot] ? i : slot;
        if (squares[slot] > (s->least > 0 ? s->least * s->least : 0)) return;
        squares[slot] = INFINITY;
        if (!node->leaf_size[slot]) search_nearest(s, &s->bvh->nodes[node->child[slot]]);
        for (uint32_t i = 0; i < node->leaf_size[slot]; i++)
            s->least = fmin(s->least, s->measure(s->context, s->bvh->order[node->child[slot] + i], s->p));
    }
}

double luar_bvh_least_distance(const luar_bvh *bvh, luar_vec3 p, luar_bvh_measure *measure,
                               const void *context) {
    nearest_search s = {bvh, p, measure, context, INFINITY};
    search_nearest(&s, bvh->nodes);
    return s.least;
}
