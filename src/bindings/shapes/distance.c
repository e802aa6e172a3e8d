/* A shape's distance field is built when it is first measured, and is kept while the shape lives. */
#include "bindings/shapes/distance.h"

#include "base/stop.h"
#include "bindings/functions/program.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "geometry/distance/build.h"

#define FIELDS "luar.distance_fields" /* in the registry: weakly, by shape */

enum { MEASURED_SHAPES = 1 }; /* the user value */

static int l_free(lua_State *L) {
    luar_distance_field *field = luaL_checkudata(L, 1, LUAR_FIELD_CLASS);
    luar_arena_free(&field->arena);
    *field = (luar_distance_field){0};
    return 0;
}

luar_distance_field *luar_new_distance_field(lua_State *L, int shapes) {
    shapes = lua_absindex(L, shapes);
    luar_distance_field *field = luar_new_object(L, LUAR_FIELD_CLASS, sizeof *field, MEASURED_SHAPES);
    lua_pushvalue(L, shapes);
    lua_setiuservalue(L, -2, MEASURED_SHAPES);
    return field;
}

/* Pushes that of the shape at index 1. */
static const luar_distance_field *push_field(lua_State *L, const luar_shape *shape) {
    lua_getfield(L, LUA_REGISTRYINDEX, FIELDS);
    lua_pushvalue(L, 1);
    lua_rawget(L, -2);
    luar_distance_field *field = lua_touserdata(L, -1);
    if (field && field->root) return field;
    if (!luar_shape_is_solid(shape)) luar_raise(L, "distance: the shape is not a solid: " LUAR_WHAT_IS_OPEN);
    if (shape->face_count > LUAR_SOLID_MAX_FACES)
        luar_raise(L, "distance: the shape has more than %d faces", LUAR_SOLID_MAX_FACES);
    field = luar_new_distance_field(L, 1);
    luar_error error;
    if (!luar_build_distance_field(field, shape, vec3_all(0), luar_default_effort(L), &error))
        luar_raise(L, "distance: %s", error.message);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
    return field;
}

int luar_measure_distance(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "distance");
    luar_vec3 point = luar_check_xyz(L, 2, "distance", "the point", luar_read_vector);
    const luar_distance_field *field = push_field(L, shape);
    luar_refresh_field(L, field);
    double distance = luar_distance_at(field->root, point, NULL);
    luar_error error;
    if (!luar_check_stop(&error)) luar_raise(L, "distance: %s", error.message);
    lua_pushnumber(L, fabs(distance) < LUAR_FAR_AWAY ? distance : copysign(INFINITY, distance));
    return 1;
}

/* For the compiler, which makes it a resource of a tape. */
static int l_distance_field(lua_State *L) {
    push_field(L, luar_check_own_shape(L, "distance"));
    return 1;
}

void luar_bind_distance(lua_State *L) {
    luar_define_class(L, LUAR_FIELD_CLASS, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_define_weak_table(L, FIELDS, "k");
    luar_set_function(L, "distance", luar_measure_distance);
    luar_set_function(L, "distance_field", l_distance_field);
}
