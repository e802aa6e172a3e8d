/* Scenes may make a material for each of a million shapes, so C reads their fields.
 * lua/luar/material/init.lua says which of them each material takes. */
#include "bindings/shading/material.h"

#include "bindings/functions/program.h"
#include "bindings/pictures/image.h"
#include "bindings/shading/volume.h"
#include "bindings/shapes/origins.h"
#include "scene/material_record.h"

#include <string.h>

/* Places for the fields that are not channels. */
enum { BUMP = LUAR_CHANNEL_COUNT, NORMAL, SHADE, MEDIUM, THIN, LAMP, CATCHES_SHADOWS, SINGLE_SIDED };

/* A colour that takes no more light than there is. */
static const char *read_share_color(lua_State *L, int index, void *out) {
    const char *expected = luar_read_color(L, index, out);
    return expected || vec3_magnitude(*(luar_vec3 *)out) <= 1 ? expected : "a colour from 0 to 1";
}

/* In alphabetical order, for messages. */
static const struct field {
    const char *name;
    int place;
    luar_reader *read; /* its constant, if it may be one */
    const char *role;  /* of its function, if it may be one */
} fields[] = {
    {"absorption", LUAR_ABSORPTION, luar_read_color, "color"},
    {"ambient", LUAR_AMBIENT, luar_read_fraction, "number"},
    {"amount", LUAR_MIX_AMOUNT, luar_read_fraction, "number"},
    {"anisotropy", LUAR_ANISOTROPY, luar_read_fraction, "number"},
    {"anisotropy_angle", LUAR_ANISOTROPY_ANGLE, luar_read_number, "number"},
    {"bump", BUMP, NULL, "bump"},
    {"catches_shadows", CATCHES_SHADOWS, luar_read_boolean, NULL},
    {"coat", LUAR_COAT, luar_read_fraction, "number"},
    {"coat_color", LUAR_COAT_COLOR, read_share_color, "color"},
    {"coat_ior", LUAR_COAT_IOR, luar_read_positive, "number"},
    {"coat_roughness", LUAR_COAT_ROUGHNESS, luar_read_fraction, "number"},
    {"color", LUAR_COLOR, luar_read_reflectance, "color"},
    {"dispersion", LUAR_DISPERSION, luar_read_nonnegative, "number"},
    {"emission", LUAR_EMISSION, luar_read_color, "color"},
    {"film", LUAR_FILM, luar_read_nonnegative, "number"},
    {"film_ior", LUAR_FILM_IOR, luar_read_positive, "number"},
    {"ior", LUAR_IOR, luar_read_positive, "number"},
    {"lamp", LAMP, luar_read_boolean, NULL},
    {"medium", MEDIUM, luar_read_volume, NULL},
    {"metallic", LUAR_METALLIC, luar_read_fraction, "number"},
    {"normal", NORMAL, NULL, "normal"},
    {"opacity", LUAR_OPACITY, luar_read_fraction, "opacity"},
    {"roughness", LUAR_ROUGHNESS, luar_read_fraction, "number"},
    {"shade", SHADE, NULL, "shade"},
    {"sheen", LUAR_SHEEN, read_share_color, "color"},
    {"sheen_roughness", LUAR_SHEEN_ROUGHNESS, luar_read_fraction, "number"},
    {"shininess", LUAR_SHININESS, luar_read_nonnegative, "number"},
    {"single_sided", SINGLE_SIDED, luar_read_boolean, NULL},
    {"specular", LUAR_SPECULAR, luar_read_fraction, "number"},
    {"subsurface", LUAR_SUBSURFACE, luar_read_fraction, "number"},
    {"subsurface_radius", LUAR_SUBSURFACE_RADIUS, luar_read_color, "color"},
    {"thin", THIN, luar_read_boolean, NULL},
    {"translucency", LUAR_TRANSLUCENCY, luar_read_fraction, "number"},
    {"transmission", LUAR_TRANSMISSION, luar_read_fraction, "number"},
};
enum { FIELD_COUNT = sizeof fields / sizeof *fields };
_Static_assert(FIELD_COUNT < 63, "a set of fields is a Lua integer");

const char *luar_read_material(lua_State *L, int index, void *out) {
    const luar_material *material = luaL_testudata(L, index, LUAR_MATERIAL_CLASS);
    *(const luar_material **)out = material;
    return material ? NULL : "a material, such as luar.material.matte{}";
}

luar_material *luar_push_material(lua_State *L, const luar_material *material) {
    luar_any_material taken; /* allocating can run a finalizer that frees it */
    size_t size = luar_material_size(material);
    memcpy(&taken, material, size);
    luar_material *copy = memcpy(luar_new_object(L, LUAR_MATERIAL_CLASS, size, 1), &taken, size);
    luar_note_origin(L);
    return copy;
}

