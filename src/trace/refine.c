/* The kernels find which surface a ray hits. Newton's method then refines the hit in doubles. */
#include "geometry/sphere_set.h"
#include "trace/pick.h"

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

/* Then one step is exact. */
static bool is_flat(const luar_primitive *primitive) {
    luar_primitive_kind kind = primitive_kind(primitive);
    const luar_shape *body = kind == LUAR_INSTANCE ? primitive->instance->accel.body : NULL;
    return kind == LUAR_PLANE || kind == LUAR_PARALLELOGRAM || kind == LUAR_TRIANGLE ||
           (body && shape_ops(body)->triangle_count);
}

/* Keeps the kernels' answer where the ray only grazes the surface, and the method wanders off. */
void luar_refine_hit(const luar_world *world, const luar_pick *pick, luar_vec3 origin, luar_vec3 direction,
                     double last_step, luar_hit *hit) {
    const luar_primitive *primitive = &world->tables.primitives.items[pick->primitive];
    double t = hit->distance;
    luar_implicit at = {0};
    for (int i = 0; i < 4; i++) {
        at = surface_implicit(world, primitive, pick->element, vec3_along(origin, direction, t));
        double step = at.value / vec3_dot(at.gradient, direction);
        t -= step;
        if (is_flat(primitive) || fabs(step) <= 1e-14 * t + last_step) break;
    }
    if (fabs(t - hit->distance) < 1000 * pick->margin && t >= 0)
        *hit = (luar_hit){t, vec3_scale(at.gradient, copysign(1, vec3_dot(at.gradient, hit->normal)))};
    hit->normal = vec3_unit(hit->normal);
}
