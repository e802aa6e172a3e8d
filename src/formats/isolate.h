/* Runs another project's file reader in a child process, with limits on its time and memory, so that a
 * damaged file cannot crash or hang ours. */
#ifndef LUAR_ISOLATE_H
#define LUAR_ISOLATE_H
#include "base/error.h"

#include <stdio.h>

/* Runs in the child, and need free nothing. */
typedef void luar_sender(void *context, FILE *pipe);
/* Runs in the caller. The pipe ends early if the child dies. */
typedef bool luar_receiver(void *context, FILE *pipe, luar_error *error);

/* Returns what `receive` does. The limits grow with `file_size`. */
bool luar_isolate(luar_sender *send, luar_receiver *receive, void *context, size_t file_size,
                  luar_error *error);
#endif
