#include "bindings/shading/volume.h"

#include "bindings/functions/program.h"
#include "bindings/shading/material.h"

#define MOST_ANISOTROPY 0.999 /* at 1, the phase function is a delta */

static const char *const NAMES[LUAR_VOLUME_FIELD_COUNT] = {
    [LUAR_VOLUME_DENSITY] = "density", [LUAR_VOLUME_COLOR] = "color", [LUAR_VOLUME_EMISSION] = "emission"};

static const char *read_coefficient(lua_State *L, int index, void *out) {
    if (lua_isfunction(L, index)) return NULL;
    return luar_read_color(L, index, out) ? "a number from 0 up, a colour, a function or a grid" : NULL;
}

static const char *read_albedo(lua_State *L, int index, void *out) {
    bool is_wrong = read_coefficient(L, index, out) || vec3_magnitude(*(luar_vec3 *)out) > 1;
    return is_wrong ? "a colour from 0 to 1, a function or a grid" : NULL;
}

static const char *read_anisotropy(lua_State *L, int index, void *out) {
    return luar_read_number(L, index, out) || fabs(*(double *)out) > 1 ? "a number from -1 to 1" : NULL;
}

int luar_new_volume(lua_State *L) {
    luar_vec3 values[LUAR_VOLUME_FIELD_COUNT] = {vec3_all(1), vec3_all(1), vec3_all(0)};
    double anisotropy = 0;
    luar_read_fields(
        L, "luar.material.volume",
        (const luar_field_rule[]){{"anisotropy", read_anisotropy, &anisotropy, false},
                                  {"color", read_albedo, &values[LUAR_VOLUME_COLOR], false},
                                  {"density", read_coefficient, &values[LUAR_VOLUME_DENSITY], false},
                                  {"emission", read_coefficient, &values[LUAR_VOLUME_EMISSION], false},
                                  {0}});
    luar_volume *volume = luar_new_object(L, LUAR_VOLUME_CLASS, sizeof *volume, LUAR_VOLUME_FIELD_COUNT);
    *volume = (luar_volume){.anisotropy = (float)fmin(fmax(anisotropy, -MOST_ANISOTROPY), MOST_ANISOTROPY)};
    for (int field = 0; field < LUAR_VOLUME_FIELD_COUNT; field++) {
        for (int i = 0; i < 3; i++) volume->values[field][i] = (float)values[field].axis[i];
        if (lua_getfield(L, 1, NAMES[field]) == LUA_TFUNCTION) {
            volume->programs[field] = luar_push_new_program(L, -1, "volume");
            lua_setiuservalue(L, -3, 1 + field);
        }
        lua_pop(L, 1);
    }
    return 1;
}

const char *luar_read_volume(lua_State *L, int index, void *out) {
    const luar_material *material = luaL_testudata(L, index, LUAR_MATERIAL_CLASS);
    const luar_volume *volume =
        luar_material_is_volume(material) ? material->volume : luaL_testudata(L, index, LUAR_VOLUME_CLASS);
    *(const luar_volume **)out = volume;
    return volume ? NULL : "a volume, from luar.material.volume{}";
}
