#include "formats/library.h"

#include <dlfcn.h>
#include <string.h>

bool luar_library_find(const luar_library *library, const char *symbol, void *destination,
                       luar_error *error) {
    for (const char *const *file = library->files; *file; file++) {
        void *handle = dlopen(*file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
        if (!handle) continue;
        void *function = dlsym(handle, symbol);
        dlclose(handle);
        memcpy(destination, (const void *)&function, sizeof function);
        return function || luar_fail(error, "%s has no function %s", *file, symbol);
    }
    return luar_fail(error, "this format needs the %s library: on Debian or Ubuntu, install %s",
                     library->name, library->package);
}
