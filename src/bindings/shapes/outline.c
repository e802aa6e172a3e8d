/* Extrusions and text, which are meshes once they are made. */
#include "bindings/files/paths.h"
#include "bindings/files/reading.h"
#include "bindings/shapes/bulk.h"
#include "canvas/font.h"
#include "canvas/text_layout.h"
#include "formats/outlines/font_file.h"
#include "formats/outlines/lettering.h"
#include "formats/outlines/svg_path.h"

#define SOURCE_OWNER "luar.outline_source"

/* One mesh is quicker to trace, but past this many letters instances save more in time and memory. */
enum { MAX_JOINED_PLACES = 100 };

/* What a mesh is being made from. */
typedef struct source {
    luar_path path;
    luar_typeface face;
    luar_lettering lettering;
} source;

static void free_source(source *held) {
    luar_free(held->path.curves.items);
    typeface_close(&held->face);
    luar_lettering_free(&held->lettering);
    *held = (source){0};
}

static int l_free_source(lua_State *L) {
    free_source(luaL_checkudata(L, 1, SOURCE_OWNER));
    return 0;
}

static const char *read_fill_rule(lua_State *L, int index, void *out) {
    int number = luar_word_number(L, index, (const char *const[]){"evenodd", "nonzero", NULL});
    *(luar_fill_rule *)out = number == 0 ? LUAR_EVEN_ODD : LUAR_NONZERO;
    return number >= 0 ? NULL : "one of evenodd, nonzero";
}

static const char *read_align(lua_State *L, int index, void *out) {
    int number = luar_word_number(L, index, (const char *const[]){"left", "center", "right", NULL});
    *(double *)out = number / 2.0;
    return number >= 0 ? NULL : "one of left, center, right";
}

static const char *read_length(lua_State *L, int index, void *out) {
    const char *expected = luar_read_positive(L, index, out);
    if (expected) return expected;
    return *(double *)out >= 1e-12 && *(double *)out <= 1e12 ? NULL : "a number from 1e-12 to 1e12";
}

static const char *read_string(lua_State *L, int index, void *out) {
    (void)out;
    return lua_type(L, index) == LUA_TSTRING ? NULL : "a string";
}

static const char *read_outline(lua_State *L, int index, void *out) {
    (void)out;
    bool is_good = lua_type(L, index) == LUA_TSTRING || (lua_istable(L, index) && lua_rawlen(L, index) > 0);
    return is_good ? NULL : "a list of points {x, y}, a list of such lists, or SVG path data";
}

static void check_bevel(lua_State *L, const char *what, const luar_extrusion_def *def) {
    if (2 * def->bevel > def->depth)
        luar_raise(L, "%s: bevel must be at most half of depth, since it cuts both ends: got %f and %f", what,
                   def->bevel, def->depth);
}

/* Reads the table on top of the stack as { x, y } or { x = x, y = y }. Any z must be 0. */
static bool to_point(lua_State *L, luar_xy *point) {
    static const char *const names[] = {"x", "y", "z"};
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) > 3) return false;
    luar_vec3 values = vec3_all(0);
    bool is_list = lua_rawlen(L, -1) > 0, is_good = true;
    for (int i = 0; i < 3 && is_good; i++) {
        if (is_list)
            lua_rawgeti(L, -1, i + 1);
        else
            lua_pushstring(L, names[i]), lua_rawget(L, -2);
        is_good = (i == 2 && lua_isnil(L, -1)) || !luar_read_number(L, -1, &values.axis[i]);
        lua_pop(L, 1);
    }
    *point = xy(values.x, values.y);
    return is_good && values.z == 0;
}

/* Draws the list on top of the stack, which messages call `name`. */
static void draw_contour(lua_State *L, const char *name, luar_path *path) {
    lua_Integer count = lua_istable(L, -1) ? (lua_Integer)lua_rawlen(L, -1) : 0;
    for (lua_Integer i = 1; i <= count; i++) {
        luar_xy point;
        lua_rawgeti(L, -1, i);
        if (!to_point(L, &point))
            luar_raise_wrong_value(L, "luar.extrude", lua_pushfstring(L, "%s[%I]", name, i),
                                   "a point {x, y} of finite numbers", -2);
        lua_pop(L, 1);
        (i == 1 ? luar_path_move : luar_path_line)(path, point);
    }
    if (count < 3)
        luar_raise_wrong_value(L, "luar.extrude", name, "a list of three or more points {x, y}", -1);
    luar_path_close(path);
}

