/* Ray casts for scripts. The kernels find which surface is hit, and Newton's method refines the hit in
 * doubles. */
#include "geometry/mesh/mesh.h"
#include "geometry/sphere_set.h"
#include "scene/rounding.h"
#include "sim/water/water.h"
#include "trace/pick.h"

KERNEL_BUILDS(pick_function, pick_one);

/* A function that is zero on a surface, and grows outwards. */
typedef struct level {
    double value;
    luar_vec3 gradient;
} level;

static level sphere_level(const luar_sphere_data *sphere, luar_vec3 p) {
    luar_vec3 out = vec3_sub(p, sphere->center);
    return (level){vec3_length(out) - sphere->radius, vec3_unit(out)};
}

static level triangle_level(luar_vec3 a, luar_vec3 b, luar_vec3 c, luar_vec3 p) {
    luar_vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    return (level){vec3_dot(normal, vec3_sub(p, a)), normal};
}

static level term_level(const luar_term *term, luar_vec3 p) {
    if (term->kind == LUAR_TERM_QUADRIC)
        return (level){luar_quadric_value(&term->quadric, p), luar_quadric_gradient(&term->quadric, p)};
    const luar_torus *torus = (const luar_torus *)term->body.shape;
    luar_vec3 q = vec3_sub(affine_point(&term->body.to_local, p), torus->center);
    luar_sphere_data slice = {vec3_scale(vec3_unit(vec3(q.x, 0, q.z)), torus->major), torus->minor};
    level local = sphere_level(&slice, q);
    return (level){local.value, affine_gradient(&term->body.to_local, local.gradient)};
}

typedef struct face_search {
    luar_vec3 p;
    level outermost;
} face_search;

static bool keep_outermost(void *context, const luar_face *face, luar_error *error) {
    (void)error;
    face_search *search = context;
    level at = term_level(&face->surface, search->p);
    double steepness = vec3_length(at.gradient);
    if (at.value / steepness > search->outermost.value)
        search->outermost = (level){at.value / steepness, vec3_scale(at.gradient, 1 / steepness)};
    return true;
}

/* A convex solid's implicit function is the greatest of its faces'. */
static level convex_level(const luar_convex *convex, luar_vec3 p) {
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    face_search search = {p, {.value = -INFINITY}};
    luar_error error;
    luar_shape_faces(convex->exact, &placement, keep_outermost, &search, &error);
    return search.outermost;
}

/* Its sign may be the wrong way round. A distance field has only floats, and returns NaN. */
static level surface_level(const luar_world *world, const luar_primitive *primitive, int32_t element,
                           luar_vec3 p) {
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_SPHERE) return sphere_level(primitive->sphere, p);
    if (kind == LUAR_CONVEX) return convex_level(primitive->convex, p);
    if (kind == LUAR_TRIANGLE)
        return triangle_level(primitive->triangle->exact[0], primitive->triangle->exact[1],
                              primitive->triangle->exact[2], p);
    if (kind != LUAR_INSTANCE) return term_level(&primitive->patch->exact, p);
    const luar_instance *instance = primitive->instance;
    const luar_mesh *mesh = instance->mesh;
    luar_vec3 q = affine_point(&instance->exact_to_local, p);
    level local = {.value = NAN};
    if (mesh) {
        const uint32_t *corners = mesh->triangles[mesh->bvh.order[element]];
        local = triangle_level(mesh->positions[corners[0]], mesh->positions[corners[1]],
                               mesh->positions[corners[2]], q);
    } else if (instance->sphere_set) {
        local = sphere_level(&instance->sphere_set->spheres[instance->sphere_set->bvh.order[element]], q);
    } else if (instance->accel.water) {
        luar_water_point surface = luar_water_at(instance->accel.water, q.x, q.z);
        local = (level){q.y - surface.height, vec3(-surface.by_x, 1, -surface.by_z)};
    } else if (instance->accel.kind == LUAR_ACCEL_PRIMITIVES) {
        local = surface_level(world, &world->tables.primitives.items[element], 0, q);
    }
    return (level){local.value, affine_gradient(&instance->exact_to_local, local.gradient)};
}

/* Keeps the kernels' answer where the ray only grazes the surface, and the method wanders off. */
static void refine(const luar_world *world, const luar_pick *pick, luar_vec3 origin, luar_vec3 direction,
                   luar_hit *hit) {
    const luar_primitive *primitive = &world->tables.primitives.items[pick->primitive];
    double t = hit->distance;
    level at = {0};
    for (int i = 0; i < 4; i++) {
        at = surface_level(world, primitive, pick->element, vec3_along(origin, direction, t));
        double step = at.value / vec3_dot(at.gradient, direction);
        t -= step;
        if (fabs(step) <= 1e-14 * t) break;
    }
    if (!(fabs(t - hit->distance) < 1000 * pick->margin) || t < 0) return;
    hit->distance = t;
    hit->normal = vec3_scale(vec3_unit(at.gradient), copysign(1, vec3_dot(at.gradient, hit->normal)));
}

/* A distant origin would cost float precision, so the ray first skips most of the empty space before the
 * scene. */
static double distance_to_skip(const luar_world *world, luar_vec3 origin, luar_vec3 direction) {
    luar_box bounds = box_empty();
    for (int layer = 0; layer < world->layer_count; layer++) {
        const luar_accel *accel = &world->layers[layer].accel;
        if (accel->unbounded_count > 0) return 0;
        for (uint32_t i = 0; i < accel->nodes->count; i++)
            bounds = box_union(bounds, luar_bvh_child_box(accel->nodes, i));
    }
    if (box_is_empty(bounds)) return 0;
    luar_vec3 to_center = vec3_sub(vec3_add(box_center(bounds), world->origin), origin);
    return fmax(vec3_dot(to_center, direction) - vec3_length(vec3_sub(bounds.max, bounds.min)), 0);
}

static bool run_pick(luar_world *world, luar_isa isa, luar_pick *pick, luar_error *error) {
    if (!world->raycast_machine) world->raycast_machine = luar_machine_create();
    luar_machine *machine = world->raycast_machine;
    if (!machine || !pick_one_builds[isa](world, machine, &world->raycast_scratch[isa], pick))
        return luar_out_of_memory(error);
    if (!luar_machine_fault(machine)) return true;
    luar_fail(error, "%s", luar_machine_fault(machine));
    luar_machine_destroy(machine); /* it would remember the fault */
    world->raycast_machine = NULL;
    return false;
}

bool luar_world_raycast(luar_world *world, luar_vec3 origin, luar_vec3 direction, luar_isa isa, luar_hit *hit,
                        luar_error *error) {
    direction = vec3_unit(vec3_scale(direction, 1 / vec3_magnitude(direction)));
    double skipped = distance_to_skip(world, origin, direction);
    luar_pick pick;
    round_vec3(pick.origin, vec3_sub(vec3_along(origin, direction, skipped), world->origin));
    round_vec3(pick.direction, direction);
    if (!run_pick(world, isa, &pick, error)) return false;
    *hit = (luar_hit){.found = pick.primitive != LUAR_NONE};
    if (!hit->found) return true;

    const luar_primitive *primitive = &world->tables.primitives.items[pick.primitive];
    hit->object = (uint32_t)primitive->object;
    hit->distance = skipped + pick.distance;
    hit->normal = vec3_unit(vec3(pick.normal[0], pick.normal[1], pick.normal[2]));
    refine(world, &pick, origin, direction, hit);
    hit->position = vec3_along(origin, direction, hit->distance);
    return true;
}
