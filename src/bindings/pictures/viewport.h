/* What both a render and the upscaler read of how a frame was seen. */
#ifndef LUAR_BINDINGS_VIEWPORT_H
#define LUAR_BINDINGS_VIEWPORT_H
#include "bindings/core.h"
#include "render/render.h"

/* Reads all of the luar.Viewport at `index` but its program. */
void luar_read_viewport(lua_State *L, int index, luar_camera *camera);
/* The `jitter` of the options at `index`, or all zeros. */
luar_jitter luar_get_jitter(lua_State *L, int index);
#endif
