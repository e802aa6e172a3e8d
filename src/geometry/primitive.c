#include "geometry/primitive.h"

#include "geometry/shape_ops.h"

bool luar_emit_face(luar_face_sink *sink, luar_chart chart, const luar_affine *to_chart) {
    sink->face.chart = chart;
    sink->face.to_chart = *to_chart;
    return box_is_empty(sink->face.bounds) || sink->visit(sink->context, &sink->face, sink->error);
}

static luar_term body_term(const luar_shape *shape, const luar_affine *to_world) {
    return (luar_term){.kind = LUAR_TERM_BODY, .size = 1, .body = {shape, luar_affine_inverse(to_world)}};
}

bool luar_emit_body(luar_face_sink *sink, const luar_shape *shape, luar_chart chart,
                    const luar_affine *to_chart) {
    sink->face.surface = body_term(shape, &sink->face.placement.to_world);
    sink->face.bounds = luar_body_box(&sink->face.surface);
    return luar_emit_face(sink, chart, to_chart);
}

bool luar_primitive_faces(const luar_shape *shape, const luar_placement *placement, luar_face_visitor *visit,
                          void *context, luar_error *error) {
    luar_face_sink sink = {
        {.encloses = shape->solidity != LUAR_OPEN, .placement = *placement}, visit, context, error};
    if (shape_ops(shape)->faces) return shape_ops(shape)->faces(shape, &sink);
    luar_affine to_local = luar_affine_inverse(&placement->to_world);
    return luar_emit_body(&sink, shape, LUAR_CHART_FLAT, &to_local);
}

luar_cover luar_write_primitive(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                luar_box within, const luar_face *face) {
    if (shape->solidity == LUAR_OPEN) return LUAR_NOWHERE;
    if (shape_ops(shape)->region) return shape_ops(shape)->region(out, shape, to_world, within, face);
    luar_term body = body_term(shape, to_world);
    return luar_region_write(out, &body);
}

luar_box luar_body_bounds(const luar_shape *shape, const luar_affine *to_world) {
    const luar_shape_ops *ops = shape_ops(shape);
    return ops->bounds ? ops->bounds(shape, to_world) : luar_affine_box(to_world, ops->box(shape));
}

luar_box luar_body_box(const luar_term *body) {
    enum { MAX_QUICK_COST = 256 };
    const luar_shape *shape = body->body.shape;
    const luar_shape_ops *ops = shape_ops(shape);
    luar_affine to_world = luar_affine_inverse(&body->body.to_local);
    bool is_quick = !ops->bounds_cost || ops->bounds_cost(shape) <= MAX_QUICK_COST;
    return is_quick ? luar_body_bounds(shape, &to_world) : luar_affine_box(&to_world, ops->box(shape));
}

bool luar_is_near_identity(const luar_affine *a, double tolerance) {
    luar_affine same = affine_identity();
    for (int j = 0; j < 4; j++)
        if (vec3_length(vec3_sub(affine_column(a, j), affine_column(&same, j))) > (j < 3 ? 1e-10 : tolerance))
            return false;
    return true;
}

bool luar_bodies_coincide(const luar_term *a, const luar_term *b, double tolerance) {
    const luar_shape *first = a->body.shape, *second = b->body.shape;
    if (first->kind != second->kind) return false;
    luar_affine b_to_world = luar_affine_inverse(&b->body.to_local);
    luar_affine b_to_a = luar_affine_multiply(&a->body.to_local, &b_to_world);
    tolerance *= cbrt(fabs(luar_affine_determinant(&a->body.to_local)));
    if (shape_ops(first)->coincides) return shape_ops(first)->coincides(first, second, &b_to_a, tolerance);
    return first == second && luar_is_near_identity(&b_to_a, tolerance);
}

bool luar_body_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                        luar_error *error) {
    const luar_shape_ops *ops = shape_ops(shape);
    *inside = false;
    return !box_holds(ops->box(shape), (luar_box){p, p}) || ops->contains(shape, p, effort, inside, error);
}
