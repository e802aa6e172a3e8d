/* The buffers of luar.pipeline. */
#ifndef LUAR_BINDINGS_GRID_H
#define LUAR_BINDINGS_GRID_H
#include "bindings/core.h"
#include "render/cast.h"

typedef enum luar_grid_kind { LUAR_RAYS, LUAR_HITS, LUAR_BITMAP } luar_grid_kind;

/* Pushes a grid whose words are yet to be written. Hits keep the function that finds a slot's node as their
 * user value. */
luar_grid *luar_new_grid(lua_State *L, luar_grid_kind kind, int width, int height);
luar_grid *luar_check_grid(lua_State *L, int index, luar_grid_kind kind);
#endif
