/* Counts the triangles of a shape's meshes. */
#include "base/memory.h"
#include "geometry/operands.h"
#include "geometry/shape_ops.h"

bool luar_shape_count_triangles(const luar_shape *shape, uint64_t *count, luar_error *error) {
    LUAR_ARRAY(const luar_shape *) waiting = {0};
    bool ok = LUAR_PUSH(waiting, shape);
    for (*count = 0; ok && waiting.count > 0;) {
        shape = waiting.items[--waiting.count];
        if (shape_ops(shape)->triangle_count) *count += shape_ops(shape)->triangle_count(shape);
        if (shape_is_wrapper(shape)) ok = LUAR_PUSH(waiting, ((const luar_wrapper *)shape)->inner);
        const luar_compound *compound = shape_is_compound(shape) ? (const luar_compound *)shape : NULL;
        for (size_t i = 0; ok && compound && i < compound->count; i++)
            ok = LUAR_PUSH(waiting, compound->members[i]);
    }
    luar_free((const void *)waiting.items);
    return ok || luar_out_of_memory(error);
}
