/* New versions of shapes, for node:update and motion blur. */
#include "base/recycler.h"
#include "bindings/data/route.h"
#include "geometry/operands.h"
#include "geometry/shape_ops.h"

/* In the registry: the lineage of each body that has versions. It owns the recycler of their blocks. */
#define LINEAGES "luar.lineages"
#define LINEAGE "luar.lineage"

const luar_deformable_kind *luar_deformable_kind_of(const luar_shape *shape) {
    static const luar_deformable_kind *const kinds[LUAR_SHAPE_KIND_COUNT] = {
        [LUAR_SHAPE_MESH] = &luar_deformable_mesh,
        [LUAR_SHAPE_SPHERE_SET] = &luar_deformable_spheres,
        [LUAR_SHAPE_TUBE_SET] = &luar_deformable_tubes};
    return kinds[shape->kind];
}

void luar_check_update_count(lua_State *L, const luar_rows *rows, size_t count, const char *things) {
    if (rows->given && rows->count != count)
        luar_raise(L, LUAR_UPDATE ": %s has %I entries, but the node has %I %s", rows->name,
                   (lua_Integer)rows->count, (lua_Integer)count, things);
}

static int l_free_lineage(lua_State *L) {
    luar_recycler **recycler = luaL_checkudata(L, 1, LINEAGE);
    luar_recycler_destroy(*recycler);
    *recycler = NULL;
    return 0;
}

/* Pushes that of the body at that index, or nil. */
static luar_recycler **push_lineage(lua_State *L, int body) {
    lua_getfield(L, LUA_REGISTRYINDEX, LINEAGES);
    lua_pushvalue(L, body);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    return lua_touserdata(L, -1);
}

static const void *lineage_of(lua_State *L, int body) {
    const void *lineage = push_lineage(L, body);
    lua_pop(L, 1);
    return lineage;
}

static void set_lineage(lua_State *L, int body, int lineage) {
    lua_getfield(L, LUA_REGISTRYINDEX, LINEAGES);
    lua_pushvalue(L, body);
    lua_pushvalue(L, lineage);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* Takes the table of new values, a body, and two pointers that stand in for the table unless they are NULL: a
 * luar_interpolation, and a body whose pose to take. Gives the new body. */
static int make_body(lua_State *L) {
    const luar_shape *from = lua_touserdata(L, 2);
    const luar_interpolation *versions = lua_touserdata(L, 3);
    const luar_shape *pose = lua_touserdata(L, 4);
    if (versions)
        luar_deformable_kind_of(from)->interpolate(L, luar_push_clone(L, 2), *versions);
    else if (pose)
        luar_deformable_kind_of(from)->take_pose(L, luar_push_clone(L, 2), from, pose);
    else
        luar_deformable_kind_of(from)->update(L, luar_push_clone(L, 2), from);
    lua_settop(L, 5);
    return 1;
}

/* Pushes a new version of the body on top of the stack. The one before last is usually garbage by now. */
static void push_new_version(lua_State *L, const luar_interpolation *versions, const luar_shape *pose) {
    enum { BYTES_A_POINT = 50 };
    int body = lua_gettop(L), lineage = body + 1;
    luar_recycler **recycler = push_lineage(L, body);
    if (!recycler) {
        lua_pop(L, 1);
        recycler = luar_new_object(L, LINEAGE, sizeof(luar_recycler *), 0);
        set_lineage(L, body, lineage);
    }
    const luar_shape *shape = lua_touserdata(L, body);
    luar_collect_replaced(L, luar_deformable_kind_of(shape)->point_count(shape) * BYTES_A_POINT);
    if (!*recycler && !(*recycler = luar_recycler_create())) luar_raise(L, "out of memory");
    luar_recycler_trim(*recycler);
    lua_pushcfunction(L, make_body);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, body);
    lua_pushlightuserdata(L, (void *)versions);
    lua_pushlightuserdata(L, (void *)pose);
    luar_recycler *outer = luar_recycler_swap(*recycler);
    int status = lua_pcall(L, 4, 1, 0);
    luar_recycler_swap(outer);
    if (status != LUA_OK) lua_error(L);
    set_lineage(L, lineage + 1, lineage);
    lua_remove(L, lineage);
}

