#include "bindings/material.h"

#include "bindings/program.h"

#include <string.h>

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
    luar_material taken = *material; /* allocating can run a finalizer that frees it */
    luar_material *copy = luar_new_object(L, LUAR_MATERIAL_CLASS, sizeof *copy, 1);
    *copy = taken;
    return copy;
}

enum { KIND = 1, FIELDS, MATERIAL, NAME, VALUE }; /* l_material's stack */

/* Pops a userdata, which the material then keeps alive. */
static void *anchor(lua_State *L) {
    void *address = lua_touserdata(L, -1);
    if (lua_getiuservalue(L, MATERIAL, 1) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, MATERIAL, 1);
    }
    lua_insert(L, -2);
    lua_rawsetp(L, -2, address);
    lua_pop(L, 1);
    return address;
}

static luar_program *take_program(lua_State *L, const char *role) {
    luar_push_new_program(L, VALUE, role);
    return anchor(L);
}

typedef struct draft {
    luar_material *material;
    luar_program **programs; /* most materials have none, and share an empty list */
} draft;

static void set_channel(lua_State *L, draft *made, const struct channel *channel) {
    if (channel->place == LUAR_COLOR) made->material->takes_shape_colors = false;
    if (!lua_isfunction(L, VALUE)) {
        luar_vec3 value;
        luar_check(L, VALUE, "material", channel->name, luar_read_extent, &value);
        for (int i = 0; i < (channel->is_color ? 3 : 1); i++)
            made->material->values[channel->place + i] = (float)value.axis[i];
        return;
    }
    if (!made->programs) {
        size_t size = sizeof(luar_program *[LUAR_CHANNEL_COUNT]);
        memset(lua_newuserdatauv(L, size, 0), 0, size);
        made->material->programs = made->programs = (luar_program **)anchor(L);
    }
    made->programs[channel->place] = take_program(L, channel->is_color ? "color" : "number");
}

static void set_field(lua_State *L, draft *made, const char *name) {
    for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
        if (strcmp(name, channels[i].name) != 0) continue;
        set_channel(L, made, &channels[i]);
        return;
    }
    luar_material *material = made->material;
    if (strcmp(name, "bump") == 0) material->bump = take_program(L, "bump");
    if (strcmp(name, "shade") == 0) material->shade = take_program(L, "shade");
    if (strcmp(name, "catches_shadows") == 0) material->catches_shadows = lua_toboolean(L, VALUE);
    if (strcmp(name, "thin") == 0) material->is_thin = lua_toboolean(L, VALUE);
    if (strcmp(name, "only_glows") == 0) material->only_glows = lua_toboolean(L, VALUE);
}

/* Takes a kind and a table of channels, which luar.material has checked. */
static int l_material(lua_State *L) {
    static const char *const kinds[] = {
        [LUAR_MATTE] = "matte",   [LUAR_PLASTIC] = "plastic", [LUAR_METAL] = "metal",
        [LUAR_MIRROR] = "mirror", [LUAR_GLASS] = "glass",     [LUAR_EMISSIVE] = "emissive",
        [LUAR_CUSTOM] = "custom", [LUAR_PHONG] = "phong",     NULL};
    luar_material defaults = luar_material_defaults(luaL_checkoption(L, KIND, NULL, kinds));
    defaults.takes_shape_colors = true;
    luaL_checktype(L, FIELDS, LUA_TTABLE);
    lua_settop(L, FIELDS);
    draft made = {luar_push_material(L, &defaults), NULL};
    for (lua_pushnil(L); lua_next(L, FIELDS); lua_settop(L, NAME))
        if (lua_type(L, NAME) == LUA_TSTRING) set_field(L, &made, lua_tostring(L, NAME));
    return 1;
}

void luar_bind_material(lua_State *L) {
    luar_define_class(L, LUAR_MATERIAL_CLASS, NULL, NULL);
    lua_pushcfunction(L, l_material);
    lua_setfield(L, -2, "material");
}
