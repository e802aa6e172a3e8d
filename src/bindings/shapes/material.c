/* Scenes may make a material for each of a million shapes, so C reads their fields.
 * lua/luar/material/init.lua says which of them each material takes. */
#include "bindings/shapes/material.h"

#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"

#include <string.h>

/* Places for the fields that are not channels. */
enum { BUMP = LUAR_CHANNEL_COUNT, NORMAL, SHADE, THIN, LAMP, CATCHES_SHADOWS };

/* In alphabetical order, for messages. */
static const struct field {
    const char *name;
    int place;
    luar_reader *read; /* its constant, if it may be one */
    const char *role;  /* of its function, if it may be one */
} fields[] = {
    {"absorption", LUAR_ABSORPTION, luar_read_color, "color"},
    {"bump", BUMP, NULL, "bump"},
    {"catches_shadows", CATCHES_SHADOWS, luar_read_boolean, NULL},
    {"color", LUAR_COLOR, luar_read_reflectance, "color"},
    {"dispersion", LUAR_DISPERSION, luar_read_nonnegative, "number"},
    {"emission", LUAR_EMISSION, luar_read_color, "color"},
    {"ior", LUAR_IOR, luar_read_positive, "number"},
    {"lamp", LAMP, luar_read_boolean, NULL},
    {"metallic", LUAR_METALLIC, luar_read_fraction, "number"},
    {"normal", NORMAL, NULL, "normal"},
    {"opacity", LUAR_OPACITY, luar_read_fraction, "opacity"},
    {"roughness", LUAR_ROUGHNESS, luar_read_fraction, "number"},
    {"shade", SHADE, NULL, "shade"},
    {"shininess", LUAR_SHININESS, luar_read_nonnegative, "number"},
    {"specular", LUAR_SPECULAR, luar_read_fraction, "number"},
    {"thin", THIN, luar_read_boolean, NULL},
    {"transmission", LUAR_TRANSMISSION, luar_read_fraction, "number"},
};
enum { FIELD_COUNT = sizeof fields / sizeof *fields };

const char *luar_read_material(lua_State *L, int index, void *out) {
    const luar_material *material = luaL_testudata(L, index, LUAR_MATERIAL_CLASS);
    *(const luar_material **)out = material;
    return material ? NULL : "a material, such as luar.material.matte{}";
}

luar_material *luar_push_material(lua_State *L, const luar_material *material) {
    luar_material taken = *material; /* allocating can run a finalizer that frees it */
    luar_material *copy = luar_new_object(L, LUAR_MATERIAL_CLASS, sizeof *copy, 1);
    *copy = taken;
    return copy;
}

/* One field of a material that is being read. */
typedef struct entry {
    const struct field *field;
    luar_material *material;
    bool is_given, is_function;
} entry;

static const char *read_constant(lua_State *L, int index, const struct field *field,
                                 luar_material *material) {
    union {
        luar_vec3 numbers;
        bool flag;
    } value = {0};
    const char *expected = field->read(L, index, &value);
    if (field->place == THIN) material->is_thin = value.flag;
    if (field->place == LAMP) material->only_glows = !value.flag;
    if (field->place == CATCHES_SHADOWS) material->catches_shadows = value.flag;
    bool is_color = field->read == luar_read_color || field->read == luar_read_reflectance;
    for (int i = 0; field->role && i < (is_color ? 3 : 1); i++)
        material->values[field->place + i] = (float)value.numbers.axis[i];
    return expected && field->role ? lua_pushfstring(L, "%s, an image or a function", expected) : expected;
}

static const char *read_entry(lua_State *L, int index, void *out) {
    entry *given = out;
    if (given->field->place == LUAR_COLOR) given->material->takes_shape_colors = false;
    given->is_given = true;
    given->is_function = given->field->role && lua_isfunction(L, index);
    if (given->field->role && given->field->place != BUMP && given->field->place != SHADE)
        given->is_function |= luar_is_image(L, index); /* which luar.program turns into one */
    if (given->is_function) return NULL;
    if (given->field->place == NORMAL) return "an image or a function";
    return given->field->read ? read_constant(L, index, given->field, given->material) : "a function";
}

enum { TABLE = 1, MATERIAL, ANCHORS }; /* the stack while programs are made */

/* Pops a userdata, which the material then keeps alive. */
static void *anchor(lua_State *L) {
    void *address = lua_touserdata(L, -1);
    lua_rawsetp(L, ANCHORS, address);
    return address;
}

/* Most materials have none, and share one empty list. */
static luar_program **add_program_list(lua_State *L, luar_material *material) {
    lua_newtable(L);
    lua_pushvalue(L, ANCHORS);
    lua_setiuservalue(L, MATERIAL, 1);
    size_t size = sizeof(luar_program *[LUAR_CHANNEL_COUNT]);
    memset(lua_newuserdatauv(L, size, 0), 0, size);
    luar_program **programs = (luar_program **)anchor(L);
    material->programs = programs;
    return programs;
}

