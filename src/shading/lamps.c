/* Makes lamps of a scene's lights and emissive shapes. */
#include "shading/lamps.h"

#include "geometry/cloud.h"
#include "geometry/mesh.h"
#include "scene/rounding.h"

#define BOUNDLESS 1e9F /* the radius of a sphere around a shape that has none */

static luar_lamp lamp_of_light(const luar_light *light, luar_vec3 origin) {
    double half_angle = light->angle * (LUAR_PI / 360);
    luar_lamp lamp = {.kind = LUAR_LAMP_POINT, .edge_cosine = -2, .fade = 1};
    round_vec3(lamp.color, light->color);
    round_vec3(lamp.u, light->direction);
    if (light->kind == LUAR_LIGHT_SUN) {
        lamp.kind = LUAR_LAMP_SUN;
        lamp.radius = (float)(2 * pow(sin(half_angle / 2), 2));
        /* The rim of a wide sun strikes at a slant. */
        round_vec3(lamp.color, vec3_scale(light->color, 1 / (1 - fmin(lamp.radius, 1) / 2)));
        return lamp;
    }
    round_vec3(lamp.position, vec3_sub(light->position, origin));
    round_vec3(lamp.v, vec3(light->falloff_flat, light->falloff_square, 0));
    if (light->kind == LUAR_LIGHT_SPOT) {
        lamp.edge_cosine = (float)cos(half_angle);
        lamp.fade = (float)fmax(cos(half_angle * (1 - light->softness)) - cos(half_angle), 1e-9);
    }
    return lamp;
}

static void set_edges(luar_lamp *lamp, luar_lamp_kind kind, luar_vec3 corner, luar_vec3 u, luar_vec3 v) {
    lamp->kind |= (int32_t)kind;
    round_vec3(lamp->position, corner);
    round_vec3(lamp->u, u);
    round_vec3(lamp->v, v);
}

static void set_triangle(luar_lamp *lamp, const luar_vec3 corners[3], luar_vec3 origin) {
    set_edges(lamp, LUAR_LAMP_TRIANGLE, vec3_sub(corners[0], origin), vec3_sub(corners[1], corners[0]),
              vec3_sub(corners[2], corners[0]));
}

static void set_parallelogram(luar_lamp *lamp, const luar_primitive *primitive) {
    /* Its edges are dual to the rows that test a point against it. */
    const luar_patch *patch = primitive->patch;
    luar_vec3 a = vec3_of(patch->sides[0]), b = vec3_of(patch->sides[1]), normal = vec3_of(patch->plane);
    luar_vec3 u = vec3_cross(b, normal), v = vec3_cross(normal, a);
    u = vec3_scale(u, 2 / fabs(vec3_dot(u, a)));
    v = vec3_scale(v, 2 / fabs(vec3_dot(v, b)));
    if (vec3_dot(vec3_cross(u, v), normal) < 0) u = vec3_scale(u, -1);
    set_edges(lamp, LUAR_LAMP_PARALLELOGRAM, vec3_along(vec3_of(primitive->center), vec3_add(u, v), -0.5), u,
              v);
    if (primitive->flags & LUAR_ONE_SIDED) lamp->kind |= LUAR_LAMP_ONE_SIDED;
}

static void set_sphere(luar_lamp *lamp, luar_vec3 center, double radius, bool is_exact) {
    lamp->kind |= LUAR_LAMP_SPHERE | (is_exact ? 0 : LUAR_LAMP_SOUGHT);
    round_vec3(lamp->position, center);
    lamp->radius = radius > 0 ? (float)radius : BOUNDLESS;
}

