/* Draw lists and the font, for luar.ui, which has checked what its users pass. */
#include "bindings/screen/canvas.h"
#include "bindings/values.h"
#include "canvas/icons.h"
#include "canvas/text_layout.h"

#include <string.h>

#define DRAWING "luar.drawing"
#define FONT "luar.font"

enum { TEXT_SIZE = 13 };

static luar_draw_list *check_drawing(lua_State *L) { return luaL_checkudata(L, 1, DRAWING); }

static float check_length(lua_State *L, int index) {
    lua_Number length = luaL_checknumber(L, index);
    return length > -1e9 ? (length < 1e9 ? (float)length : 1e9F) : -1e9F;
}

static float optional_length(lua_State *L, int index, float fallback) {
    return lua_isnoneornil(L, index) ? fallback : check_length(L, index);
}

/* Every command's arguments begin with x, y, width, height and colour. */
static luar_draw_command read_command(lua_State *L, luar_draw_command_kind kind) {
    return (luar_draw_command){kind,
                               (uint32_t)luaL_optinteger(L, 6, 0),
                               check_length(L, 2),
                               check_length(L, 3),
                               check_length(L, 4),
                               .height = check_length(L, 5)};
}

static int add(lua_State *L, luar_draw_list *drawing, luar_draw_command command) {
    if (!LUAR_PUSH(drawing->commands, command)) luar_raise(L, "out of memory for a drawing");
    return 0;
}

static int add_shape(lua_State *L, luar_draw_command_kind kind) {
    luar_draw_command command = read_command(L, kind);
    command.radius = optional_length(L, 7, 0);
    command.thickness = optional_length(L, 8, 1);
    return add(L, check_drawing(L), command);
}

static int l_clip(lua_State *L) { return add_shape(L, LUAR_DRAW_CLIP); }
static int l_box(lua_State *L) { return add_shape(L, LUAR_DRAW_BOX); }
static int l_outline(lua_State *L) { return add_shape(L, LUAR_DRAW_OUTLINE); }
static int l_shadow(lua_State *L) { return add_shape(L, LUAR_DRAW_SHADOW); }

static int l_line(lua_State *L) {
    luar_draw_command command = read_command(L, LUAR_DRAW_LINE);
    command.thickness = optional_length(L, 7, 1);
    return add(L, check_drawing(L), command);
}

static int l_fade(lua_State *L) {
    luar_draw_command command = read_command(L, LUAR_DRAW_FADE);
    command.side =
        luaL_checkoption(L, 7, NULL, (const char *const[]){"left", "right", "top", "bottom", NULL});
    return add(L, check_drawing(L), command);
}

static int l_icon(lua_State *L) {
    luar_draw_command command = read_command(L, LUAR_DRAW_ICON);
    command.icon = luar_find_icon(luaL_checkstring(L, 7));
    luaL_argcheck(L, command.icon, 7, "no such icon");
    return add(L, check_drawing(L), command);
}

static int l_text(lua_State *L) {
    luar_draw_list *drawing = check_drawing(L);
    luar_draw_command command = read_command(L, LUAR_DRAW_TEXT);
    const char *text = luaL_checklstring(L, 7, &command.text.length);
    command.text.align = optional_length(L, 8, 0);
    command.text.bold = lua_toboolean(L, 9);
    command.text.size = optional_length(L, 10, TEXT_SIZE);
    command.text.start = drawing->strings.count;
    if (command.text.length == 0) return 0;
    if (!LUAR_RESERVE(drawing->strings, command.text.length)) luar_raise(L, "out of memory for a drawing");
    memcpy(drawing->strings.items + command.text.start, text, command.text.length);
    drawing->strings.count += command.text.length;
    return add(L, drawing, command);
}

static int l_clear(lua_State *L) {
    luar_draw_list *drawing = check_drawing(L);
    drawing->commands.count = drawing->strings.count = 0;
    return 0;
}

static int l_free_drawing(lua_State *L) {
    luar_draw_list *drawing = check_drawing(L);
    luar_free(drawing->commands.items);
    luar_free(drawing->strings.items);
    *drawing = (luar_draw_list){0};
    return 0;
}

static int l_drawing(lua_State *L) {
    luar_new_object(L, DRAWING, sizeof(luar_draw_list), 0);
    return 1;
}

static luar_font *check_font(lua_State *L, int index) {
    luar_font **font = luaL_checkudata(L, index, FONT);
    if (!*font) luar_raise(L, "the font has been collected");
    return *font;
}

/* drawing:paint(canvas, font, x, y, scale) */
static int l_paint(lua_State *L) {
    luar_draw_transform transform = {check_length(L, 4), check_length(L, 5), check_length(L, 6)};
    luar_cells *cells = luaL_testudata(L, 2, LUAR_CELLS);
    if (cells)
        luar_paint_cells(check_drawing(L), transform, check_font(L, 3), cells);
    else if (!luar_paint_frame(check_drawing(L), transform, check_font(L, 3), luar_check_frame(L, 2)))
        luar_raise(L, "out of memory for text");
    return 0;
}

/* font:measure(in_cells, text, bold, size, room, first) gives the width and the last byte of what fits. */
static int l_measure(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 3, &length);
    lua_Integer first = luaL_optinteger(L, 7, 1);
    luaL_argcheck(L, first >= 1 && (size_t)first <= length + 1, 7, "outside the text");
    luar_text_layout line = {check_font(L, 1),    lua_toboolean(L, 2),
                             lua_toboolean(L, 4), optional_length(L, 5, TEXT_SIZE),
                             text + first - 1,    .end = text + length};
    luar_text_layout_fill(&line, optional_length(L, 6, INFINITY));
    lua_pushnumber(L, line.pen);
    lua_pushinteger(L, line.next - text);
    return 2;
}

static int l_free_font(lua_State *L) {
    luar_font **font = luaL_checkudata(L, 1, FONT);
    luar_font_destroy(*font);
    *font = NULL;
    return 0;
}

static int l_font(lua_State *L) {
    luar_font **font = luar_new_object(L, FONT, sizeof *font, 0);
    *font = luar_font_create();
    if (!*font) luar_raise(L, "out of memory for the font");
    return 1;
}

void luar_bind_drawing(lua_State *L) {
    static const luaL_Reg methods[] = {{"clip", l_clip},     {"box", l_box},   {"outline", l_outline},
                                       {"shadow", l_shadow}, {"line", l_line}, {"fade", l_fade},
                                       {"icon", l_icon},     {"text", l_text}, {"clear", l_clear},
                                       {"paint", l_paint},   {NULL, NULL}};
    luar_define_class(L, DRAWING, methods, (const luaL_Reg[]){{"__gc", l_free_drawing}, {NULL, NULL}});
    luar_define_class(L, FONT, (const luaL_Reg[]){{"measure", l_measure}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free_font}, {NULL, NULL}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"drawing", l_drawing}, {"font", l_font}, {NULL, NULL}}, 0);
}
