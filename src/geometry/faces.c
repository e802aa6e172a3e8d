#include "geometry/faces.h"
#include "geometry/csg/classify.h"
#include "geometry/csg/evaluate.h"
#include "geometry/operands.h"
#include "geometry/primitive.h"

luar_placement luar_placement_at(const luar_affine *to_world) {
    return (luar_placement){.to_world = *to_world, .pattern_to_world = *to_world};
}

luar_placement luar_placement_enter(const luar_placement *outer, const luar_shape *shape) {
    luar_placement inner = *outer;
    if (shape->kind == LUAR_SHAPE_MOVED)
        inner.to_world = luar_affine_multiply(&outer->to_world, &((const luar_wrapper *)shape)->to_parent);
    if (shape->kind == LUAR_SHAPE_VISIBILITY)
        inner.visibility =
            luar_visibility_within(outer->visibility, ((const luar_visibility_shape *)shape)->visibility);
    if (shape->material && !outer->painted) {
        inner.material = shape->material;
        inner.pattern_to_world = inner.to_world;
        inner.painted = shape->kind == LUAR_SHAPE_PAINTED;
    }
    return inner;
}

bool luar_shape_faces(const luar_shape *shape, const luar_placement *outer, luar_face_visitor *visit,
                      void *context, luar_error *error) {
    return luar_shape_faces_on_threads(shape, outer, 1, visit, context, error);
}

bool luar_shape_faces_on_threads(const luar_shape *shape, const luar_placement *outer, int threads,
                                 luar_face_visitor *visit, void *context, luar_error *error) {
    if (shape_is_compound(shape) && shape->kind != LUAR_SHAPE_GROUP)
        return luar_csg_evaluate(shape, outer, threads, visit, context, error);
    luar_placement placement = luar_placement_enter(outer, shape);
    if (shape_is_wrapper(shape))
        return luar_shape_faces_on_threads(((const luar_wrapper *)shape)->inner, &placement, threads, visit,
                                           context, error);
    if (shape->kind != LUAR_SHAPE_GROUP)
        return luar_primitive_faces(shape, &placement, visit, context, error);
    const luar_compound *group = (const luar_compound *)shape;
    for (size_t i = 0; i < group->count; i++)
        if (!luar_shape_faces_on_threads(group->members[i], &placement, threads, visit, context, error))
            return false;
    return true;
}

bool luar_shape_region(const luar_shape *shape, const luar_placement *outer, luar_region_visitor *visit,
                       void *context, luar_error *error) {
    luar_csg_node root;
    luar_region out = {0}, scratch = {0};
    bool ok = luar_csg_build(&root, shape, outer, error);
    if (ok) {
        luar_classifier g = {&out, &scratch, {.box = box_everything()}, box_empty(), NULL};
        luar_cover cover = luar_classify_solid(&g, &root);
        luar_term constant = {.kind = cover == LUAR_EVERYWHERE ? LUAR_TERM_ALL : LUAR_TERM_ANY, .size = 1};
        ok = out.out_of_memory ? luar_out_of_memory(error)
                               : visit(context, cover == LUAR_PARTLY ? out.terms.items : &constant, error);
    }
    luar_csg_free(&root);
    luar_free(out.terms.items);
    return ok;
}

const luar_material *luar_shape_filling(const luar_shape *shape, const luar_placement *outer) {
    return luar_first_placement(shape, outer).material;
}