static int check_fields(lua_State *L) {
    const luar_deformable_kind *kind = lua_touserdata(L, 2);
    lua_settop(L, 1);
    kind->check_fields(L);
    return 0;
}

/* Takes the table of new values, and a shape. Gives its new version. */
static int l_update_shape(lua_State *L) {
    luar_route way;
    const char *fault = luar_find_body(luaL_testudata(L, 2, LUAR_SHAPE_CLASS), &way);
    if (fault) luar_raise(L, LUAR_UPDATE ": %s", fault);
    const luar_deformable_kind *kind = luar_deformable_kind_of(way.body);
    lua_settop(L, 2);
    lua_pushcfunction(L, check_fields);
    lua_pushvalue(L, 1);
    lua_pushlightuserdata(L, (void *)kind);
    lua_call(L, 2, 0);
    luar_push_route(L, 2, &way);
    int body = lua_gettop(L);
    push_new_version(L, NULL, NULL);
    return luar_rebuild_route(L, body - way.length, &way, way.length);
}

/* Takes a shape and an earlier one. If their bodies are two poses of one mesh, it gives the first with a body
 * that is a version of the earlier one's, and so is refitted and blurred. Otherwise it gives the first. */
static int l_as_next_version(lua_State *L) {
    luar_route way, earlier;
    lua_settop(L, 2);
    bool are_poses = !luar_find_body(luaL_testudata(L, 1, LUAR_SHAPE_CLASS), &way) &&
                     !luar_find_body(luaL_testudata(L, 2, LUAR_SHAPE_CLASS), &earlier) &&
                     way.body != earlier.body && way.body->kind == earlier.body->kind &&
                     luar_deformable_kind_of(way.body)->is_pose_of &&
                     luar_deformable_kind_of(way.body)->is_pose_of(way.body, earlier.body);
    if (!are_poses) return lua_pushvalue(L, 1), 1;
    luar_push_route(L, 1, &way);
    luar_push_route(L, 2, &earlier);
    push_new_version(L, NULL, way.body);
    return luar_rebuild_route(L, 3, &way, way.length);
}

/* Finds the body of the shape at `index` and pushes its route. Returns its lineage, or NULL if it has none.
 */
static const void *push_version(lua_State *L, int index, luar_route *way) {
    if (luar_find_body(luaL_testudata(L, index, LUAR_SHAPE_CLASS), way)) return NULL;
    luar_push_route(L, index, way);
    return lineage_of(L, lua_gettop(L));
}

/* Whether the first two arguments hold different versions of one body. If so, both routes are pushed. */
static bool push_versions(lua_State *L, luar_route ways[2]) {
    const void *lineage = push_version(L, 1, &ways[0]);
    return lineage && push_version(L, 2, &ways[1]) == lineage && ways[0].body != ways[1].body;
}

/* How many of a route's first shapes are wrappers. */
static int count_wrappers(lua_State *L, int first) {
    int count = 0;
    while (shape_is_wrapper((const luar_shape *)lua_touserdata(L, first + count))) count++;
    return count;
}

static luar_vec3 placed(lua_State *L, int first, const luar_route *way, luar_vec3 p) {
    for (int i = way->length; i-- > 0;) {
        const luar_wrapper *wrapper = lua_touserdata(L, first + i);
        if (wrapper->shape.kind == LUAR_SHAPE_MOVED) p = affine_point(&wrapper->to_parent, p);
    }
    return p;
}

/* Pushes a string with a bool for each point: whether it jumps, by the rule that luar.animation.motion has
 * for nodes, but with the shape's size for the picture's. Pushes nil if there is no `earlier` version to go
 * by. */
static const bool *push_jumps(lua_State *L, const luar_shape *earlier, const luar_shape *from,
                              const luar_shape *to) {
    enum { JUMP_RATIO = 8 };
    const luar_deformable_kind *kind = luar_deformable_kind_of(to);
    if (!earlier || !kind->has_loose_points) return lua_pushnil(L), NULL;
    luar_box bounds = shape_ops(from)->box(from);
    double least = vec3_magnitude(vec3_sub(bounds.max, bounds.min)) / JUMP_RATIO;
    luaL_Buffer buffer;
    size_t count = kind->point_count(to);
    bool *jumps = (bool *)luaL_buffinitsize(L, &buffer, count);
    for (size_t i = 0; i < count; i++) {
        luar_vec3 start = kind->point(from, i).center;
        double length = vec3_length(vec3_sub(kind->point(to, i).center, start));
        jumps[i] = length > least &&
                   length > JUMP_RATIO * vec3_length(vec3_sub(start, kind->point(earlier, i).center));
    }
    luaL_pushresultsize(&buffer, count);
    return (const bool *)lua_tostring(L, -1);
}

