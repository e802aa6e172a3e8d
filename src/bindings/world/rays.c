#include "bindings/world/rays.h"

#include "bindings/data/rows.h"
#include "bindings/system.h"
#include "bindings/world/world.h"

enum { WORLD = 1, ORIGIN, DIRECTION, MAX_DISTANCE, IGNORED }; /* the arguments */

/* A NaN or an infinity survives any sum, so one test covers a ray. */
static bool is_valid(const luar_ray *ray) {
    luar_xyz o = ray->origin, d = ray->direction;
    double size = fabs(d.x) + fabs(d.y) + fabs(d.z);
    return size > 0 && size + fabs(o.x) + fabs(o.y) + fabs(o.z) < INFINITY && ray->max_distance >= 0;
}

static void check_query(lua_State *L, const luar_world *world, const luar_ray_query *query) {
    for (size_t i = 0; i < query->count; i++) {
        if (is_valid(&query->rays[i])) continue;
        const char *fault = query->rays[i].max_distance >= 0
                                ? "the origin and direction must be finite, and the direction not zero"
                                : "max_distance must be 0 or more";
        if (query->count + query->skipped == 1) luar_raise(L, "%s: %s", query->what, fault);
        luar_raise(L, "%s: ray %I: %s", query->what, (lua_Integer)(query->skipped + i) + 1, fault);
    }
    for (size_t i = 0; i < query->ignored_count; i++)
        if (query->ignored[i] < 1 || (size_t)query->ignored[i] > luar_world_count(world))
            luar_raise(L, "%s: there is no object %d to ignore", query->what, query->ignored[i]);
}

void luar_cast_rays(lua_State *L, int index, const luar_ray_query *query) {
    luar_effort effort = luar_default_effort(L);
    luar_world *world = luar_ready_world_for_rays(L, index, effort);
    check_query(L, world, query);
    for (size_t i = 0; i < query->ignored_count; i++)
        luar_world_hide(world, (uint32_t)query->ignored[i] - 1, true);
    luar_error error;
    bool done = luar_world_raycast(world, query->rays, query->count, query->hits, effort, &error);
    for (size_t i = 0; i < query->ignored_count; i++)
        luar_world_hide(world, (uint32_t)query->ignored[i] - 1, false);
    if (!done) luar_raise(L, "%s: %s", query->what, error.message);
}

