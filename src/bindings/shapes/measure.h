/* The methods `bounds` and `contains` of a shape. */
#ifndef LUAR_BINDINGS_MEASURE_H
#define LUAR_BINDINGS_MEASURE_H
#include "bindings/core.h"

int luar_measure_bounds(lua_State *L);
int luar_measure_contains(lua_State *L);
#endif
