#include "bindings/screen/canvas.h"

#include "base/memory.h"
#include "bindings/pictures/image.h"
#include "bindings/values.h"
#include "formats/srgb.h"

static int check_side(lua_State *L, int index, const char *what, int most) {
    int whole = 0;
    lua_Integer side = lua_tointegerx(L, index, &whole);
    if (whole && side >= 1 && side <= most) return (int)side;
    lua_settop(L, index);
    luar_raise_wrong_value(L, what, index == 1 ? "width" : "height",
                           lua_pushfstring(L, "a whole number from 1 to %d", most), index);
}

static int push_size(lua_State *L, int width, int height) {
    lua_pushinteger(L, width);
    lua_pushinteger(L, height);
    return 2;
}

static size_t check_place(lua_State *L, const char *what, int width, int height) {
    size_t x = luar_check_coordinate(L, 2, what, "x", width);
    return luar_check_coordinate(L, 3, what, "y", height) * (size_t)width + x;
}

static void clear_frame(luar_frame *frame, uint32_t color) {
    uint8_t *end = frame->rgba + 4 * (size_t)frame->width * (size_t)frame->height;
    for (uint8_t *pixel = frame->rgba; pixel < end; pixel += 4)
        pixel[0] = color >> 16, pixel[1] = color >> 8, pixel[2] = color, pixel[3] = 255;
}

static int l_frame(lua_State *L) {
    int width = check_side(L, 1, "frame", LUAR_MAX_FRAME_SIDE);
    int height = check_side(L, 2, "frame", LUAR_MAX_FRAME_SIDE);
    size_t bytes = 4 * (size_t)width * (size_t)height;
    luar_frame *frame = luar_new_object(L, LUAR_FRAME, sizeof *frame + bytes + LUAR_ALIGNMENT, 0);
    *frame = (luar_frame){width, height, (uint8_t *)(frame + 1)};
    clear_frame(frame, 0);
    return 1;
}

static int l_frame_size(lua_State *L) {
    const luar_frame *frame = luar_check_frame(L, 1);
    return push_size(L, frame->width, frame->height);
}

static int l_frame_clear(lua_State *L) {
    clear_frame(luar_check_frame(L, 1), (uint32_t)luaL_optinteger(L, 2, 0));
    return 0;
}

static int l_frame_get(lua_State *L) {
    const luar_frame *frame = luar_check_frame(L, 1);
    const uint8_t *pixel = frame->rgba + 4 * check_place(L, "frame:get", frame->width, frame->height);
    lua_pushinteger(L, pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    return 1;
}

static int l_frame_image(lua_State *L) {
    const luar_frame *frame = luar_check_frame(L, 1);
    float linear[256];
    srgb_fill_table(linear);
    float *rgba = luar_new_image(L, frame->width, frame->height)->rgba;
    for (size_t i = 0; i < 4 * (size_t)frame->width * (size_t)frame->height; i++)
        rgba[i] = i % 4 == 3 ? 1 : linear[frame->rgba[i]];
    return 1;
}

static void clear_cells(luar_cells *cells, uint32_t color) {
    for (int i = 0; i < cells->width * cells->height; i++) cells->items[i] = (luar_cell){' ', color, color};
}

static int l_cells(lua_State *L) {
    int width = check_side(L, 1, "cells", LUAR_MAX_CELLS_SIDE);
    int height = check_side(L, 2, "cells", LUAR_MAX_CELLS_SIDE);
    size_t bytes = sizeof(luar_cell) * (size_t)width * (size_t)height;
    luar_cells *cells = luar_new_object(L, LUAR_CELLS, sizeof *cells + bytes, 0);
    *cells = (luar_cells){width, height, (luar_cell *)(cells + 1)};
    clear_cells(cells, 0);
    return 1;
}

static int l_cells_size(lua_State *L) {
    const luar_cells *cells = luar_check_cells(L, 1);
    return push_size(L, cells->width, cells->height);
}

static int l_cells_clear(lua_State *L) {
    clear_cells(luar_check_cells(L, 1), (uint32_t)luaL_optinteger(L, 2, 0) & 0xffffff);
    return 0;
}

static int l_cells_get(lua_State *L) {
    const luar_cells *cells = luar_check_cells(L, 1);
    luar_cell cell = cells->items[check_place(L, "cells:get", cells->width, cells->height)];
    lua_pushfstring(L, cell.glyph == LUAR_WIDE_TAIL ? "" : "%U", (long)cell.glyph);
    lua_pushinteger(L, cell.foreground);
    lua_pushinteger(L, cell.background);
    return 3;
}

static int l_cells_text(lua_State *L) {
    const luar_cells *cells = luar_check_cells(L, 1);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int i = 0; i < cells->width * cells->height; i++) {
        uint32_t glyph = cells->items[i].glyph;
        if (glyph != LUAR_WIDE_TAIL) {
            lua_pushfstring(L, "%U", (long)(glyph == LUAR_UPPER_HALF ? ' ' : glyph));
            luaL_addvalue(&text);
        }
        if ((i + 1) % cells->width == 0) luaL_addchar(&text, '\n');
    }
    luaL_pushresult(&text);
    return 1;
}

void luar_bind_canvas(lua_State *L) {
    static const luaL_Reg frame_methods[] = {{"size", l_frame_size},
                                             {"clear", l_frame_clear},
                                             {"get", l_frame_get},
                                             {"image", l_frame_image},
                                             {NULL, NULL}};
    static const luaL_Reg cells_methods[] = {{"size", l_cells_size},
                                             {"clear", l_cells_clear},
                                             {"get", l_cells_get},
                                             {"text", l_cells_text},
                                             {NULL, NULL}};
    luar_define_class(L, LUAR_FRAME, frame_methods, NULL);
    luar_define_class(L, LUAR_CELLS, cells_methods, NULL);
    luaL_setfuncs(L, (const luaL_Reg[]){{"frame", l_frame}, {"cells", l_cells}, {NULL, NULL}}, 0);
}
