/* Calls a function now and then while a script runs for long, at no cost to one that does not. */
#ifndef LUAR_WATCHDOG_H
#define LUAR_WATCHDOG_H
#include "bindings/core.h"

#include <stdatomic.h>

/* The host keeps these up. In any other program they stay zero. */
extern lua_State *_Atomic luar_running; /* a hook is set on one coroutine, so this follows them */
extern atomic_int luar_caught_signal;
#endif
