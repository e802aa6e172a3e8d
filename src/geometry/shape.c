#include "geometry/shape.h"
#include "geometry/operands.h"
#include "geometry/shape_ops.h"
#include "geometry/validate.h"

bool luar_shape_is_solid(const luar_shape *shape) {
    if (shape->solidity != LUAR_SOLID_IF_CLOSED) return shape->solidity == LUAR_SOLID;
    if (shape_ops(shape)->is_closed) return shape_ops(shape)->is_closed(shape);
    if (shape_is_wrapper(shape)) return luar_shape_is_solid(((const luar_wrapper *)shape)->inner);
    const luar_compound *group = (const luar_compound *)shape;
    for (size_t i = 0; i < group->count; i++)
        if (!luar_shape_is_solid(group->members[i])) return false;
    return true;
}

static bool check_operands(const luar_compound *compound, luar_error *error) {
    bool clipped = compound->shape.kind == LUAR_SHAPE_CLIPPED;
    if (compound->count == 0) return luar_fail(error, "there must be at least one shape");
    for (size_t i = clipped ? 1 : 0; i < compound->count; i++) {
        if (!luar_shape_is_solid(compound->members[i]))
            return luar_fail(
                error, "%s %zu is not a solid: " LUAR_WHAT_IS_OPEN " (group them, or cut them with :clip)",
                clipped ? "clipper" : "operand", clipped ? i : i + 1);
    }
    return true;
}

static bool set_depth(luar_shape *shape, unsigned depth, luar_error *error) {
    shape->depth = depth;
    return depth <= LUAR_SHAPE_MAX_DEPTH ||
           luar_fail(error,
                     "shapes are nested more than %d deep; gather the parts in one group, or join them "
                     "with one operator",
                     LUAR_SHAPE_MAX_DEPTH);
}

static luar_solidity group_solidity(const luar_compound *group) {
    luar_solidity solidity = LUAR_SOLID;
    for (size_t i = 0; i < group->count && solidity != LUAR_OPEN; i++)
        if (group->members[i]->solidity != LUAR_SOLID) solidity = group->members[i]->solidity;
    return solidity;
}

static bool finish_compound(luar_compound *compound, luar_error *error) {
    luar_shape *shape = &compound->shape;
    bool is_group = shape->kind == LUAR_SHAPE_GROUP;
    uint64_t faces = 0;
    unsigned depth = 0;
    for (size_t i = 0; i < compound->count; i++) {
        unsigned below = compound->members[i]->depth + (compound_continues_into(compound, i) ? 0 : 1);
        depth = below > depth ? below : depth;
        faces += compound->members[i]->face_count;
    }
    int most = is_group ? LUAR_SHAPE_MAX_FACES : LUAR_SOLID_MAX_FACES;
    if (faces > (uint64_t)most)
        return luar_fail(error, "the shape would have more than %d faces, counting a shared part each time",
                         most);
    if (faces > 0) shape->face_count = (uint32_t)faces;
    if (is_group) shape->solidity = group_solidity(compound);
    if (shape->kind == LUAR_SHAPE_CLIPPED) shape->solidity = LUAR_OPEN;
    return set_depth(shape, depth, error) && (is_group || check_operands(compound, error));
}

static bool finish_wrapper(luar_wrapper *wrapper, luar_error *error) {
    wrapper->shape.solidity = wrapper->inner->solidity;
    wrapper->shape.face_count = wrapper->inner->face_count;
    return set_depth(&wrapper->shape, wrapper->inner->depth + 1, error);
}

bool luar_shape_finish(luar_shape *shape, luar_error *error) {
    shape->solidity = LUAR_SOLID;
    shape->depth = 0;
    shape->face_count = 1;
    if (shape_is_wrapper(shape)) return finish_wrapper((luar_wrapper *)shape, error);
    if (shape_is_compound(shape)) return finish_compound((luar_compound *)shape, error);
    return !shape_ops(shape)->finish || shape_ops(shape)->finish(shape, error);
}

static bool check_transform(const luar_affine *a, luar_error *error) {
    double volume = 1;
    for (int j = 0; j < 4; j++) {
        if (!luar_validate_point(affine_column(a, j), "a transform", error)) return false;
        if (j < 3) volume *= vec3_length(affine_column(a, j));
    }
    return fabs(luar_affine_determinant(a)) >
               fmax(1e-14 * volume, LUAR_MIN_LENGTH * LUAR_MIN_LENGTH * LUAR_MIN_LENGTH) ||
           luar_fail(error, "the transform flattens the shape: no scale may be zero");
}

bool luar_shape_move(luar_wrapper *wrapper, const luar_shape *shape, const luar_affine *by,
                     luar_error *error) {
    *wrapper = (luar_wrapper){{.kind = LUAR_SHAPE_MOVED}, shape, *by};
    if (shape->kind == LUAR_SHAPE_MOVED) {
        const luar_wrapper *moved = (const luar_wrapper *)shape;
        wrapper->inner = moved->inner;
        wrapper->to_parent = luar_affine_multiply(by, &moved->to_parent);
    }
    return check_transform(&wrapper->to_parent, error) && finish_wrapper(wrapper, error);
}

bool luar_shape_paint(luar_wrapper *wrapper, const luar_shape *shape, const luar_material *material,
                      luar_error *error) {
    if (shape->kind == LUAR_SHAPE_PAINTED) shape = ((const luar_wrapper *)shape)->inner;
    *wrapper = (luar_wrapper){{.kind = LUAR_SHAPE_PAINTED, .material = material}, shape, affine_identity()};
    return finish_wrapper(wrapper, error);
}

bool luar_shape_set_visibility(luar_visibility_shape *made, const luar_shape *shape,
                               luar_ray_visibility visibility, luar_error *error) {
    if (shape->kind == LUAR_SHAPE_VISIBILITY) {
        const luar_visibility_shape *inner = (const luar_visibility_shape *)shape;
        visibility = luar_visibility_within(visibility, inner->visibility);
        shape = inner->wrapper.inner;
    }
    *made = (luar_visibility_shape){{{.kind = LUAR_SHAPE_VISIBILITY}, shape, affine_identity()}, visibility};
    return finish_wrapper(&made->wrapper, error);
}
