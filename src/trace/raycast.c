/* Ray casts for scripts. The kernels find which surface is hit, and Newton's method refines the hit in
 * doubles. */
#include "geometry/sphere_set.h"
#include "scene/rounding.h"
#include "trace/pick.h"

KERNEL_BUILDS(pick_function, pick_one);

/* NaN for a body that has only floats. */
static luar_implicit body_implicit(const luar_shape *body, size_t item, const luar_affine *to_local,
                                   luar_vec3 p) {
    if (!shape_ops(body)->implicit) return (luar_implicit){.value = NAN};
    luar_implicit local = shape_ops(body)->implicit(body, item, affine_point(to_local, p));
    return (luar_implicit){local.value, affine_gradient(to_local, local.gradient)};
}

static luar_implicit term_implicit(const luar_term *term, luar_vec3 p) {
    if (term->kind == LUAR_TERM_BODY) return body_implicit(term->body.shape, 0, &term->body.to_local, p);
    return (luar_implicit){luar_quadric_value(&term->quadric, p), luar_quadric_gradient(&term->quadric, p)};
}

typedef struct face_search {
    luar_vec3 p;
    luar_implicit outermost;
} face_search;

static bool keep_outermost(void *context, const luar_face *face, luar_error *error) {
    (void)error;
    face_search *search = context;
    luar_implicit at = term_implicit(&face->surface, search->p);
    double steepness = vec3_length(at.gradient);
    if (at.value / steepness > search->outermost.value)
        search->outermost = (luar_implicit){at.value / steepness, vec3_scale(at.gradient, 1 / steepness)};
    return true;
}

/* A convex solid's implicit function is the greatest of its faces'. */
static luar_implicit convex_implicit(const luar_convex *convex, luar_vec3 p) {
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    face_search search = {p, {.value = -INFINITY}};
    luar_error error;
    luar_shape_faces(convex->exact, &placement, keep_outermost, &search, &error);
    return search.outermost;
}

static luar_implicit surface_implicit(const luar_world *world, const luar_primitive *primitive,
                                      int32_t element, luar_vec3 p) {
    luar_primitive_kind kind = primitive_kind(primitive);
    if (kind == LUAR_SPHERE) return implicit_sphere(primitive->sphere->center, primitive->sphere->radius, p);
    if (kind == LUAR_CONVEX) return convex_implicit(primitive->convex, p);
    if (kind == LUAR_TRIANGLE) return implicit_triangle(primitive->triangle->exact, p);
    if (kind != LUAR_INSTANCE) return term_implicit(&primitive->patch->exact, p);
    const luar_instance *instance = primitive->instance;
    const luar_affine *to_local = &instance->exact_to_local;
    if (instance->accel.body)
        return body_implicit(instance->accel.body, element_item(instance, (size_t)element), to_local, p);
    luar_implicit local =
        surface_implicit(world, &world->tables.primitives.items[element], 0, affine_point(to_local, p));
    return (luar_implicit){local.value, affine_gradient(to_local, local.gradient)};
}

/* Keeps the kernels' answer where the ray only grazes the surface, and the method wanders off. */
static void refine(const luar_world *world, const luar_pick *pick, luar_vec3 origin, luar_vec3 direction,
                   luar_hit *hit) {
    const luar_primitive *primitive = &world->tables.primitives.items[pick->primitive];
    double t = hit->distance;
    luar_implicit at = {0};
    for (int i = 0; i < 4; i++) {
        at = surface_implicit(world, primitive, pick->element, vec3_along(origin, direction, t));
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
