/* Ray casts go straight to the world, with no Lua run and no garbage made. */
#include "api/context.h"

#include "bindings/blame.h"
#include "bindings/shapes/world.h"

typedef struct probe {
    luar_xyz origin, direction;
    double x, y; /* in the picture */
    luar_ray_hit *hit;
} probe;

static luar_vec3 to_vec3(luar_xyz v) { return vec3(v.x, v.y, v.z); }
static luar_xyz from_vec3(luar_vec3 v) { return (luar_xyz){v.x, v.y, v.z}; }
static void cast(lua_State *L, luar_context *context, void *data) {
    const probe *p = data;
    luar_require(L, p->hit, "luar_raycast", "hit");
    luar_vec3 origin = to_vec3(p->origin), direction = to_vec3(p->direction);
    if (!vec3_is_finite(origin) || !vec3_is_finite(direction) || !(vec3_length(direction) > 0))
        luar_raise(L, "luar_raycast: the origin and direction must be finite, and the direction not zero");
    luar_push_anchor(L, context, LUAR_SESSION);
    if (lua_getfield(L, -1, "scene") == LUA_TNIL) luar_call_session(L, context, "loaded", 0, 1);
    lua_getfield(L, -1, "world");
    luar_hit hit = luar_cast_ray(L, lua_gettop(L), origin, direction);
    *p->hit = hit.found ? (luar_ray_hit){true, (int)hit.object + 1, hit.distance, from_vec3(hit.position),
                                         from_vec3(hit.normal)}
                        : (luar_ray_hit){0};
}

/* luar_cancel stops a cast that is under way. One that was already pending is left for a later call. */
static bool perform_cast(luar_context *context, luar_task *task, probe *p, luar_error *error) {
    return context && !context->cancel_wanted ? luar_perform_cancellable(context, task, p, error)
                                              : luar_perform(context, task, p, error);
}

bool luar_raycast(luar_context *context, luar_xyz origin, luar_xyz direction, luar_ray_hit *hit,
                  luar_error *error) {
    return perform_cast(context, cast, &(probe){.origin = origin, .direction = direction, .hit = hit}, error);
}

static void cast_through_pixel(lua_State *L, luar_context *context, void *data) {
    probe *p = data;
    luar_require(L, p->hit, "luar_raycast_pixel", "hit");
    lua_pushnumber(L, p->x);
    lua_pushnumber(L, p->y);
    luar_call_session(L, context, "pixel_ray", 2, 2);
    *p->hit = (luar_ray_hit){0};
    if (lua_isnil(L, 2)) return; /* a camera's own function gives no ray there */
    p->origin = luar_to_xyz(L, 1);
    p->direction = luar_to_xyz(L, 2);
    cast(L, context, p);
}

bool luar_raycast_pixel(luar_context *context, double x, double y, luar_ray_hit *hit, luar_error *error) {
    return perform_cast(context, cast_through_pixel, &(probe){.x = x, .y = y, .hit = hit}, error);
}