/* Leaves scratch on the stack. */
static void read_ignored(lua_State *L, luar_ray_query *query) {
    query->ignored_count = lua_istable(L, IGNORED) ? lua_rawlen(L, IGNORED) : 0;
    if (query->ignored_count == 0) return;
    int *ignored = lua_newuserdatauv(L, query->ignored_count * sizeof *ignored, 0);
    for (size_t i = 0; i < query->ignored_count; i++) {
        lua_rawgeti(L, IGNORED, (lua_Integer)i + 1);
        ignored[i] = (int)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    query->ignored = ignored;
}

/* Gives the slot, distance, position, normal and element, or nothing. */
int luar_l_raycast(lua_State *L) {
    luar_vec3 origin, direction;
    luar_check(L, ORIGIN, "scene:raycast", "the origin", luar_read_vector, &origin);
    luar_check(L, DIRECTION, "scene:raycast", "the direction", luar_read_direction, &direction);
    luar_ray ray = {vec3_to_xyz(origin), vec3_to_xyz(direction), lua_tonumber(L, MAX_DISTANCE)};
    luar_ray_hit hit;
    luar_ray_query query = {"scene:raycast", &ray, &hit, .count = 1};
    read_ignored(L, &query);
    luar_cast_rays(L, WORLD, &query);
    if (!hit.found) return 0;
    lua_pushinteger(L, hit.object);
    lua_pushnumber(L, hit.distance);
    luar_push_vec3(L, vec3_of_xyz(hit.position));
    luar_push_vec3(L, vec3_of_xyz(hit.normal));
    if (hit.element > 0) lua_pushinteger(L, hit.element);
    return hit.element > 0 ? 5 : 4;
}

/* Rows of vectors, or one vector for every ray. */
typedef struct ray_vectors {
    luar_rows rows;
    luar_vec3 only;
} ray_vectors;

static ray_vectors open_vectors(lua_State *L, int index, const char *name) {
    static const char what[] = "scene:raycast_many";
    ray_vectors vectors = {0};
    if (!luar_read_vector(L, index, &vectors.only)) return vectors;
    if (luar_read_list(L, index, NULL))
        luar_raise_wrong_value(L, what, name, "a vector, a list or an array", index);
    lua_newtable(L);
    lua_pushvalue(L, index);
    lua_setfield(L, -2, name);
    vectors.rows = luar_open_vectors(L, lua_gettop(L), what, name);
    return vectors;
}

static luar_xyz vector_at(lua_State *L, const ray_vectors *vectors, size_t row) {
    return vec3_to_xyz(vectors->rows.given ? luar_read_row(L, &vectors->rows, row) : vectors->only);
}

enum { DISTANCES, POSITIONS, NORMALS, OBJECTS, ELEMENTS, RESULT_COUNT };
static const struct {
    luar_element type;
    size_t width;
} RESULTS[RESULT_COUNT] = {
    {LUAR_DOUBLE, 1}, {LUAR_DOUBLE, 3}, {LUAR_DOUBLE, 3}, {LUAR_UINT32, 1}, {LUAR_UINT32, 1}};

static void store_hit(void *const results[], size_t i, const luar_ray_hit *hit) {
    ((double *)results[DISTANCES])[i] = hit->distance;
    ((luar_xyz *)results[POSITIONS])[i] = hit->position;
    ((luar_xyz *)results[NORMALS])[i] = hit->normal;
    ((uint32_t *)results[OBJECTS])[i] = (uint32_t)hit->object;
    ((uint32_t *)results[ELEMENTS])[i] = (uint32_t)hit->element;
}

/* Gives arrays of the distances, positions, normals, objects and elements. */
int luar_l_raycast_many(lua_State *L) {
    enum { BATCH = 1 << 16 };
    lua_settop(L, IGNORED);
    ray_vectors origins = open_vectors(L, ORIGIN, "origins"),
                directions = open_vectors(L, DIRECTION, "directions");
    if (origins.rows.given) luar_check_row_count(L, &directions.rows, &origins.rows);
    size_t count = origins.rows.given      ? origins.rows.count
                   : directions.rows.given ? directions.rows.count
                                           : 1;
    size_t batch = count < BATCH ? count : BATCH;
    luar_ray *rays = lua_newuserdatauv(L, batch * sizeof *rays, 0);
    luar_ray_query query = {"scene:raycast_many", rays,
                            .hits = lua_newuserdatauv(L, batch * sizeof(luar_ray_hit), 0)};
    read_ignored(L, &query);
    void *results[RESULT_COUNT];
    luaL_checkstack(L, 2 * RESULT_COUNT + LUA_MINSTACK, NULL);
    for (int i = 0; i < RESULT_COUNT; i++)
        results[i] = lua_newuserdatauv(L, count * RESULTS[i].width * element_size(RESULTS[i].type), 0);
    double max_distance = lua_tonumber(L, MAX_DISTANCE);
    for (; query.skipped < count; query.skipped += batch) {
        query.count = count - query.skipped < batch ? count - query.skipped : batch;
        for (size_t i = 0; i < query.count; i++)
            rays[i] = (luar_ray){vector_at(L, &origins, query.skipped + i),
                                 vector_at(L, &directions, query.skipped + i), max_distance};
        luar_cast_rays(L, WORLD, &query);
        for (size_t i = 0; i < query.count; i++) store_hit(results, query.skipped + i, &query.hits[i]);
    }
    for (int i = 0; i < RESULT_COUNT; i++)
        luar_push_array(L, query.what, RESULTS[i].type, results[i], count * RESULTS[i].width);
    return RESULT_COUNT;
}
