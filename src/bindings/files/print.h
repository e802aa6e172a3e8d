#ifndef LUAR_BINDINGS_PRINT_H
#define LUAR_BINDINGS_PRINT_H
#include "bindings/core.h"
#include "formats/images/print.h"

luar_print *luar_new_print(lua_State *L, const luar_print_def *def); /* pushes it, or raises */
#endif
