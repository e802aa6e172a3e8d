/* Adds the shapes that have their own acceleration structure, as instances. */
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"

luar_instance *luar_begin_instance(luar_builder *builder, const luar_face *face, const luar_affine *to_local,
                                   luar_vec3 center, luar_primitive *primitive) {
    const luar_rounder *rounder = &builder->input->rounder;
    if (!luar_begin_primitive(builder, face, primitive)) return NULL;
    luar_instance *instance = luar_arena_allocate(rounder->arena, sizeof *instance);
    const luar_test *clip = face->clip ? luar_round_region(rounder, face->clip, face->bounds) : NULL;
    if (!instance || (face->clip && !clip)) {
        luar_out_of_memory(builder->error);
        return NULL;
    }
    luar_affine to_center = luar_affine_translation(vec3_scale(center, -1));
    luar_affine to_accel = luar_affine_multiply(&to_center, to_local);
    to_accel = luar_affine_from(&to_accel, rounder->origin);
    luar_affine from_accel = luar_affine_inverse(&to_accel);
    *instance = (luar_instance){
        .accel = {face->surface.kind == LUAR_TERM_BODY ? face->surface.body.shape : NULL, .center = center},
        .clip = clip,
        .sign = face->surface.inverted ? -1 : 1,
        .exact_to_local = *to_local};
    luar_round_affine(instance->to_local, &to_accel);
    luar_round_affine(instance->from_local, &from_accel);
    instance->reach = (float)vec3_magnitude(affine_column(&from_accel, 3));
    instance->only_shifts = true;
    for (int i = 0; i < 9; i++) instance->only_shifts &= to_accel.m[i / 3][i % 3] == (i / 3 == i % 3);
    primitive->instance = instance;
    primitive->flags |= LUAR_INSTANCE;
    return instance;
}

bool luar_may_instance(luar_builder *builder) {
    builder->input->rejected |= builder->input->is_group;
    return !builder->input->rejected;
}

void luar_set_instance_bvh(luar_instance *instance, const luar_bvh *bvh, const float *leaves,
                           size_t item_floats) {
    luar_accel *accel = &instance->accel;
    accel->prototype = accel->nodes = bvh->nodes;
    accel->item_count = bvh->item_count;
    accel->order = bvh->order;
    accel->leaves = leaves;
    accel->item_floats = item_floats;
}

/* `face` is the body's primitive, or LUAR_NONE where it is only tested against. */
static bool use_body(luar_builder *builder, const luar_shape *shape, int32_t face) {
    const luar_shape_ops *ops = shape_ops(shape);
    for (int i = 0; ops->program && ops->program(shape, i); i++)
        if (!luar_use_field(builder, ops->program(shape, i))) return false;
    if (!ops->is_deformable) return !ops->prepare || ops->prepare(shape, builder->effort, builder->error);
    builder->input->rejected |= builder->input->is_group;
    return LUAR_PUSH(builder->tables->deformables, ((luar_deformable){shape, builder->object, face})) ||
           luar_out_of_memory(builder->error);
}

bool luar_add_body_instance(luar_builder *builder, const luar_face *face) {
    if (!luar_may_instance(builder)) return true;
    const luar_shape *shape = face->surface.body.shape;
    luar_primitive primitive;
    luar_instance *instance =
        luar_begin_instance(builder, face, &face->surface.body.to_local, vec3_all(0), &primitive);
    if (!instance) return false;
    if (shape_ops(shape)->is_varied) primitive.flags |= LUAR_VARIED;
    if (!shape_ops(shape)->is_deformable) instance->accel.prototype = shape;
    return use_body(builder, shape, (int32_t)builder->tables->primitives.count) &&
           luar_end_primitive(builder, &primitive, face->bounds, false);
}

bool luar_use_region(luar_builder *builder, const luar_term *region) {
    for (uint32_t i = 0; region && i < region->size; i++)
        if (region[i].kind == LUAR_TERM_BODY && !use_body(builder, region[i].body.shape, LUAR_NONE))
            return false;
    return true;
}

bool luar_add_group_instance(luar_builder *builder, const luar_shared_shape *group,
                             const luar_placement *placement) {
    luar_face face = {.bounds = luar_affine_box(&placement->to_world, group->bounds),
                      .placement = *placement};
    luar_affine to_local = luar_affine_inverse(&placement->to_world);
    luar_primitive primitive;
    luar_instance *instance =
        luar_begin_instance(builder, &face, &to_local, box_center(group->bounds), &primitive);
    if (!instance) return false;
    instance->accel = group->accel;
    instance->painted = placement->painted;
    instance->scale = (float)cbrt(fabs(luar_affine_determinant(&placement->to_world)));
    primitive.flags |= LUAR_VARIED | group->caustic_flag;
    for (size_t i = 0; i < group->use_count; i++)
        if (!luar_use_program(builder, builder->tables->uses.items[group->first_use + i].program))
            return false;
    return luar_end_primitive(builder, &primitive, face.bounds, false);
}
