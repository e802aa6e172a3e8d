#include "formats/models/nff_builder.h"

enum { MAX_SEPARATE_SPHERES = 1 << 14 };
#define UNNUMBERED UINT32_MAX

void luar_nff_set_fill(luar_nff_builder *in, luar_nff_fill fill) {
    in->current = fill;
    in->fill_number = in->shading_number = UNNUMBERED;
}

static bool number_fill(luar_nff_builder *in) {
    return in->fill_number != UNNUMBERED ||
           luar_key_set_add(&in->fills, &in->current, sizeof in->current, &in->fill_number) ||
           luar_text_out_of_memory(in->text);
}

static luar_material material_of(const luar_nff_fill *from) {
    luar_material material = luar_material_defaults();
    material.lobes |= 1 << LUAR_LOBE_REFLECTION | 1 << LUAR_LOBE_DIELECTRIC | 1 << LUAR_LOBE_PHONG;
    material.has_constant_fresnel = true;
    material.takes_shape_colors = false;
    memcpy(&material.values[LUAR_COLOR], from->color, sizeof from->color);
    material.values[LUAR_SPECULAR] = from->shading.specular;
    material.values[LUAR_SHININESS] = from->shading.shine;
    material.values[LUAR_TRANSMISSION] = from->shading.transmission;
    material.values[LUAR_IOR] = from->shading.ior;
    return material;
}

static bool finish_shape(luar_text *text, luar_shape *shape) {
    luar_error error;
    return luar_shape_finish(shape, &error) || luar_text_fail(text, "%s", error.message);
}

static bool add_primitive(luar_nff_builder *in, luar_nff_primitive primitive) {
    if (!finish_shape(in->text, &primitive.shape) || !number_fill(in)) return false;
    primitive.material = in->fill_number;
    return LUAR_PUSH(in->nff->primitives, primitive) || luar_text_out_of_memory(in->text);
}

static bool add_to_batch(luar_nff_batch *batch, luar_sphere_data sphere_data, const float color[3]) {
    if (!LUAR_PUSH(batch->spheres, sphere_data) || !LUAR_RESERVE(batch->colors, 3)) return false;
    memcpy(batch->colors.items + batch->colors.count, color, sizeof(float[3]));
    batch->colors.count += 3;
    return true;
}

/* Counts a sphere of the current shading, and starts its batch when there have been too many. */
static bool count_sphere(luar_nff_builder *in) {
    luar_nff *nff = in->nff;
    if (in->shading_number == UNNUMBERED &&
        !luar_key_set_add(&in->shadings, &in->current.shading, sizeof in->current.shading,
                          &in->shading_number))
        return false;
    if (in->shading_number == nff->batches.count &&
        !(LUAR_PUSH(nff->batches, NULL) && LUAR_PUSH(in->sphere_counts, 0)))
        return false;
    if (in->sphere_counts.items[in->shading_number]++ != MAX_SEPARATE_SPHERES) return true;
    luar_nff_batch *batch = nff->batches.items[in->shading_number] = luar_allocate_zeroed(1, sizeof *batch);
    if (!batch) return false;
    batch->material = material_of(&in->current);
    batch->material.takes_shape_colors = true;
    return true;
}

bool luar_nff_add_sphere(luar_nff_builder *in, luar_sphere_data sphere_data) {
    if (!count_sphere(in)) return luar_text_out_of_memory(in->text);
    luar_nff_batch *batch = in->nff->batches.items[in->shading_number];
    if (batch)
        return add_to_batch(batch, sphere_data, in->current.color) || luar_text_out_of_memory(in->text);
    luar_sphere sphere = {{.kind = LUAR_SHAPE_SPHERE}, sphere_data.center, sphere_data.radius};
    return add_primitive(in, (luar_nff_primitive){.sphere = sphere, .batch = in->shading_number});
}

bool luar_nff_add_cone(luar_nff_builder *in, luar_cone cone) {
    return add_primitive(in, (luar_nff_primitive){.cone = cone});
}

bool luar_nff_end_polygon(luar_nff_builder *in) {
    return number_fill(in) && luar_builder_end_polygon(&in->polygons, in->text, in->fill_number);
}