static void add_programs(lua_State *L, luar_material *material, const entry *entries, int count) {
    luar_program **programs = NULL;
    for (int i = 0; i < count; i++) {
        if (!entries[i].is_function) continue;
        if (!programs) programs = add_program_list(L, material);
        int place = entries[i].field->place;
        lua_getfield(L, TABLE, entries[i].field->name);
        luar_push_new_program(L, -1, entries[i].field->role);
        *(place == BUMP     ? &material->bump
          : place == NORMAL ? &material->normal
          : place == SHADE  ? &material->shade
                            : &programs[place]) = anchor(L);
        lua_pop(L, 1);
    }
}

/* The classic model's shininess is that of its highlight, and leaves its mirror smooth. */
static void choose_roughness(lua_State *L, const char *what, luar_material *material, const entry *entries,
                             int count) {
    bool has_shininess = false, has_roughness = false;
    for (const entry *e = entries; e < entries + count; e++) {
        has_shininess |= e->is_given && e->field->place == LUAR_SHININESS;
        has_roughness |= e->is_given && e->field->place == LUAR_ROUGHNESS;
    }
    if (has_shininess && has_roughness) luar_raise(L, "%s: give roughness or shininess, not both", what);
    if (has_shininess || has_roughness)
        material->uses_shininess = has_shininess && !material->has_constant_fresnel;
}

/* Reads the only argument over a base. Bit i of `taken` allows fields[i]. */
static int push_read(lua_State *L, const char *what, luar_material base, unsigned taken) {
    entry entries[FIELD_COUNT];
    luar_field_rule rules[FIELD_COUNT + 1];
    int count = 0;
    for (; taken; taken &= taken - 1, count++) {
        entries[count] = (entry){&fields[__builtin_ctz(taken)], &base, false, false};
        rules[count] = (luar_field_rule){entries[count].field->name, read_entry, &entries[count], false};
    }
    rules[count] = (luar_field_rule){0};
    if (lua_isnil(L, TABLE)) lua_remove(L, TABLE);
    luar_read_fields(L, what, rules);
    choose_roughness(L, what, &base, entries, count);
    add_programs(L, luar_push_material(L, &base), entries, count);
    lua_settop(L, MATERIAL);
    return 1;
}

/* Reads a model: a list of lobes by name, with `constant_fresnel`, and the `albedo` that it has by default.
 */
static luar_material read_model(lua_State *L, int model) {
    static const char *const lobes[] = {
        [LUAR_LOBE_REFLECTION] = "reflection", [LUAR_LOBE_DIELECTRIC] = "dielectric",
        [LUAR_LOBE_DIFFUSE] = "diffuse",       [LUAR_LOBE_PHONG] = "phong",
        [LUAR_LOBE_CUSTOM] = "custom",         NULL};
    luaL_checktype(L, model, LUA_TTABLE);
    luar_material material = luar_material_defaults();
    material.lobes = 0;
    for (int i = 1; lua_rawgeti(L, model, i) != LUA_TNIL; i++, lua_pop(L, 1))
        material.lobes |= 1 << luaL_checkoption(L, -1, NULL, lobes);
    lua_pop(L, 1);
    double albedo = 1;
    luar_get_field(L, model, "luar.material", "albedo", luar_read_fraction, &albedo);
    luar_get_field(L, model, "luar.material", "constant_fresnel", luar_read_boolean,
                   &material.has_constant_fresnel);
    for (int i = 0; i < 3; i++) material.values[LUAR_COLOR + i] = (float)albedo;
    return material;
}

/* Takes a model, and a table of any fields. */
static int l_material(lua_State *L) {
    luar_material base = read_model(L, 1);
    lua_remove(L, 1);
    return push_read(L, "luar.material", base, (1U << FIELD_COUNT) - 1);
}

static int l_construct(lua_State *L) {
    return push_read(L, lua_tostring(L, lua_upvalueindex(1)),
                     *(const luar_material *)lua_touserdata(L, lua_upvalueindex(2)),
                     (unsigned)lua_tointeger(L, lua_upvalueindex(3)));
}

/* Takes the constructor's name, its defaults as a material without programs, and its fields' names. */
static int l_constructor(lua_State *L) {
    luaL_checkstring(L, 1);
    luaL_argcheck(L, !luar_material_has_programs(luaL_checkudata(L, 2, LUAR_MATERIAL_CLASS)), 2, "it varies");
    lua_Integer taken = 0;
    for (int index = 3; index <= lua_gettop(L); index++)
        for (int i = 0; i < FIELD_COUNT; i++)
            if (strcmp(luaL_checkstring(L, index), fields[i].name) == 0) taken |= 1 << i;
    lua_settop(L, 2);
    lua_pushinteger(L, taken);
    lua_pushcclosure(L, l_construct, 3);
    return 1;
}

void luar_bind_material(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"material", l_material}, {"material_constructor", l_constructor}, {NULL, NULL}};
    luar_define_class(L, LUAR_MATERIAL_CLASS, NULL, NULL);
    luaL_setfuncs(L, functions, 0);
}
