#include "bindings/values.h"

#include "formats/color_text.h"
#include "formats/srgb.h"

#include <float.h>
#include <string.h>

/* The kernels work in float32, so that is the range of every number. */
static bool is_in_range(double number) { return fabs(number) <= FLT_MAX; }

static bool to_number(lua_State *L, int index, double *number) {
    *number = lua_tonumber(L, index);
    return lua_type(L, index) == LUA_TNUMBER && is_in_range(*number);
}

static bool to_vector(lua_State *L, int index, luar_vec3 *v) {
    static const char *const names[3] = {"x", "y", "z"};
    if (!lua_istable(L, index)) return false;
    lua_Unsigned length = lua_rawlen(L, index);
    bool good = length == 0 || length == 3;
    for (int i = 0; good && i < 3; i++) {
        int type = length == 3 ? lua_rawgeti(L, index, i + 1) : lua_getfield(L, index, names[i]);
        v->axis[i] = lua_tonumber(L, -1);
        good = type == LUA_TNUMBER && is_in_range(v->axis[i]);
        lua_pop(L, 1);
    }
    return good;
}

static bool to_extent(lua_State *L, int index, luar_vec3 *v) {
    if (lua_istable(L, index)) return to_vector(L, index, v);
    double number = 0;
    bool good = to_number(L, index, &number);
    *v = vec3_all(number);
    return good;
}

static bool parse_color(const char *text, size_t length, luar_vec3 *color) {
    double levels[3];
    if (!luar_parse_color(text, length, levels)) return false;
    for (int i = 0; i < 3; i++) color->axis[i] = srgb_to_linear(levels[i] / 255);
    return true;
}

const char *luar_read_number(lua_State *L, int index, void *out) {
    return to_number(L, index, out) ? NULL : "a finite number";
}

const char *luar_read_positive(lua_State *L, int index, void *out) {
    return to_number(L, index, out) && *(double *)out > 0 ? NULL : "a finite number above 0";
}

const char *luar_read_nonnegative(lua_State *L, int index, void *out) {
    return to_number(L, index, out) && *(double *)out >= 0 ? NULL : "a finite number, 0 or more";
}

const char *luar_read_fraction(lua_State *L, int index, void *out) {
    const double *number = out;
    return to_number(L, index, out) && *number >= 0 && *number <= 1 ? NULL : "a number from 0 to 1";
}

const char *luar_read_vector(lua_State *L, int index, void *out) {
    return to_vector(L, index, out) ? NULL : "a vector {x, y, z} of finite numbers";
}

const char *luar_read_direction(lua_State *L, int index, void *out) {
    bool good = to_vector(L, index, out) && vec3_length(*(luar_vec3 *)out) > 0;
    return good ? NULL : "a vector {x, y, z} of finite numbers, not all zero";
}

const char *luar_read_extent(lua_State *L, int index, void *out) {
    return to_extent(L, index, out) ? NULL : "a finite number, or a vector {x, y, z} of them";
}

const char *luar_read_bounds(lua_State *L, int index, void *out) {
    luar_box *box = out;
    const char *expected = "two corners, {min, max}";
    if (!lua_istable(L, index)) return expected;
    index = lua_absindex(L, index);
    if (lua_rawlen(L, index) == 2) {
        lua_rawgeti(L, index, 1);
        lua_rawgeti(L, index, 2);
    } else {
        lua_getfield(L, index, "min");
        lua_getfield(L, index, "max");
    }
    int top = lua_gettop(L);
    bool good = !luar_read_extent(L, top - 1, &box->min) && !luar_read_extent(L, top, &box->max);
    lua_settop(L, top - 2);
    return good ? NULL : expected;
}

const char *luar_read_color(lua_State *L, int index, void *out) {
    luar_vec3 *color = out;
    bool good = lua_type(L, index) == LUA_TSTRING
                    ? parse_color(lua_tostring(L, index), lua_rawlen(L, index), color)
                    : to_extent(L, index, color) && color->x >= 0 && color->y >= 0 && color->z >= 0;
    return good ? NULL
                : "a colour ({r, g, b} or one number, finite and not negative; '#rrggbb' or a CSS name)";
}

