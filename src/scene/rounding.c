#include "scene/rounding.h"

#include "scene/build/cylinder.h"
#include "scene/build/principal.h"

void luar_round_affine(float to[3][4], const luar_affine *from) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++) to[i][j] = (float)from->m[i][j];
}

luar_affine luar_affine_from(const luar_affine *from_world, luar_vec3 origin) {
    luar_affine shift = luar_affine_translation(origin);
    return luar_affine_multiply(from_world, &shift);
}

static luar_quadric signed_quadric(const luar_term *term) {
    return luar_quadric_scaled(&term->quadric, term->inverted ? -1 : 1);
}

/* Planes are measured from the origin and not from a face, so that coincident ones round alike. */
static void round_plane(float plane[4], const luar_quadric *quadric, luar_vec3 origin) {
    luar_vec3 gradient = luar_quadric_gradient(quadric, origin);
    double length = vec3_length(gradient), scale = length > 0 ? 1 / length : 1;
    round_vec3(plane, vec3_scale(gradient, scale));
    plane[3] = (float)(luar_quadric_value(quadric, origin) * scale);
}

static void round_to_body(float (*to_local)[4], float *parameters, const luar_term *term, luar_vec3 origin) {
    luar_affine to_body = luar_affine_from(&term->body.to_local, origin);
    const luar_shape_ops *ops = shape_ops(term->body.shape);
    if (ops->to_unit) {
        luar_affine to_unit = ops->to_unit(term->body.shape, parameters);
        to_body = luar_affine_multiply(&to_unit, &to_body);
    }
    luar_round_affine(to_local, &to_body);
}

static bool round_body_test(const luar_rounder *rounder, const luar_term *term, luar_test *test) {
    luar_body *body = luar_arena_allocate(rounder->arena, sizeof *body);
    if (!body) return false;
    body->shape = term->body.shape;
    body->exact_to_local = luar_affine_from(&term->body.to_local, rounder->origin);
    round_to_body(body->to_local, body->parameters, term, rounder->origin);
    test->kind = LUAR_TEST_BODY;
    test->body = body;
    return true;
}

static bool round_quadric_test(const luar_rounder *rounder, const luar_term *term, luar_box near,
                               luar_test *test) {
    luar_quadric quadric = signed_quadric(term);
    test->inverted = false;
    if (luar_quadric_is_plane(&quadric)) {
        test->kind = term->side ? LUAR_TEST_SIDED_PLANE : LUAR_TEST_PLANE;
        round_plane(test->plane, &quadric, rounder->origin);
        return true;
    }
    luar_principal *principal = luar_arena_allocate(rounder->arena, sizeof *principal);
    if (!principal) return false;
    *principal = luar_principal_of(&quadric, near, rounder->origin);
    test->kind = LUAR_TEST_QUADRIC;
    test->quadric = principal;
    return true;
}

static bool round_test(const luar_rounder *rounder, const luar_term *term, luar_box near, luar_test *test) {
    test->inverted = term->inverted;
    test->side = term->side;
    test->size = term->size;
    if (term->kind == LUAR_TERM_QUADRIC) return round_quadric_test(rounder, term, near, test);
    if (term->kind == LUAR_TERM_BODY) return round_body_test(rounder, term, test);
    test->kind = term->kind == LUAR_TERM_ALL   ? LUAR_TEST_ALL
                 : term->kind == LUAR_TERM_ANY ? LUAR_TEST_ANY
                                               : LUAR_TEST_ODD;
    return true;
}

const luar_test *luar_round_region(const luar_rounder *rounder, const luar_term *region, luar_box near) {
    luar_test *tests = luar_arena_allocate(rounder->arena, region->size * sizeof *tests);
    for (uint32_t i = 0; tests && i < region->size; i++)
        if (!round_test(rounder, &region[i], near, &tests[i])) return NULL;
    return tests;
}

static luar_primitive_kind round_surface(luar_patch *patch, const luar_face *face, luar_vec3 origin) {
    if (face->surface.kind == LUAR_TERM_BODY) {
        round_to_body(patch->analytic.to_local, patch->analytic.parameters, &face->surface, origin);
        patch->analytic.kind = face->surface.body.shape->kind;
        patch->analytic.sign = face->surface.inverted ? -1 : 1;
        return LUAR_ANALYTIC;
    }
    luar_quadric quadric = signed_quadric(&face->surface);
    if (!luar_quadric_is_plane(&quadric)) {
        patch->quadric = luar_principal_of(&quadric, face->bounds, origin);
        return LUAR_QUADRIC;
    }
    round_plane(patch->plane, &quadric, origin);
    if (!face->is_parallelogram) return LUAR_PLANE;
    for (int i = 0; i < 2; i++) round_vec3(patch->sides[i], vec3_scale(affine_row(&face->to_chart, i), 2));
    return LUAR_PARALLELOGRAM;
}

bool luar_round_patch(const luar_rounder *rounder, const luar_face *face, luar_primitive *primitive) {
    luar_patch *patch = luar_arena_allocate(rounder->arena, sizeof *patch);
    if (!patch) return false;
    luar_primitive_kind kind = round_surface(patch, face, rounder->origin);
    if (kind == LUAR_QUADRIC && !patch->quadric.is_anchored &&
        luar_fit_cylinder(primitive, face, rounder->origin))
        kind = LUAR_CYLINDER;
    patch->exact = face->surface;
    primitive->patch = patch;
    primitive->flags |= (int32_t)kind;
    if (kind == LUAR_QUADRIC) luar_bound_quadric_by_cylinder(primitive, &patch->quadric);
    if (kind == LUAR_PARALLELOGRAM) {
        luar_affine from_chart = luar_affine_inverse(&face->to_chart);
        round_vec3(primitive->center,
                   vec3_sub(affine_point(&from_chart, vec3(0.5, 0.5, 0)), rounder->origin));
        return true;
    }
    if (!face->clip || kind == LUAR_CYLINDER) return true;
    patch->clip = luar_round_region(rounder, face->clip, face->bounds);
    return patch->clip;
}

const luar_mapping *luar_round_mapping(const luar_rounder *rounder, const luar_face *face) {
    luar_mapping *mapping = luar_arena_allocate(rounder->arena, sizeof *mapping);
    if (!mapping) return NULL;
    const luar_affine *pattern_to_world = &face->placement.pattern_to_world;
    luar_affine to_pattern = luar_affine_inverse(pattern_to_world);
    to_pattern = luar_affine_from(&to_pattern, rounder->origin);
    luar_affine to_chart = luar_affine_from(&face->to_chart, rounder->origin);
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 4; j++) to_chart.m[i][j] *= 1 - 2 * face->uv_margin[i];
        to_chart.m[i][3] += face->uv_margin[i];
    }
    luar_round_affine(mapping->to_pattern, &to_pattern);
    luar_round_affine(mapping->to_chart, &to_chart);
    mapping->pattern_scale = (float)cbrt(fabs(luar_affine_determinant(pattern_to_world)));
    mapping->chart = face->chart;
    return mapping;
}
