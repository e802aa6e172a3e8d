/* The data of luar.material.volume, which a material's `medium` points to. */
#ifndef LUAR_BINDINGS_VOLUME_H
#define LUAR_BINDINGS_VOLUME_H
#include "bindings/values.h"

#define LUAR_VOLUME_CLASS "luar.volume"

/* Takes a table of its fields. */
int luar_new_volume(lua_State *L);
/* A const luar_volume *, from a volume or its material. The caller anchors that value. */
luar_reader luar_read_volume;
#endif