static bool make_materials(luar_nff *nff, const luar_nff_fill *fills, size_t count) {
    nff->materials = luar_allocate(count, sizeof *nff->materials);
    nff->part_materials = luar_allocate(count, sizeof(const luar_material *));
    if (!nff->materials || !nff->part_materials) return false;
    for (size_t i = 0; i < count; i++) {
        nff->materials[i] = material_of(&fills[i]);
        nff->part_materials[i] = &nff->materials[i];
    }
    return true;
}

/* Spheres that came before their batch was made join it now. */
static bool list_primitive(luar_nff *nff, luar_nff_primitive *primitive) {
    primitive->shape.material = &nff->materials[primitive->material];
    luar_nff_batch *batch =
        primitive->shape.kind == LUAR_SHAPE_SPHERE ? nff->batches.items[primitive->batch] : NULL;
    if (!batch) return LUAR_PUSH(nff->shapes, &primitive->shape);
    luar_sphere_data sphere_data = {primitive->sphere.center, primitive->sphere.radius};
    return add_to_batch(batch, sphere_data, &primitive->shape.material->values[LUAR_COLOR]);
}

static bool list_shape(luar_nff_builder *in, luar_shape *shape) {
    return finish_shape(in->text, shape) &&
           (LUAR_PUSH(in->nff->shapes, shape) || luar_text_out_of_memory(in->text));
}

static bool list_batch(luar_nff_builder *in, luar_nff_batch *batch) {
    batch->sphere_set = (luar_sphere_set){.count = batch->spheres.count,
                                          .spheres = batch->spheres.items,
                                          .colors = (float(*)[3])batch->colors.items};
    batch->spheres.items = NULL, batch->colors.items = NULL;
    batch->shape = (luar_sphere_set_shape){{.kind = LUAR_SHAPE_SPHERE_SET, .material = &batch->material},
                                           &batch->sphere_set};
    luar_error error;
    if (!luar_sphere_set_finish(&batch->sphere_set, &error))
        return luar_text_fail(in->text, "%s", error.message);
    return list_shape(in, &batch->shape.shape);
}

bool luar_nff_assemble(luar_nff_builder *in) {
    luar_nff *nff = in->nff;
    size_t fill_count = in->fills.ends.count;
    bool ok = make_materials(nff, (const luar_nff_fill *)in->fills.bytes.items, fill_count);
    for (size_t i = 0; ok && i < nff->primitives.count; i++)
        ok = list_primitive(nff, &nff->primitives.items[i]);
    if (!ok) return luar_text_out_of_memory(in->text);
    for (size_t i = 0; i < nff->batches.count; i++)
        if (nff->batches.items[i] && !list_batch(in, nff->batches.items[i])) return false;

    if (in->polygons.corners.count == 0) return true;
    nff->mesh_shape = (luar_mesh_shape){
        .shape.kind = LUAR_SHAPE_MESH, .mesh = &nff->mesh, .part_materials = nff->part_materials};
    return luar_builder_finish(&in->polygons, in->text, (uint32_t)fill_count, &nff->mesh) &&
           list_shape(in, &nff->mesh_shape.shape);
}

void luar_nff_builder_free(luar_nff_builder *in) {
    luar_builder_free(&in->polygons);
    luar_key_set_free(&in->fills);
    luar_key_set_free(&in->shadings);
    luar_free(in->sphere_counts.items);
}

void luar_nff_free(luar_nff *nff) {
    for (size_t i = 0; i < nff->batches.count; i++) {
        luar_nff_batch *batch = nff->batches.items[i];
        if (!batch) continue;
        luar_free(batch->spheres.items);
        luar_free(batch->colors.items);
        luar_sphere_set_free(&batch->sphere_set);
        luar_free(batch);
    }
    luar_free((const void *)nff->batches.items);
    luar_free(nff->lights.items);
    luar_free((const void *)nff->shapes.items);
    luar_free(nff->materials);
    luar_free((const void *)nff->part_materials);
    luar_free(nff->primitives.items);
    luar_mesh_free(&nff->mesh);
    *nff = (luar_nff){0};
}
