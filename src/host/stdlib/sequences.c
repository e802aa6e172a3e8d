/* The functions that loop as often as an argument or a length says, which may be 2^63 times. */
#include "host/stdlib/stoppable.h"

#include "bindings/interrupt.h"

#include <stdint.h>
#include <string.h>

enum {
    SHORT = 1 << 12,     /* Lua's own function takes up to so many items */
    STEPS_PER_ITEM = 16, /* for luar_count_steps */
    LARGEST_COPY = 1 << 20
};

static int l_rep(lua_State *L) {
    size_t length = 0, gap = 0, total = 0, steps = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    const char *separator = luaL_optlstring(L, 3, "", &gap);
    if (count <= 1 || __builtin_mul_overflow(length + gap, count, &total) || total > PTRDIFF_MAX)
        return luar_call_wrapped(L);
    if (total > INT32_MAX) return luaL_error(L, "resulting string too large");
    luaL_Buffer buffer;
    char *out = luaL_buffinitsize(L, &buffer, total);
    memcpy(out, text, length);
    memcpy(out + length, separator, gap);
    /* What is done so far is always whole repetitions, and `run` of its bytes are too. */
    for (size_t done = length + gap, run = done; done < total; done += run) {
        if (done <= LARGEST_COPY) run = done;
        memcpy(out + done, out, run < total - done ? run : total - done);
        luar_count_steps(L, &steps, run);
    }
    luaL_pushresultsize(&buffer, total - gap);
    return 1;
}

void luar_replace_rep(lua_State *L) { luar_wrap_function(L, "rep", l_rep); }

/* Whether a list at index 1 has no metatable and so few items that Lua's own function will do. So will it for
 * what is no list at all, since it says so. */
static bool is_short(lua_State *L) {
    if (!lua_getmetatable(L, 1)) return !lua_istable(L, 1) || lua_rawlen(L, 1) <= SHORT;
    lua_pop(L, 1);
    if (lua_istable(L, 1)) return false;
    if (luaL_getmetafield(L, 1, "__len") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

/* From the list at index 1 to the one at `target`. */
static void move_items(lua_State *L, lua_Integer from, lua_Integer count, int target, lua_Integer to,
                       bool backwards) {
    size_t steps = 0;
    for (lua_Integer done = 0; done < count; done++) {
        lua_Integer i = backwards ? count - 1 - done : done;
        lua_geti(L, 1, from + i);
        lua_seti(L, target, to + i);
        luar_count_steps(L, &steps, STEPS_PER_ITEM);
    }
}

static int l_move(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
    lua_Integer span = 0;
    if (last < first || __builtin_sub_overflow(last, first, &span) || span < SHORT ||
        span == LUA_MAXINTEGER || to > LUA_MAXINTEGER - span)
        return luar_call_wrapped(L);
    int target = lua_isnoneornil(L, 5) ? 1 : 5;
    move_items(L, first, span + 1, target, to,
               to > first && to <= last && lua_compare(L, 1, target, LUA_OPEQ));
    lua_pushvalue(L, target);
    return 1;
}

static int l_insert(lua_State *L) {
    if (lua_gettop(L) != 3 || is_short(L)) return luar_call_wrapped(L);
    lua_Integer length = luaL_len(L, 1), position = luaL_checkinteger(L, 2);
    luaL_argcheck(L, position >= 1 && position - 1 <= length && length < LUA_MAXINTEGER, 2,
                  "position out of bounds");
    move_items(L, position, length - position + 1, 1, position + 1, true);
    lua_seti(L, 1, position);
    return 0;
}

static int l_remove(lua_State *L) {
    if (lua_isnoneornil(L, 2) || is_short(L)) return luar_call_wrapped(L);
    lua_Integer length = luaL_len(L, 1), position = luaL_checkinteger(L, 2);
    luaL_argcheck(L, position == length || (position >= 1 && position - 1 <= length), 2,
                  "position out of bounds");
    lua_geti(L, 1, position);
    if (position < length) move_items(L, position + 1, length - position, 1, position, false);
    lua_pushnil(L);
    lua_seti(L, 1, position < length ? length : position);
    return 1;
}

static int l_concat(lua_State *L) {
    if (is_short(L) && lua_gettop(L) <= 2) return luar_call_wrapped(L);
    if (!lua_istable(L, 1) && is_short(L)) luaL_checktype(L, 1, LUA_TTABLE);
    size_t gap = 0, steps = 0;
    lua_Integer length = luaL_len(L, 1);
    const char *separator = luaL_optlstring(L, 2, "", &gap);
    lua_Integer first = luaL_optinteger(L, 3, 1), last = luaL_optinteger(L, 4, length);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(L, 1, i);
        if (!lua_isstring(L, -1))
            return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'", luaL_typename(L, -1),
                              i);
        size_t size = lua_rawlen(L, -1);
        luaL_addvalue(&buffer);
        if (i == last) break;
        luaL_addlstring(&buffer, separator, gap);
        luar_count_steps(L, &steps, STEPS_PER_ITEM + size + gap);
    }
    luaL_pushresult(&buffer);
    return 1;
}

/* Its upvalues are the count of steps, and the order's C function or nil. */
static int compare_and_count(lua_State *L) {
    luar_count_steps(L, lua_touserdata(L, lua_upvalueindex(1)), STEPS_PER_ITEM + lua_rawlen(L, 1) / 16);
    if (lua_isnil(L, lua_upvalueindex(2))) return lua_pushboolean(L, lua_compare(L, 1, 2, LUA_OPLT)), 1;
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    lua_call(L, 2, 1);
    return 1;
}

/* An order that is written in Lua runs the hook by itself. */
static int l_sort(lua_State *L) {
    if (is_short(L) || !(lua_isnoneornil(L, 2) || lua_iscfunction(L, 2))) return luar_call_wrapped(L);
    lua_settop(L, 2);
    *(size_t *)lua_newuserdatauv(L, sizeof(size_t), 0) = 0;
    lua_insert(L, 2);
    lua_pushcclosure(L, compare_and_count, 2);
    return luar_call_wrapped(L);
}

void luar_replace_list_functions(lua_State *L) {
    luar_wrap_function(L, "move", l_move);
    luar_wrap_function(L, "insert", l_insert);
    luar_wrap_function(L, "remove", l_remove);
    luar_wrap_function(L, "concat", l_concat);
    luar_wrap_function(L, "sort", l_sort);
}
