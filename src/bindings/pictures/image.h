#ifndef LUAR_BINDINGS_IMAGE_H
#define LUAR_BINDINGS_IMAGE_H
#include "bindings/core.h"
#include "formats/images/decoded_image.h"
#include "render/render.h"

luar_decoded_image *luar_new_empty_image(lua_State *L); /* pushes it, with no pixels */
/* Pushes an image whose pixels are yet to be written. Lua frees them. */
luar_image *luar_new_image(lua_State *L, int width, int height);
/* Leaves on top of the stack where a filter puts its result: the image at `index`, its last argument, or a
 * new one if that is nil or of another size than `from`. */
luar_image *luar_push_result_image(lua_State *L, int index, const luar_image *from);
const luar_image *luar_check_image(lua_State *L, int index);
/* Unlike luar_check_image, this leaves the texels as compact as they are. */
luar_texture *luar_check_texture(lua_State *L, int index);
bool luar_is_image(lua_State *L, int index);
/* A column or row, from 0 to size - 1. */
size_t luar_check_coordinate(lua_State *L, int index, const char *what, const char *name, int size);
/* Overrides the tone map with `tone_map` and `exposure` from the table at `index`. Passes ignore both. */
luar_tone_map luar_check_tone_map(lua_State *L, int index, luar_tone_map tone_map);
/* The tone map for an image that the render options at `index` drew. */
luar_tone_map luar_tone_map_of_render(lua_State *L, int index, const luar_image *image);
luar_pass luar_check_pass(lua_State *L, int index); /* of those options */
#endif
