/* Calls between the host and its scripts. The host's function has always returned before anything raises. */
#include "api/context.h"

#include "bindings/values.h"

void luar_push_xyz(lua_State *L, luar_xyz xyz) { luar_push_vec3(L, vec3(xyz.x, xyz.y, xyz.z)); }

luar_xyz luar_to_xyz(lua_State *L, int index) {
    luar_vec3 v = {0};
    luar_read_vector(L, index, &v);
    return (luar_xyz){v.x, v.y, v.z};
}

static void push_number(lua_State *L, double number) {
    lua_Integer whole = 0;
    if (lua_numbertointeger(number, &whole) && (double)whole == number && fabs(number) < 0x1p31)
        lua_pushinteger(L, whole); /* so that a count reads as "3", and not "3.0" */
    else
        lua_pushnumber(L, number);
}

static void push_value(lua_State *L, const luar_value *value) {
    switch (value->type) {
    case LUAR_BOOLEAN: lua_pushboolean(L, value->boolean); break;
    case LUAR_NUMBER: push_number(L, value->number); break;
    case LUAR_TEXT: lua_pushstring(L, value->text); break;
    case LUAR_XYZ: luar_push_xyz(L, value->xyz); break;
    default: lua_pushnil(L);
    }
}

static luar_value check_value(lua_State *L, int index, const char *function, const char *role) {
    luar_vec3 v;
    switch (lua_type(L, index)) {
    case LUA_TNIL: return (luar_value){.type = LUAR_NIL};
    case LUA_TBOOLEAN: return (luar_value){.type = LUAR_BOOLEAN, .boolean = lua_toboolean(L, index)};
    case LUA_TNUMBER: return (luar_value){.type = LUAR_NUMBER, .number = lua_tonumber(L, index)};
    case LUA_TSTRING: return (luar_value){.type = LUAR_TEXT, .text = lua_tostring(L, index)};
    default:
        if (!luar_read_vector(L, index, &v)) return (luar_value){.type = LUAR_XYZ, .xyz = {v.x, v.y, v.z}};
        luar_raise_wrong_value(L, function, role, "nil, a boolean, a number, a string or a vector", index);
    }
}

typedef struct offer {
    const char *name;
    luar_function *function;
    void *user;
} offer;

enum { OFFER = 1, NAME, OWNER }; /* upvalues; the owner is the session of the context that registered it */

static bool is_owner_open(lua_State *L) {
    const luar_context *context = luar_context_of(L);
    if (!context || !context->thread) return false;
    luar_push_anchor(L, context, LUAR_SESSION);
    bool same = lua_rawequal(L, -1, lua_upvalueindex(OWNER));
    lua_pop(L, 1);
    return same;
}

static int call_host(lua_State *L) {
    const offer *o = lua_touserdata(L, lua_upvalueindex(OFFER));
    int count = lua_gettop(L);
    if (!is_owner_open(L)) luar_raise(L, "%s: its context is closed", o->name);
    if (count > LUAR_MAX_VALUES) luar_raise(L, "%s: more than %d arguments", o->name, LUAR_MAX_VALUES);
    luar_value arguments[LUAR_MAX_VALUES] = {0}, result = {0};
    for (int i = 0; i < count; i++) arguments[i] = check_value(L, i + 1, o->name, "each argument");
    luar_error error = {"failed"};
    if (!o->function(o->user, arguments, count, &result, &error)) {
        error.message[sizeof error.message - 1] = '\0';
        luar_raise(L, "%s: %s", o->name, error.message);
    }
    push_value(L, &result);
    return 1;
}

static void make_offer(lua_State *L, luar_context *context, void *data) {
    const offer *given = data;
    luar_require_global_name(L, given->name, "luar_register");
    if (!given->function) luar_raise(L, "luar_register: function must not be NULL");
    offer *kept = lua_newuserdatauv(L, sizeof *kept, 0);
    *kept = (offer){lua_pushstring(L, given->name), given->function, given->user};
    luar_push_anchor(L, context, LUAR_SESSION);
    lua_pushcclosure(L, call_host, OWNER);
    lua_setglobal(L, given->name);
}

bool luar_register(luar_context *context, const char *name, luar_function *function, void *user,
                   luar_error *error) {
    return luar_perform(context, make_offer, &(offer){name, function, user}, error);
}

typedef struct request {
    const char *name;
    const luar_value *arguments;
    int count;
    luar_value *result;
} request;

static void call_script(lua_State *L, luar_context *context, void *data) {
    const request *r = data;
    luar_require(L, r->name, "luar_call", "name");
    if (r->count < 0 || r->count > LUAR_MAX_VALUES)
        luar_raise(L, "luar_call: count must be from 0 to %d", LUAR_MAX_VALUES);
    if (r->count > 0) luar_require(L, r->arguments, "luar_call", "arguments");
    luaL_checkstack(L, LUAR_MAX_VALUES + LUA_MINSTACK, NULL);
    lua_pushstring(L, r->name);
    for (int i = 0; i < r->count; i++) push_value(L, &r->arguments[i]);
    luar_call_session(L, context, "call", 1 + r->count, 1);
    if (r->result) *r->result = check_value(L, 1, r->name, "its result");
    luar_set_anchor(L, context, LUAR_RESULT);
}

bool luar_call(luar_context *context, const char *name, const luar_value *arguments, int count,
               luar_value *result, luar_error *error) {
    return luar_perform_cancellable(context, call_script, &(request){name, arguments, count, result}, error);
}
