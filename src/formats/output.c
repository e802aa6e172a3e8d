#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_NAME_ROOM = 48 };

static bool cannot_write(const char *path, const char *cause, luar_error *error) {
    return luar_fail(error, "cannot write %s: %s", path, cause);
}

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Follows links, so that the file they lead to is replaced and they are not. */
static bool find_target(const char *path, char target[PATH_MAX], luar_error *error) {
    if (!realpath(path, target)) {
        if (errno != ENOENT) return cannot_write(path, strerror(errno), error);
        (void)snprintf(target, PATH_MAX, "%s", path);
    }
    if (strlen(target) + DRAFT_NAME_ROOM >= PATH_MAX)
        return cannot_write(path, strerror(ENAMETOOLONG), error);

    struct stat status;
    if (stat(target, &status) == 0) {
        if (S_ISDIR(status.st_mode)) return cannot_write(path, "it is a folder", error);
        if (!S_ISREG(status.st_mode)) return cannot_write(path, "it is not an ordinary file", error);
        if (access(target, W_OK) != 0) return cannot_write(path, strerror(errno), error);
    }
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(target), target);
    if (access(folder, W_OK | X_OK) == 0) return true;
    return cannot_write(path, errno == ENOENT ? "its folder does not exist" : strerror(errno), error);
}

bool luar_output_check(const char *path, luar_error *error) {
    char target[PATH_MAX];
    return find_target(path, target, error);
}

bool luar_output_open(luar_output *output, const char *path, luar_error *error) {
    *output = (luar_output){.path = path, .descriptor = -1};
    if (!find_target(path, output->target, error)) return false;
    /* mkstemp would make the file private, and the umask cannot be read without changing it. */
    for (unsigned attempt = 0; output->descriptor < 0; attempt++) {
        (void)snprintf(output->draft, sizeof output->draft, "%.*s.luar-%d-%u.tmp",
                       folder_length(output->target), output->target, (int)getpid(), attempt);
        output->descriptor = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (output->descriptor < 0 && errno != EEXIST) return cannot_write(path, strerror(errno), error);
    }
    struct stat replaced;
    if (stat(output->target, &replaced) == 0) fchmod(output->descriptor, replaced.st_mode & 0777);
    return true;
}

void luar_output_write_at(luar_output *output, size_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count && !output->failure;) {
        ssize_t written =
            pwrite(output->descriptor, (const char *)bytes + done, count - done, (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            output->failure = written == 0 ? EIO : errno;
    }
}

void luar_output_append(luar_output *output, const void *bytes, size_t count) {
    luar_output_write_at(output, output->length, bytes, count);
    output->length += count;
}

bool luar_output_close(luar_output *output, luar_error *error) {
    if (close(output->descriptor) != 0 && !output->failure) output->failure = errno;
    if (!output->failure && rename(output->draft, output->target) != 0) output->failure = errno;
    if (!output->failure) return true;
    unlink(output->draft);
    return cannot_write(output->path, strerror(output->failure), error);
}
