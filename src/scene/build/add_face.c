/* Makes a primitive of each face. */
#include "geometry/sphere_set.h"
#include "scene/build/builder.h"

bool luar_begin_primitive(luar_builder *builder, const luar_face *face, luar_primitive *primitive) {
    luar_build_input *input = builder->input;
    *primitive = (luar_primitive){
        .material = LUAR_NONE, .solid = LUAR_NONE, .object = input->is_group ? LUAR_NONE : builder->object};
    if (box_is_finite(face->bounds)) {
        round_vec3(primitive->center, vec3_sub(box_center(face->bounds), input->rounder.origin));
        primitive->radius = (float)(vec3_length(vec3_sub(face->bounds.max, face->bounds.min)) / 2);
    }
    primitive->flags = flags_from_visibility(&face->placement);
    input->rejected |= input->is_group && primitive->flags & LUAR_HIDDEN;
    /* A medium that no ray meets must not displace the others. */
    bool encloses = face->encloses && (primitive->flags & LUAR_HIDDEN) != LUAR_HIDDEN;
    /* A group's face with no material takes that of each instance, which may be procedural. */
    bool mapped = input->is_group;
    if (face->placement.material || !input->is_group) {
        if (!luar_use_material(builder, face->placement.material, &primitive->material)) return false;
        const luar_material_record *entry = &builder->tables->materials.items[primitive->material];
        mapped |= (entry->flags & LUAR_PROCEDURAL) != 0;
        primitive->flags |= flags_from(entry);
        if (luar_material_fills(entry->source) && encloses) primitive->solid = builder->solid;
        if (input->is_group && (entry->transmittance != 0 || entry->flags & LUAR_EMITS))
            input->rejected = true;
    }
    if (encloses) builder->solid_bounds = box_union(builder->solid_bounds, face->bounds);
    if (mapped) primitive->mapping = luar_round_mapping(&input->rounder, face);
    return !mapped || primitive->mapping || luar_out_of_memory(builder->error);
}

bool luar_end_primitive(luar_builder *builder, const luar_primitive *primitive, luar_box bounds, bool emits) {
    luar_tables *tables = builder->tables;
    luar_build_input *input = builder->input;
    if (tables->primitives.count == LUAR_MAX_PRIMITIVES)
        return luar_fail(builder->error,
                         "the scene has more than %d faces; luar.spheres and meshes hold more",
                         LUAR_MAX_PRIMITIVES);
    int32_t number = (int32_t)tables->primitives.count;
    luar_box box = {vec3_sub(bounds.min, input->rounder.origin), vec3_sub(bounds.max, input->rounder.origin)};
    bool bounded = box_is_finite(box);
    if (bounded && !(luar_is_in_range(box.min) && luar_is_in_range(box.max)))
        return luar_fail(builder->error, "a shape reaches more than %g units from what is looked at",
                         LUAR_MAX_COORDINATE);
    input->rejected |= input->is_group && !bounded;
    input->thin_count += primitive->cylinder_radius > 0 && !builder->is_dynamic;
    emits |=
        primitive->material != LUAR_NONE && tables->materials.items[primitive->material].flags & LUAR_EMITS;
    if (!(bounded ? LUAR_PUSH(input->items, luar_bvh_item_of(box, (uint32_t)number))
                  : LUAR_PUSH(input->unbounded, number)) ||
        !LUAR_PUSH(tables->primitives, *primitive))
        return luar_out_of_memory(builder->error);
    if (!emits || input->is_group) return true;
    tables->primitives.items[number].flags |= LUAR_EMISSIVE;
    return LUAR_PUSH(tables->emissive, number) || luar_out_of_memory(builder->error);
}

static bool is_whole_sphere(const luar_face *face) {
    const luar_quadric *q = &face->surface.quadric;
    return face->surface.kind == LUAR_TERM_QUADRIC && !face->clip && !face->surface.inverted && q->xx > 0 &&
           q->c < 0 && q->yy == q->xx && q->zz == q->xx && q->xy == 0 && q->xz == 0 && q->yz == 0 &&
           q->x == 0 && q->y == 0 && q->z == 0;
}

void luar_set_sphere(const luar_build_input *input, const luar_sphere_data *sphere,
                     luar_primitive *primitive) {
    primitive->sphere = sphere;
    primitive->flags |= LUAR_SPHERE;
    if (!input->is_group && luar_sphere_is_anchored(sphere, input->rounder.origin))
        primitive->flags |= LUAR_ANCHORED;
    primitive->radius = (float)sphere->radius;
    round_vec3(primitive->center, vec3_sub(sphere->center, input->rounder.origin));
}

static bool round_sphere(const luar_build_input *input, const luar_quadric *quadric,
                         luar_primitive *primitive) {
    luar_sphere_data *sphere = luar_arena_allocate(input->rounder.arena, sizeof *sphere);
    if (!sphere) return false;
    *sphere = (luar_sphere_data){quadric->center, sqrt(-quadric->c / quadric->xx)};
    luar_set_sphere(input, sphere, primitive);
    return true;
}

static void fit_cylinder_to_parallelogram(luar_primitive *primitive, const luar_face *face) {
    luar_affine from_chart = luar_affine_inverse(&face->to_chart);
    luar_vec3 halves[3] = {0};
    for (int i = 0; i < 2; i++) halves[i] = vec3_scale(affine_column(&from_chart, i), 0.5);
    luar_bound_box_by_cylinder(primitive, halves);
}

bool luar_add_analytic_face(luar_builder *builder, const luar_face *face) {
    luar_primitive primitive;
    if (!luar_begin_primitive(builder, face, &primitive)) return false;
    const luar_rounder *rounder = &builder->input->rounder;
    if (!(is_whole_sphere(face) ? round_sphere(builder->input, &face->surface.quadric, &primitive)
                                : luar_round_patch(rounder, face, &primitive)))
        return luar_out_of_memory(builder->error);
    if (face->is_parallelogram && !face->encloses) primitive.flags |= LUAR_ONE_SIDED;
    if (face->is_parallelogram) fit_cylinder_to_parallelogram(&primitive, face);
    return luar_end_primitive(builder, &primitive, face->bounds, false) &&
           (face->band.outer == 0 || luar_defer_band(builder, face));
}

bool luar_add_face(void *context, const luar_face *face, luar_error *error) {
    (void)error;
    luar_builder *builder = context;
    if (builder->input->rejected) return true;
    if (!luar_use_region(builder, face->clip)) return false;
    if (face->surface.kind == LUAR_TERM_BODY && shape_ops(face->surface.body.shape)->add)
        return shape_ops(face->surface.body.shape)->add(builder, face);
    return luar_add_analytic_face(builder, face);
}
