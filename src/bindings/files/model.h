/* Meshes that come from files. */
#ifndef LUAR_BINDINGS_MODEL_H
#define LUAR_BINDINGS_MODEL_H
#include "bindings/shapes/bulk.h"

/* Pushes a shape that takes over a finished mesh: spheres, when it has only vertices. */
void luar_push_model(lua_State *L, luar_mesh *mesh, const char *path);
/* Pushes a list of its three rows of four numbers. */
void luar_push_matrix(lua_State *L, const luar_affine *transform);
#endif
