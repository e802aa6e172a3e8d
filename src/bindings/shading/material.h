#ifndef LUAR_BINDINGS_MATERIAL_H
#define LUAR_BINDINGS_MATERIAL_H
#include "bindings/values.h"
#include "scene/material.h"

#define LUAR_MATERIAL_CLASS "luar.material"

luar_reader luar_read_material; /* const luar_material *; the caller anchors it */
/* Pushes a copy. Its one user value is for anchoring its programs. */
luar_material *luar_push_material(lua_State *L, const luar_material *material);
#endif
