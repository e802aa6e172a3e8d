/* Ray casts go straight to the world, with no Lua run and no garbage made. */
#include "api/context.h"

#include "bindings/blame.h"
#include "bindings/world/rays.h"

static void cast(lua_State *L, luar_context *context, void *data) {
    const luar_ray_query *query = data;
    if (query->count > 0) luar_require(L, query->rays, query->what, "rays");
    if (query->count > 0) luar_require(L, query->hits, query->what, query->count == 1 ? "hit" : "hits");
    if (query->ignored_count > 0) luar_require(L, query->ignored, query->what, "objects");
    luar_push_anchor(L, context, LUAR_SESSION);
    if (lua_getfield(L, -1, "scene") == LUA_TNIL) luar_call_session(L, context, "loaded", 0, 1);
    lua_getfield(L, -1, "world");
    luar_cast_rays(L, lua_gettop(L), query);
}

/* luar_cancel stops a cast that is under way. One that was already pending is left for a later call. */
static bool perform_cast(luar_context *context, luar_task *task, void *data, luar_error *error) {
    return context && !context->cancel_wanted ? luar_perform_cancellable(context, task, data, error)
                                              : luar_perform(context, task, data, error);
}

bool luar_raycast(luar_context *context, luar_xyz origin, luar_xyz direction, luar_ray_hit *hit,
                  luar_error *error) {
    luar_ray_query query = {"luar_raycast", &(luar_ray){origin, direction, 0}, hit, .count = 1};
    return perform_cast(context, cast, &query, error);
}

bool luar_raycast_many(luar_context *context, const luar_ray *rays, size_t count, luar_ray_hit *hits,
                       luar_error *error) {
    return perform_cast(context, cast, &(luar_ray_query){"luar_raycast_many", rays, hits, .count = count},
                        error);
}

bool luar_raycast_ignoring(luar_context *context, const luar_ray *rays, size_t count, const int *objects,
                           size_t object_count, luar_ray_hit *hits, luar_error *error) {
    luar_ray_query query = {"luar_raycast_ignoring",      rays, hits, count, .ignored = objects,
                            .ignored_count = object_count};
    return perform_cast(context, cast, &query, error);
}

typedef struct pixel_query {
    double x, y;
    luar_ray_hit *hit;
} pixel_query;

static void cast_through_pixel(lua_State *L, luar_context *context, void *data) {
    const pixel_query *query = data;
    luar_require(L, query->hit, "luar_raycast_pixel", "hit");
    lua_pushnumber(L, query->x);
    lua_pushnumber(L, query->y);
    luar_call_session(L, context, "pixel_ray", 2, 2);
    *query->hit = (luar_ray_hit){0};
    if (lua_isnil(L, 2)) return; /* a camera's own function gives no ray there */
    luar_ray ray = {luar_to_xyz(L, 1), luar_to_xyz(L, 2), 0};
    cast(L, context, &(luar_ray_query){"luar_raycast_pixel", &ray, query->hit, .count = 1});
}

bool luar_raycast_pixel(luar_context *context, double x, double y, luar_ray_hit *hit, luar_error *error) {
    return perform_cast(context, cast_through_pixel, &(pixel_query){x, y, hit}, error);
}
