/* Ray casts into a world, for scripts and for the C API. */
#ifndef LUAR_BINDINGS_RAYS_H
#define LUAR_BINDINGS_RAYS_H
#include "bindings/core.h"

typedef struct luar_ray_query {
    const char *what; /* the caller, for messages */
    const luar_ray *rays;
    luar_ray_hit *hits;
    size_t count;
    size_t skipped;     /* rays that came before these, for messages */
    const int *ignored; /* objects, from 1 */
    size_t ignored_count;
} luar_ray_query;

/* Checks the query, and casts it into the world at `index`. Raises when it cannot. */
void luar_cast_rays(lua_State *L, int index, const luar_ray_query *query);

/* Methods of a world. Each takes its rays, and then a greatest distance and a list of slots to ignore. */
int luar_l_raycast(lua_State *L);
int luar_l_raycast_many(lua_State *L);
#endif
