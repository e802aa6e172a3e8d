#include "shading/lights/emitter_shapes.h"

#include "scene/rounding.h"

#define BOUNDLESS 1e9F /* the radius of a sphere around a shape that has none */

static void set_edges(luar_emitter *emitter, luar_emitter_kind kind, luar_vec3 corner, luar_vec3 u,
                      luar_vec3 v) {
    emitter->kind |= (int32_t)kind;
    round_vec3(emitter->position, corner);
    round_vec3(emitter->u, u);
    round_vec3(emitter->v, v);
}

/* Its radiance is its intensity over its area. */
static luar_emitter emitter_of_area(const luar_light *light, luar_vec3 origin) {
    luar_emitter emitter = {.kind = LUAR_EMITTER_SIZED | LUAR_EMITTER_ONE_SIDED |
                                    (light->is_visible ? 0 : LUAR_EMITTER_HIDDEN)};
    luar_vec3 u = light->edges[0], v = light->edges[1];
    round_vec3(emitter.color, vec3_scale(light->color, 1 / luar_light_area(light)));
    set_edges(&emitter, LUAR_EMITTER_PARALLELOGRAM,
              vec3_along(vec3_sub(light->position, origin), vec3_add(u, v), -0.5), u, v);
    return emitter;
}

luar_emitter luar_emitter_of_light(const luar_light *light, luar_vec3 origin) {
    if (light->kind == LUAR_LIGHT_AREA) return emitter_of_area(light, origin);
    double half_angle = light->angle * (LUAR_PI / 360);
    luar_emitter emitter = {.kind = LUAR_EMITTER_POINT, .edge_cosine = -2, .fade = 1};
    round_vec3(emitter.color, light->color);
    round_vec3(emitter.u, light->direction);
    if (light->kind == LUAR_LIGHT_SUN) {
        emitter.kind = LUAR_EMITTER_SUN | (light->is_visible ? 0 : LUAR_EMITTER_HIDDEN);
        emitter.radius = (float)(2 * pow(sin(half_angle / 2), 2));
        /* The rim of a wide sun strikes at a slant. */
        round_vec3(emitter.color, vec3_scale(light->color, 1 / (1 - fmin(emitter.radius, 1) / 2)));
        return emitter;
    }
    round_vec3(emitter.position, vec3_sub(light->position, origin));
    round_vec3(emitter.v, vec3(light->falloff_flat, light->falloff_square, 0));
    if (light->kind == LUAR_LIGHT_SPOT) {
        emitter.edge_cosine = (float)cos(half_angle);
        emitter.fade = (float)fmax(cos(half_angle * (1 - light->softness)) - cos(half_angle), 1e-9);
    }
    if (light->radius > 0) {
        emitter.kind = LUAR_EMITTER_SPHERE | LUAR_EMITTER_SIZED | LUAR_EMITTER_HIDDEN;
        emitter.radius = (float)light->radius;
        round_vec3(emitter.color, vec3_scale(light->color, 1 / luar_light_area(light)));
    }
    return emitter;
}

static void set_triangle(luar_emitter *emitter, const luar_vec3 corners[3], luar_vec3 origin) {
    set_edges(emitter, LUAR_EMITTER_TRIANGLE, vec3_sub(corners[0], origin), vec3_sub(corners[1], corners[0]),
              vec3_sub(corners[2], corners[0]));
}

static void set_parallelogram(luar_emitter *emitter, const luar_primitive *primitive) {
    /* Its edges are dual to the rows that test a point against it. */
    const luar_patch *patch = primitive->patch;
    luar_vec3 a = vec3_of(patch->sides[0]), b = vec3_of(patch->sides[1]), normal = vec3_of(patch->plane);
    luar_vec3 u = vec3_cross(b, normal), v = vec3_cross(normal, a);
    u = vec3_scale(u, 2 / fabs(vec3_dot(u, a)));
    v = vec3_scale(v, 2 / fabs(vec3_dot(v, b)));
    if (vec3_dot(vec3_cross(u, v), normal) < 0) u = vec3_scale(u, -1);
    set_edges(emitter, LUAR_EMITTER_PARALLELOGRAM,
              vec3_along(vec3_of(primitive->center), vec3_add(u, v), -0.5), u, v);
    if (primitive->flags & LUAR_ONE_SIDED) emitter->kind |= LUAR_EMITTER_ONE_SIDED;
}

static void set_sphere(luar_emitter *emitter, luar_vec3 center, double radius, bool is_exact) {
    emitter->kind |= LUAR_EMITTER_SPHERE | (is_exact ? 0 : LUAR_EMITTER_PROXY);
    round_vec3(emitter->position, center);
    emitter->radius = radius > 0 ? (float)radius : BOUNDLESS;
}

