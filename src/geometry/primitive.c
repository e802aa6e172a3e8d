#include "geometry/primitive.h"
#include "geometry/csg/clip_bounds.h"
#include "geometry/csg/factor.h"
#include "geometry/frame.h"
#include "geometry/mesh/mesh.h"
#include "geometry/revolution.h"

typedef struct face_output {
    luar_face face;
    luar_face_visitor *visit;
    void *context;
    luar_error *error;
} face_output;

static bool emit(face_output *s, luar_chart chart, const luar_affine *to_chart) {
    s->face.chart = chart;
    s->face.to_chart = *to_chart;
    return box_is_empty(s->face.bounds) || s->visit(s->context, &s->face, s->error);
}

static luar_frame scaled_frame(const luar_affine *to_world, luar_vec3 scale, luar_vec3 origin) {
    return frame_within(to_world, vec3(scale.x, 0, 0), vec3(0, scale.y, 0), vec3(0, 0, scale.z), origin);
}

static luar_frame sphere_frame(const luar_sphere *sphere, const luar_affine *to_world) {
    return scaled_frame(to_world, vec3_all(sphere->radius), sphere->center);
}

static luar_quadric unit_sphere(const luar_frame *frame) {
    return frame_quadric(frame, (luar_quadric){.xx = 1, .yy = 1, .zz = 1, .c = -1});
}

static bool emit_sphere(face_output *s, const luar_sphere *sphere) {
    luar_frame frame = sphere_frame(sphere, &s->face.placement.to_world);
    luar_vec3 center = affine_column(&frame.to_world, 3), half;
    for (int i = 0; i < 3; i++) half.axis[i] = vec3_length(affine_row(&frame.to_world, i));
    s->face.surface = term_of(unit_sphere(&frame));
    s->face.bounds = (luar_box){vec3_sub(center, half), vec3_add(center, half)};
    return emit(s, LUAR_CHART_SPHERE, &frame.from_world);
}

/* Writes the pair of planes that hold one coordinate of a frame between 0 and 1. */
static void unit_slab(luar_term pair[2], const luar_frame *frame, int axis, luar_vec3 middle) {
    for (int end = 0; end < 2; end++) {
        middle.axis[axis] = end;
        pair[end] = term_of(frame_plane(frame, middle, axis, end ? 1 : -1));
    }
}

static bool emit_parallelogram(face_output *s, luar_vec3 corner, luar_vec3 u, luar_vec3 v) {
    const luar_affine *to_world = &s->face.placement.to_world;
    u = affine_direction(to_world, u);
    v = affine_direction(to_world, v);
    corner = affine_point(to_world, corner);
    luar_vec3 normal = vec3_scale(vec3_cross(u, v), copysign(1, luar_affine_determinant(to_world)));
    luar_quadric plane = luar_quadric_plane(vec3_along(corner, vec3_add(u, v), 0.5), normal);
    luar_affine axes = luar_affine_frame(u, v, quadric_linear(&plane), corner);
    luar_frame frame = frame_of(&axes);
    luar_term edges[5];
    edges[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 5};
    unit_slab(edges + 1, &frame, 0, vec3(0.5, 0.5, 0));
    unit_slab(edges + 3, &frame, 1, vec3(0.5, 0.5, 0));
    s->face.surface = term_of(plane);
    s->face.clip = edges;
    s->face.bounds = luar_affine_box(&axes, (luar_box){vec3_all(0), vec3(1, 1, 0)});
    s->face.is_parallelogram = true;
    bool ok = emit(s, LUAR_CHART_FLAT, &frame.from_world);
    s->face.clip = NULL;
    return ok;
}

