/* What the bindings of the file readers share. */
#ifndef LUAR_BINDINGS_READING_H
#define LUAR_BINDINGS_READING_H
#include "bindings/core.h"
#include "formats/text.h"

typedef bool luar_text_reader(void *result, luar_text *text);

/* Runs a reader over the file that the first argument names, or raises. One warning tells of all that it
 * left out. Lua must own `result` already. */
void luar_read_file(lua_State *L, luar_text_reader *read, void *result);
#endif
