/* An image that was encoded as it was rendered. It can only be saved. */
#include "bindings/files/encoder.h"

#include "bindings/blame.h"

#define ENCODER "luar.encoder"

luar_encoder *luar_new_encoder(lua_State *L, const luar_encoder_def *def) {
    luar_encoder **owner = luar_new_object(L, ENCODER, sizeof(luar_encoder *), 0);
    luar_error error;
    *owner = luar_encoder_begin(def, &error);
    if (!*owner) luar_raise(L, "%s", error.message);
    return *owner;
}

static int l_free(lua_State *L) {
    luar_encoder **owner = luaL_checkudata(L, 1, ENCODER);
    luar_encoder_free(*owner);
    *owner = NULL;
    return 0;
}

static int l_save(lua_State *L) {
    luar_encoder *encoder = *(luar_encoder **)luaL_checkudata(L, 1, ENCODER);
    luaL_argcheck(L, encoder, 1, "it has been saved");
    luar_error error;
    bool saved = luar_encoder_finish(encoder, luaL_checkstring(L, 2), &error);
    l_free(L);
    if (!saved) luar_raise(L, "%s", error.message);
    return 0;
}

static int l_can_encode_tiles(lua_State *L) {
    lua_pushboolean(L, luar_can_encode_tiles(luaL_checkstring(L, 1)));
    return 1;
}

void luar_bind_encoder(lua_State *L) {
    luar_define_class(L, ENCODER, (const luaL_Reg[]){{"save", l_save}, {NULL, NULL}},
                      (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "can_encode_tiles", l_can_encode_tiles);
}
