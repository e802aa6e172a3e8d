/* The triangle mesh: its queries, and how it is added to a world. */
#include "shapes/mesh/mesh.h"
#include "geometry/distance/build.h"
#include "geometry/shape_ops.h"
#include "scene/build/builder.h"

enum { MAX_COPIED_TRIANGLES = 24 }; /* smaller meshes are cheaper to copy than to instance */

static bool finish(luar_shape *shape, luar_error *error) {
    (void)error;
    shape->solidity = LUAR_SOLID_IF_CLOSED;
    return true;
}

/* Blank text is an empty solid. */
static bool is_closed(const luar_shape *shape) {
    luar_mesh *mesh = mesh_of(shape);
    return mesh->triangle_count == 0 ? mesh->is_extrusion : luar_mesh_facing(mesh) != 0;
}

static bool has_flat_faces(const luar_shape *shape) {
    return mesh_of(shape)->is_extrusion &&
           luar_mesh_facing(mesh_of(shape)) > 0; /* it may have been deformed */
}

static size_t triangle_count(const luar_shape *shape) { return mesh_of(shape)->triangle_count; }
static luar_box box(const luar_shape *shape) { return mesh_of(shape)->bounds; }

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    luar_affine to_local = luar_affine_inverse(&sink->face.placement.to_world);
    return luar_emit_body(sink, shape, LUAR_CHART_FLAT, &to_local);
}

static luar_box bounds(const luar_shape *shape, const luar_affine *to_world) {
    return luar_mesh_bounds(mesh_of(shape), to_world);
}

static bool prepare(const luar_shape *shape, luar_effort effort, luar_error *error) {
    return luar_mesh_prepare(mesh_of(shape), effort, error);
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    if (!prepare(shape, effort, error)) return false;
    *inside = is_closed(shape) && luar_mesh_contains(mesh_of(shape), p);
    return true;
}

static luar_item_geometry element(const luar_shape *shape, size_t item) {
    const luar_mesh *mesh = mesh_of(shape);
    luar_item_geometry triangle = {.is_triangle = true};
    for (int i = 0; i < 3; i++) triangle.points[i] = mesh->positions[mesh->triangles[item][i]];
    return triangle;
}

static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    luar_item_geometry triangle = element(shape, item);
    return implicit_triangle(triangle.points, p);
}

static bool copy_triangles(luar_builder *builder, const luar_face *face, const luar_mesh *mesh,
                           bool flipped) {
    const luar_rounder *rounder = &builder->input->rounder;
    const luar_affine *to_world = &face->placement.to_world;
    flipped ^= luar_affine_determinant(to_world) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        luar_triangle *triangle = luar_arena_allocate(rounder->arena, sizeof *triangle);
        if (!triangle) return luar_out_of_memory(builder->error);
        triangle->number = (uint32_t)i;
        luar_face part = *face;
        part.bounds = box_empty();
        for (size_t corner = 0; corner < 3; corner++) {
            luar_vec3 p = affine_point(
                to_world, mesh->positions[mesh->triangles[i][flipped ? (3 - corner) % 3 : corner]]);
            triangle->exact[corner] = p;
            round_vec3(&triangle->corners[3 * corner], vec3_sub(p, rounder->origin));
            part.bounds = box_with_point(part.bounds, p);
        }
        luar_primitive primitive;
        if (!luar_begin_primitive(builder, &part, &primitive)) return false;
        primitive.triangle = triangle;
        primitive.flags |= LUAR_TRIANGLE;
        if (!luar_end_primitive(builder, &primitive, part.bounds, false)) return false;
    }
    return true;
}

