/* Ids, numbers, and the resources that colour a mesh. */
#include "formats/3mf/reader.h"
#include "formats/color_text.h"
#include "formats/srgb.h"

static const char BLANKS[] = " \t\r\n";

double luar_3mf_next_number(reader *in, const char *name, const char **at) {
    const char *start = *at += strspn(*at, BLANKS);
    double number = 0;
    if (luar_parse_number(at, &number) && fabs(number) <= LUAR_MAX_COORDINATE && strchr(BLANKS, **at))
        return number;
    luar_text_fail(in->text, "expected a number in %s, but found '%.40s'", name, start);
    return 0;
}

double luar_3mf_number(reader *in, const char **attributes, const char *name, double otherwise) {
    const char *value = xml_attribute(attributes, name);
    if (value) return luar_3mf_next_number(in, name, &value);
    if (!isnan(otherwise)) return otherwise;
    luar_text_fail(in->text, "the attribute %s is missing", name);
    return 0;
}

uint32_t luar_3mf_resource(reader *in, uint32_t part, double id) {
    double key[] = {part, id};
    uint32_t number = 0;
    if (luar_key_set_add(&in->ids, key, sizeof key, &number) &&
        (number + 1 < in->resources.count || LUAR_PUSH(in->resources, (resource){0})))
        return number + 1;
    luar_text_out_of_memory(in->text);
    return NO_RESOURCE;
}

uint32_t luar_3mf_define(reader *in, const char **attributes, resource_kind kind) {
    double id = luar_3mf_number(in, attributes, "id", NAN);
    uint32_t number = luar_3mf_resource(in, in->part, id);
    resource *defined = &in->resources.items[number];
    if (defined->kind != UNDEFINED) luar_text_fail(in->text, "two resources have the id %g", id);
    *defined = (resource){kind, defined->is_placed, .first = in->properties.count};
    return number;
}

const property *luar_3mf_property(reader *in, uint32_t group, double index) {
    const resource *found = &in->resources.items[group];
    if (group == NO_RESOURCE) return NULL;
    if (found->kind != PROPERTIES) return leave_out(in, "properties of other kinds", ""), NULL;
    if (index >= 0 && index < (double)found->count)
        return &in->properties.items[found->first + (size_t)index];
    luar_text_fail(in->text, "there is no property %g: they count from 0, and the group has %zu", index,
                   found->count);
    return NULL;
}

/* A group's properties lie together, so none may come after another group has begun. */
static bool add_property(reader *in, property added) {
    if (in->group == NO_RESOURCE) return luar_text_fail(in->text, "a property is outside any group");
    if (!LUAR_PUSH(in->properties, added)) return luar_text_out_of_memory(in->text);
    in->resources.items[in->group].count++;
    return true;
}

bool luar_3mf_group(reader *in, const char **attributes) {
    in->group = luar_3mf_define(in, attributes, PROPERTIES);
    in->texture = 0, in->layers.count = 0;
    return true;
}

/* Alpha only blends layers of properties, and a printed thing is opaque. */
bool luar_3mf_color(reader *in, const char **attributes) {
    const char *written = xml_attribute(attributes, "displaycolor");
    if (!written) written = xml_attribute(attributes, "color");
    size_t length = written ? strlen(written) : 0;
    double levels[3];
    if (!written || !luar_parse_color(written, length == strlen("#rrggbbaa") ? length - 2 : length, levels))
        return luar_text_fail(in->text, "expected a colour such as #ff8000, but found '%.40s'",
                              written ? written : "");
    property added = {0};
    for (int i = 0; i < 3; i++) added.color[i] = (float)srgb_to_linear(levels[i] / 255);
    return add_property(in, added);
}

static const char *wrap_of(const char *style) {
    return !style || strcmp(style, "wrap") == 0 ? "repeat"
           : strcmp(style, "mirror") == 0       ? "mirror"
                                                : "clamp";
}

/* Its bytes are read later, as only one part can be open at a time. */
bool luar_3mf_texture_file(reader *in, const char **attributes) {
    const char *path = xml_attribute(attributes, "path"), *filter = xml_attribute(attributes, "filter");
    luar_3mf_texture added = {.wrap_u = wrap_of(xml_attribute(attributes, "tilestyleu")),
                              .wrap_v = wrap_of(xml_attribute(attributes, "tilestylev")),
                              .filter = filter && strcmp(filter, "nearest") == 0 ? "nearest" : "linear"};
    (void)snprintf(added.name, sizeof added.name, "%s", path ? path : "");
    uint32_t number = luar_3mf_define(in, attributes, TEXTURE);
    if (!LUAR_PUSH(in->model->textures, added)) return luar_text_out_of_memory(in->text);
    in->resources.items[number].first = in->model->textures.count;
    return true;
}

bool luar_3mf_texture_group(reader *in, const char **attributes) {
    luar_3mf_group(in, attributes);
    double id = luar_3mf_number(in, attributes, "texid", NAN);
    uint32_t number = luar_3mf_resource(in, in->part, id);
    if (in->resources.items[number].kind != TEXTURE)
        return luar_text_fail(in->text, "there is no texture %g", id);
    in->texture = (uint32_t)in->resources.items[number].first;
    return true;
}

bool luar_3mf_uv(reader *in, const char **attributes) {
    float u = (float)luar_3mf_number(in, attributes, "u", NAN),
          v = (float)luar_3mf_number(in, attributes, "v", NAN);
    return add_property(in, (property){{1, 1, 1}, {u, v}, in->texture});
}

static bool has_number(const reader *in, const char *at) {
    return at && at[strspn(at, BLANKS)] && !in->text->failed;
}

bool luar_3mf_layered_group(reader *in, const char **attributes) {
    luar_3mf_group(in, attributes);
    for (const char *at = xml_attribute(attributes, "pids"); has_number(in, at);) {
        uint32_t layer = luar_3mf_resource(in, in->part, luar_3mf_next_number(in, "pids", &at));
        if (!LUAR_PUSH(in->layers, layer)) luar_text_out_of_memory(in->text);
    }
    if (in->layers.count > 1) leave_out(in, "properties under the top layer", "");
    return true;
}

bool luar_3mf_layered_property(reader *in, const char **attributes) {
    const char *at = xml_attribute(attributes, "pindices");
    double index = 0;
    size_t count = 0;
    for (; count < in->layers.count && has_number(in, at); count++)
        index = luar_3mf_next_number(in, "pindices", &at);
    const property *top = in->layers.count == 0
                              ? NULL
                              : luar_3mf_property(in, in->layers.items[in->layers.count - 1],
                                                  count == in->layers.count ? index : 0);
    return add_property(in, top ? *top : (property){.color = {PLAIN_GREY, PLAIN_GREY, PLAIN_GREY}});
}
