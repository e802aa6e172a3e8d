#include "geometry/shape.h"
#include "geometry/lathe.h"
#include "geometry/mesh/mesh.h"
#include "geometry/operands.h"

/* Within these, no product of a few lengths overflows or vanishes. */
static const double LARGEST = 1e30, SMALLEST = 1e-30;

static bool check_number(double value, const char *name, luar_error *error) {
    if (isnan(value)) return luar_fail(error, "%s must be finite, got NaN", name);
    return fabs(value) <= LARGEST ||
           luar_fail(error, "%s must be finite and at most %g in size, got %g", name, LARGEST, value);
}

static bool check_point(luar_vec3 p, const char *name, luar_error *error) {
    return check_number(p.x, name, error) && check_number(p.y, name, error) && check_number(p.z, name, error);
}

static bool check_length(double value, const char *name, luar_error *error) {
    if (!check_number(value, name, error)) return false;
    if (value <= 0) return luar_fail(error, "%s must be more than 0, got %g", name, value);
    return value >= SMALLEST || luar_fail(error, "%s must be at least %g, got %g", name, SMALLEST, value);
}

static bool check_direction(luar_vec3 d, const char *name, luar_error *error) {
    return check_point(d, name, error) &&
           (vec3_length(d) >= SMALLEST || luar_fail(error, "%s must not be zero", name));
}

static bool check_sphere(const luar_sphere *sphere, luar_error *error) {
    return check_point(sphere->center, "center", error) && check_length(sphere->radius, "radius", error);
}

static bool check_box(const luar_cuboid *box, luar_error *error) {
    return check_point(box->center, "center", error) && check_length(box->size.x, "size", error) &&
           check_length(box->size.y, "size", error) && check_length(box->size.z, "size", error);
}

static bool check_plane(const luar_plane *plane, luar_error *error) {
    return check_point(plane->point, "point", error) && check_direction(plane->normal, "normal", error);
}

static bool check_quad(const luar_quad *quad, luar_error *error) {
    if (!check_point(quad->corner, "corner", error) || !check_direction(quad->u, "u", error) ||
        !check_direction(quad->v, "v", error))
        return false;
    return vec3_length(vec3_cross(vec3_unit(quad->u), vec3_unit(quad->v))) > 1e-12 ||
           luar_fail(error, "u and v must not be parallel");
}

static bool check_cone(const luar_cone *cone, luar_error *error) {
    if (!check_point(cone->from, "from", error) || !check_point(cone->to, "to", error)) return false;
    if (vec3_length(vec3_sub(cone->to, cone->from)) < SMALLEST)
        return luar_fail(error, "from and to must be different points");
    bool starts_at_apex = cone->from_radius == 0 && cone->to_radius != 0;
    return (starts_at_apex || check_length(cone->from_radius, "radius", error)) &&
           (cone->to_radius == 0 || check_length(cone->to_radius, "top_radius", error));
}

static bool check_torus(const luar_torus *torus, luar_error *error) {
    return check_point(torus->center, "center", error) && check_length(torus->major, "major", error) &&
           check_length(torus->minor, "minor", error);
}

static bool check_quadric(const luar_quadric *q, luar_error *error) {
    static const char *const names[] = {"xx", "yy", "zz", "xy", "xz", "yz", "x", "y", "z", "c"};
    const double terms[] = {q->xx, q->yy, q->zz, q->xy, q->xz, q->yz, q->x, q->y, q->z, q->c};
    for (int i = 0; i < 10; i++)
        if (!check_number(terms[i], names[i], error)) return false;
    return quadric_curvature(q) + vec3_length(quadric_linear(q)) >= SMALLEST ||
           luar_fail(error, "a quadric needs a term other than c");
}

static bool check_field(const luar_sdf *field, luar_error *error) {
    luar_box box = field->bounds;
    if (!check_point(box.min, "bounds", error) || !check_point(box.max, "bounds", error)) return false;
    return (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z) ||
           luar_fail(error, "bounds must be {min, max}, with min below max on every axis");
}

static bool is_solid(const luar_shape *shape) {
    if (shape->solidity != LUAR_SOLID_IF_MESHES_ARE) return shape->solidity == LUAR_SOLID;
    if (shape->kind == LUAR_SHAPE_MESH) return luar_mesh_facing(((const luar_mesh_shape *)shape)->mesh) != 0;
    if (shape_is_wrapper(shape)) return is_solid(((const luar_wrapper *)shape)->inner);
    const luar_compound *group = (const luar_compound *)shape;
    for (size_t i = 0; i < group->count; i++)
        if (!is_solid(group->members[i])) return false;
    return true;
}

static bool check_operands(const luar_compound *compound, luar_error *error) {
    bool clipped = compound->shape.kind == LUAR_SHAPE_CLIPPED;
    if (compound->count == 0) return luar_fail(error, "there must be at least one shape");
    for (size_t i = clipped ? 1 : 0; i < compound->count; i++) {
        if (!is_solid(compound->members[i]))
            return luar_fail(error,
                             "%s %zu is not a solid: quads, open tubes, clipped surfaces and open meshes "
                             "have no inside (group them, or cut them with :clip)",
                             clipped ? "clipper" : "operand", clipped ? i : i + 1);
    }
    return true;
}