static void set_element(luar_lamp *lamp, const luar_world *world, const luar_instance *instance,
                        const luar_affine *to_world, size_t element) {
    if (instance->clip) lamp->kind |= LUAR_LAMP_SOUGHT;
    if (instance->mesh) {
        const uint32_t *triangle = instance->mesh->triangles[instance->mesh->bvh.order[element]];
        luar_vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = affine_point(to_world, instance->mesh->positions[triangle[i]]);
        set_triangle(lamp, corners, world->origin);
        return;
    }
    const luar_ball *ball = &instance->cloud->balls[instance->cloud->bvh.order[element]];
    double scale = luar_affine_uniform_scale(to_world), most = 0;
    for (int i = 0; i < 3; i++) most = hypot(most, vec3_length(affine_row(to_world, i)));
    set_sphere(lamp, vec3_sub(affine_point(to_world, ball->center), world->origin),
               ball->radius * (scale > 0 ? scale : most), scale > 0);
}

static void set_whole(luar_lamp *lamp, const luar_world *world, const luar_primitive *primitive) {
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_TRIANGLE)
        set_triangle(lamp, primitive->triangle->exact, world->origin);
    else if (kind == LUAR_PARALLELOGRAM)
        set_parallelogram(lamp, primitive);
    else
        set_sphere(lamp, vec3_of(primitive->center), primitive->radius, kind == LUAR_BALL);
}

static luar_lamp lamp_of_finish(const luar_finish *finish) {
    bool varies = finish->source->programs[LUAR_EMISSION];
    luar_lamp lamp = {.kind = varies || finish->passes != 0 ? LUAR_LAMP_SOUGHT : 0};
    for (int i = 0; i < 3; i++) lamp.color[i] = varies ? 1 : finish->values[LUAR_EMISSION + i];
    return lamp;
}

static bool add_primitive(luar_lamps *lamps, const luar_world *world, int32_t number) {
    const luar_primitive *primitive = &world->tables.primitives.items[number];
    if (primitive_kind(primitive) == LUAR_GONE) return true;
    const luar_instance *instance = primitive_kind(primitive) == LUAR_INSTANCE ? primitive->instance : NULL;
    bool has_elements = instance && (instance->mesh || instance->cloud);
    luar_affine to_world = has_elements ? luar_affine_inverse(&instance->exact_to_local) : affine_identity();
    lamps->first_places[number] = (int32_t)lamps->places.count;
    for (size_t element = 0; element < (has_elements ? instance->tree.item_count : 1); element++) {
        const luar_finish *finish = &world->tables.finishes.items[element_material(primitive, element)];
        bool emits = finish->flags & LUAR_EMITS;
        if (!LUAR_PUSH(lamps->places, emits ? (int32_t)lamps->many.count : LUAR_NONE)) return false;
        if (!emits) continue;
        luar_lamp lamp = lamp_of_finish(finish);
        if (has_elements)
            set_element(&lamp, world, instance, &to_world, element);
        else
            set_whole(&lamp, world, primitive);
        if (!LUAR_PUSH(lamps->many, lamp)) return false;
    }
    return true;
}

bool luar_lamps_build(luar_lamps *lamps, const luar_world *world, const luar_light *lights,
                      size_t light_count, size_t most_direct) {
    for (size_t i = 0; i < light_count; i++) {
        luar_lamp lamp = lamp_of_light(&lights[i], world->origin);
        bool is_direct = light_count <= most_direct || lamp.kind == LUAR_LAMP_SUN;
        if (!(is_direct ? LUAR_PUSH(lamps->direct, lamp) : LUAR_PUSH(lamps->many, lamp))) return false;
    }
    /* Only the entries of glowing primitives are ever touched. */
    lamps->first_places = luar_allocate_sparse(world->tables.primitives.count * sizeof(int32_t));
    if (!lamps->first_places) return false;
    for (size_t i = 0; i < world->tables.glowing.count; i++)
        if (!add_primitive(lamps, world, world->tables.glowing.items[i])) return false;
    return luar_lamps_plant(lamps);
}

void luar_lamps_free(luar_lamps *lamps) {
    luar_free(lamps->direct.items);
    luar_free(lamps->many.items);
    luar_free(lamps->forks);
    luar_free(lamps->first_places);
    luar_free(lamps->places.items);
}
