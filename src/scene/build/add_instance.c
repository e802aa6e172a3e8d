/* Adds the shapes that have their own acceleration structure, as instances. */
#include "geometry/mesh/mesh.h"
#include "geometry/sphere_set.h"
#include "scene/build/builder.h"

enum { MAX_COPIED_TRIANGLES = 24 }; /* smaller meshes are cheaper to copy than to instance */

/* `to_local` maps to the shape's own coordinates, in which its BVH is measured from `center`. */
static luar_instance *begin_instance(luar_builder *builder, const luar_face *face,
                                     const luar_affine *to_local, luar_vec3 center,
                                     luar_primitive *primitive) {
    const luar_rounder *rounder = &builder->input->rounder;
    if (!luar_begin_primitive(builder, face, primitive)) return NULL;
    luar_instance *instance = luar_arena_allocate(rounder->arena, sizeof *instance);
    const luar_test *clip = face->clip ? luar_round_region(rounder, face->clip, face->bounds) : NULL;
    if (!instance || (face->clip && !clip)) {
        luar_out_of_memory(builder->error);
        return NULL;
    }
    luar_affine to_center = luar_affine_translation(vec3_scale(center, -1));
    luar_affine to_accel = luar_affine_multiply(&to_center, to_local);
    to_accel = luar_affine_from(&to_accel, rounder->origin);
    luar_affine from_accel = luar_affine_inverse(&to_accel);
    *instance =
        (luar_instance){.clip = clip, .sign = face->surface.inverted ? -1 : 1, .exact_to_local = *to_local};
    luar_round_affine(instance->to_local, &to_accel);
    luar_round_affine(instance->from_local, &from_accel);
    instance->reach = (float)vec3_magnitude(affine_column(&from_accel, 3));
    instance->only_shifts = true;
    for (int i = 0; i < 9; i++) instance->only_shifts &= to_accel.m[i / 3][i % 3] == (i / 3 == i % 3);
    primitive->instance = instance;
    primitive->flags |= LUAR_INSTANCE;
    return instance;
}

static bool copy_triangles(luar_builder *builder, const luar_face *face, const luar_mesh *mesh,
                           bool flipped) {
    const luar_rounder *rounder = &builder->input->rounder;
    const luar_affine *to_world = &face->placement.to_world;
    flipped ^= luar_affine_determinant(to_world) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        luar_triangle *triangle = luar_arena_allocate(rounder->arena, sizeof *triangle);
        if (!triangle) return luar_out_of_memory(builder->error);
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
    return true;
}

static bool use_bvh(const luar_builder *builder, luar_mesh *given, bool is_opaque, luar_instance *instance) {
    if (!is_opaque && !luar_mesh_prepare(given, builder->effort, builder->error)) return false;
    const luar_mesh *mesh =
        is_opaque ? luar_mesh_prepare_opaque(given, builder->effort, builder->error) : given;
    if (!mesh) return false;
    instance->mesh = mesh;
    instance->accel =
        (luar_accel){LUAR_ACCEL_TRIANGLES, mesh->bvh.nodes, mesh->bvh.item_count, .leaves = mesh->corners,
                     .needs_barycentrics = mesh->normals || mesh->uvs || mesh->colors};
    return true;
}

static bool add_mesh(luar_builder *builder, const luar_face *given) {
    const luar_mesh_shape *shape = (const luar_mesh_shape *)given->surface.body.shape;
    luar_mesh *mesh = shape->mesh;
    luar_face face = *given;
    bool has_parts = shape->part_materials && !face.placement.painted;
    if (has_parts && !mesh->parts) {
        if (shape->part_materials[0]) face.placement.material = shape->part_materials[0];
        has_parts = false;
    }

    bool varied = has_parts || mesh->normals || mesh->uvs || mesh->colors;
    if (!varied && !face.clip && mesh->triangle_count <= MAX_COPIED_TRIANGLES)
        return copy_triangles(builder, &face, mesh, face.surface.inverted);
    builder->input->rejected |= builder->input->is_group;
    if (builder->input->rejected) return true;
    luar_primitive primitive;
    luar_instance *instance =
        begin_instance(builder, &face, &face.surface.body.to_local, box_center(mesh->bounds), &primitive);
    if (!instance) return false;
    if (varied) primitive.flags |= LUAR_VARIED;
    bool emits = builder->tables->materials.items[primitive.material].flags & LUAR_EMITS;
    return (!has_parts || use_part_materials(builder, &face, &primitive, instance, &emits)) &&
           use_bvh(builder, mesh, !emits && !(primitive.flags & LUAR_CLEAR), instance) &&
           luar_end_primitive(builder, &primitive, face.bounds, emits);
}

