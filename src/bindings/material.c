#include "bindings/material.h"

#include "bindings/program.h"

static const struct channel {
    const char *name;
    luar_channel place;
    bool is_color;
} channels[] = {
    {"color", LUAR_COLOR, true},
    {"emission", LUAR_EMISSION, true},
    {"absorption", LUAR_ABSORPTION, true},
    {"opacity", LUAR_OPACITY, false},
    {"metallic", LUAR_METALLIC, false},
    {"dispersion", LUAR_DISPERSION, false},
    {"specular", LUAR_SPECULAR, false},
    {"shininess", LUAR_SHININESS, false},
    {"transmission", LUAR_TRANSMISSION, false},
    {"ior", LUAR_IOR, false},
    {"roughness", LUAR_ROUGHNESS, false},
};

const char *luar_read_material(lua_State *L, int index, void *out) {
    const luar_material *material = luaL_testudata(L, index, LUAR_MATERIAL_CLASS);
    *(const luar_material **)out = material;
    return material ? NULL : "a material, such as luar.material.matte{}";
}

luar_material *luar_push_material(lua_State *L, const luar_material *material) {
    luar_material *copy = luar_new_object(L, LUAR_MATERIAL_CLASS, sizeof *copy, 1);
    *copy = *material;
    return copy;
}

/* The material is at index 3. Gives NULL unless the value on top of the stack is a function. */
static luar_program *take_program(lua_State *L, const char *role) {
    if (!lua_isfunction(L, -1)) return NULL;
    if (lua_getiuservalue(L, 3, 1) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, 3, 1);
    }
    luar_program *program = luar_push_new_program(L, -2, role);
    lua_rawsetp(L, -2, program);
    lua_pop(L, 1);
    return program;
}

/* From the value on top of the stack. */
static void set_channel(lua_State *L, luar_material *material, const struct channel *channel) {
    material->programs[channel->place] = take_program(L, channel->is_color ? "color" : "number");
    if (material->programs[channel->place]) return;
    luar_vec3 value;
    luar_check(L, -1, "material", channel->name, luar_read_extent, &value);
    for (int i = 0; i < (channel->is_color ? 3 : 1); i++)
        material->values[channel->place + i] = (float)value.axis[i];
}

static bool is_set(lua_State *L, const char *name) {
    lua_getfield(L, 2, name);
    bool set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set;
}

/* Takes a kind and a table of channels, which luar.material has checked. */
static int l_material(lua_State *L) {
    static const char *const kinds[] = {
        [LUAR_MATTE] = "matte",   [LUAR_PLASTIC] = "plastic", [LUAR_METAL] = "metal",
        [LUAR_MIRROR] = "mirror", [LUAR_GLASS] = "glass",     [LUAR_EMISSIVE] = "emissive",
        [LUAR_CUSTOM] = "custom", [LUAR_PHONG] = "phong",     NULL};
    luar_material defaults = luar_material_defaults(luaL_checkoption(L, 1, NULL, kinds));
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    luar_material *material = luar_push_material(L, &defaults);
    material->catches_shadows = is_set(L, "catches_shadows");
    material->is_thin = is_set(L, "thin");
    material->only_glows = is_set(L, "only_glows");
    for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
        bool given = lua_getfield(L, 2, channels[i].name) != LUA_TNIL;
        if (given) set_channel(L, material, &channels[i]);
        if (channels[i].place == LUAR_COLOR) material->takes_shape_colors = !given;
        lua_pop(L, 1);
    }
    lua_getfield(L, 2, "bump");
    material->bump = take_program(L, "bump");
    lua_getfield(L, 2, "shade");
    material->shade = take_program(L, "shade");
    lua_settop(L, 3);
    return 1;
}

void luar_bind_material(lua_State *L) {
    luar_define_class(L, LUAR_MATERIAL_CLASS, NULL, NULL);
    lua_pushcfunction(L, l_material);
    lua_setfield(L, -2, "material");
}
