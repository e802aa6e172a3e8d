#include "formats/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool luar_is_in_folder(const char *path, const char *folder) {
    if (!folder || strcmp(folder, "/") == 0) return true;
    char existing[PATH_MAX], real[PATH_MAX];
    if (snprintf(existing, sizeof existing, "%s%s", *path == '/' ? "" : "./", path) >= PATH_MAX) return false;
    while (!realpath(existing, real)) {
        /* After any other failure, such as a real path that is too long, the file might still open. */
        char *slash = errno == ENOENT || errno == ENOTDIR ? strrchr(existing, '/') : NULL;
        if (!slash) return false;
        *slash = '\0';
    }
    size_t length = strlen(folder);
    return strncmp(real, folder, length) == 0 && (real[length] == '/' || real[length] == '\0');
}
