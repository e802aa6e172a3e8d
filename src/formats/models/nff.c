#include "formats/models/nff.h"

#include "base/tiling.h"
#include "formats/models/nff_builder.h"
#include "formats/models/polygon.h"

/* Entities may break their lines anywhere. */
static bool find_word(luar_text *text) {
    while (!text_has_more(text))
        if (!luar_text_next_line(text)) return false;
    return true;
}

static bool read_numbers(luar_text *text, const char *what, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (!find_word(text)) return luar_text_fail(text, "expected %s, but the file ends", what);
        if (!luar_text_number(text, what, &numbers[i])) return false;
    }
    return true;
}

static bool read_color(luar_text *text, luar_vec3 *color) {
    return read_numbers(text, "red, green and blue", color->axis, 3) &&
           ((color->x >= 0 && color->y >= 0 && color->z >= 0) ||
            luar_text_fail(text, "a colour cannot be negative"));
}

static bool read_setting(luar_text *text, const char *name, double *numbers, int count) {
    find_word(text);
    luar_word word = text_word(text);
    if (!word_is(word, name))
        return luar_text_fail(text, "expected the view's '%s', but found '%.*s'", name, WORD_QUOTED(word));
    return read_numbers(text, "a number", numbers, count);
}

static bool read_view(luar_text *text, luar_nff_view *view) {
    double hither = 0, size[2] = {0};
    if (!read_setting(text, "from", view->from.axis, 3) || !read_setting(text, "at", view->at.axis, 3))
        return false;
    if (vec3_length(vec3_sub(view->at, view->from)) == 0)
        return luar_text_fail(text, "'from' and 'at' must differ");
    if (!read_setting(text, "up", view->up.axis, 3)) return false;
    if (vec3_length(view->up) == 0) return luar_text_fail(text, "'up' must not be zero");
    if (!read_setting(text, "angle", &view->angle, 1)) return false;
    if (view->angle <= 0 || view->angle >= 180)
        return luar_text_fail(text, "the angle must be between 0 and 180");
    if (!read_setting(text, "hither", &hither, 1) || !read_setting(text, "resolution", size, 2)) return false;
    view->width = size[0], view->height = size[1];
    for (int i = 0; i < 2; i++)
        if (size[i] < 1 || size[i] > LUAR_MAX_IMAGE_SIDE || size[i] != floor(size[i]))
            return luar_text_fail(text, "the resolution must be whole numbers from 1 to %d",
                                  LUAR_MAX_IMAGE_SIDE);
    return true;
}

static bool read_light(luar_text *text, luar_nff *nff) {
    luar_nff_light light = {.color = vec3_all(1)};
    if (!read_numbers(text, "the light's position", light.position.axis, 3)) return false;
    bool colored = find_word(text) && (text_is_digit(*text->at) || strchr("+-.", *text->at));
    if (colored && !read_color(text, &light.color)) return false;
    return LUAR_PUSH(nff->lights, light) || luar_text_out_of_memory(text);
}

static bool read_fill(luar_nff_builder *in) {
    enum { DIFFUSE, SPECULAR, SHINE, TRANSMISSION, IOR, COUNT };
    luar_vec3 color = vec3_all(0);
    double values[COUNT] = {0};
    if (!read_color(in->text, &color) || !read_numbers(in->text, "Kd, Ks, Shine, T and ior", values, COUNT))
        return false;
    for (int i = 0; i < COUNT; i++)
        if (values[i] < 0) return luar_text_fail(in->text, "Kd, Ks, Shine, T and ior cannot be negative");
    bool refracts = values[TRANSMISSION] > 0 && values[IOR] > 0;
    color = vec3_scale(color, values[DIFFUSE]);
    luar_nff_set_fill(in, (luar_nff_fill){{(float)color.x, (float)color.y, (float)color.z},
                                          {(float)values[SPECULAR], (float)values[SHINE],
                                           (float)values[TRANSMISSION], refracts ? (float)values[IOR] : 1}});
    return true;
}

/* A negative radius asks for the inside only, but every surface here has two sides. */
static bool read_sphere_data(luar_text *text, luar_sphere_data *sphere_data) {
    if (!read_numbers(text, "a centre", sphere_data->center.axis, 3) ||
        !read_numbers(text, "a radius", &sphere_data->radius, 1))
        return false;
    sphere_data->radius = fabs(sphere_data->radius);
    return true;
}

static bool read_sphere(luar_nff_builder *in) {
    luar_sphere_data sphere_data = {0};
    if (!read_sphere_data(in->text, &sphere_data)) return false;
    if (sphere_data.radius == 0) return luar_text_fail(in->text, "a sphere's radius must not be 0");
    return luar_nff_add_sphere(in, sphere_data);
}

static bool read_cone(luar_nff_builder *in) {
    luar_sphere_data base = {0}, apex = {0};
    if (!read_sphere_data(in->text, &base) || !read_sphere_data(in->text, &apex)) return false;
    luar_cone cone = {
        {.kind = LUAR_SHAPE_CONE}, base.center, apex.center, base.radius, apex.radius, .open = true};
    return luar_nff_add_cone(in, cone);
}

static bool read_vertex(luar_text *text, luar_mesh_builder *builder, bool smooth) {
    size_t vertex = builder->positions.count;
    luar_vec3 read = vec3_all(0);
    if (!read_numbers(text, "a vertex", read.axis, 3) || !luar_builder_add_vertex(builder, text, read) ||
        !luar_builder_add_corner(builder, text, (uint32_t)vertex))
        return false;
    if (!smooth) return true;
    if (!read_numbers(text, "a normal", read.axis, 3)) return false;
    float normal[3];
    store_unit_normal(read, normal);
    return luar_builder_set(&builder->normals, text, vertex, normal, 3);
}

static bool read_polygon(luar_nff_builder *in, bool smooth) {
    double count = 0;
    if (!read_numbers(in->text, "the number of vertices", &count, 1)) return false;
    if (count < 3 || count > LUAR_MAX_POLYGON_CORNERS || count != floor(count))
        return luar_text_fail(in->text, "a polygon has from 3 to %d vertices, not %g",
                              LUAR_MAX_POLYGON_CORNERS, count);
    for (int i = 0; i < (int)count; i++)
        if (!read_vertex(in->text, &in->polygons, smooth)) return false;
    return luar_nff_end_polygon(in);
}

static bool read_entity(luar_nff_builder *in) {
    luar_word word = text_word(in->text);
    if (word_is(word, "s")) return read_sphere(in);
    if (word_is(word, "p") || word_is(word, "pp")) return read_polygon(in, word.length == 2);
    if (word_is(word, "c")) return read_cone(in);
    if (word_is(word, "f")) return read_fill(in);
    if (word_is(word, "l")) return read_light(in->text, in->nff);
    if (word_is(word, "b")) return read_color(in->text, &in->nff->background);
    if (word_is(word, "v")) return read_view(in->text, &in->nff->view);
    in->text->at = word.start;
    return luar_text_expected(in->text, "an NFF entity (v, b, l, f, s, c, p or pp)");
}

bool luar_nff_read(luar_nff *nff, luar_text *text) {
    luar_nff_builder builder = {.nff = nff, .text = text};
    luar_nff_set_fill(&builder, (luar_nff_fill){{1, 1, 1}, {.shine = 1, .ior = 1}});
    if (!find_word(text)) luar_text_fail(text, "the file is empty");
    while (find_word(text) && read_entity(&builder)) continue;
    bool ok = !text->failed && luar_nff_assemble(&builder);
    luar_nff_builder_free(&builder);
    return ok;
}
