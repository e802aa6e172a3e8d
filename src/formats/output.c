#include "formats/output.h"

#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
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

/* A draft belongs to whoever has locked it, for as long as it keeps its name. */
static bool claim(int descriptor, const char *draft) {
    struct stat held, named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(descriptor, &held) == 0 && lstat(draft, &named) == 0 && held.st_ino == named.st_ino;
}

static void remove_if_abandoned(const char *draft) {
    int descriptor = open(draft, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (claim(descriptor, draft)) unlink(draft);
    close(descriptor);
}

/* These two give false, with errno set, unless the output now has a file under the draft's name. */
static bool create_draft(luar_output *output) {
    /* mkstemp would make the file private, and the umask cannot be read without changing it. */
    output->descriptor = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (output->descriptor < 0) return false;
    if (claim(output->descriptor, output->draft)) return true;
    close(output->descriptor);
    errno = EEXIST;
    return false;
}

static bool link_draft(luar_output *output) {
    flock(output->descriptor, LOCK_EX);
    return luar_os_link_nameless(output->descriptor, output->draft);
}

static bool name_draft(luar_output *output, bool (*make)(luar_output *output)) {
    int folder = folder_length(output->target);
    unsigned code = libdeflate_crc32(0, output->target + folder, strlen(output->target + folder));
    for (unsigned attempt = 0;; attempt++) {
        (void)snprintf(output->draft, sizeof output->draft, "%.*s.luar-%08x-%u.tmp", folder, output->target,
                       code, attempt);
        remove_if_abandoned(output->draft);
        if (make(output)) return true;
        if (errno != EEXIST) break;
    }
    *output->draft = 0;
    return false;
}

static bool open_nameless(luar_output *output) {
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(output->target), output->target);
    output->descriptor = luar_os_open_nameless(folder);
    return output->descriptor >= 0;
}

bool luar_output_open(luar_output *output, const char *path, luar_error *error) {
    *output = (luar_output){.path = path, .descriptor = -1};
    if (!find_target(path, output->target, error)) return false;
    if (!open_nameless(output) && !name_draft(output, create_draft))
        return cannot_write(path, strerror(errno), error);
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

void luar_output_abandon(luar_output *output) {
    if (*output->draft) unlink(output->draft);
    close(output->descriptor);
}

/* Permissions do not tell of a full disk, nor of what root cannot do. */
bool luar_output_check(const char *path, luar_error *error) {
    luar_output output;
    if (!luar_output_open(&output, path, error)) return false;
    luar_output_abandon(&output);
    return true;
}

bool luar_output_redirect(luar_output *output, const char *path, luar_error *error) {
    output->path = path;
    return find_target(path, output->target, error);
}

bool luar_output_close(luar_output *output, luar_error *error) {
    /* Closing a copy brings out a network's late errors, while the lock is still held. */
    if (close(fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0)) != 0 && !output->failure)
        output->failure = errno;
    if (!output->failure && !*output->draft && !name_draft(output, link_draft)) output->failure = errno;
    if (!output->failure && rename(output->draft, output->target) != 0) output->failure = errno;
    if (!output->failure) return close(output->descriptor), true;
    luar_output_abandon(output);
    return cannot_write(output->path, strerror(output->failure), error);
}