/* A copy that shares the sphere set's spheres, with a BVH of its own that is measured from `origin`. */
static const luar_sphere_set *anchored_copy(luar_builder *builder, const luar_sphere_set *sphere_set,
                                            luar_vec3 origin) {
    luar_layer *layer = builder->layer;
    luar_sphere_set *copy = luar_arena_allocate(&layer->arena, sizeof *copy);
    if (!copy || !LUAR_RESERVE(layer->node_blocks, 3)) {
        luar_out_of_memory(builder->error);
        return NULL;
    }
    *copy = (luar_sphere_set){
        sphere_set->count,     sphere_set->spheres, sphere_set->colors, sphere_set->bounds, origin,
        .omits_anchored = true};
    bool ok = luar_sphere_set_prepare(copy, builder->effort, builder->error);
    void *blocks[] = {copy->bvh.nodes, copy->bvh.order, copy->leaves};
    for (int i = 0; i < 3; i++) layer->node_blocks.items[layer->node_blocks.count++] = blocks[i];
    return ok ? copy : NULL;
}

/* The spheres that the BVH omits are tried by every ray. */
static bool list_anchored(luar_builder *builder, const luar_sphere_set *sphere_set, luar_accel *accel) {
    size_t count = 0;
    for (size_t i = 0; i < sphere_set->count; i++) count += sphere_set->leaves[i][3] == 0;
    int32_t *items = luar_arena_allocate(&builder->layer->arena, count * sizeof *items);
    if (!items) return luar_out_of_memory(builder->error);
    for (size_t i = 0; i < sphere_set->count; i++)
        if (sphere_set->leaves[i][3] == 0) items[accel->unbounded_count++] = (int32_t)i;
    accel->unbounded = items;
    return true;
}

static bool add_sphere_set(luar_builder *builder, const luar_face *face) {
    luar_sphere_set *sphere_set = ((const luar_sphere_set_shape *)face->surface.body.shape)->sphere_set;
    if (!luar_sphere_set_prepare(sphere_set, builder->effort, builder->error)) return false;
    const luar_affine *to_local = &face->surface.body.to_local;
    luar_vec3 origin = affine_point(to_local, builder->input->rounder.origin);
    const luar_sphere_set *traced = luar_sphere_set_needs_anchor(sphere_set, origin)
                                        ? anchored_copy(builder, sphere_set, origin)
                                        : sphere_set;
    luar_primitive primitive;
    luar_instance *instance =
        traced ? begin_instance(builder, face, to_local, traced->center, &primitive) : NULL;
    if (!instance) return false;
    instance->sphere_set = traced;
    instance->accel =
        (luar_accel){LUAR_ACCEL_SPHERES, traced->bvh.nodes, sphere_set->count, .leaves = traced->leaves[0]};
    if (traced->omits_anchored && !list_anchored(builder, traced, &instance->accel)) return false;
    if (face->is_operand || primitive.solid != LUAR_NONE) {
        if (!luar_sphere_set_find_overlaps(sphere_set, builder->error)) return false;
        if (sphere_set->has_overlaps) instance->accel.merged = sphere_set;
    }
    if (sphere_set->colors) primitive.flags |= LUAR_VARIED;
    return luar_end_primitive(builder, &primitive, face->bounds, false);
}

