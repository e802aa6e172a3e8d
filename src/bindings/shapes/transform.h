#ifndef LUAR_BINDINGS_TRANSFORM_H
#define LUAR_BINDINGS_TRANSFORM_H
#include "bindings/values.h"
#include "math/affine.h"

/* Each reads the arguments from `index` on, as translate, rotate, scale and transform take them. */
luar_affine luar_check_translation(lua_State *L, int index);
luar_affine luar_check_rotation(lua_State *L, int index);
luar_affine luar_check_scaling(lua_State *L, int index);
luar_affine luar_check_transform(lua_State *L, int index);
/* Returns 1, for the value that it leaves. Raises unless the transform has an inverse. */
int luar_push_transform(lua_State *L, luar_affine transform);
#endif
