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

/* A bit for each child whose box touches. It has no branches, so that it is vectorized. */
static unsigned touching_children(const luar_bvh_node *node, const float min[3], const float max[3]) {
    static const int32_t BITS[LUAR_BVH_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    int32_t missed = 0;
    for (int slot = 0; slot < LUAR_BVH_WIDTH; slot++)
        missed |= BITS[slot] & -((node->min[0][slot] > max[0]) | (node->max[0][slot] < min[0]) |
                                 (node->min[1][slot] > max[1]) | (node->max[1][slot] < min[1]) |
                                 (node->min[2][slot] > max[2]) | (node->max[2][slot] < min[2]));
    return ~(unsigned)missed & ((1U << node->count) - 1);
}

bool luar_bvh_query(const luar_bvh *bvh, luar_box box, luar_bvh_visitor *visit, void *context) {
    /* Rounding never passes over a float, so nothing that touches is lost. */
    const float min[3] = {(float)box.min.x, (float)box.min.y, (float)box.min.z};
    const float max[3] = {(float)box.max.x, (float)box.max.y, (float)box.max.z};
    uint32_t stack[LUAR_BVH_WIDTH * LUAR_BVH_MAX_DEPTH];
    stack[0] = 0;
    for (int height = 1; height > 0;) {
        const luar_bvh_node *node = &bvh->nodes[stack[--height]];
        for (unsigned rest = touching_children(node, min, max); rest; rest &= rest - 1) {
            int slot = __builtin_ctz(rest);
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
    double squares[LUAR_BVH_WIDTH] = {0};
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
