/* Lets a host cut short long work whose result nobody wants any more, such as the building of a tree. */
#ifndef LUAR_STOP_H
#define LUAR_STOP_H
#include "base/error.h"

#include <stdatomic.h>

/* Work on this thread is to stop whenever the flag is set. The threads that it starts take no notice. */
void luar_heed(const atomic_bool *flag);
bool luar_is_stopping(void);
bool luar_carry_on(luar_error *error); /* fails when it is stopping */
#endif
