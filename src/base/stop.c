#include "base/stop.h"

static _Thread_local const atomic_bool *stop_flag;

void luar_set_stop_flag(const atomic_bool *flag) { stop_flag = flag; }

const atomic_bool *luar_stop_flag(void) { return stop_flag; }

bool luar_is_stopping(void) { return stop_flag && *stop_flag; }

bool luar_check_stop(luar_error *error) { return !luar_is_stopping() || luar_fail(error, "stopped"); }
