/* A shape is a userdata that holds its struct. Its user values anchor whatever the struct points to. */
#ifndef LUAR_BINDINGS_SHAPE_H
#define LUAR_BINDINGS_SHAPE_H
#include "bindings/shading/material.h"
#include "geometry/shape.h"

#define LUAR_SHAPE_CLASS "luar.shape"

enum { LUAR_ANCHOR_MATERIAL = 1, LUAR_ANCHOR_CONTENTS = 2 };

/* The rule for a constructor's `material`, which luar_take_material then attaches. */
#define LUAR_MATERIAL_RULE                                                                                   \
    { "material", luar_read_material, &(const luar_material *){NULL}, false }

const luar_shape *luar_check_shape(lua_State *L, int index, const char *what, const char *name);
const luar_shape *luar_check_own_shape(lua_State *L, const char *method); /* a method's self */
void *luar_new_shape(lua_State *L, size_t size, int anchor_count);        /* pushes it, zeroed */
/* Pushes a copy of a shape that points to nothing else, with the material or nil that is on top of the stack.
 * Returns 1. */
int luar_push_copy(lua_State *L, const luar_shape *shape, size_t size);
/* Pushes a copy of a shape that points to the simulation at index 1, which it anchors. Returns 1. */
int luar_push_simulated_shape(lua_State *L, const char *what, const luar_shape *shape, size_t size);

/* These work on the new shape on top of the stack. */

/* Anchors and returns the `material` of the table at index 1, if it has one. */
const luar_material *luar_take_material(lua_State *L);
/* Raises when luar_shape_finish fails. Returns 1, for a binding to return. */
int luar_finish_shape(lua_State *L, const char *what);
#endif
