/* luar.tube and luar.tubes, and new values for them. */
#include "bindings/data/deformable.h"
#include "bindings/system.h"
#include "shapes/tube_set/tube_set.h"

#include <string.h>

#define TUBE_SET_OWNER "luar.tube_set"

/* How far a spline may turn from one segment to the next. Tubes in bulk are seen from further off. */
#define TUBE_TURN (3 * LUAR_PI / 180)
#define BULK_TURN (15 * LUAR_PI / 180)

#define DEFAULT_RADIUS 0.1

enum { STRIDE = sizeof(luar_sphere_data) / sizeof(double) };

static int l_free(lua_State *L) {
    luar_tube_set_free(luaL_checkudata(L, 1, TUBE_SET_OWNER));
    return 0;
}

static const char *read_count(lua_State *L, int index, void *out) {
    bool is_enough = !luar_read_number(L, index, out) && *(double *)out >= 2;
    return is_enough ? NULL : "a number of points, 2 or more";
}

/* Stores nothing for a list. */
static const char *read_counts(lua_State *L, int index, void *out) {
    if (!luar_read_list(L, index, NULL) || (!read_count(L, index, out) && fmod(*(double *)out, 1) == 0))
        return NULL;
    return "a list or an array, or one whole number of points, 2 or more";
}

/* Without the field `counts`, every tube has `each` points. */
static void read_starts(lua_State *L, const char *what, double each, luar_tube_set *set) {
    luar_rows counts = luar_open_numbers(L, 1, what, "counts", read_count);
    if (!counts.given && fmod((double)set->point_count, each) != 0)
        luar_raise(L, "%s: points has %I entries, which is not a multiple of counts", what,
                   (lua_Integer)set->point_count);
    set->tube_count = counts.given ? counts.count : (size_t)((double)set->point_count / each);
    set->starts = luar_allocate_or_raise(L, set->tube_count + 1, sizeof *set->starts);
    double sum = 0;
    for (size_t tube = 0; tube < set->tube_count; tube++) {
        double count = counts.given ? luar_read_row(L, &counts, tube).x : each;
        if (count != floor(count)) luar_reject_number(L, &counts, tube, "a whole number");
        set->starts[tube] = (uint32_t)fmin(sum, UINT32_MAX);
        sum += count;
    }
    if (sum != (double)set->point_count)
        luar_raise(L, "%s: counts adds up to %I, but points has %I entries", what,
                   (lua_Integer)fmin(sum, 1e18), (lua_Integer)set->point_count);
    set->starts[set->tube_count] = (uint32_t)set->point_count;
    lua_pop(L, 1);
}

/* Whether the rows are one for each point, and not for each tube. */
static bool is_by_point(lua_State *L, const luar_rows *rows, const luar_rows *points,
                        const luar_tube_set *set) {
    if (!rows->given || rows->count == set->tube_count) return false;
    if (set->tube_count == 1) luar_check_row_count(L, rows, points);
    if (rows->count != points->count)
        luar_raise(L, "%s: %s has %I entries, but there are %I tubes with %I points", rows->what, rows->name,
                   (lua_Integer)rows->count, (lua_Integer)set->tube_count, (lua_Integer)points->count);
    return true;
}

/* With no radii, and a radius of 0, they stay as they are. */
static void read_radii(lua_State *L, const luar_rows *points, double radius, luar_tube_set *set) {
    luar_rows radii = luar_open_numbers(L, 1, points->what, "radii", luar_read_nonnegative);
    if (radii.given && radius > 0) luar_raise(L, "%s: give radius or radii, not both", points->what);
    bool by_point = is_by_point(L, &radii, points, set);
    if (by_point) luar_read_doubles(L, &radii, &set->spheres->radius, STRIDE);
    for (size_t tube = 0; !by_point && (radii.given || radius > 0) && tube < set->tube_count; tube++) {
        double own = radii.given ? luar_read_row(L, &radii, tube).x : radius;
        for (uint32_t i = set->starts[tube]; i < set->starts[tube + 1]; i++) set->spheres[i].radius = own;
    }
    lua_pop(L, 1);
}

static void read_colors(lua_State *L, const luar_rows *points, luar_tube_set *set) {
    luar_rows colors = luar_open_colors(L, 1, points->what);
    set->has_point_colors = is_by_point(L, &colors, points, set);
    luar_read_float_block(L, &colors, &set->colors);
    lua_pop(L, 1);
}

