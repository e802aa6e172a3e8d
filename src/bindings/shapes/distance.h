/* Distance fields, as userdata that own their memory. */
#ifndef LUAR_BINDINGS_DISTANCE_H
#define LUAR_BINDINGS_DISTANCE_H
#include "bindings/core.h"
#include "tape/distance/field.h"

#define LUAR_FIELD_CLASS "luar.distance_field"

/* Pushes an empty one, which anchors the value at `shapes`. */
luar_distance_field *luar_new_distance_field(lua_State *L, int shapes);
int luar_measure_distance(lua_State *L); /* shape:distance */
#endif
