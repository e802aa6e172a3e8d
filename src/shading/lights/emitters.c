/* Makes lamps of a scene's lights and emissive shapes. */
#include "shading/lights/emitters.h"

#include "scene/rounding.h"

#define BOUNDLESS 1e9F /* the radius of a sphere around a shape that has none */

static luar_emitter lamp_of_light(const luar_light *light, luar_vec3 origin) {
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
    return emitter;
}

static void set_edges(luar_emitter *emitter, luar_emitter_kind kind, luar_vec3 corner, luar_vec3 u,
                      luar_vec3 v) {
    emitter->kind |= (int32_t)kind;
    round_vec3(emitter->position, corner);
    round_vec3(emitter->u, u);
    round_vec3(emitter->v, v);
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

static void set_element(luar_emitter *emitter, const luar_world *world, const luar_instance *instance,
                        const luar_affine *to_world, size_t element) {
    if (instance->clip) emitter->kind |= LUAR_EMITTER_PROXY;
    const luar_shape *body = instance->accel.body;
    luar_element item = shape_ops(body)->element(body, element_item(instance, element));
    if (item.is_triangle) {
        luar_vec3 corners[3];
        for (int i = 0; i < 3; i++) corners[i] = affine_point(to_world, item.points[i]);
        set_triangle(emitter, corners, world->origin);
        return;
    }
    double scale = luar_affine_uniform_scale(to_world), most = 0;
    for (int i = 0; i < 3; i++) most = hypot(most, vec3_length(affine_row(to_world, i)));
    set_sphere(emitter, vec3_sub(affine_point(to_world, item.points[0]), world->origin),
               item.radius * (scale > 0 ? scale : most), scale > 0);
}

static void set_whole(luar_emitter *emitter, const luar_world *world, const luar_primitive *primitive) {
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_TRIANGLE)
        set_triangle(emitter, primitive->triangle->exact, world->origin);
    else if (kind == LUAR_PARALLELOGRAM)
        set_parallelogram(emitter, primitive);
    else
        set_sphere(emitter, vec3_of(primitive->center), primitive->radius, kind == LUAR_SPHERE);
}

static luar_emitter light_of_material(const luar_material_record *entry) {
    bool varies = entry->source->programs[LUAR_EMISSION];
    luar_emitter emitter = {.kind = varies || entry->transmittance != 0 ? LUAR_EMITTER_PROXY : 0};
    for (int i = 0; i < 3; i++) emitter.color[i] = varies ? 1 : entry->values[LUAR_EMISSION + i];
    return emitter;
}

static bool add_primitive(luar_emitters *emitters, const luar_world *world, int32_t number) {
    const luar_primitive *primitive = &world->tables.primitives.items[number];
    if (primitive_kind(primitive) == LUAR_REMOVED) return true;
    const luar_instance *instance = primitive_kind(primitive) == LUAR_INSTANCE ? primitive->instance : NULL;
    bool has_elements = instance && instance->accel.body && shape_ops(instance->accel.body)->element;
    luar_affine to_world = has_elements ? luar_affine_inverse(&instance->exact_to_local) : affine_identity();
    emitters->first_places[number] = (int32_t)emitters->places.count;
    for (size_t element = 0; element < (has_elements ? instance->accel.item_count : 1); element++) {
        const luar_material_record *entry =
            &world->tables.materials.items[element_material(primitive, element)];
        bool emits = entry->flags & LUAR_EMITS;
        if (!LUAR_PUSH(emitters->places, emits ? (int32_t)emitters->many.count : LUAR_NONE)) return false;
        if (!emits) continue;
        luar_emitter emitter = light_of_material(entry);
        if (has_elements)
            set_element(&emitter, world, instance, &to_world, element);
        else
            set_whole(&emitter, world, primitive);
        if (!LUAR_PUSH(emitters->many, emitter)) return false;
    }
    return true;
}

bool luar_emitters_build(luar_emitters *emitters, const luar_world *world, const luar_light *lights,
                         size_t light_count, size_t most_direct) {
    for (size_t i = 0; i < light_count; i++) {
        luar_emitter emitter = lamp_of_light(&lights[i], world->origin);
        bool is_direct = light_count <= most_direct || emitter.kind & LUAR_EMITTER_SUN;
        emitters->has_sun_disc |= emitter.radius > 0;
        if (!(is_direct ? LUAR_PUSH(emitters->direct, emitter) : LUAR_PUSH(emitters->many, emitter)))
            return false;
    }
    /* Only the entries of glowing primitives are ever touched. */
    emitters->first_places = luar_allocate_sparse(world->tables.primitives.count * sizeof(int32_t));
    if (!emitters->first_places) return false;
    for (size_t i = 0; i < world->tables.emissive.count; i++)
        if (!add_primitive(emitters, world, world->tables.emissive.items[i])) return false;
    return luar_light_bvh_build(emitters);
}

void luar_emitters_free(luar_emitters *emitters) {
    luar_free(emitters->direct.items);
    luar_free(emitters->many.items);
    luar_free(emitters->forks);
    luar_free(emitters->first_places);
    luar_free(emitters->places.items);
}
