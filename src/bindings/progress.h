/* Reports the progress of long work in the core to a Lua function. */
#ifndef LUAR_BINDINGS_PROGRESS_H
#define LUAR_BINDINGS_PROGRESS_H
#include "bindings/core.h"

typedef struct luar_progress_caller {
    lua_State *L;
    int function;         /* its index on the stack */
    bool raised, stopped; /* an error stays on the stack until the work has wound down */
} luar_progress_caller;

/* Takes a luar_progress_caller. False once the function has raised an error or returned false. */
bool luar_report_progress(void *context, double done);
#endif
