/* Makes a primitive of each face. */
#include "geometry/sphere_set.h"
#include "scene/builder.h"

bool luar_begin_primitive(luar_builder *builder, const luar_face *face, luar_primitive *primitive) {
    luar_planting *planting = builder->planting;
    *primitive = (luar_primitive){.material = LUAR_NONE,
                                  .solid = LUAR_NONE,
                                  .object = planting->is_group ? LUAR_NONE : builder->object};
    if (box_is_finite(face->bounds)) {
        round_vec3(primitive->center, vec3_sub(box_center(face->bounds), planting->rounder.origin));
        primitive->radius = (float)(vec3_length(vec3_sub(face->bounds.max, face->bounds.min)) / 2);
    }
    /* A bare face of a group takes the material of each instance, which may be any. */
    bool mapped = planting->is_group;
    if (face->placement.material || !planting->is_group) {
        if (!luar_use_material(builder, face->placement.material, &primitive->material)) return false;
        const luar_material_record *entry = &builder->tables->materials.items[primitive->material];
        mapped |= (entry->flags & LUAR_PROCEDURAL) != 0;
        primitive->flags |= flags_from(entry);
        if (entry->kind == LUAR_GLASS && face->encloses) primitive->solid = builder->solid;
        if (planting->is_group && (entry->transmittance != 0 || entry->flags & LUAR_EMITS))
            planting->refused = true;
    }
    if (face->encloses) builder->solid_bounds = box_union(builder->solid_bounds, face->bounds);
    if (mapped) primitive->mapping = luar_round_mapping(&planting->rounder, face);
    return !mapped || primitive->mapping || luar_out_of_memory(builder->error);
}

bool luar_end_primitive(luar_builder *builder, const luar_primitive *primitive, luar_box bounds, bool emits) {
    luar_tables *tables = builder->tables;
    luar_planting *planting = builder->planting;
    if (tables->primitives.count == LUAR_MAX_PRIMITIVES)
        return luar_fail(builder->error,
                         "the scene has more than %d faces; luar.spheres and meshes hold more",
                         LUAR_MAX_PRIMITIVES);
    int32_t number = (int32_t)tables->primitives.count;
    luar_box box = {vec3_sub(bounds.min, planting->rounder.origin),
                    vec3_sub(bounds.max, planting->rounder.origin)};
    bool bounded = box_is_finite(box);
    if (bounded && !(luar_is_in_range(box.min) && luar_is_in_range(box.max)))
        return luar_fail(builder->error, "a shape reaches more than %g units from what is looked at",
                         LUAR_MAX_COORDINATE);
    planting->refused |= planting->is_group && !bounded;
    planting->thin_count += primitive->girth > 0 && !builder->is_restless;
    emits |=
        primitive->material != LUAR_NONE && tables->materials.items[primitive->material].flags & LUAR_EMITS;
    return ((bounded ? LUAR_PUSH(planting->items, luar_bvh_item_of(box, (uint32_t)number))
                     : LUAR_PUSH(planting->unbounded, number)) &&
            LUAR_PUSH(tables->primitives, *primitive) &&
            (!emits || planting->is_group || LUAR_PUSH(tables->glowing, number))) ||
           luar_out_of_memory(builder->error);
}

static bool is_whole_sphere(const luar_face *face) {
    const luar_quadric *q = &face->surface.quadric;
    return face->surface.kind == LUAR_TERM_QUADRIC && !face->clip && !face->surface.inverted && q->xx > 0 &&
           q->c < 0 && q->yy == q->xx && q->zz == q->xx && q->xy == 0 && q->xz == 0 && q->yz == 0 &&
           q->x == 0 && q->y == 0 && q->z == 0;
}

void luar_set_ball(const luar_planting *planting, const luar_sphere_data *ball, luar_primitive *primitive) {
    primitive->ball = ball;
    primitive->flags |= LUAR_BALL;
    if (!planting->is_group && luar_ball_is_anchored(ball, planting->rounder.origin))
        primitive->flags |= LUAR_ANCHORED;
    primitive->radius = (float)ball->radius;
    round_vec3(primitive->center, vec3_sub(ball->center, planting->rounder.origin));
}

static bool round_ball(const luar_planting *planting, const luar_quadric *sphere, luar_primitive *primitive) {
    luar_sphere_data *ball = luar_arena_allocate(planting->rounder.arena, sizeof *ball);
    if (!ball) return false;
    *ball = (luar_sphere_data){sphere->center, sqrt(-sphere->c / sphere->xx)};
    luar_set_ball(planting, ball, primitive);
    return true;
}

static void fit_tube_to_parallelogram(luar_primitive *primitive, const luar_face *face) {
    luar_affine from_chart = luar_affine_inverse(&face->to_chart);
    luar_vec3 halves[3] = {0};
    for (int i = 0; i < 2; i++) halves[i] = vec3_scale(affine_column(&from_chart, i), 0.5);
    luar_fit_tube_to_box(primitive, halves);
}

bool luar_add_face(void *context, const luar_face *face, luar_error *error) {
    luar_builder *builder = context;
    if (builder->planting->refused) return true;
    if (!luar_use_region(builder, face->clip)) return false;
    if (face->surface.kind == LUAR_TERM_BODY && face->surface.body.shape->kind != LUAR_SHAPE_TORUS)
        return luar_add_body(builder, face);
    luar_primitive primitive;
    if (!luar_begin_primitive(builder, face, &primitive)) return false;
    const luar_rounder *rounder = &builder->planting->rounder;
    if (!(is_whole_sphere(face) ? round_ball(builder->planting, &face->surface.quadric, &primitive)
                                : luar_round_patch(rounder, face, &primitive)))
        return luar_out_of_memory(error);
    if (face->is_parallelogram && !face->encloses) primitive.flags |= LUAR_ONE_SIDED;
    if (face->is_parallelogram) fit_tube_to_parallelogram(&primitive, face);
    return luar_end_primitive(builder, &primitive, face->bounds, false) &&
           (face->band.outer == 0 || luar_hold_band(builder, face));
}
