/* Shapes that point to nothing but their material. Scenes make millions, so C reads their fields. */
#include "bindings/functions/program.h"
#include "bindings/shapes/shape.h"
#include "shapes/quadrics/lathe.h"
#include "shapes/quadrics/quadrics.h"
#include "shapes/quadrics/rounded.h"
#include "shapes/sdf/sdf.h"
#include "shapes/torus/torus.h"

/* Pushes a copy of the struct that begins with `shape`. */
static int push_primitive(lua_State *L, const char *what, const luar_shape *shape, size_t size) {
    if (lua_getfield(L, 1, "material") != LUA_TNIL) luaL_checkudata(L, -1, LUAR_MATERIAL_CLASS);
    luar_push_copy(L, shape, size);
    return luar_finish_shape(L, what);
}

static int l_sphere(lua_State *L) {
    luar_sphere sphere = {.shape.kind = LUAR_SHAPE_SPHERE, .radius = 1};
    luar_read_fields(L, "luar.sphere",
                     (const luar_field_rule[]){{"center", luar_read_vector, &sphere.center, false},
                                               {"radius", luar_read_number, &sphere.radius, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    return push_primitive(L, "luar.sphere", &sphere.shape, sizeof sphere);
}

static void set_corners(lua_State *L, luar_cuboid *box, luar_box corners) {
    if (isnan(corners.min.x) || isnan(corners.max.x)) luar_raise(L, "luar.box: give both min and max");
    if (!isnan(box->center.x) || !isnan(box->size.x))
        luar_raise(L, "luar.box: give min and max, or center and size, but not both");
    box->center = box_center(corners);
    box->size = vec3_sub(corners.max, corners.min);
    if (!(box->size.x > 0 && box->size.y > 0 && box->size.z > 0))
        luar_raise(L, "luar.box: min must be below max on every axis");
}

static int l_box(lua_State *L) {
    luar_vec3 unset = vec3_all(NAN);
    luar_box corners = {unset, unset};
    luar_round_box rounded = {.sharp = {.shape.kind = LUAR_SHAPE_BOX, .center = unset, .size = unset}};
    luar_cuboid *box = &rounded.sharp;
    luar_read_fields(L, "luar.box",
                     (const luar_field_rule[]){{"center", luar_read_vector, &box->center, false},
                                               {"size", luar_read_extent, &box->size, false},
                                               LUAR_MATERIAL_RULE,
                                               {"min", luar_read_vector, &corners.min, false},
                                               {"max", luar_read_vector, &corners.max, false},
                                               {"round", luar_read_nonnegative, &rounded.round, false},
                                               {0}});
    if (!isnan(corners.min.x) || !isnan(corners.max.x)) set_corners(L, box, corners);
    if (isnan(box->center.x)) box->center = vec3_all(0);
    if (isnan(box->size.x)) box->size = vec3_all(1);
    if (rounded.round > 0) box->shape.kind = LUAR_SHAPE_ROUND_BOX;
    return push_primitive(L, "luar.box", &box->shape, rounded.round > 0 ? sizeof rounded : sizeof *box);
}

static int l_plane(lua_State *L) {
    luar_plane plane = {.shape.kind = LUAR_SHAPE_PLANE, .normal = vec3(0, 1, 0)};
    luar_read_fields(L, "luar.plane",
                     (const luar_field_rule[]){{"point", luar_read_vector, &plane.point, false},
                                               {"normal", luar_read_direction, &plane.normal, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    return push_primitive(L, "luar.plane", &plane.shape, sizeof plane);
}

static int l_quad(lua_State *L) {
    luar_quad quad = {.shape.kind = LUAR_SHAPE_QUAD, .u = vec3(1, 0, 0), .v = vec3(0, 1, 0)};
    luar_read_fields(L, "luar.quad",
                     (const luar_field_rule[]){{"corner", luar_read_vector, &quad.corner, false},
                                               {"u", luar_read_direction, &quad.u, false},
                                               {"v", luar_read_direction, &quad.v, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    return push_primitive(L, "luar.quad", &quad.shape, sizeof quad);
}

static int push_cone(lua_State *L, const char *what, bool tapers) {
    luar_round_cone rounded = {
        .sharp = {.shape.kind = LUAR_SHAPE_CONE, .to = vec3(0, 1, 0), .from_radius = 1}};
    luar_cone *cone = &rounded.sharp;
    luar_read_fields(
        L, what,
        (const luar_field_rule[]){
            {"from", luar_read_vector, &cone->from, false},
            {"to", luar_read_vector, &cone->to, false},
            {"radius", tapers ? luar_read_nonnegative : luar_read_positive, &cone->from_radius, false},
            {"open", luar_read_boolean, &cone->open, false},
            LUAR_MATERIAL_RULE,
            {"round", luar_read_nonnegative, &rounded.round, false},
            {tapers ? "top_radius" : NULL, luar_read_nonnegative, &cone->to_radius, false},
            {0}});
    if (!tapers) cone->to_radius = cone->from_radius;
    if (rounded.round > 0) cone->shape.kind = LUAR_SHAPE_ROUND_CONE;
    return push_primitive(L, what, &cone->shape, rounded.round > 0 ? sizeof rounded : sizeof *cone);
}

static int l_cylinder(lua_State *L) { return push_cone(L, "luar.cylinder", false); }
static int l_cone(lua_State *L) { return push_cone(L, "luar.cone", true); }

static int l_torus(lua_State *L) {
    luar_torus torus = {.shape.kind = LUAR_SHAPE_TORUS, .major = 1, .minor = 0.25};
    luar_read_fields(L, "luar.torus",
                     (const luar_field_rule[]){{"center", luar_read_vector, &torus.center, false},
                                               {"major", luar_read_number, &torus.major, false},
                                               {"minor", luar_read_number, &torus.minor, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    return push_primitive(L, "luar.torus", &torus.shape, sizeof torus);
}

static int l_quadric(lua_State *L) {
    luar_quadric_shape shape = {.shape.kind = LUAR_SHAPE_QUADRIC};
    luar_quadric *q = &shape.quadric;
    luar_read_fields(L, "luar.quadric",
                     (const luar_field_rule[]){{"xx", luar_read_number, &q->xx, false},
                                               {"yy", luar_read_number, &q->yy, false},
                                               {"zz", luar_read_number, &q->zz, false},
                                               {"xy", luar_read_number, &q->xy, false},
                                               {"xz", luar_read_number, &q->xz, false},
                                               {"yz", luar_read_number, &q->yz, false},
                                               {"x", luar_read_number, &q->x, false},
                                               {"y", luar_read_number, &q->y, false},
                                               {"z", luar_read_number, &q->z, false},
                                               {"c", luar_read_number, &q->c, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    return push_primitive(L, "luar.quadric", &shape.shape, sizeof shape);
}

/* From the value on top of the stack. */
static luar_profile_point check_profile_point(lua_State *L, int number) {
    luar_profile_point point = {0, 0};
    bool good = lua_istable(L, -1) && lua_rawlen(L, -1) == 2;
    for (int i = 1; good && i <= 2; i++) {
        lua_rawgeti(L, -1, i);
        good = !luar_read_number(L, -1, i == 1 ? &point.radius : &point.y);
        lua_pop(L, 1);
    }
    if (!good)
        luar_raise_wrong_value(L, "luar.lathe", lua_pushfstring(L, "profile[%d]", number),
                               "{radius, y}, both finite", -2);
    return point;
}

static int l_lathe(lua_State *L) {
    luar_read_fields(
        L, "luar.lathe",
        (const luar_field_rule[]){{"profile", luar_read_table, NULL, true}, LUAR_MATERIAL_RULE, {0}});
    size_t count = lua_getfield(L, 1, "profile") == LUA_TTABLE ? lua_rawlen(L, 2) : 0;
    if (count > LUAR_LATHE_MAX_POINTS)
        luar_raise(L, "luar.lathe: profile has more than %d points", LUAR_LATHE_MAX_POINTS);
    luar_profile_point *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    for (int i = 1; i <= (int)count; i++) {
        lua_rawgeti(L, 2, i);
        points[i - 1] = check_profile_point(L, i);
        lua_pop(L, 1);
    }
    luar_lathe *lathe = luar_new_shape(L, luar_lathe_size(count), LUAR_ANCHOR_MATERIAL);
    luar_error error;
    if (!luar_lathe_init(lathe, points, count, luar_take_material(L), &error))
        luar_raise(L, "luar.lathe: %s", error.message);
    return 1;
}

static const char *read_function(lua_State *L, int index, void *out) {
    (void)out;
    return lua_isfunction(L, index) ? NULL : "a function";
}

static int l_sdf(lua_State *L) {
    enum { DISTANCE = LUAR_ANCHOR_CONTENTS, GRADIENT };
    luar_box bounds;
    luar_read_fields(L, "luar.sdf",
                     (const luar_field_rule[]){{"distance", read_function, NULL, true},
                                               {"bounds", luar_read_bounds, &bounds, true},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    lua_getfield(L, 1, "distance");
    luar_sdf *field = luar_new_shape(L, sizeof *field, GRADIENT);
    *field =
        (luar_sdf){.shape = {.kind = LUAR_SHAPE_SDF, .material = luar_take_material(L)}, .bounds = bounds};
    field->distance = luar_push_new_program(L, -2, "distance");
    lua_setiuservalue(L, -2, DISTANCE);
    field->gradient = luar_push_new_program(L, -2, "gradient");
    lua_setiuservalue(L, -2, GRADIENT);
    return luar_finish_shape(L, "luar.sdf");
}

void luar_bind_primitives(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"sphere", l_sphere},     {"box", l_box},   {"plane", l_plane}, {"quad", l_quad},
        {"cylinder", l_cylinder}, {"cone", l_cone}, {"torus", l_torus}, {"quadric", l_quadric},
        {"lathe", l_lathe},       {"sdf", l_sdf},   {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