static bool emit_box(face_output *s, const luar_cuboid *box) {
    /* The u and v of each face: seen from outside, a picture on the four walls stands upright. */
    static const luar_vec3 sides[6][2] = {{{{0, 0, -1}}, {{0, 1, 0}}}, {{{0, 0, 1}}, {{0, 1, 0}}},
                                          {{{1, 0, 0}}, {{0, 0, -1}}}, {{{1, 0, 0}}, {{0, 0, 1}}},
                                          {{{1, 0, 0}}, {{0, 1, 0}}},  {{{-1, 0, 0}}, {{0, 1, 0}}}};
    luar_affine stretch = luar_affine_scaling(box->size);
    for (int i = 0; i < 6; i++) {
        luar_vec3 u = sides[i][0], v = sides[i][1], to_corner = vec3_sub(vec3_cross(u, v), vec3_add(u, v));
        luar_vec3 corner = vec3_along(box->center, affine_direction(&stretch, to_corner), 0.5);
        if (!emit_parallelogram(s, corner, affine_direction(&stretch, u), affine_direction(&stretch, v)))
            return false;
    }
    return true;
}

static luar_cover write_box(luar_region *out, const luar_cuboid *box, const luar_affine *to_world) {
    luar_frame frame = scaled_frame(to_world, box->size, vec3_along(box->center, box->size, -0.5));
    luar_term terms[7];
    terms[0] = (luar_term){.kind = LUAR_TERM_ALL, .size = 7};
    for (int axis = 0; axis < 3; axis++) unit_slab(&terms[1 + 2 * axis], &frame, axis, vec3_all(0.5));
    return luar_region_write(out, terms);
}

static luar_frame plane_frame(const luar_plane *plane, const luar_affine *to_world) {
    return frame_about(to_world, vec3_unit(plane->normal), plane->point);
}

static bool emit_plane(face_output *s, const luar_plane *plane) {
    static const luar_affine lay_flat = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    luar_frame frame = plane_frame(plane, &s->face.placement.to_world);
    luar_affine to_chart = luar_affine_multiply(&lay_flat, &frame.from_world);
    s->face.surface = term_of(frame_plane(&frame, vec3_all(0), 1, 1));
    s->face.bounds = luar_affine_box(&frame.to_world,
                                     (luar_box){vec3(-INFINITY, 0, -INFINITY), vec3(INFINITY, 0, INFINITY)});
    return emit(s, LUAR_CHART_FLAT, &to_chart);
}

static luar_cover write_quadric(luar_region *out, const luar_quadric_shape *shape,
                                const luar_affine *to_world) {
    size_t start = out->terms.count;
    luar_frame frame = frame_of(to_world);
    luar_cover cover = luar_write_factored(out, &shape->quadric);
    for (luar_term *term = out->terms.items + start; cover == LUAR_PARTLY && start++ < out->terms.count;
         term++)
        if (term->kind == LUAR_TERM_QUADRIC) term->quadric = frame_quadric(&frame, term->quadric);
    return cover;
}

static bool emit_surface(face_output *s, const luar_term *surface, const luar_term *clip) {
    luar_affine to_local = luar_affine_inverse(&s->face.placement.to_world);
    s->face.surface = *surface;
    s->face.clip = clip;
    s->face.bounds = luar_clip_bounds(surface, clip, box_everything());
    return emit(s, box_is_finite(s->face.bounds) ? LUAR_CHART_SPHERE : LUAR_CHART_CYLINDER, &to_local);
}

/* Where one of two crossed planes passes the other, it turns to face the other way. */
static bool emit_crossed_planes(face_output *s, luar_term planes[2]) {
    for (int half = 0; half < 4; half++) {
        luar_term surface = planes[half / 2], clip = planes[1 - half / 2];
        luar_term_invert(half % 2 ? &surface : &clip);
        if (!emit_surface(s, &surface, &clip)) return false;
    }
    return true;
}

