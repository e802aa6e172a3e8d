/* An object's mesh. Its properties become the colours and uvs of its vertices. */
#include "formats/3mf/reader.h"

static uint32_t group_named(reader *in, const char **attributes, uint32_t otherwise) {
    double id = luar_3mf_number(in, attributes, "pid", -1);
    return id < 0 ? otherwise : luar_3mf_resource(in, in->part, id);
}

static void begin_mesh(object *current) {
    luar_builder_free(&current->builder);
    current->builder = (luar_mesh_builder){.colors.fallback = PLAIN_GREY};
    current->vertex_count = current->last_texture = 0;
}

/* Slicers give the type "other" to what is not printed, such as modifiers. */
bool luar_3mf_object(reader *in, const char **attributes) {
    object *current = &in->object;
    begin_mesh(current);
    current->number = luar_3mf_define(in, attributes, OBJECT);
    current->group = group_named(in, attributes, NO_RESOURCE);
    current->index = luar_3mf_number(in, attributes, "pindex", 0);
    const char *type = xml_attribute(attributes, "type");
    return !(type && strcmp(type, "other") == 0 && leave_out(in, "objects that are not for printing", ""));
}

static bool add_vertex(reader *in, luar_vec3 position, const property *look) {
    luar_mesh_builder *builder = &in->object.builder;
    size_t vertex = builder->positions.count;
    return luar_builder_add_vertex(builder, in->text, position) &&
           (!look || (luar_builder_set(&builder->colors, in->text, vertex, look->color, 3) &&
                      (!look->texture || luar_builder_set(&builder->uvs, in->text, vertex, look->uv, 2))));
}

bool luar_3mf_vertex(reader *in, const char **attributes) {
    static const char *const names[] = {"x", "y", "z"};
    object *current = &in->object;
    luar_vec3 position;
    for (int axis = 0; axis < 3; axis++)
        position.axis[axis] = in->unit * luar_3mf_number(in, attributes, names[axis], NAN);
    if (current->vertex_count++ < current->builder.positions.count)
        return luar_text_fail(in->text, "a vertex comes after the triangles");
    return add_vertex(in, position, luar_3mf_property(in, current->group, current->index));
}

/* A corner with a property other than the object's needs a vertex of its own. */
static bool add_corner(reader *in, double index, const property *look, const property *usual) {
    object *current = &in->object;
    if (!(index >= 0 && index < (double)current->vertex_count) || index != (uint32_t)index)
        return luar_text_fail(in->text, "there is no vertex %.15g: they count from 0, and there are %zu",
                              index, current->vertex_count);
    if (look == usual) return luar_builder_add_corner(&current->builder, in->text, (uint32_t)index);
    return add_vertex(in, current->builder.positions.items[(uint32_t)index], look) &&
           luar_builder_add_corner(&current->builder, in->text,
                                   (uint32_t)current->builder.positions.count - 1);
}

bool luar_3mf_triangle(reader *in, const char **attributes) {
    static const char *const vertices[] = {"v1", "v2", "v3"}, *const properties[] = {"p1", "p2", "p3"};
    object *current = &in->object;
    if (xml_attribute(attributes, "paint_color") || xml_attribute(attributes, "mmu_segmentation"))
        leave_out(in, "a slicer's painted colours", "");
    const property *usual = luar_3mf_property(in, current->group, current->index), *look = NULL;
    double first = luar_3mf_number(in, attributes, "p1", -1);
    uint32_t group = group_named(in, attributes, current->group);
    for (int i = 0; i < 3; i++) {
        look = first < 0
                   ? usual
                   : luar_3mf_property(in, group, luar_3mf_number(in, attributes, properties[i], first));
        if (!add_corner(in, luar_3mf_number(in, attributes, vertices[i], NAN), look, usual)) return false;
    }
    uint32_t texture = look ? look->texture : 0;
    if (texture > current->last_texture) current->last_texture = texture;
    return luar_builder_end_polygon(&current->builder, in->text, texture);
}

void luar_3mf_end_mesh(reader *in) {
    object *current = &in->object;
    luar_3mf *model = in->model;
    if (current->builder.corners.count > 0) {
        if (!LUAR_PUSH(model->meshes, (luar_3mf_mesh){.object = current->number}))
            luar_text_out_of_memory(in->text);
        else
            luar_builder_finish(&current->builder, in->text, current->last_texture + 1,
                                &model->meshes.items[model->meshes.count - 1].mesh);
    }
    begin_mesh(current);
}
