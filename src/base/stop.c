#include "base/stop.h"

static _Thread_local const atomic_bool *heeded;

void luar_heed(const atomic_bool *flag) { heeded = flag; }

const atomic_bool *luar_stop_flag(void) { return heeded; }

bool luar_is_stopping(void) { return heeded && *heeded; }

bool luar_carry_on(luar_error *error) { return !luar_is_stopping() || luar_fail(error, "stopped"); }
