/* core.tty: the terminal, for luar.app.terminal. */
#include "platform/tty.h"
#include "bindings/screen/canvas.h"
#include "platform/cell_stream.h"
#include "platform/kitty_graphics.h"

#include <signal.h>

#define STREAM_BUFFER "luar.stream_buffer" /* in the registry */

/* Gives whether it could, and if not the reason. */
static int l_open(lua_State *L) {
    luar_error error = {""};
    lua_pushboolean(L, luar_tty_open(luaL_checkstring(L, 1), luaL_checkstring(L, 2), &error));
    lua_pushstring(L, error.message);
    return 2;
}

static int l_close(lua_State *L) {
    (void)L;
    luar_tty_close();
    return 0;
}

static int l_measure(lua_State *L) {
    luar_tty_size size = luar_tty_measure();
    lua_pushinteger(L, size.columns < LUAR_MAX_CELLS_SIDE ? size.columns : LUAR_MAX_CELLS_SIDE);
    lua_pushinteger(L, size.rows < LUAR_MAX_CELLS_SIDE ? size.rows : LUAR_MAX_CELLS_SIDE);
    lua_pushinteger(L, size.width <= LUAR_MAX_FRAME_SIDE ? size.width : 0);
    lua_pushinteger(L, size.height <= LUAR_MAX_FRAME_SIDE ? size.height : 0);
    return 4;
}

/* Gives what arrives within so many seconds, or nothing when the terminal has gone. */
static int l_read(lua_State *L) {
    char bytes[1 << 16];
    long count = luar_tty_read(bytes, sizeof bytes, luaL_checknumber(L, 1));
    if (count >= 0) lua_pushlstring(L, bytes, (size_t)count);
    return count >= 0;
}

static int l_write(lua_State *L) {
    size_t count = 0;
    const char *bytes = luaL_checklstring(L, 1, &count);
    luar_tty_write(bytes, count);
    return 0;
}

static int l_write_later(lua_State *L) {
    size_t count = 0;
    const char *bytes = luaL_checklstring(L, 1, &count);
    luar_tty_write_later(bytes, count);
    return 0;
}

static int l_base64(lua_State *L) {
    size_t count = 0;
    const char *bytes = luaL_checklstring(L, 1, &count);
    luaL_Buffer buffer;
    char *text = luaL_buffinitsize(L, &buffer, (count + 2) / 3 * 4);
    luaL_pushresultsize(&buffer, (size_t)(luar_put_base64(text, (const uint8_t *)bytes, count) - text));
    return 1;
}

static int l_was_wiped(lua_State *L) {
    lua_pushboolean(L, luar_tty_was_wiped());
    return 1;
}

/* What the terminal would have done itself, had it not reported Ctrl+C or Ctrl+Z as a key. */
static int l_signal(lua_State *L) {
    kill(0, luaL_checkoption(L, 1, NULL, (const char *const[]){"interrupt", "suspend", NULL}) ? SIGTSTP
                                                                                              : SIGINT);
    return 0;
}

/* Takes the cells wanted, those shown, `whole` and `true_color`. Gives the bytes to send. */
static int l_stream_cells(lua_State *L) {
    luar_cells *wanted = luar_check_cells(L, 1), *shown = luar_check_cells(L, 2);
    luaL_argcheck(L, wanted->width == shown->width && wanted->height == shown->height, 2, "of another size");
    bool whole = lua_toboolean(L, 3), true_color = lua_toboolean(L, 4);
    size_t room = LUAR_MAX_BYTES_PER_CELL * (size_t)wanted->width * (size_t)wanted->height;
    lua_getfield(L, LUA_REGISTRYINDEX, STREAM_BUFFER);
    if (lua_rawlen(L, -1) < room) lua_newuserdatauv(L, room, 0);
    char *bytes = lua_touserdata(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, STREAM_BUFFER);
    lua_pushlstring(L, bytes, luar_stream_cells(wanted, shown, whole, true_color, bytes));
    return 1;
}

static int l_share_frame(lua_State *L) {
    lua_pushboolean(L, luar_kitty_share(luar_check_frame(L, 1), luaL_checkstring(L, 2)));
    return 1;
}

static int l_stream_frame(lua_State *L) {
    lua_pushboolean(L, luar_kitty_stream(luar_check_frame(L, 1), luaL_checkstring(L, 2)));
    return 1;
}

void luar_bind_tty(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", l_open},
                                         {"close", l_close},
                                         {"measure", l_measure},
                                         {"read", l_read},
                                         {"write", l_write},
                                         {"write_later", l_write_later},
                                         {"base64", l_base64},
                                         {"was_wiped", l_was_wiped},
                                         {"signal", l_signal},
                                         {"stream_cells", l_stream_cells},
                                         {"share_frame", l_share_frame},
                                         {"stream_frame", l_stream_frame},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "tty");
}
