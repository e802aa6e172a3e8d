/* Writes a file whole or not at all: under another name first, and renamed when every write has succeeded.
 * Any draft that a killed process leaves is removed when the same file is next written. */
#ifndef LUAR_OUTPUT_H
#define LUAR_OUTPUT_H
#include "base/error.h"

#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>

typedef struct luar_output {
    const char *path;                       /* as the user gave it */
    char target[PATH_MAX], draft[PATH_MAX]; /* the second is empty while the file has no name */
    int descriptor;
    size_t length;      /* what luar_output_append has added */
    atomic_int failure; /* an errno value, which makes later writes do nothing */
} luar_output;

/* Whether a file can be expected to be written there. */
bool luar_output_check(const char *path, luar_error *error);
bool luar_output_open(luar_output *output, const char *path, luar_error *error);
void luar_output_append(luar_output *output, const void *bytes, size_t count);
/* Several threads may call this at once. */
void luar_output_write_at(luar_output *output, size_t offset, const void *bytes, size_t count);
/* Chooses another name for it, in the same folder. */
bool luar_output_redirect(luar_output *output, const char *path, luar_error *error);
/* Puts the file in place or, after a failure, removes it. */
bool luar_output_close(luar_output *output, luar_error *error);
void luar_output_abandon(luar_output *output); /* in place of closing it */
#endif
