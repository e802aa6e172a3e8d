#include "canvas/blit.h"
#include "bindings/pictures/image.h"
#include "bindings/screen/canvas.h"
#include "bindings/system.h"

/* Takes a frame, an image, an opacity, and the `isa` and `threads` to work with. */
static int l_blit(lua_State *L) {
    luar_frame *frame = luar_check_frame(L, 1);
    const luar_image *image = luar_check_image(L, 2);
    luaL_argcheck(L, image->width <= frame->width && image->height <= frame->height, 2, "too large");
    double opacity = 1;
    luar_check(L, 3, "blit", "the opacity", luar_read_fraction, &opacity);
    luar_blit(frame, image, (float)opacity, luar_check_effort(L, 4));
    return 0;
}

static int l_cells_from_frame(lua_State *L) {
    luar_cells *cells = luar_check_cells(L, 1);
    const luar_frame *frame = luar_check_frame(L, 2);
    luaL_argcheck(L, frame->width == cells->width && frame->height == 2 * cells->height, 2,
                  "of another size");
    luar_cells_from_frame(cells, frame);
    return 0;
}

void luar_bind_blit(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"blit", l_blit}, {"cells_from_frame", l_cells_from_frame}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
