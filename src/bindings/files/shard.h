#ifndef LUAR_BINDINGS_SHARD_H
#define LUAR_BINDINGS_SHARD_H
#include "bindings/core.h"
#include "formats/images/shard.h"

luar_layer *luar_new_layer(lua_State *L, luar_tiling tiling); /* pushes it, with its tiles yet to be taken */
#endif
