/* Turns Ctrl+C, a request to end, the limit on processor time and a closed pipe into a Lua error at the line
 * that was running. */
#ifndef LUAR_SIGNALS_H
#define LUAR_SIGNALS_H
#include <lua.h>

enum { LUAR_EXIT_SIGNALLED = 128 }; /* plus the signal's number, as shells have it */

/* Adds `defer_interrupt` and `interrupted` to the table on top of the stack. */
void luar_catch_signals(lua_State *L);
void luar_release_signals(void);  /* before the state is closed */
int luar_stopped_by_signal(void); /* the signal that the program has heard of, or 0 */
#endif
