/* Lets a host cut short long work whose result nobody wants any more, such as the building of a tree. */
#ifndef LUAR_STOP_H
#define LUAR_STOP_H
#include "base/error.h"

#include <stdatomic.h>

/* Work on this thread is to stop whenever the flag is set. The workers that it starts inherit the flag. */
void luar_heed(const atomic_bool *flag);
const atomic_bool *luar_stop_flag(void); /* the one that this thread heeds, or NULL */
bool luar_is_stopping(void);
bool luar_carry_on(luar_error *error); /* fails when it is stopping */
#endif
