#include "bindings/shading/light.h"

#include "bindings/shapes/transform.h"

#include <float.h>

#define LEAST_AREA 1e-18 /* its square is still a float */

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

static const char *read_size(lua_State *L, int index, void *out) {
    double *size = out;
    bool is_pair = lua_istable(L, index) && lua_rawlen(L, index) == 2, good = true;
    for (int i = 0; good && i < 2; i++) {
        if (is_pair) lua_rawgeti(L, index, i + 1);
        good = !luar_read_positive(L, is_pair ? -1 : index, &size[i]);
        if (is_pair) lua_pop(L, 1);
    }
    return good ? NULL : "a number above 0, or {width, height}";
}

static luar_light white_light(luar_light_kind kind) {
    return (luar_light){.kind = kind, .direction = vec3(0, 1, 0), .color = vec3_all(1), .falloff_square = 1};
}

static int push_light(lua_State *L, luar_light light, double intensity) {
    light.color = vec3_scale(light.color, intensity);
    light.direction = vec3_unit(light.direction);
    if (vec3_magnitude(light.color) > FLT_MAX)
        luar_raise(L, "luar.light: color times intensity is too large");
    double area = luar_light_area(&light);
    if ((light.kind == LUAR_LIGHT_AREA || light.radius > 0) &&
        !(area >= LEAST_AREA && area <= 1 / LEAST_AREA && vec3_magnitude(light.color) <= area * FLT_MAX))
        luar_raise(L, "luar.light: its size is too %s", area > 1 ? "large" : "small");
    *(luar_light *)luar_new_object(L, LUAR_LIGHT_CLASS, sizeof light, 0) = light;
    return 1;
}

static void aim(lua_State *L, const char *what, luar_light *light, luar_vec3 target) {
    luar_vec3 towards = vec3_sub(target, light->position);
    if (vec3_length(towards) == 0) luar_raise(L, "%s: position and target must differ", what);
    light->direction = vec3_unit(towards);
}

static int l_point(lua_State *L) {
    luar_light light = white_light(LUAR_LIGHT_POINT);
    double intensity = 1;
    luar_read_fields(L, "luar.light.point",
                     (const luar_field_rule[]){{"position", luar_read_vector, &light.position, false},
                                               {"color", luar_read_color, &light.color, false},
                                               {"intensity", luar_read_nonnegative, &intensity, false},
                                               {"radius", luar_read_nonnegative, &light.radius, false},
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
                                               {"radius", luar_read_nonnegative, &light.radius, false},
                                               {"falloff", read_falloff, &light, false},
                                               {0}});
    aim(L, "luar.light.spot", &light, target);
    return push_light(L, light, intensity);
}

static int l_area(lua_State *L) {
    luar_light light = white_light(LUAR_LIGHT_AREA);
    luar_vec3 target = vec3_all(0);
    double intensity = 1, size[2] = {1, 1};
    luar_read_fields(L, "luar.light.area",
                     (const luar_field_rule[]){{"position", luar_read_vector, &light.position, false},
                                               {"target", luar_read_vector, &target, false},
                                               {"size", read_size, size, false},
                                               {"color", luar_read_color, &light.color, false},
                                               {"intensity", luar_read_nonnegative, &intensity, false},
                                               {"visible", luar_read_boolean, &light.is_visible, false},
                                               {0}});
    aim(L, "luar.light.area", &light, target);
    /* Its width is level, and lies along x if it faces straight up or down. */
    luar_vec3 across = vec3_cross(vec3(0, 1, 0), light.direction);
    across = vec3_length(across) > 1e-9 ? vec3_unit(across) : vec3(1, 0, 0);
    light.edges[0] = vec3_scale(across, size[0]);
    light.edges[1] = vec3_scale(vec3_cross(light.direction, across), size[1]);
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
    double volume = luar_affine_determinant(&transform);
    light.radius *= cbrt(fabs(volume));
    if (light.kind == LUAR_LIGHT_AREA) {
        for (int i = 0; i < 2; i++) light.edges[i] = affine_direction(&transform, light.edges[i]);
        if (volume < 0) light.edges[0] = vec3_scale(light.edges[0], -1); /* a mirror image keeps its front */
        light.direction = vec3_cross(light.edges[0], light.edges[1]);
    }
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
    static const luaL_Reg functions[] = {
        {"point", l_point}, {"spot", l_spot}, {"area", l_area}, {"sun", l_sun}, {NULL, NULL}};
    luar_define_class(L, LUAR_LIGHT_CLASS, methods, NULL);
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "light");
}