static bool use_part_materials(luar_builder *builder, const luar_face *face, luar_primitive *primitive,
                               luar_instance *instance, bool *emits) {
    const luar_mesh_shape *shape = (const luar_mesh_shape *)face->surface.body.shape;
    const luar_rounder *rounder = &builder->input->rounder;
    int32_t *numbers = luar_arena_allocate(rounder->arena, shape->mesh->part_count * sizeof *numbers);
    if (!primitive->mapping) primitive->mapping = luar_round_mapping(rounder, face);
    if (!numbers || !primitive->mapping) return luar_out_of_memory(builder->error);
    for (uint32_t part = 0; part < shape->mesh->part_count; part++) {
        numbers[part] = primitive->material;
        const luar_material *material = shape->part_materials[part];
        if (material && !luar_use_material(builder, material, &numbers[part])) return false;
        const luar_material_record *entry = &builder->tables->materials.items[numbers[part]];
        primitive->flags |= flags_from(entry);
        *emits |= (entry->flags & LUAR_EMITS) != 0;
    }
    instance->part_materials = numbers;
    instance->parts = shape->mesh->parts;
    return true;
}

static bool use_bvh(const luar_builder *builder, const luar_shape *shape, bool is_opaque,
                    luar_instance *instance) {
    if (!is_opaque && !prepare(shape, builder->effort, builder->error)) return false;
    const luar_mesh *mesh = is_opaque
                                ? luar_mesh_prepare_opaque(mesh_of(shape), builder->effort, builder->error)
                                : mesh_of(shape);
    if (!mesh) return false;
    luar_set_instance_bvh(instance, &mesh->bvh, mesh->corners, 9);
    instance->accel.needs_barycentrics = luar_mesh_has_attributes(mesh);
    return true;
}

static bool add(luar_builder *builder, const luar_face *given) {
    const luar_mesh_shape *shape = (const luar_mesh_shape *)given->surface.body.shape;
    luar_mesh *mesh = shape->mesh;
    luar_face face = *given;
    /* Finding out takes as long as a refit, so it is left until something would fill the mesh. */
    face.encloses &= builder->solid != LUAR_NONE && is_closed(&shape->shape);
    bool has_parts = shape->part_materials && !face.placement.painted;
    if (has_parts && !mesh->parts) {
        if (shape->part_materials[0]) face.placement.material = shape->part_materials[0];
        has_parts = false;
    }

    bool varied = has_parts || luar_mesh_has_attributes(mesh);
    if (!varied && !face.clip && mesh->triangle_count <= MAX_COPIED_TRIANGLES)
        return copy_triangles(builder, &face, mesh, face.surface.inverted);
    if (!luar_may_instance(builder)) return true;
    luar_primitive primitive;
    luar_instance *instance = luar_begin_instance(builder, &face, &face.surface.body.to_local,
                                                  box_center(mesh->bounds), &primitive);
    if (!instance) return false;
    if (varied) primitive.flags |= LUAR_VARIED;
    primitive.flags |= (mesh->tangents ? LUAR_HAS_TANGENTS : 0) | (mesh->second_uvs ? LUAR_HAS_UV2 : 0) |
                       (mesh->alphas ? LUAR_HAS_ALPHA : 0);
    bool emits = builder->tables->materials.items[primitive.material].flags & LUAR_EMITS;
    instance->has_uvs = mesh->uvs && (has_parts || primitive.mapping); /* or else no material reads them */
    return (!has_parts || use_part_materials(builder, &face, &primitive, instance, &emits)) &&
           use_bvh(builder, &shape->shape, !emits && !(primitive.flags & LUAR_CLEAR), instance) &&
           luar_end_primitive(builder, &primitive, face.bounds, emits);
}

static double measure(const luar_distance_leaf *leaf, luar_vec3 p) {
    return luar_mesh_distance(mesh_of(leaf->shape), p);
}

static bool add_distance(const luar_shape *shape, luar_distance_sink *sink) {
    (void)shape;
    return luar_add_body_distance(sink, measure, LUAR_SIZES(0));
}

const luar_shape_ops luar_mesh_ops = {
    .finish = finish,
    .faces = emit_faces,
    .is_closed = is_closed,
    .triangle_count = triangle_count,
    .box = box,
    .bounds = bounds,
    .bounds_cost = triangle_count,
    .prepare = prepare,
    .contains = contains,
    .has_flat_faces = has_flat_faces,
    .implicit = implicit,
    .add = add,
    .element = element,
    .distance = add_distance,
};