static void set_capsule(luar_emitter *emitter, luar_vec3 half_line, double radius) {
    emitter->kind |= LUAR_EMITTER_CAPSULE;
    round_vec3(emitter->u, half_line);
    emitter->fade = (float)(radius / emitter->radius);
}

double luar_radius_scale(const luar_affine *transform) {
    double uniform = luar_affine_uniform_scale(transform), most = 0;
    for (int i = 0; i < 3; i++) most = hypot(most, vec3_length(affine_row(transform, i)));
    return uniform > 0 ? uniform : most;
}

void luar_emitter_set_element(luar_emitter *emitter, const luar_instance *instance, size_t element,
                              const luar_affine *place) {
    const luar_shape *body = instance->accel.body;
    luar_item_geometry item = shape_ops(body)->element(body, element_item(instance, element));
    for (int i = 0; i < (item.is_triangle ? 3 : 1 + item.is_capsule); i++)
        item.points[i] = affine_point(place, item.points[i]);
    if (item.is_triangle) {
        set_triangle(emitter, item.points, vec3_all(0));
        return;
    }
    double radius = item.radius * luar_radius_scale(place);
    luar_vec3 half_line =
        item.is_capsule ? vec3_scale(vec3_sub(item.points[1], item.points[0]), 0.5) : vec3_all(0);
    set_sphere(emitter, vec3_add(item.points[0], half_line), radius + vec3_length(half_line),
               !item.is_capsule && luar_affine_uniform_scale(place) > 0);
    if (item.is_capsule) set_capsule(emitter, half_line, radius);
}

void luar_emitter_set_primitive(luar_emitter *emitter, const luar_primitive *primitive, luar_vec3 origin) {
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_TRIANGLE)
        set_triangle(emitter, primitive->triangle->exact, origin);
    else if (kind == LUAR_PARALLELOGRAM)
        set_parallelogram(emitter, primitive);
    else
        set_sphere(emitter, vec3_of(primitive->center), primitive->radius, kind == LUAR_SPHERE);
    if (emitter->kind & LUAR_EMITTER_SPHERE && primitive->cylinder_radius > 0)
        set_capsule(emitter, vec3_scale(vec3_of(primitive->axis), primitive->radius),
                    primitive->cylinder_radius);
}

luar_emitter luar_emitter_of_material(const luar_material_record *material) {
    bool varies = material->source->programs[LUAR_EMISSION] || material->flags & LUAR_MIXED;
    luar_emitter emitter = {.kind = varies || material->transmittance != 0 ? LUAR_EMITTER_PROXY : 0};
    for (int i = 0; i < 3; i++) emitter.color[i] = varies ? 1 : material->values[LUAR_EMISSION + i];
    return emitter;
}

luar_light_bounds luar_emitter_bounds(const luar_emitter *emitter) {
    luar_vec3 p = vec3_of(emitter->position), u = vec3_of(emitter->u), v = vec3_of(emitter->v),
              reach = vec3_all(emitter->radius);
    luar_light_bounds bounds = {{vec3_sub(p, reach), vec3_add(p, reach)},
                                vec3(0, 1, 0),
                                LUAR_PI,
                                .intensity =
                                    ((double)emitter->color[0] + emitter->color[1] + emitter->color[2]) / 3};
    if (emitter->kind & (LUAR_EMITTER_POINT | LUAR_EMITTER_SPHERE)) {
        if (emitter->kind & (LUAR_EMITTER_POINT | LUAR_EMITTER_SIZED)) {
            bounds.axis = u;
            bounds.angle = acos(fmax(emitter->edge_cosine, -1));
        }
        double width = (double)emitter->fade * emitter->radius;
        if (emitter->kind & LUAR_EMITTER_CAPSULE) /* its ends are mostly hidden in its neighbours */
            bounds.intensity *= LUAR_PI * width * (vec3_length(u) + width / 4);
        else if (emitter->kind & LUAR_EMITTER_SPHERE)
            bounds.intensity *= LUAR_PI * emitter->radius * emitter->radius;
    } else {
        bool is_triangle = emitter->kind & LUAR_EMITTER_TRIANGLE;
        luar_vec3 normal = vec3_cross(u, v);
        bounds.box = box_with_point(box_with_point(bounds.box, vec3_add(p, u)), vec3_add(p, v));
        if (!is_triangle) bounds.box = box_with_point(bounds.box, vec3_add(p, vec3_add(u, v)));
        bounds.intensity *= vec3_length(normal) * (is_triangle ? 0.5 : 1);
        if (emitter->kind & LUAR_EMITTER_ONE_SIDED) {
            bounds.axis = vec3_unit(normal);
            bounds.angle = LUAR_PI / 2;
        } else {
            bounds.intensity /= 2; /* the mean over all directions */
        }
    }
    return bounds;
}
