#ifndef LUAR_BINDINGS_CANVAS_H
#define LUAR_BINDINGS_CANVAS_H
#include "bindings/core.h"
#include "canvas/canvas.h"

#define LUAR_FRAME "luar.frame"
#define LUAR_CELLS "luar.cells"

static inline luar_frame *luar_check_frame(lua_State *L, int index) {
    return luaL_checkudata(L, index, LUAR_FRAME);
}

static inline luar_cells *luar_check_cells(lua_State *L, int index) {
    return luaL_checkudata(L, index, LUAR_CELLS);
}
#endif