/* Whether the first item of the first item of the list on top of the stack is a table too. */
static bool is_list_of_contours(lua_State *L) {
    int top = lua_gettop(L);
    bool is_nested = true;
    for (int level = 0; is_nested && level < 2; level++) is_nested = lua_rawgeti(L, -1, 1) == LUA_TTABLE;
    lua_settop(L, top);
    return is_nested;
}

static void draw_outline(lua_State *L, luar_path *path) {
    luar_error error;
    if (lua_getfield(L, 1, "outline") == LUA_TSTRING) {
        if (!luar_read_svg_path(path, lua_tostring(L, -1), lua_rawlen(L, -1), &error))
            luar_raise(L, "luar.extrude: outline is not SVG path data: %s", error.message);
    } else if (!lua_istable(L, -1) || !is_list_of_contours(L)) {
        draw_contour(L, "outline", path);
    } else {
        for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, -1); i++) {
            const char *name = lua_pushfstring(L, "outline[%I]", i);
            lua_rawgeti(L, -2, i);
            draw_contour(L, name, path);
            lua_pop(L, 2);
        }
    }
}

/* Finishes the mesh on top of the stack. */
static int finish(lua_State *L, const char *what, source *held, bool is_made, const luar_error *error) {
    free_source(held);
    if (!is_made) luar_raise(L, "%s: %s", what, error->message);
    luar_shape *shape = lua_touserdata(L, -1);
    shape->material = luar_take_material(L);
    return luar_finish_shape(L, what);
}

static int l_extrude(lua_State *L) {
    const char *what = "luar.extrude";
    luar_extrusion_def def = {.depth = 1, .rule = LUAR_EVEN_ODD};
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"outline", read_outline, NULL, true},
                                               {"depth", read_length, &def.depth, false},
                                               {"bevel", luar_read_nonnegative, &def.bevel, false},
                                               {"fill_rule", read_fill_rule, &def.rule, false},
                                               {"smooth", luar_read_crease_angle, &def.smooth, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    check_bevel(L, what, &def);
    source *held = luar_new_object(L, SOURCE_OWNER, sizeof *held, 0);
    draw_outline(L, &held->path);
    luar_error error;
    bool is_made = luar_extrude_path(luar_new_mesh(L)->mesh, &held->path, &def, &error);
    return finish(L, what, held, is_made, &error);
}

/* Pushes the characters of the field `text`. */
static void decode_text(lua_State *L, luar_lettering_def *def) {
    lua_getfield(L, 1, "text");
    size_t length = 0;
    const char *start = luaL_checklstring(L, -1, &length), *end = start + length;
    if (length > LUAR_MAX_LETTERING_BYTES)
        luar_raise(L, "luar.text: text may have %d bytes at most", LUAR_MAX_LETTERING_BYTES);
    uint32_t *characters = lua_newuserdatauv(L, length * sizeof *characters, 0);
    for (const char *at = start; at < end;) characters[def->count++] = luar_next_character(&at, end);
    def->characters = characters;
}

static bool open_font(void *face, luar_text *text) { return luar_open_font_file(face, text); }

/* Takes a path and a source, since luar_read_file wants the path first. */
static int l_open_font(lua_State *L) {
    luar_read_file(L, open_font, &((source *)lua_touserdata(L, 2))->face);
    return 0;
}