/* Finds where the point that goes furthest starts and ends. A growing radius counts as a move along x. */
static void find_longest_move(luar_interpolation versions, luar_vec3 ends[2]) {
    const luar_deformable_kind *kind = luar_deformable_kind_of(versions.to);
    ends[0] = ends[1] = vec3_all(0);
    double longest = 0;
    for (size_t i = 0, count = kind->point_count(versions.to); i < count; i++) {
        luar_sphere_data a = kind->point(versions.from, i), b = kind->point(versions.to, i);
        luar_vec3 move = vec3_sub(b.center, a.center);
        move.x += copysign(b.radius - a.radius, move.x);
        if (vec3_dot(move, move) <= longest || (versions.jumps && versions.jumps[i])) continue;
        longest = vec3_dot(move, move);
        ends[0] = vec3_sub(b.center, move), ends[1] = b.center;
    }
}

/* Takes two shapes, and perhaps the one before them. Gives nothing unless the second holds another version of
 * the first's body. Else it gives the second's contents where the first stands, the ends of the longest move
 * within the second, and which points jump. */
static int l_deformation_between(lua_State *L) {
    enum { FIRST_ROUTE = 4 };
    luar_route ways[3];
    lua_settop(L, 3);
    if (!push_versions(L, ways)) return 0;
    int second_route = FIRST_ROUTE + ways[0].length + 1;
    const void *lineage = lineage_of(L, lua_gettop(L));
    const luar_shape *earlier = push_version(L, 3, &ways[2]) == lineage ? ways[2].body : NULL;
    luar_vec3 ends[2];
    find_longest_move((luar_interpolation){ways[0].body, ways[1].body,
                                           .jumps = push_jumps(L, earlier, ways[0].body, ways[1].body)},
                      ends);
    lua_pushvalue(L, second_route + count_wrappers(L, second_route));
    luar_rebuild_route(L, FIRST_ROUTE, &ways[0], count_wrappers(L, FIRST_ROUTE));
    for (int i = 0; i < 2; i++) luar_push_vec3(L, placed(L, second_route, &ways[1], ends[i]));
    lua_pushvalue(L, -4);
    return 4;
}

/* Takes two such shapes, a share and which points jump. Gives the second, with a body that is so far from the
 * first's. */
static int l_interpolate_versions(lua_State *L) {
    luar_interpolation versions = {0};
    luar_check(L, 3, "interpolate_versions", "the share", luar_read_fraction, &versions.share);
    size_t jump_count = 0;
    versions.jumps = (const bool *)luaL_optlstring(L, 4, NULL, &jump_count);
    luar_route ways[2];
    if (!push_versions(L, ways)) luar_raise(L, "interpolate_versions: these are not versions of one shape");
    versions.from = ways[0].body, versions.to = ways[1].body;
    const luar_deformable_kind *kind = luar_deformable_kind_of(versions.to);
    luaL_argcheck(L, !versions.jumps || jump_count == kind->point_count(versions.to), 4,
                  "not one for each point");
    int body = lua_gettop(L);
    push_new_version(L, &versions, NULL);
    return luar_rebuild_route(L, body - ways[1].length, &ways[1], ways[1].length);
}

void luar_bind_update(lua_State *L) {
    static const luaL_Reg functions[] = {{"update_shape", l_update_shape},
                                         {"as_next_version", l_as_next_version},
                                         {"deformation_between", l_deformation_between},
                                         {"interpolate_versions", l_interpolate_versions},
                                         {NULL, NULL}};
    luar_define_class(L, LINEAGE, NULL, (const luaL_Reg[]){{"__gc", l_free_lineage}, {NULL, NULL}});
    luar_define_weak_table(L, LINEAGES, "k");
    luaL_setfuncs(L, functions, 0);
}