/* Gives the shape on top of the stack an empty set. */
static luar_tube_set *give_tube_set(lua_State *L, luar_tube_set_shape *shape) {
    shape->tube_set = luar_new_object(L, TUBE_SET_OWNER, sizeof *shape->tube_set, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return shape->tube_set;
}

/* `options` is a set with only is_closed and max_turn. A radius of 0 was not given. */
static int push_tubes(lua_State *L, const luar_rows *points, double each, double radius,
                      luar_tube_set options) {
    luar_tube_set_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_CONTENTS);
    shape->shape.kind = LUAR_SHAPE_TUBE_SET;
    luar_tube_set *set = give_tube_set(L, shape);
    *set = options;
    set->point_count = points->count;
    read_starts(L, points->what, each, set);
    set->spheres = luar_allocate_or_raise(L, points->count, sizeof *set->spheres);
    luar_read_doubles(L, points, set->spheres->center.axis, STRIDE);
    for (size_t i = 0; i < points->count; i++) set->spheres[i].radius = DEFAULT_RADIUS;
    read_radii(L, points, radius, set);
    read_colors(L, points, set);
    luar_error error;
    if (!luar_tube_set_finish(set, &error)) luar_raise(L, "%s: %s", points->what, error.message);
    shape->shape.material = luar_take_material(L);
    return luar_finish_shape(L, points->what);
}

static int l_tube(lua_State *L) {
    const char *what = "luar.tube";
    double radius = 0;
    bool smooth = false, closed = false;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"points", luar_read_list, NULL, true},
                                               {"radius", luar_read_positive, &radius, false},
                                               {"radii", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               {"smooth", luar_read_boolean, &smooth, false},
                                               {"closed", luar_read_boolean, &closed, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_rows points = luar_open_vectors(L, 1, what, "points");
    int fewest = closed ? 3 : 2;
    if (points.count < (size_t)fewest)
        luar_raise(L, "%s: points must have at least %d entries, got %d", what, fewest, (int)points.count);
    return push_tubes(L, &points, (double)points.count, radius,
                      (luar_tube_set){.is_closed = closed, .max_turn = smooth ? TUBE_TURN : 0});
}

static int l_tubes(lua_State *L) {
    const char *what = "luar.tubes";
    double radius = 0, each = 2;
    bool smooth = false;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"points", luar_read_list, NULL, true},
                                               {"counts", read_counts, &each, true},
                                               {"radius", luar_read_positive, &radius, false},
                                               {"radii", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               {"smooth", luar_read_boolean, &smooth, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_rows points = luar_open_vectors(L, 1, what, "points");
    return push_tubes(L, &points, each, radius, (luar_tube_set){.max_turn = smooth ? BULK_TURN : 0});
}

static void check_update_fields(lua_State *L) {
    luar_read_fields(L, LUAR_UPDATE,
                     (const luar_field_rule[]){{"points", luar_read_list, NULL, false},
                                               {"centers", luar_read_list, NULL, false},
                                               {"radius", luar_read_positive, &(double){0}, false},
                                               {"radii", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               {0}});
}

static void update_tubes(lua_State *L, luar_shape *shape, const luar_shape *from) {
    luar_tube_set *set = give_tube_set(L, (luar_tube_set_shape *)shape), *before = tube_set_of(from);
    luar_error error;
    if (!luar_tube_set_inherit(set, before, &error)) luar_raise(L, "%s", error.message);
    luar_rows points = luar_open_vectors(L, 1, LUAR_UPDATE, "points"),
              centers = luar_open_vectors(L, 1, LUAR_UPDATE, "centers");
    if (points.given && centers.given) luar_raise(L, LUAR_UPDATE ": give points or centers, not both");
    if (centers.given) points = centers;
    luar_check_update_count(L, &points, set->point_count, "points");
    set->spheres = luar_allocate_or_raise(L, set->point_count, sizeof *set->spheres);
    memcpy(set->spheres, before->given.spheres, set->point_count * sizeof *set->spheres);
    luar_read_doubles(L, &points, set->spheres->center.axis, STRIDE);
    points.count = set->point_count; /* which the rest are checked against, even if no points are given */
    double radius = 0;
    luar_get_field(L, 1, LUAR_UPDATE, "radius", luar_read_positive, &radius);
    read_radii(L, &points, radius, set);
    read_colors(L, &points, set);
    if (!luar_tube_set_update(set, before, luar_default_effort(L), &error))
        luar_raise(L, LUAR_UPDATE ": %s", error.message);
}

static void interpolate_tubes(lua_State *L, luar_shape *shape, luar_interpolation versions) {
    luar_tube_set *set = give_tube_set(L, (luar_tube_set_shape *)shape);
    luar_error error;
    if (!luar_tube_set_interpolate(set, tube_set_of(versions.from), tube_set_of(versions.to), versions.share,
                                   luar_default_effort(L), &error))
        luar_raise(L, "%s", error.message);
}

static size_t count_points(const luar_shape *shape) { return given_point_count(tube_set_of(shape)); }
static luar_sphere_data point_of(const luar_shape *shape, size_t i) {
    return tube_set_of(shape)->given.spheres[i];
}

const luar_deformable_kind luar_deformable_tubes = {
    check_update_fields, update_tubes, interpolate_tubes, count_points, point_of, .has_loose_points = false};

void luar_bind_tubes(lua_State *L) {
    luar_define_class(L, TUBE_SET_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "tube", l_tube);
    luar_set_function(L, "tubes", l_tubes);
}