/* Pushes a list of the parts as meshes, and returns the bounds of all their places. */
static luar_box push_parts(lua_State *L, const luar_lettering *lettering, luar_mesh **meshes) {
    lua_createtable(L, (int)lettering->parts.count, 0);
    for (size_t i = 0; i < lettering->parts.count; i++) {
        luar_error error;
        meshes[i] = luar_new_mesh(L)->mesh;
        if (!luar_extrusion_finish(&lettering->parts.items[i], meshes[i], &error))
            luar_raise(L, "luar.text: %s", error.message);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    luar_box bounds = box_empty();
    for (size_t i = 0; i < lettering->places.count; i++) {
        luar_lettering_place place = lettering->places.items[i];
        luar_affine shift = luar_affine_translation(xy_at(place.position, 0));
        bounds = box_union(bounds, luar_mesh_bounds(meshes[place.part], &shift));
    }
    return bounds;
}

/* Returns a list with a shape, its x and its y for each place. The shapes share their meshes. */
static int push_instances(lua_State *L, source *held) {
    const luar_lettering *lettering = &held->lettering;
    luar_mesh **meshes = (luar_mesh **)lua_newuserdatauv(L, lettering->parts.count * sizeof(luar_mesh *), 0);
    luar_box bounds = push_parts(L, lettering, meshes);
    lua_createtable(L, 3 * (int)lettering->places.count, 0);
    for (size_t i = 0; i < lettering->places.count; i++) {
        luar_lettering_place place = lettering->places.items[i];
        luar_vec3 position = xy_at(place.position, 0);
        luar_mesh_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_CONTENTS);
        *shape = (luar_mesh_shape){.shape.kind = LUAR_SHAPE_MESH, .mesh = meshes[place.part]};
        lua_rawgeti(L, -3, (lua_Integer)place.part + 1);
        lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
        luar_finish_shape(L, "luar.text");
        lua_rawseti(L, -2, 3 * (lua_Integer)i + 1);
        for (int axis = 0; axis < 2; axis++) {
            luar_box own = shape->mesh->bounds;
            double whole = bounds.max.axis[axis] - bounds.min.axis[axis];
            shape->uv_origin[axis] =
                (float)((position.axis[axis] + own.min.axis[axis] - bounds.min.axis[axis]) / whole);
            shape->uv_size[axis] = (float)((own.max.axis[axis] - own.min.axis[axis]) / whole);
            lua_pushnumber(L, position.axis[axis]);
            lua_rawseti(L, -2, 3 * (lua_Integer)i + 2 + axis);
        }
    }
    free_source(held);
    return 1;
}

static int l_text(lua_State *L) {
    const char *what = "luar.text";
    luar_lettering_def def = {.size = 1, .extrusion = {.rule = LUAR_NONZERO}};
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"text", read_string, NULL, true},
                                               {"size", read_length, &def.size, false},
                                               {"depth", read_length, &def.extrusion.depth, false},
                                               {"bevel", luar_read_nonnegative, &def.extrusion.bevel, false},
                                               {"font", read_string, NULL, false},
                                               {"align", read_align, &def.align, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    if (def.extrusion.depth == 0) def.extrusion.depth = def.size / 5;
    check_bevel(L, what, &def.extrusion);
    decode_text(L, &def);
    source *held = luar_new_object(L, SOURCE_OWNER, sizeof *held, 0);
    int held_index = lua_gettop(L);
    if (lua_getfield(L, 1, "font") != LUA_TNIL) {
        luar_check_path(L, lua_gettop(L), what); /* which stays on the stack, for the typeface's name */
        lua_pushcfunction(L, l_open_font);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, held_index);
        lua_call(L, 2, 0);
    } else if (!luar_open_built_in_typeface(&held->face)) {
        luar_raise(L, "out of memory");
    }
    luar_error error;
    luar_missing_glyph missing = {0};
    bool is_made = luar_extrude_text(&held->lettering, &held->face, &def, &missing, &error);
    if (missing.line > 0) {
        bool is_visible = luar_font_columns(missing.character) > 0;
        luar_raise(L, "%s: %s%s, at line %I, character %I of the text", what, error.message,
                   is_visible ? lua_pushfstring(L, " (%U)", (long)missing.character) : "",
                   (lua_Integer)missing.line, (lua_Integer)missing.column);
    }
    if (is_made && held->lettering.places.count > MAX_JOINED_PLACES) return push_instances(L, held);
    is_made = is_made && luar_lettering_join(&held->lettering, luar_new_mesh(L)->mesh, &error);
    return finish(L, what, held, is_made, &error);
}

void luar_bind_outline(lua_State *L) {
    static const luaL_Reg functions[] = {{"extrude", l_extrude}, {"text", l_text}, {NULL, NULL}};
    luar_define_class(L, SOURCE_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free_source}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
