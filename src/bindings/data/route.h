/* Finds the one deformable body in a shape, and copies all that holds it around another. The body may be
 * moved or painted, and may be one member of a group or a boolean. */
#ifndef LUAR_BINDINGS_ROUTE_H
#define LUAR_BINDINGS_ROUTE_H
#include "bindings/data/deformable.h"

enum { LUAR_LONGEST_ROUTE = 100 };

/* The way down to a shape's body: which member to take of each shape on the way. */
typedef struct luar_route {
    size_t members[LUAR_LONGEST_ROUTE];
    int length;
    const luar_shape *body;
} luar_route;

/* Returns what is wrong, or NULL. */
const char *luar_find_body(const luar_shape *shape, luar_route *way);
/* Pushes each shape on the way, from the one at `index` to the body. */
void luar_push_route(lua_State *L, int index, const luar_route *way);
/* Pushes a copy of a shape, with the same anchors. */
luar_shape *luar_push_clone(lua_State *L, int index);
/* Copies the first `length` shapes of a route that was pushed from `first` on, around the shape on top.
 * Returns 1, for a binding to return. */
int luar_rebuild_route(lua_State *L, int first, const luar_route *way, int length);
#endif