static bool set_depth(luar_shape *shape, unsigned depth, luar_error *error) {
    shape->depth = depth;
    return depth <= LUAR_SHAPE_MAX_DEPTH ||
           luar_fail(error,
                     "shapes are nested more than %d deep; gather the parts in one group, or join them "
                     "with one operator",
                     LUAR_SHAPE_MAX_DEPTH);
}

static luar_solidity group_solidity(const luar_compound *group) {
    luar_solidity solidity = LUAR_SOLID;
    for (size_t i = 0; i < group->count && solidity != LUAR_OPEN; i++)
        if (group->members[i]->solidity != LUAR_SOLID) solidity = group->members[i]->solidity;
    return solidity;
}

static bool finish_compound(luar_compound *compound, luar_error *error) {
    luar_shape *shape = &compound->shape;
    bool is_group = shape->kind == LUAR_SHAPE_GROUP;
    uint64_t faces = 0;
    unsigned depth = 0;
    for (size_t i = 0; i < compound->count; i++) {
        unsigned below = compound->members[i]->depth + (compound_continues_into(compound, i) ? 0 : 1);
        depth = below > depth ? below : depth;
        faces += compound->members[i]->face_count;
    }
    int most = is_group ? LUAR_SHAPE_MAX_FACES : LUAR_SOLID_MAX_FACES;
    if (faces > (uint64_t)most)
        return luar_fail(error, "the shape would have more than %d faces, counting a shared part each time",
                         most);
    if (faces > 0) shape->face_count = (uint32_t)faces;
    if (is_group) shape->solidity = group_solidity(compound);
    if (shape->kind == LUAR_SHAPE_CLIPPED) shape->solidity = LUAR_OPEN;
    return set_depth(shape, depth, error) && (is_group || check_operands(compound, error));
}

static bool finish_wrapper(luar_wrapper *wrapper, luar_error *error) {
    wrapper->shape.solidity = wrapper->inner->solidity;
    wrapper->shape.face_count = wrapper->inner->face_count;
    return set_depth(&wrapper->shape, wrapper->inner->depth + 1, error);
}

bool luar_shape_finish(luar_shape *shape, luar_error *error) {
    shape->solidity = LUAR_SOLID;
    shape->depth = 0;
    shape->face_count = 1;
    switch ((luar_shape_kind)shape->kind) {
    case LUAR_SHAPE_SPHERE: return check_sphere((luar_sphere *)shape, error);
    case LUAR_SHAPE_BOX: shape->face_count = 6; return check_box((luar_cuboid *)shape, error);
    case LUAR_SHAPE_PLANE: return check_plane((luar_plane *)shape, error);
    case LUAR_SHAPE_QUAD: shape->solidity = LUAR_OPEN; return check_quad((luar_quad *)shape, error);
    case LUAR_SHAPE_CONE:
        if (((luar_cone *)shape)->open)
            shape->solidity = LUAR_OPEN;
        else
            shape->face_count = 3;
        return check_cone((luar_cone *)shape, error);
    case LUAR_SHAPE_TORUS: return check_torus((luar_torus *)shape, error);
    case LUAR_SHAPE_QUADRIC: return check_quadric(&((luar_quadric_shape *)shape)->quadric, error);
    case LUAR_SHAPE_LATHE: shape->face_count = (uint32_t)((luar_lathe *)shape)->count; return true;
    case LUAR_SHAPE_MESH: shape->solidity = LUAR_SOLID_IF_MESHES_ARE; return true;
    case LUAR_SHAPE_SPHERE_SET:
    case LUAR_SHAPE_WATER: return true;
    case LUAR_SHAPE_SDF: return check_field((luar_sdf *)shape, error);
    case LUAR_SHAPE_MOVED:
    case LUAR_SHAPE_PAINTED: return finish_wrapper((luar_wrapper *)shape, error);
    default: return finish_compound((luar_compound *)shape, error);
    }
}

static bool check_transform(const luar_affine *a, luar_error *error) {
    double volume = 1;
    for (int j = 0; j < 4; j++) {
        if (!check_point(affine_column(a, j), "a transform", error)) return false;
        if (j < 3) volume *= vec3_length(affine_column(a, j));
    }
    return fabs(luar_affine_determinant(a)) > fmax(1e-14 * volume, SMALLEST * SMALLEST * SMALLEST) ||
           luar_fail(error, "the transform flattens the shape: no scale may be zero");
}

bool luar_shape_move(luar_wrapper *wrapper, const luar_shape *shape, const luar_affine *by,
                     luar_error *error) {
    *wrapper = (luar_wrapper){{.kind = LUAR_SHAPE_MOVED}, shape, *by};
    if (shape->kind == LUAR_SHAPE_MOVED) {
        const luar_wrapper *moved = (const luar_wrapper *)shape;
        wrapper->inner = moved->inner;
        wrapper->to_parent = luar_affine_multiply(by, &moved->to_parent);
    }
    return check_transform(&wrapper->to_parent, error) && finish_wrapper(wrapper, error);
}

bool luar_shape_paint(luar_wrapper *wrapper, const luar_shape *shape, const luar_material *material,
                      luar_error *error) {
    if (shape->kind == LUAR_SHAPE_PAINTED) shape = ((const luar_wrapper *)shape)->inner;
    *wrapper = (luar_wrapper){{.kind = LUAR_SHAPE_PAINTED, .material = material}, shape, affine_identity()};
    return finish_wrapper(wrapper, error);
}
