#include "formats/models/nff_builder.h"

enum { LARGEST_CROWD_OUTSIDE_A_CLOUD = 1 << 14 };
#define UNNUMBERED UINT32_MAX

void luar_nff_set_fill(luar_nff_builder *in, luar_nff_fill fill) {
    in->current = fill;
    in->fill_number = in->finish_number = UNNUMBERED;
}

static bool number_fill(luar_nff_builder *in) {
    return in->fill_number != UNNUMBERED ||
           luar_key_set_add(&in->fills, &in->current, sizeof in->current, &in->fill_number) ||
           luar_text_out_of_memory(in->text);
}

static luar_material material_of(const luar_nff_fill *from) {
    luar_material material = luar_material_defaults(LUAR_PHONG);
    material.takes_shape_colors = false;
    memcpy(&material.values[LUAR_COLOR], from->color, sizeof from->color);
    material.values[LUAR_SPECULAR] = from->finish.specular;
    material.values[LUAR_SHININESS] = from->finish.shine;
    material.values[LUAR_TRANSMISSION] = from->finish.transmission;
    material.values[LUAR_IOR] = from->finish.ior;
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

static bool join_crowd(luar_nff_crowd *crowd, luar_ball ball, const float color[3]) {
    if (!LUAR_PUSH(crowd->balls, ball) || !LUAR_RESERVE(crowd->colors, 3)) return false;
    memcpy(crowd->colors.items + crowd->colors.count, color, sizeof(float[3]));
    crowd->colors.count += 3;
    return true;
}

/* Counts a sphere of the current finish, and makes its crowd when there have been too many. */
static bool count_sphere(luar_nff_builder *in) {
    luar_nff *nff = in->nff;
    if (in->finish_number == UNNUMBERED &&
        !luar_key_set_add(&in->finishes, &in->current.finish, sizeof in->current.finish, &in->finish_number))
        return false;
    if (in->finish_number == nff->crowds.count &&
        !(LUAR_PUSH(nff->crowds, NULL) && LUAR_PUSH(in->populations, 0)))
        return false;
    if (in->populations.items[in->finish_number]++ != LARGEST_CROWD_OUTSIDE_A_CLOUD) return true;
    luar_nff_crowd *crowd = nff->crowds.items[in->finish_number] = luar_allocate_zeroed(1, sizeof *crowd);
    if (!crowd) return false;
    crowd->material = material_of(&in->current);
    crowd->material.takes_shape_colors = true;
    return true;
}

bool luar_nff_add_sphere(luar_nff_builder *in, luar_ball ball) {
    if (!count_sphere(in)) return luar_text_out_of_memory(in->text);
    luar_nff_crowd *crowd = in->nff->crowds.items[in->finish_number];
    if (crowd) return join_crowd(crowd, ball, in->current.color) || luar_text_out_of_memory(in->text);
    luar_sphere sphere = {{.kind = LUAR_SHAPE_SPHERE}, ball.center, ball.radius};
    return add_primitive(in, (luar_nff_primitive){.sphere = sphere, .crowd = in->finish_number});
}

bool luar_nff_add_cone(luar_nff_builder *in, luar_cone cone) {
    return add_primitive(in, (luar_nff_primitive){.cone = cone});
}

bool luar_nff_end_polygon(luar_nff_builder *in) {
    return number_fill(in) && luar_draft_end_polygon(&in->polygons, in->text, in->fill_number);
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

/* Spheres that came before their crowd was made join it now. */
static bool list_primitive(luar_nff *nff, luar_nff_primitive *primitive) {
    primitive->shape.material = &nff->materials[primitive->material];
    luar_nff_crowd *crowd =
        primitive->shape.kind == LUAR_SHAPE_SPHERE ? nff->crowds.items[primitive->crowd] : NULL;
    if (!crowd) return LUAR_PUSH(nff->shapes, &primitive->shape);
    luar_ball ball = {primitive->sphere.center, primitive->sphere.radius};
    return join_crowd(crowd, ball, &primitive->shape.material->values[LUAR_COLOR]);
}

static bool list_shape(luar_nff_builder *in, luar_shape *shape) {
    return finish_shape(in->text, shape) &&
           (LUAR_PUSH(in->nff->shapes, shape) || luar_text_out_of_memory(in->text));
}

static bool list_crowd(luar_nff_builder *in, luar_nff_crowd *crowd) {
    crowd->cloud = (luar_cloud){
        .count = crowd->balls.count, .balls = crowd->balls.items, .colors = (float(*)[3])crowd->colors.items};
    crowd->balls.items = NULL, crowd->colors.items = NULL;
    crowd->shape =
        (luar_cloud_shape){{.kind = LUAR_SHAPE_CLOUD, .material = &crowd->material}, &crowd->cloud};
    luar_error error;
    if (!luar_cloud_finish(&crowd->cloud, &error)) return luar_text_fail(in->text, "%s", error.message);
    return list_shape(in, &crowd->shape.shape);
}

bool luar_nff_assemble(luar_nff_builder *in) {
    luar_nff *nff = in->nff;
    size_t fill_count = in->fills.ends.count;
    bool ok = make_materials(nff, (const luar_nff_fill *)in->fills.bytes.items, fill_count);
    for (size_t i = 0; ok && i < nff->primitives.count; i++)
        ok = list_primitive(nff, &nff->primitives.items[i]);
    if (!ok) return luar_text_out_of_memory(in->text);
    for (size_t i = 0; i < nff->crowds.count; i++)
        if (nff->crowds.items[i] && !list_crowd(in, nff->crowds.items[i])) return false;

    if (in->polygons.corners.count == 0) return true;
    nff->mesh_shape = (luar_mesh_shape){{.kind = LUAR_SHAPE_MESH}, &nff->mesh, nff->part_materials};
    return luar_draft_finish(&in->polygons, in->text, (uint32_t)fill_count, &nff->mesh) &&
           list_shape(in, &nff->mesh_shape.shape);
}

void luar_nff_builder_free(luar_nff_builder *in) {
    luar_draft_free(&in->polygons);
    luar_key_set_free(&in->fills);
    luar_key_set_free(&in->finishes);
    luar_free(in->populations.items);
}

void luar_nff_free(luar_nff *nff) {
    for (size_t i = 0; i < nff->crowds.count; i++) {
        luar_nff_crowd *crowd = nff->crowds.items[i];
        if (!crowd) continue;
        luar_free(crowd->balls.items);
        luar_free(crowd->colors.items);
        luar_cloud_free(&crowd->cloud);
        luar_free(crowd);
    }
    luar_free((const void *)nff->crowds.items);
    luar_free(nff->lights.items);
    luar_free((const void *)nff->shapes.items);
    luar_free(nff->materials);
    luar_free((const void *)nff->part_materials);
    luar_free(nff->primitives.items);
    luar_mesh_free(&nff->mesh);
    *nff = (luar_nff){0};
}
