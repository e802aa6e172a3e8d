#include "base/stop.h"
#include "geometry/mesh/mesh.h"
#include "geometry/primitive.h"
#include "geometry/sphere_set.h"
#include "sim/fluid/fluid.h"
#include "sim/water/water.h"
#include "tape/tape.h"

enum { FEW_POINTS = 256 };

static luar_mesh *mesh_of(const luar_shape *shape) { return ((const luar_mesh_shape *)shape)->mesh; }
static luar_sphere_set *sphere_set_of(const luar_shape *shape) {
    return ((const luar_sphere_set_shape *)shape)->sphere_set;
}

luar_term luar_body_of(const luar_shape *shape, const luar_affine *to_world) {
    return (luar_term){.kind = LUAR_TERM_BODY, .size = 1, .body = {shape, luar_affine_inverse(to_world)}};
}

static luar_box torus_bounds(const luar_torus *torus, const luar_affine *to_world) {
    luar_vec3 center = affine_point(to_world, torus->center), half;
    for (int i = 0; i < 3; i++) {
        luar_vec3 row = affine_row(to_world, i);
        half.axis[i] = torus->major * hypot(row.x, row.z) + torus->minor * vec3_length(row);
    }
    return (luar_box){vec3_sub(center, half), vec3_add(center, half)};
}

/* Of a mesh, a sphere set, a field or water, in its own coordinates. */
static luar_box own_box(const luar_shape *shape) {
    if (shape->kind == LUAR_SHAPE_MESH) return mesh_of(shape)->bounds;
    if (shape->kind == LUAR_SHAPE_WATER) return ((const luar_water_shape *)shape)->bounds;
    return shape->kind == LUAR_SHAPE_SPHERE_SET ? sphere_set_of(shape)->bounds
                                                : ((const luar_sdf *)shape)->bounds;
}

luar_box luar_body_bounds(const luar_shape *shape, const luar_affine *to_world) {
    if (shape->kind == LUAR_SHAPE_TORUS) return torus_bounds((const luar_torus *)shape, to_world);
    if (shape->kind == LUAR_SHAPE_MESH) return luar_mesh_bounds(mesh_of(shape), to_world);
    if (shape->kind == LUAR_SHAPE_SPHERE_SET) return luar_sphere_set_bounds(sphere_set_of(shape), to_world);
    return luar_affine_box(to_world, own_box(shape));
}

luar_box luar_body_box(const luar_term *body) {
    const luar_shape *shape = body->body.shape;
    luar_affine to_world = luar_affine_inverse(&body->body.to_local);
    bool is_large = (shape->kind == LUAR_SHAPE_MESH && mesh_of(shape)->triangle_count > FEW_POINTS) ||
                    (shape->kind == LUAR_SHAPE_SPHERE_SET && sphere_set_of(shape)->count > FEW_POINTS);
    return is_large ? luar_affine_box(&to_world, own_box(shape)) : luar_body_bounds(shape, &to_world);
}

/* A torus is the same however it is turned about its axis, so compare where the axis and the ring are. */
static bool tori_coincide(const luar_torus *a, const luar_torus *b, const luar_affine *b_to_a,
                          double tolerance) {
    double scale = luar_affine_uniform_scale(b_to_a);
    luar_vec3 axis = affine_column(b_to_a, 1);
    return fabs(scale * b->major - a->major) + fabs(scale * b->minor - a->minor) +
               hypot(axis.x, axis.z) * b->major +
               vec3_length(vec3_sub(affine_point(b_to_a, b->center), a->center)) <=
           tolerance;
}

bool luar_bodies_coincide(const luar_term *a, const luar_term *b, double tolerance) {
    const luar_shape *first = a->body.shape, *second = b->body.shape;
    if (first->kind != second->kind) return false;
    luar_affine b_to_world = luar_affine_inverse(&b->body.to_local);
    luar_affine b_to_a = luar_affine_multiply(&a->body.to_local, &b_to_world), same = affine_identity();
    tolerance *= cbrt(fabs(luar_affine_determinant(&a->body.to_local)));
    if (first->kind == LUAR_SHAPE_TORUS)
        return tori_coincide((const luar_torus *)first, (const luar_torus *)second, &b_to_a, tolerance);
    for (int j = 0; j < 4; j++)
        if (vec3_length(vec3_sub(affine_column(&b_to_a, j), affine_column(&same, j))) >
            (j < 3 ? 1e-10 : tolerance))
            return false;
    return first == second;
}

static bool field_contains(const luar_sdf *field, luar_vec3 p, bool *inside, luar_error *error) {
    if (!field->distance->tape) return luar_fail(error, "the distance function has not been compiled");
    *inside = luar_tape_call(field->distance->tape, p.x, p.y, p.z) <= 0;
    return luar_check_stop(error);
}

static bool water_contains(const luar_water_shape *pool, luar_vec3 p, luar_effort effort, bool *inside,
                           luar_error *error) {
    if (pool->fluid ? !luar_fluid_prepare(pool->fluid, effort, error)
                    : !luar_water_is_open(pool->water, error))
        return false;
    *inside =
        pool->fluid ? luar_fluid_holds(pool->fluid, p) : p.y <= luar_water_at(pool->water, p.x, p.z).height;
    return true;
}

static bool mesh_contains(luar_mesh *mesh, luar_vec3 p, luar_effort effort, bool *inside, luar_error *error) {
    if (!luar_mesh_prepare(mesh, effort, error)) return false;
    *inside = luar_mesh_facing(mesh) != 0 && luar_mesh_contains(mesh, p);
    return true;
}

bool luar_body_contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                        luar_error *error) {
    if (shape->kind == LUAR_SHAPE_TORUS) {
        const luar_torus *torus = (const luar_torus *)shape;
        p = vec3_sub(p, torus->center);
        *inside = hypot(hypot(p.x, p.z) - torus->major, p.y) <= torus->minor;
        return true;
    }
    *inside = false;
    if (!box_holds(own_box(shape), (luar_box){p, p})) return true;
    if (shape->kind == LUAR_SHAPE_SDF) return field_contains((const luar_sdf *)shape, p, inside, error);
    if (shape->kind == LUAR_SHAPE_WATER)
        return water_contains((const luar_water_shape *)shape, p, effort, inside, error);
    if (shape->kind == LUAR_SHAPE_MESH) return mesh_contains(mesh_of(shape), p, effort, inside, error);
    if (!luar_sphere_set_prepare(sphere_set_of(shape), effort, error)) return false;
    *inside = luar_sphere_set_contains(sphere_set_of(shape), p);
    return true;
}
