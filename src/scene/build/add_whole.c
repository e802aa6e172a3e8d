/* A fast path for scenes with very many spheres, boxes and cones. Where no material needs their separate
 * faces, each becomes one small primitive that points back to its shape. trace/intersectors/convex.simd.c
 * gives the gain. */
#include "geometry/frame.h"
#include "geometry/operands.h"
#include "geometry/sphere_set.h"
#include "scene/build/builder.h"

/* A convex primitive's error scales with its longest side, which is too coarse for a wide, thin floor. */
enum { MAX_BOX_ASPECT = 64 };

_Static_assert(offsetof(luar_sphere, radius) - offsetof(luar_sphere, center) ==
                   offsetof(luar_sphere_data, radius),
               "a sphere holds its data");

static const luar_material *material_of(const luar_shape *shape, const luar_placement *outer) {
    return shape->material && !outer->painted ? shape->material : outer->material;
}

static bool is_untransformed(const luar_placement *outer) {
    bool is_identity = true;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++) is_identity &= outer->to_world.m[i][j] == (i == j);
    return is_identity;
}

/* From the convex primitive's unit space to the world. */
static luar_affine convex_axes(const luar_shape *shape, const luar_affine *to_world) {
    if (shape->kind == LUAR_SHAPE_BOX) {
        const luar_cuboid *box = (const luar_cuboid *)shape;
        luar_vec3 half = vec3_scale(box->size, 0.5);
        luar_affine axes =
            luar_affine_frame(vec3(half.x, 0, 0), vec3(0, half.y, 0), vec3(0, 0, half.z), box->center);
        return luar_affine_multiply(to_world, &axes);
    }
    const luar_cone *cone = (const luar_cone *)shape;
    luar_vec3 half = vec3_scale(vec3_sub(cone->to, cone->from), 0.5);
    luar_affine axes = frame_about(to_world, half, vec3_add(cone->from, half)).to_world;
    double radius = (cone->from_radius + cone->to_radius) / 2;
    luar_affine widen = luar_affine_scaling(vec3(radius, 1, radius));
    return luar_affine_multiply(&axes, &widen);
}

static bool has_low_aspect(const luar_cuboid *box, const luar_affine *to_world) {
    luar_vec3 sides;
    for (int i = 0; i < 3; i++) sides.axis[i] = box->size.axis[i] * vec3_length(affine_column(to_world, i));
    double least = (sides.x + sides.y + sides.z) / MAX_BOX_ASPECT;
    return sides.x >= least && sides.y >= least && sides.z >= least;
}

bool luar_is_added_whole(const luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    const luar_material *material = material_of(shape, outer);
    if (builder->input->is_group || luar_material_is_mapped(material)) return false;
    if (shape->kind == LUAR_SHAPE_SPHERE) return is_untransformed(outer) && !luar_material_is_glass(material);
    if (!builder->has_many_faces) return false;
    if (shape->kind == LUAR_SHAPE_BOX)
        return has_low_aspect((const luar_cuboid *)shape, &outer->to_world) &&
               luar_is_opaque_and_dark(material);
    return shape->kind == LUAR_SHAPE_CONE && shape->solidity == LUAR_SOLID &&
           luar_is_opaque_and_dark(material);
}

static bool add_sphere(luar_builder *builder, const luar_sphere *sphere, luar_primitive *primitive) {
    luar_set_sphere(builder->input, (const luar_sphere_data *)&sphere->center, primitive);
    return luar_end_primitive(builder, primitive, box_around(sphere->center, vec3_all(sphere->radius)),
                              false);
}

static double taper_of(const luar_shape *shape) {
    if (shape->kind == LUAR_SHAPE_BOX) return NAN;
    const luar_cone *cone = (const luar_cone *)shape;
    return (cone->to_radius - cone->from_radius) / (cone->to_radius + cone->from_radius);
}

static luar_box convex_bounds(const luar_affine *axes, double taper) {
    luar_vec3 center = affine_column(axes, 3), up = affine_column(axes, 1), reach;
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = affine_row(axes, i);
        reach.axis[i] =
            isnan(taper) ? fabs(row.x) + fabs(row.y) + fabs(row.z) : sqrt(row.x * row.x + row.z * row.z);
    }
    if (isnan(taper)) return box_around(center, reach);
    return box_union(box_around(vec3_add(center, up), vec3_scale(reach, 1 + taper)),
                     box_around(vec3_sub(center, up), vec3_scale(reach, 1 - taper)));
}