/* The material has room for any kind. */
static float *place_of(luar_material *material, int channel) {
    return channel < LUAR_FIRST_LAYER_CHANNEL
               ? &material->values[channel]
               : &((luar_layered_material *)material)->layers[channel - LUAR_FIRST_LAYER_CHANNEL];
}

static void add_layers(luar_material *material) {
    static const float defaults[LUAR_CHANNEL_COUNT] = {[LUAR_FILM_IOR] = 1.4F,
                                                       [LUAR_COAT_IOR] = 1.5F,
                                                       [LUAR_COAT_COLOR] = 1,
                                                       1,
                                                       1,
                                                       [LUAR_SHEEN_ROUGHNESS] = 0.5F,
                                                       [LUAR_SUBSURFACE_RADIUS] = 0.1F,
                                                       0.1F,
                                                       0.1F,
                                                       [LUAR_AMBIENT] = 1};
    if (material->kind == LUAR_LAYERED_MATERIAL) return;
    material->kind = LUAR_LAYERED_MATERIAL;
    memcpy(place_of(material, LUAR_FIRST_LAYER_CHANNEL), &defaults[LUAR_FIRST_LAYER_CHANNEL],
           sizeof(float[LUAR_LAYER_CHANNELS]));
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
        const luar_volume *volume;
        bool flag;
    } value = {0};
    const char *expected = field->read(L, index, &value);
    if (field->place == MEDIUM) material->volume = value.volume;
    if (field->place == THIN) material->is_thin = value.flag;
    if (field->place == LAMP) material->only_glows = !value.flag;
    if (field->place == CATCHES_SHADOWS) material->catches_shadows = value.flag;
    if (field->place == SINGLE_SIDED) material->is_single_sided = value.flag;
    int count = field->place < LUAR_CHANNEL_COUNT ? luar_range_of_channel(field->place).count : 0;
    for (int i = 0; i < count; i++) *place_of(material, field->place + i) = (float)value.numbers.axis[i];
    return expected && field->role ? lua_pushfstring(L, "%s, an image or a function", expected) : expected;
}

static const char *read_entry(lua_State *L, int index, void *out) {
    entry *given = out;
    int place = given->field->place;
    if (place == LUAR_COLOR) given->material->takes_shape_colors = given->material->is_untinted = false;
    if (place >= LUAR_FIRST_LAYER_CHANNEL && place < LUAR_CHANNEL_COUNT) add_layers(given->material);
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
    size_t size = (size_t)luar_channel_count(material) * sizeof(luar_program *);
    memset(lua_newuserdatauv(L, size, 0), 0, size);
    luar_program **programs = (luar_program **)anchor(L);
    material->programs = programs;
    return programs;
}

