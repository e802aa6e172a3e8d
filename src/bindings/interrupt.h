/* What the hooks that stop a script share: those of Ctrl+C, luar_cancel and the watchdog. Each is a count
 * hook that, once it wants to stop, runs at every instruction, so that a pcall cannot swallow its error. */
#ifndef LUAR_INTERRUPT_H
#define LUAR_INTERRUPT_H
#include "bindings/core.h"

#include <stdbool.h>

/* The time that the library has spent since a stop was asked for. All zeros to begin with. */
typedef struct luar_grace {
    double seconds, last_seen;
} luar_grace;

/* Whether a hook should raise at this frame. The user's code and long C functions stop at once. The library
 * first gets a quarter of a second to finish by itself, and as long again to clean up after each error. */
bool luar_should_stop_at(lua_State *L, lua_Debug *frame, luar_grace *grace);
_Noreturn void luar_raise_stop(lua_State *L, const char *reason);
bool luar_is_stop_error(lua_State *L, int index); /* whether that raised this value; needs two free slots */

/* For C functions that can run for long: calls the count hook, which may raise. */
void luar_run_hook(lua_State *L);

/* Adds to `*steps`, each of which takes a few nanoseconds, and runs the hook once they come to enough. */
static inline void luar_count_steps(lua_State *L, size_t *steps, size_t more) {
    *steps += more;
    if (*steps < 1 << 20) return;
    *steps = 0;
    luar_run_hook(L);
}
#endif
