/* Cooperative cancellation: long work, such as a BVH build, polls a flag that the host sets. */
#ifndef LUAR_STOP_H
#define LUAR_STOP_H
#include "base/error.h"

#include <stdatomic.h>

/* Work on this thread is to stop whenever the flag is set. The workers that it starts inherit the flag. */
void luar_set_stop_flag(const atomic_bool *flag);
const atomic_bool *luar_stop_flag(void); /* this thread's, or NULL */
bool luar_is_stopping(void);
bool luar_check_stop(luar_error *error); /* fails when the flag is set */
#endif