static void add_programs(lua_State *L, luar_material *material, const entry *entries, int count) {
    luar_program **programs =
        material->kind == LUAR_MIXED_MATERIAL || material->volume ? add_program_list(L, material) : NULL;
    if (material->volume) {
        lua_getfield(L, TABLE, "medium");
        anchor(L);
    }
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
static int push_read(lua_State *L, const char *what, const luar_material *defaults, uint64_t taken) {
    luar_any_material any;
    luar_material *base = memcpy(&any, defaults, luar_material_size(defaults));
    entry entries[FIELD_COUNT];
    luar_field_rule rules[FIELD_COUNT + 1];
    int count = 0;
    for (; taken; taken &= taken - 1, count++) {
        entries[count] = (entry){&fields[__builtin_ctzll(taken)], base, false, false};
        rules[count] = (luar_field_rule){entries[count].field->name, read_entry, &entries[count], false};
    }
    rules[count] = (luar_field_rule){0};
    if (lua_isnil(L, TABLE)) lua_remove(L, TABLE);
    luar_read_fields(L, what, rules);
    choose_roughness(L, what, base, entries, count);
    if (base->volume && base->is_thin) luar_raise(L, "%s: thin glass has no inside for a medium", what);
    add_programs(L, luar_push_material(L, base), entries, count);
    lua_settop(L, MATERIAL);
    return 1;
}

static bool read_flag(lua_State *L, int model, const char *name) {
    bool flag = false;
    luar_get_field(L, model, "luar.material", name, luar_read_boolean, &flag);
    return flag;
}

/* Reads one of lua/luar/material/models.lua. */
static luar_material read_model(lua_State *L, int model) {
    static const char *const lobes[] = {[LUAR_LOBE_SHEEN] = "sheen",
                                        [LUAR_LOBE_COAT] = "coat",
                                        [LUAR_LOBE_TRANSLUCENT] = "translucent",
                                        [LUAR_LOBE_REFLECTION] = "reflection",
                                        [LUAR_LOBE_DIELECTRIC] = "dielectric",
                                        [LUAR_LOBE_SUBSURFACE] = "subsurface",
                                        [LUAR_LOBE_DIFFUSE] = "diffuse",
                                        [LUAR_LOBE_PHONG] = "phong",
                                        [LUAR_LOBE_CUSTOM] = "custom",
                                        NULL};
    luaL_checktype(L, model, LUA_TTABLE);
    luar_material material = luar_material_defaults();
    material.lobes = 0;
    for (int i = 1; lua_rawgeti(L, model, i) != LUA_TNIL; i++, lua_pop(L, 1))
        material.lobes |= 1 << luaL_checkoption(L, -1, NULL, lobes);
    lua_pop(L, 1);
    double albedo = 1;
    luar_get_field(L, model, "luar.material", "albedo", luar_read_fraction, &albedo);
    material.has_constant_fresnel = read_flag(L, model, "constant_fresnel");
    material.is_principled = material.is_untinted = read_flag(L, model, "principled");
    for (int i = 0; i < 3; i++) material.values[LUAR_COLOR + i] = (float)albedo;
    return material;
}

static uint64_t field_bit(const char *name) {
    for (int i = 0; i < FIELD_COUNT; i++)
        if (strcmp(name, fields[i].name) == 0) return 1ULL << i;
    return 0;
}

/* Takes a model, and a table of any fields. */
static int l_material(lua_State *L) {
    luar_material base = read_model(L, 1);
    lua_remove(L, 1);
    return push_read(L, "luar.material", &base, ((1ULL << FIELD_COUNT) - 1) & ~field_bit("amount"));
}

static int read_amount(lua_State *L) {
    const luar_material *base = lua_touserdata(L, 2);
    lua_settop(L, TABLE);
    return push_read(L, "luar.material.mix", base, field_bit("amount"));
}

/* Takes two materials, and a table with the `amount`. */
static int l_mix(lua_State *L) {
    static const char what[] = "luar.material.mix";
    luar_mixed_material base = {.material = luar_material_defaults()};
    base.material.kind = LUAR_MIXED_MATERIAL;
    luar_check(L, 1, what, "a", luar_read_material, (void *)&base.parts[0]);
    luar_check(L, 2, what, "b", luar_read_material, (void *)&base.parts[1]);
    if (luar_material_is_volume(base.parts[0]) || luar_material_is_volume(base.parts[1]))
        luar_raise(L, "%s: a volume has no surface to mix; overlap two solids instead", what);
    lua_settop(L, 3);
    lua_pushcfunction(L, read_amount);
    lua_pushvalue(L, 3);
    lua_pushlightuserdata(L, &base);
    lua_call(L, 2, 1);
    luar_mixed_material *mix = lua_touserdata(L, -1);
    luar_mix_init(mix, (luar_program **)mix->material.programs);
    if (mix->depth > LUAR_MOST_MIX_DEPTH)
        luar_raise(L, "%s: mixes are nested more than %d deep", what, LUAR_MOST_MIX_DEPTH);
    lua_getiuservalue(L, -1, 1);
    for (int i = 0; i < 2; i++) {
        lua_pushvalue(L, 1 + i);
        lua_rawsetp(L, -2, mix->parts[i]);
    }
    lua_pop(L, 1);
    return 1;
}

static int l_construct(lua_State *L) {
    return push_read(L, lua_tostring(L, lua_upvalueindex(1)), lua_touserdata(L, lua_upvalueindex(2)),
                     (uint64_t)lua_tointeger(L, lua_upvalueindex(3)));
}

/* Takes the constructor's name, its defaults as a material without programs, and its fields' names. */
static int l_constructor(lua_State *L) {
    luaL_checkstring(L, 1);
    luaL_argcheck(L, !luar_material_has_programs(luaL_checkudata(L, 2, LUAR_MATERIAL_CLASS)), 2, "it varies");
    uint64_t taken = 0;
    for (int index = 3; index <= lua_gettop(L); index++) taken |= field_bit(luaL_checkstring(L, index));
    lua_settop(L, 2);
    lua_pushinteger(L, (lua_Integer)taken);
    lua_pushcclosure(L, l_construct, 3);
    return 1;
}

void luar_bind_material(lua_State *L) {
    static const luaL_Reg functions[] = {{"material", l_material},
                                         {"mix_materials", l_mix},
                                         {"volume", luar_new_volume},
                                         {"material_constructor", l_constructor},
                                         {NULL, NULL}};
    luar_define_class(L, LUAR_MATERIAL_CLASS, NULL, NULL);
    luar_define_class(L, LUAR_VOLUME_CLASS, NULL, NULL);
    luaL_setfuncs(L, functions, 0);
}