static bool add_field(luar_builder *builder, const luar_face *face) {
    const luar_sdf *field = (const luar_sdf *)face->surface.body.shape;
    luar_primitive primitive;
    luar_instance *instance =
        begin_instance(builder, face, &face->surface.body.to_local, vec3_all(0), &primitive);
    if (!instance) return false;
    instance->accel = (luar_accel){LUAR_ACCEL_SDF, .field = field};
    return luar_use_field(builder, field->distance) && luar_use_field(builder, field->gradient) &&
           luar_end_primitive(builder, &primitive, face->bounds, false);
}

static bool use_water(luar_builder *builder, const luar_shape *shape, int32_t face) {
    luar_water_use use = {(const luar_water_shape *)shape, builder->object, face};
    builder->input->rejected |= builder->input->is_group;
    return LUAR_PUSH(builder->tables->waters, use) || luar_out_of_memory(builder->error);
}

static bool add_water(luar_builder *builder, const luar_face *face) {
    const luar_shape *shape = face->surface.body.shape;
    luar_primitive primitive;
    luar_instance *instance =
        begin_instance(builder, face, &face->surface.body.to_local, vec3_all(0), &primitive);
    if (!instance) return false;
    const luar_water_shape *pool = (const luar_water_shape *)shape;
    instance->accel = (luar_accel){pool->fluid ? LUAR_ACCEL_FLUID : LUAR_ACCEL_WATER, .water = pool->water,
                                   .fluid = pool->fluid};
    return use_water(builder, shape, (int32_t)builder->tables->primitives.count) &&
           luar_end_primitive(builder, &primitive, face->bounds, false);
}

static bool use_body(luar_builder *builder, const luar_shape *shape) {
    if (shape->kind == LUAR_SHAPE_WATER) return use_water(builder, shape, LUAR_NONE);
    if (shape->kind == LUAR_SHAPE_MESH)
        return luar_mesh_prepare(((const luar_mesh_shape *)shape)->mesh, builder->effort, builder->error);
    if (shape->kind == LUAR_SHAPE_SPHERE_SET)
        return luar_sphere_set_prepare(((const luar_sphere_set_shape *)shape)->sphere_set, builder->effort,
                                       builder->error);
    return shape->kind != LUAR_SHAPE_SDF || luar_use_field(builder, ((const luar_sdf *)shape)->distance);
}

bool luar_use_region(luar_builder *builder, const luar_term *region) {
    for (uint32_t i = 0; region && i < region->size; i++)
        if (region[i].kind == LUAR_TERM_BODY && !use_body(builder, region[i].body.shape)) return false;
    return true;
}

bool luar_add_body(luar_builder *builder, const luar_face *face) {
    luar_shape_kind kind = face->surface.body.shape->kind;
    if (kind == LUAR_SHAPE_MESH) return add_mesh(builder, face);
    builder->input->rejected |= builder->input->is_group;
    if (builder->input->rejected) return true;
    if (kind == LUAR_SHAPE_WATER) return add_water(builder, face);
    return kind == LUAR_SHAPE_SPHERE_SET ? add_sphere_set(builder, face) : add_field(builder, face);
}

bool luar_add_group_instance(luar_builder *builder, const luar_shared_shape *group,
                             const luar_placement *placement) {
    luar_face face = {.bounds = luar_affine_box(&placement->to_world, group->bounds),
                      .placement = *placement};
    luar_affine to_local = luar_affine_inverse(&placement->to_world);
    luar_primitive primitive;
    luar_instance *instance =
        begin_instance(builder, &face, &to_local, box_center(group->bounds), &primitive);
    if (!instance) return false;
    instance->accel = group->accel;
    instance->painted = placement->painted;
    instance->scale = (float)cbrt(fabs(luar_affine_determinant(&placement->to_world)));
    primitive.flags |= LUAR_VARIED | group->caustic_flag;
    for (size_t i = 0; i < group->use_count; i++)
        if (!luar_use_program(builder, builder->tables->uses.items[group->first_use + i].program))
            return false;
    return luar_end_primitive(builder, &primitive, face.bounds, false);
}
