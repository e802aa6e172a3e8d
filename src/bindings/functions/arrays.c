/* Packs a list or a luar.array into the words of a tape's lookup tables. See the compiler's arrays.lua. */
#include "bindings/data/array.h"

#include <math.h>
#include <string.h>

enum { FLOAT, IS_INTEGER, LOW, HIGH, PART_COUNT };

typedef struct packing {
    uint32_t *parts[PART_COUNT]; /* each has a word for the keys from 0 to `last` */
    lua_Integer last, count, integer_count;
    bool has_zero;
    double largest_integer;
} packing;

/* Takes the key and value on top of the stack. False if they cannot be part of an array of numbers. */
static bool pack_item(lua_State *L, packing *p) {
    lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : -1;
    if (key < 0 || key > p->last || lua_type(L, -1) != LUA_TNUMBER) return false;
    double value = lua_tonumber(L, -1);
    memcpy(&p->parts[FLOAT][key], &(float){(float)value}, sizeof(float));
    p->count++;
    p->has_zero |= key == 0;
    if (!lua_isinteger(L, -1)) return true;
    if (p->integer_count++ == 0) /* arrays of floats never touch this memory */
        memset(p->parts[IS_INTEGER], 0, (PART_COUNT - IS_INTEGER) * ((size_t)p->last + 1) * sizeof(uint32_t));
    uint64_t integer = (uint64_t)lua_tointeger(L, -1);
    p->parts[IS_INTEGER][key] = UINT32_MAX;
    p->parts[LOW][key] = (uint32_t)integer;
    p->parts[HIGH][key] = (uint32_t)(integer >> 32);
    p->largest_integer = fmax(p->largest_integer, fabs(value));
    return true;
}

static void set_part(lua_State *L, const packing *p, int part, const char *name) {
    lua_pushlstring(L, (const char *)&p->parts[part][!p->has_zero], (size_t)p->count * sizeof(uint32_t));
    lua_setfield(L, -2, name);
}

static int l_pack_array(lua_State *L) {
    enum { LONGEST = 1 << 24 }; /* a sparse table's length can be anything */
    const luar_array *array = luar_test_array(L, 1);
    if (!array) luaL_checktype(L, 1, LUA_TTABLE);
    size_t length = array ? array->count : lua_rawlen(L, 1);
    if (length == 0 || length > LONGEST) return 0;
    packing p = {.last = (lua_Integer)length};
    uint32_t *words = lua_newuserdatauv(L, PART_COUNT * (length + 1) * sizeof *words, 0);
    for (size_t i = 0; i < PART_COUNT; i++) p.parts[i] = words + i * (length + 1);
    for (lua_Integer key = 1; array && key <= p.last; key++, lua_pop(L, 2)) {
        lua_pushinteger(L, key);
        lua_geti(L, 1, key);
        pack_item(L, &p);
    }
    for (lua_pushnil(L); !array && lua_next(L, 1); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TNUMBER && !pack_item(L, &p)) return 0;
    if (p.count != p.last + p.has_zero) return 0;

    lua_newtable(L);
    luar_set_integer(L, "first", !p.has_zero);
    luar_set_number(L, "bound", p.largest_integer);
    set_part(L, &p, FLOAT, "float");
    if (p.integer_count == 0) return 1;
    if (p.integer_count < p.count) set_part(L, &p, IS_INTEGER, "is_integer");
    set_part(L, &p, LOW, "low");
    set_part(L, &p, HIGH, "high");
    return 1;
}

void luar_bind_arrays(lua_State *L) { luar_set_function(L, "pack_array", l_pack_array); }
