/* Noise at one point, by the kernels that tapes use. lua/luar/noise.lua passes these x, y and z. */
#include "bindings/core.h"
#include "tape/code.h"

#include <math.h>

/* Its upvalue is the operation. */
static int l_noise(lua_State *L) {
    luar_operation operation = (luar_operation)lua_tointeger(L, lua_upvalueindex(1));
    const luar_signature *signature = &luar_signatures[operation];
    float arguments[LUAR_MAX_ARGUMENTS] = {LUAR_MASK_TRUE}, results[LUAR_MAX_RESULTS];
    for (int i = 1; i < signature->arguments; i++) {
        double value = luaL_checknumber(L, i);
        arguments[i] =
            (float)(operation == LUAR_OP_hash ? floor(value) : value); /* rounding could change cell */
    }
    luar_operate(operation, (struct luar_tape_resource){0}, arguments, results);
    for (int i = 0; i < signature->results; i++) lua_pushnumber(L, results[i]);
    return signature->results;
}

void luar_bind_noise(lua_State *L) {
    static const luar_operation operations[] = {LUAR_OP_perlin, LUAR_OP_fbm,   LUAR_OP_turbulence,
                                                LUAR_OP_worley, LUAR_OP_sines, LUAR_OP_hash};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        lua_pushinteger(L, operations[i]);
        lua_pushcclosure(L, l_noise, 1);
        lua_setfield(L, -2, luar_signatures[operations[i]].name);
    }
    lua_setfield(L, -2, "noise");
}
