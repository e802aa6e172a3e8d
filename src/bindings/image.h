#ifndef LUAR_BINDINGS_IMAGE_H
#define LUAR_BINDINGS_IMAGE_H
#include "bindings/core.h"
#include "formats/image.h"

/* Pushes an image whose pixels are yet to be written. Lua frees them. */
luar_image *luar_new_image(lua_State *L, int width, int height);
const luar_image *luar_check_image(lua_State *L, int index);
#endif