static bool emit_quadric(face_output *s, const luar_quadric_shape *shape) {
    luar_region parts = {0};
    luar_cover cover = write_quadric(&parts, shape, &s->face.placement.to_world);
    luar_term *terms = parts.terms.items;
    bool ok = true;
    if (cover != LUAR_PARTLY)
        ok = !parts.out_of_memory || luar_out_of_memory(s->error);
    else if (terms->kind == LUAR_TERM_QUADRIC)
        ok = emit_surface(s, terms, NULL);
    else if (terms->kind == LUAR_TERM_ODD)
        ok = emit_crossed_planes(s, terms + 1);
    else
        ok = emit_surface(s, terms + 1, NULL) && emit_surface(s, terms + 2, NULL);
    luar_free(terms);
    return ok;
}

static bool emit_body(face_output *s, const luar_shape *shape) {
    const luar_affine *to_world = &s->face.placement.to_world;
    s->face.surface = luar_body_of(shape, to_world);
    s->face.bounds = luar_body_box(&s->face.surface);
    if (shape->kind == LUAR_SHAPE_TORUS) {
        const luar_torus *torus = (const luar_torus *)shape;
        luar_frame frame = scaled_frame(to_world, vec3_all(torus->major), torus->center);
        return emit(s, LUAR_CHART_TORUS, &frame.from_world);
    }
    if (shape->kind == LUAR_SHAPE_SDF) {
        luar_frame frame = scaled_frame(to_world, vec3_all(1), box_center(((const luar_sdf *)shape)->bounds));
        return emit(s, LUAR_CHART_SPHERE, &frame.from_world);
    }
    if (shape->kind == LUAR_SHAPE_MESH)
        s->face.encloses = luar_mesh_facing(((const luar_mesh_shape *)shape)->mesh) != 0;
    return emit(s, LUAR_CHART_FLAT, &s->face.surface.body.to_local);
}

bool luar_primitive_faces(const luar_shape *shape, const luar_placement *placement, luar_face_visitor *visit,
                          void *context, luar_error *error) {
    face_output s = {
        {.encloses = shape->solidity != LUAR_OPEN, .placement = *placement}, visit, context, error};
    const luar_quad *quad = (const luar_quad *)shape;
    switch ((luar_shape_kind)shape->kind) {
    case LUAR_SHAPE_SPHERE: return emit_sphere(&s, (const luar_sphere *)shape);
    case LUAR_SHAPE_BOX: return emit_box(&s, (const luar_cuboid *)shape);
    case LUAR_SHAPE_PLANE: return emit_plane(&s, (const luar_plane *)shape);
    case LUAR_SHAPE_QUAD: return emit_parallelogram(&s, quad->corner, quad->u, quad->v);
    case LUAR_SHAPE_CONE:
    case LUAR_SHAPE_LATHE: return luar_revolution_faces(shape, &s.face, visit, context, error);
    case LUAR_SHAPE_QUADRIC: return emit_quadric(&s, (const luar_quadric_shape *)shape);
    default: return emit_body(&s, shape);
    }
}

luar_cover luar_write_primitive(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                                luar_box within) {
    if (shape->solidity == LUAR_OPEN) return LUAR_NOWHERE;
    switch ((luar_shape_kind)shape->kind) {
    case LUAR_SHAPE_SPHERE: {
        luar_frame frame = sphere_frame((const luar_sphere *)shape, to_world);
        return luar_region_write_quadric(out, unit_sphere(&frame));
    }
    case LUAR_SHAPE_PLANE: {
        luar_frame frame = plane_frame((const luar_plane *)shape, to_world);
        return luar_region_write_quadric(out, frame_plane(&frame, vec3_all(0), 1, 1));
    }
    case LUAR_SHAPE_BOX: return write_box(out, (const luar_cuboid *)shape, to_world);
    case LUAR_SHAPE_CONE:
    case LUAR_SHAPE_LATHE: return luar_write_revolution(out, shape, to_world, within);
    case LUAR_SHAPE_QUADRIC: return write_quadric(out, (const luar_quadric_shape *)shape, to_world);
    default: {
        luar_term body = luar_body_of(shape, to_world);
        return luar_region_write(out, &body);
    }
    }
}
