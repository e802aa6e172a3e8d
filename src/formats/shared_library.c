#include "formats/shared_library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

const char *luar_denoiser_path(void) {
    const char *path = getenv("LUAR_OIDN");
    return path && *path ? path : NULL;
}

static void *open_permanently(const char *file) {
    return luar_os_open_library(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

/* A process keeps the first C++ runtime that it loads, and the denoiser may bring a newer one than the
 * system's. */
static void open_denoiser_first(void) {
    void *handle = luar_denoiser_path() ? open_permanently(luar_denoiser_path()) : NULL;
    if (handle) dlclose(handle);
}

bool luar_library_find(const luar_library *library, const char *symbol, void *destination,
                       luar_error *error) {
    open_denoiser_first();
    luar_error reason = {0};
    for (const char *const *file = library->files; *file; file++) {
        void *handle = open_permanently(*file);
        const char *cause = handle ? NULL : dlerror();
        if (cause && strstr(cause, "failed to map")) return luar_fail(error, "out of memory: %s", cause);
        /* A file that is merely absent says less than one that is there and does not load. */
        if (cause && (!reason.message[0] || !strcasestr(cause, "no such file")))
            luar_fail(&reason, "%s", cause);
        if (!handle) continue;
        void *function = dlsym(handle, symbol);
        dlclose(handle);
        memcpy(destination, (const void *)&function, sizeof function);
        return function || luar_fail(error, "%s has no function %s", *file, symbol);
    }
    if (!library->package) return luar_fail(error, "%s", reason.message);
    return luar_fail(error, "this needs the %s library: %s (%s)", library->name, library->package,
                     reason.message);
}
