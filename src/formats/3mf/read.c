/* Reads the root part of a package, and then each part that a component names. */
#include "formats/3mf/reader.h"

enum { BUILD = 0, ROOT_PART = 0, MAX_PARTS = 10000, MAX_TEXTURE_BYTES = 1 << 30 };

static uint32_t part_named(reader *in, const char *path) {
    uint32_t number = 0;
    path += *path == '/';
    if (!luar_key_set_add(&in->parts, path, strlen(path) + 1, &number)) luar_text_out_of_memory(in->text);
    if (number >= MAX_PARTS) luar_text_fail(in->text, "it has more than %d parts", MAX_PARTS);
    return number;
}

static bool find_root(void *context, const char *name, const char **attributes) {
    reader *in = context;
    const char *type = xml_attribute(attributes, "Type"), *target = xml_attribute(attributes, "Target");
    const char *kind = type ? strrchr(type, '/') : NULL;
    if (strcmp(name, "Relationship") == 0 && target && kind && strcmp(kind, "/3dmodel") == 0 &&
        in->parts.ends.count == 0)
        part_named(in, target);
    return true;
}

static bool read_unit(reader *in, const char **attributes) {
    static const char *const names[] = {"micron", "millimeter", "centimeter", "inch", "foot", "meter", NULL};
    static const double millimetres[] = {0.001, 1, 10, 25.4, 304.8, 1000, 0};
    const char *unit = xml_attribute(attributes, "unit");
    if (!unit) return true;
    in->unit = millimetres[word_index((luar_word){unit, strlen(unit)}, names)];
    return in->unit > 0 || luar_text_fail(in->text, "'%.40s' is not a unit of 3MF", unit);
}

/* The file's matrices multiply row vectors. */
static bool place_in(reader *in, const char **attributes, uint32_t parent) {
    const char *path = xml_attribute(attributes, "path"), *numbers = xml_attribute(attributes, "transform");
    uint32_t part = path ? part_named(in, path) : in->part;
    luar_3mf_placement added = {parent,
                                luar_3mf_resource(in, part, luar_3mf_number(in, attributes, "objectid", NAN)),
                                affine_identity()};
    for (int i = 0; numbers && i < 12; i++)
        added.transform.m[i % 3][i / 3] =
            luar_3mf_next_number(in, "transform", &numbers) * (i < 9 ? 1 : in->unit);
    in->resources.items[added.object].is_placed = true;
    return LUAR_PUSH(in->model->placements, added) || luar_text_out_of_memory(in->text);
}

static bool read_component(reader *in, const char **attributes) {
    return place_in(in, attributes, in->object.number);
}
static bool read_item(reader *in, const char **attributes) {
    return in->part == ROOT_PART && place_in(in, attributes, BUILD);
}

static bool start_element(void *context, const char *name, const char **attributes) {
    static const struct {
        const char *name;
        element_reader *read; /* NULL for one that only holds others */
    } elements[] = {
        {"triangle", luar_3mf_triangle},
        {"vertex", luar_3mf_vertex},
        {"color", luar_3mf_color},
        {"base", luar_3mf_color},
        {"tex2coord", luar_3mf_uv},
        {"multi", luar_3mf_layered_property},
        {"object", luar_3mf_object},
        {"component", read_component},
        {"item", read_item},
        {"model", read_unit},
        {"basematerials", luar_3mf_group},
        {"colorgroup", luar_3mf_group},
        {"texture2d", luar_3mf_texture_file},
        {"texture2dgroup", luar_3mf_texture_group},
        {"multiproperties", luar_3mf_layered_group},
        {"resources", NULL},
        {"mesh", NULL},
        {"vertices", NULL},
        {"triangles", NULL},
        {"components", NULL},
        {"build", NULL},
        {"metadata", NULL},
        {"metadatagroup", NULL},
    };
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (strcmp(name, elements[i].name) == 0)
            return !elements[i].read || elements[i].read(context, attributes);
    leave_out(context, "the element ", name);
    return false;
}

static void end_element(void *context, const char *name) {
    if (strcmp(name, "mesh") == 0) luar_3mf_end_mesh(context);
}

static bool read_part(reader *in) {
    size_t length = 0;
    char name[256]; /* the set may move as it grows */
    (void)snprintf(name, sizeof name, "%s", luar_key_set_get(&in->parts, in->part, &length));
    in->unit = 1;
    return luar_package_parse(in->package, name, (luar_xml_handler){start_element, end_element, in});
}

static bool check_placed(reader *in) {
    for (size_t i = 1; i < in->resources.count; i++) {
        if (!in->resources.items[i].is_placed || in->resources.items[i].kind == OBJECT) continue;
        size_t length = 0;
        double key[2];
        memcpy(key, luar_key_set_get(&in->ids, i - 1, &length), sizeof key);
        return luar_text_fail(in->text, "there is no object %g in %s", key[1],
                              luar_key_set_get(&in->parts, (size_t)key[0], &length));
    }
    return true;
}

static bool read_package(reader *in) {
    if (!LUAR_PUSH(in->resources, (resource){0})) return luar_text_out_of_memory(in->text); /* NO_RESOURCE */
    if (!luar_package_parse(in->package, "_rels/.rels", (luar_xml_handler){find_root, NULL, in}))
        return false;
    if (in->parts.ends.count == 0) return luar_text_fail(in->text, "its _rels/.rels names no 3D model");
    for (in->part = ROOT_PART; in->part < in->parts.ends.count; in->part++)
        if (!read_part(in)) return false;
    size_t bytes = 0;
    for (size_t i = 0; i < in->model->textures.count && !in->text->failed; i++) {
        luar_3mf_texture *texture = &in->model->textures.items[i];
        texture->bytes = luar_package_read(in->package, texture->name, &texture->size);
        if ((bytes += texture->size) > MAX_TEXTURE_BYTES)
            luar_text_fail(in->text, "its textures are over %d MB", MAX_TEXTURE_BYTES >> 20);
    }
    return !in->text->failed && check_placed(in);
}

bool luar_3mf_read(luar_3mf *model, luar_text *text) {
    reader in = {model, text, .package = luar_package_open(text)};
    if (!in.package) return false;
    bool ok = read_package(&in);
    luar_package_close(in.package);
    luar_builder_free(&in.object.builder);
    luar_key_set_free(&in.parts);
    luar_key_set_free(&in.ids);
    luar_free(in.resources.items);
    luar_free(in.properties.items);
    luar_free(in.layers.items);
    return ok;
}

void luar_3mf_free(luar_3mf *model) {
    for (size_t i = 0; i < model->meshes.count; i++) luar_mesh_free(&model->meshes.items[i].mesh);
    for (size_t i = 0; i < model->textures.count; i++) luar_free(model->textures.items[i].bytes);
    luar_free(model->meshes.items);
    luar_free(model->placements.items);
    luar_free(model->textures.items);
    *model = (luar_3mf){0};
}
