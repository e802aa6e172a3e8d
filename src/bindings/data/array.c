#include "bindings/data/array.h"

#include "base/memory.h"
#include "bindings/system.h"

#include <string.h>

#define ARRAY "luar.array"

KERNEL_BUILDS(luar_array_filler, fill_array);

static const char *const TYPE_NAMES[] = {
    [LUAR_FLOAT] = "float", [LUAR_DOUBLE] = "double", [LUAR_UINT32] = "uint32", [LUAR_UINT8] = "uint8", NULL};

void luar_push_array(lua_State *L, const char *what, luar_element type, const void *numbers, size_t count) {
    if (count > LUAR_MAX_ARRAY_LENGTH)
        luar_raise(L, "%s: an array may have %d numbers at most", what, LUAR_MAX_ARRAY_LENGTH);
    luar_isa isa = luar_default_effort(L).isa;
    luar_array *array = luar_new_object(L, ARRAY, sizeof *array, 0);
    *array = (luar_array){type, count, .data = luar_allocate_or_raise(L, count, element_size(type))};
    fill_array_builds[isa](array, numbers);
}

const luar_array *luar_test_array(lua_State *L, int index) { return luaL_testudata(L, index, ARRAY); }

static const char *read_type(lua_State *L, int index, void *out) {
    int number = luar_word_number(L, index, TYPE_NAMES);
    if (number >= 0) *(luar_element *)out = (luar_element)number;
    return number >= 0 ? NULL : "one of float, double, uint32, uint8";
}

static int l_array(lua_State *L) {
    luar_element type = LUAR_FLOAT;
    luar_check(L, 1, ARRAY, "the type", read_type, &type);
    if (lua_type(L, 2) != LUA_TSTRING)
        luar_raise_wrong_value(L, ARRAY, "the bytes", "a string, such as string.pack gives", 2);
    luar_check_no_more(L, 2, ARRAY, "the bytes");
    size_t length = lua_rawlen(L, 2), size = element_size(type);
    if (length % size != 0)
        luar_raise(L, ARRAY ": there are %I bytes, which is not a multiple of a %s's %d", (lua_Integer)length,
                   TYPE_NAMES[type], (int)size);
    luar_push_array(L, ARRAY, type, lua_tostring(L, 2), length / size);
    return 1;
}

static int l_length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)((const luar_array *)luaL_checkudata(L, 1, ARRAY))->count);
    return 1;
}

static int l_index(lua_State *L) {
    const luar_array *array = luaL_checkudata(L, 1, ARRAY);
    int is_whole = 0;
    lua_Integer key = lua_type(L, 2) == LUA_TNUMBER ? lua_tointegerx(L, 2, &is_whole) : 0;
    if (is_whole && key == 0) luar_raise(L, "an array's first number is array[1], as a list's is");
    if (!is_whole || (lua_Unsigned)key > array->count) return 0;
    double number = array_number(array, (size_t)key - 1);
    if (array->type == LUAR_UINT32 || array->type == LUAR_UINT8)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
    return 1;
}

static int l_free(lua_State *L) {
    luar_array *array = luaL_checkudata(L, 1, ARRAY);
    luar_free(array->data);
    *array = (luar_array){0};
    return 0;
}

void luar_bind_array(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__len", l_length}, {"__index", l_index}, {"__gc", l_free}, {NULL, NULL}};
    luar_define_class(L, ARRAY, NULL, metamethods);
    luar_set_function(L, "array", l_array);
}
