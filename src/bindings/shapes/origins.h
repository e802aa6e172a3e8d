/* Where in a script each shape and material was made, for the viewer to show. Nothing is recorded unless it
 * asks, and then only for so many objects. */
#ifndef LUAR_BINDINGS_ORIGINS_H
#define LUAR_BINDINGS_ORIGINS_H
#include "bindings/core.h"

void luar_note_origin(lua_State *L); /* of the new object on top of the stack */
/* A world copies simple shapes, so the original at index `shape` is kept for the slot, which counts from 1.
 */
void luar_note_original(lua_State *L, int world, lua_Integer slot, int shape);
#endif
