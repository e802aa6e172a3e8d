/* The names of files, and what is in folders. */
#ifndef LUAR_PATHS_H
#define LUAR_PATHS_H
#include "bindings/core.h"

/* Pushes the path at `index`. While a scene file runs, a relative one is taken from that file's folder. */
const char *luar_check_path(lua_State *L, int index, const char *what);
#endif
