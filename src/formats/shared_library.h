/* Loads a shared library when it is first needed, so that runs without it start quickly. */
#ifndef LUAR_SHARED_LIBRARY_H
#define LUAR_SHARED_LIBRARY_H
#include "base/error.h"
#include "os/os.h"

#include <stddef.h>

typedef struct luar_library {
    /* For the message, the second from LUAR_PACKAGE. Without them it is the loader's reason alone. */
    const char *name, *package;
    const char *files[4]; /* from LUAR_SONAME or LUAR_SHARED; tried in turn, up to a NULL */
} luar_library;

/* Where Open Image Denoise is, if LUAR_OIDN says. */
const char *luar_denoiser_path(void);
/* Sets the function pointer at `destination`. The library stays loaded until the process ends. */
bool luar_library_find(const luar_library *library, const char *symbol, void *destination, luar_error *error);

/* Fills the member of `table` that is named as the function is. */
#define LUAR_IMPORT(library, table, function, error)                                                         \
    luar_library_find(library, #function, (void *)&(table)->function, error)
#define LUAR_IMPORTED(function) __typeof__(function) *(function)
#endif
