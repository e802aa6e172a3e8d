/* Helpers for shapes that contain other shapes. */
#ifndef LUAR_OPERANDS_H
#define LUAR_OPERANDS_H
#include "geometry/shape.h"

static inline bool shape_is_wrapper(const luar_shape *shape) {
    return shape->kind >= LUAR_SHAPE_MOVED && shape->kind < LUAR_SHAPE_GROUP;
}
static inline bool shape_is_compound(const luar_shape *shape) { return shape->kind >= LUAR_SHAPE_GROUP; }

/* What is inside all its wrappers. NULL is allowed. */
static inline const luar_shape *shape_unwrapped(const luar_shape *shape) {
    while (shape && shape_is_wrapper(shape)) shape = ((const luar_wrapper *)shape)->inner;
    return shape;
}

/* Whether a member continues a chain of the same operator. Chains have no length limit, so never traverse
 * them by recursion. */
static inline bool compound_continues_into(const luar_compound *compound, size_t member) {
    luar_shape_kind kind = compound->shape.kind;
    if (compound->members[member]->kind != kind) return false;
    if (kind == LUAR_SHAPE_UNION || kind == LUAR_SHAPE_INTERSECTION) return true;
    return member == 0 && (kind == LUAR_SHAPE_DIFFERENCE || kind == LUAR_SHAPE_CLIPPED);
}

/* Whether the compound takes the outside of a member rather than its inside. */
static inline bool compound_inverts(const luar_compound *compound, size_t member) {
    return compound->shape.kind == LUAR_SHAPE_COMPLEMENT ||
           (compound->shape.kind == LUAR_SHAPE_DIFFERENCE && member > 0);
}

/* The member to descend into by iteration. Choosing the largest bounds the recursion depth of the others. */
static inline size_t compound_largest_member(const luar_compound *compound) {
    size_t largest = 0;
    for (size_t i = 1; i < compound->count; i++)
        if (!compound_inverts(compound, i) &&
            compound->members[i]->face_count > compound->members[largest]->face_count)
            largest = i;
    return largest;
}
#endif