const char *luar_read_reflectance(lua_State *L, int index, void *out) {
    const char *expected = luar_read_color(L, index, out);
    if (expected || vec3_magnitude(*(luar_vec3 *)out) <= LUAR_MOST_REFLECTANCE) return expected;
    return "a colour from 0 to 1 (write one from 0 to 255 as '#rrggbb')";
}

int luar_word_number(lua_State *L, int index, const char *const *words) {
    for (int i = 0; lua_type(L, index) == LUA_TSTRING && words[i]; i++)
        if (strcmp(lua_tostring(L, index), words[i]) == 0) return i;
    return -1;
}

const char *luar_read_boolean(lua_State *L, int index, void *out) {
    *(bool *)out = lua_toboolean(L, index);
    return lua_isboolean(L, index) ? NULL : "true or false";
}

const char *luar_read_table(lua_State *L, int index, void *out) {
    (void)out;
    return lua_istable(L, index) ? NULL : "a list";
}

void luar_check(lua_State *L, int index, const char *what, const char *name, luar_reader *read, void *out) {
    const char *expected = read(L, index, out);
    if (expected) luar_raise_wrong_value(L, what, name, expected, index);
}

void luar_check_no_more(lua_State *L, int last, const char *what, const char *name) {
    for (int i = lua_gettop(L); i > last; i--)
        if (!lua_isnil(L, i)) luar_raise(L, "%s: too many arguments: nothing may follow %s", what, name);
}

luar_vec3 luar_check_xyz(lua_State *L, int index, const char *what, const char *name, luar_reader *read) {
    luar_vec3 v;
    if (lua_isnoneornil(L, index + 1)) {
        luar_check(L, index, what, name, read, &v);
        luar_check_no_more(L, index, what, name);
        return v;
    }
    luar_check(L, index, what, "x", luar_read_number, &v.x);
    luar_check(L, index + 1, what, "y", luar_read_number, &v.y);
    luar_check(L, index + 2, what, "z", luar_read_number, &v.z);
    luar_check_no_more(L, index + 2, what, "x, y and z");
    return v;
}

bool luar_get_field(lua_State *L, int table, const char *what, const char *name, luar_reader *read,
                    void *out) {
    bool given = lua_getfield(L, table, name) != LUA_TNIL;
    if (given) luar_check(L, -1, what, name, read, out);
    lua_pop(L, 1);
    return given;
}

lua_Integer luar_get_integer(lua_State *L, int index, const char *name, lua_Integer fallback,
                             lua_Integer least, lua_Integer most) {
    lua_Integer value = lua_getfield(L, index, name) == LUA_TNIL ? fallback : lua_tointeger(L, -1);
    if (value < least || value > most) luar_raise(L, "%s must be from %I to %I", name, least, most);
    lua_pop(L, 1);
    return value;
}

double luar_get_number(lua_State *L, int index, const char *name) {
    lua_getfield(L, index, name);
    double value = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return value;
}

/* The readers that Lua's own schemas share. Each gives the value, or nil and what it should have been. */
typedef struct shared_reader {
    const char *name;
    luar_reader *read;
    bool gives_vector;
} shared_reader;

static int l_read(lua_State *L) {
    const shared_reader *reader = lua_touserdata(L, lua_upvalueindex(1));
    luar_vec3 value;
    const char *expected = reader->read(L, 1, &value);
    if (expected) {
        lua_pushnil(L);
        lua_pushstring(L, expected);
        return 2;
    }
    if (reader->gives_vector)
        luar_push_vec3(L, value);
    else
        lua_settop(L, 1);
    return 1;
}

void luar_bind_values(lua_State *L) {
    static const shared_reader readers[] = {
        {"number", luar_read_number, false},           {"positive", luar_read_positive, false},
        {"nonnegative", luar_read_nonnegative, false}, {"fraction", luar_read_fraction, false},
        {"boolean", luar_read_boolean, false},         {"vector", luar_read_vector, true},
        {"direction", luar_read_direction, true},      {"color", luar_read_color, true},
        {"reflectance", luar_read_reflectance, true},
    };
    lua_newtable(L);
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        lua_pushlightuserdata(L, (void *)&readers[i]);
        lua_pushcclosure(L, l_read, 1);
        lua_setfield(L, -2, readers[i].name);
    }
    lua_setfield(L, -2, "read");
}