/* The shape as it stands in the world, or NULL when memory runs out. */
static const luar_shape *placed_shape(const luar_builder *builder, const luar_shape *shape,
                                      const luar_placement *outer) {
    if (is_untransformed(outer)) return shape;
    if (shape_is_wrapper(builder->shape) && ((const luar_wrapper *)builder->shape)->inner == shape)
        return builder->shape;
    luar_wrapper *moved = luar_arena_allocate(builder->input->rounder.arena, sizeof *moved);
    if (moved) *moved = (luar_wrapper){{.kind = LUAR_SHAPE_MOVED}, shape, outer->to_world};
    return (const luar_shape *)moved;
}

/* A box grows by what rounding may take from it, so that no ray runs down the crack between two. */
static void round_axes(luar_convex *convex, const luar_affine *axes, double reach) {
    luar_affine to_unit = luar_affine_inverse(axes);
    double growth = isnan(convex->taper) ? LUAR_ROUNDING / 8 * reach : 0;
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = affine_row(&to_unit, i);
        round_vec3(convex->to_unit[i], vec3_scale(row, 1 / (1 + growth * vec3_length(row))));
    }
}

static void fit_cylinder(luar_primitive *primitive, const luar_affine *axes) {
    double widest = isnan(primitive->convex->taper) ? 1 : 1 + fabsf(primitive->convex->taper);
    luar_bound_box_by_cylinder(primitive, (luar_vec3[]){vec3_scale(affine_column(axes, 0), widest),
                                                        affine_column(axes, 1),
                                                        vec3_scale(affine_column(axes, 2), widest)});
}

/* Whether the primitive may be ground, which needs the accuracy of separate faces. */
static bool is_at_origin(const luar_affine *axes, double taper, luar_box bounds, luar_vec3 origin) {
    double gap = LUAR_ANCHOR_SHARE * vec3_magnitude(vec3_sub(bounds.max, bounds.min));
    if (vec3_magnitude(vec3_sub(box_nearest(bounds, origin), origin)) > gap) return false;
    luar_affine to_unit = luar_affine_inverse(axes);
    luar_vec3 q = affine_point(&to_unit, origin);
    double widest = isnan(taper) ? 1 : 1 + fabs(taper);
    for (int i = 0; i < 3; i++)
        if (fabs(q.axis[i]) > widest + gap * vec3_length(affine_row(&to_unit, i))) return false;
    return true;
}

static bool add_convex(luar_builder *builder, const luar_shape *shape, const luar_placement *outer,
                       luar_primitive *primitive) {
    const luar_rounder *rounder = &builder->input->rounder;
    luar_affine axes = convex_axes(shape, &outer->to_world);
    luar_box bounds = convex_bounds(&axes, taper_of(shape));
    if (is_at_origin(&axes, taper_of(shape), bounds, rounder->origin))
        return luar_shape_faces(shape, outer, luar_add_face, builder, builder->error) &&
               luar_group_bands(builder);
    luar_convex *convex = luar_arena_allocate(rounder->arena, sizeof *convex);
    if (convex) convex->exact = placed_shape(builder, shape, outer);
    if (!convex || !convex->exact) return luar_out_of_memory(builder->error);
    luar_vec3 center = affine_column(&axes, 3);
    convex->taper = (float)taper_of(shape);
    primitive->flags |= LUAR_CONVEX;
    primitive->convex = convex;
    primitive->radius =
        (float)vec3_length(vec3_max(vec3_sub(bounds.max, center), vec3_sub(center, bounds.min)));
    round_vec3(primitive->center, vec3_sub(center, rounder->origin));
    fit_cylinder(primitive, &axes);
    round_axes(convex, &axes, vec3_length(vec3_of(primitive->center)) + primitive->radius);
    return luar_end_primitive(builder, primitive, bounds, false);
}

bool luar_add_whole(luar_builder *builder, const luar_shape *shape, const luar_placement *outer) {
    luar_primitive primitive = {.solid = LUAR_NONE, .object = builder->object};
    if (!luar_use_material(builder, material_of(shape, outer), &primitive.material)) return false;
    primitive.flags =
        flags_from_visibility(outer) | flags_from(&builder->tables->materials.items[primitive.material]);
    return shape->kind == LUAR_SHAPE_SPHERE ? add_sphere(builder, (const luar_sphere *)shape, &primitive)
                                            : add_convex(builder, shape, outer, &primitive);
}
