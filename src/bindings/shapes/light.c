#include "bindings/shapes/light.h"

#include "bindings/shapes/transform.h"

#include <float.h>

static const char *read_falloff(lua_State *L, int index, void *out) {
    luar_light *light = out;
    bool good = lua_istable(L, index) && lua_rawlen(L, index) == 2;
    for (int i = 1; good && i <= 2; i++) {
        lua_rawgeti(L, index, i);
        good = !luar_read_nonnegative(L, -1, i == 1 ? &light->falloff_flat : &light->falloff_square);
        lua_pop(L, 1);
    }
    good = good && light->falloff_flat + light->falloff_square > 0;
    return good ? NULL : "{flat, square}: two numbers, not negative and not both 0";
}

static const char *read_cone_angle(lua_State *L, int index, void *out) {
    return !luar_read_positive(L, index, out) && *(double *)out <= 360 ? NULL : "above 0 and at most 360";
}

static const char *read_disc_angle(lua_State *L, int index, void *out) {
    return !luar_read_nonnegative(L, index, out) && *(double *)out <= 180 ? NULL : "from 0 to 180";
}

static luar_light white_light(luar_light_kind kind) {
    return (luar_light){.kind = kind, .direction = vec3(0, 1, 0), .color = vec3_all(1), .falloff_square = 1};
}

static int push_light(lua_State *L, luar_light light, double intensity) {
    light.color = vec3_scale(light.color, intensity);
    light.direction = vec3_unit(light.direction);
    if (vec3_magnitude(light.color) > FLT_MAX)
        luar_raise(L, "luar.light: color times intensity is too large");
    *(luar_light *)luar_new_object(L, LUAR_LIGHT_CLASS, sizeof light, 0) = light;
    return 1;
}

static int l_point(lua_State *L) {
    luar_light light = white_light(LUAR_LIGHT_POINT);
    double intensity = 1;
    luar_read_fields(L, "luar.light.point",
                     (const luar_field_rule[]){{"position", luar_read_vector, &light.position, false},
                                               {"color", luar_read_color, &light.color, false},
                                               {"intensity", luar_read_nonnegative, &intensity, false},
                                               {"falloff", read_falloff, &light, false},
                                               {0}});
    return push_light(L, light, intensity);
}

static int l_spot(lua_State *L) {
    luar_light light = white_light(LUAR_LIGHT_SPOT);
    light.angle = 45;
    light.softness = 0.2;
    luar_vec3 target = vec3_all(0);
    double intensity = 1;
    luar_read_fields(L, "luar.light.spot",
                     (const luar_field_rule[]){{"position", luar_read_vector, &light.position, false},
                                               {"target", luar_read_vector, &target, false},
                                               {"color", luar_read_color, &light.color, false},
                                               {"intensity", luar_read_nonnegative, &intensity, false},
                                               {"angle", read_cone_angle, &light.angle, false},
                                               {"softness", luar_read_fraction, &light.softness, false},
                                               {"falloff", read_falloff, &light, false},
                                               {0}});
    light.direction = vec3_sub(target, light.position);
    if (vec3_length(light.direction) == 0) luar_raise(L, "luar.light.spot: position and target must differ");
    return push_light(L, light, intensity);
}

static int l_sun(lua_State *L) {
    luar_light light = white_light(LUAR_LIGHT_SUN);
    light.direction = vec3(1, 2, 1);
    light.is_visible = true;
    double intensity = 3;
    luar_read_fields(L, "luar.light.sun",
                     (const luar_field_rule[]){{"direction", luar_read_direction, &light.direction, false},
                                               {"color", luar_read_color, &light.color, false},
                                               {"intensity", luar_read_nonnegative, &intensity, false},
                                               {"angle", read_disc_angle, &light.angle, false},
                                               {"visible", luar_read_boolean, &light.is_visible, false},
                                               {0}});
    return push_light(L, light, intensity);
}

static int l_transform(lua_State *L) {
    luar_light light = *(luar_light *)luaL_checkudata(L, 1, LUAR_LIGHT_CLASS);
    luar_affine transform = luar_check_transform(L, 2);
    light.position = affine_point(&transform, light.position);
    light.direction = affine_direction(&transform, light.direction);
    return push_light(L, light, 1);
}

/* Gives nothing for a sun. */
static int l_position(lua_State *L) {
    const luar_light *light = luaL_checkudata(L, 1, LUAR_LIGHT_CLASS);
    if (light->kind == LUAR_LIGHT_SUN)
        lua_pushnil(L);
    else
        luar_push_vec3(L, light->position);
    return 1;
}

void luar_bind_light(lua_State *L) {
    static const luaL_Reg methods[] = {{"transform", l_transform}, {"position", l_position}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"point", l_point}, {"spot", l_spot}, {"sun", l_sun}, {NULL, NULL}};
    luar_define_class(L, LUAR_LIGHT_CLASS, methods, NULL);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "light");
}
