/* luar.array. Bindings read arrays, and lists alike, through rows.h. */
#ifndef LUAR_BINDINGS_ARRAY_H
#define LUAR_BINDINGS_ARRAY_H
#include "bindings/values.h"
#include "math/array.h"

enum { LUAR_MAX_ARRAY_LENGTH = 1 << 30 };

/* Pushes an array with a copy of the numbers. `what` is the caller, for messages. */
void luar_push_array(lua_State *L, const char *what, luar_element type, const void *numbers, size_t count);
const luar_array *luar_test_array(lua_State *L, int index); /* NULL for any other value */
#endif
