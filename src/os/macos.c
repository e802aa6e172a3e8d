#include "os/os.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

long luar_os_core_count(void) { return sysconf(_SC_NPROCESSORS_ONLN); }

size_t luar_os_mapped_bytes(void) {
    struct proc_taskinfo task;
    bool known = proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task) == (int)sizeof task;
    return known ? task.pti_virtual_size : 0;
}

/* macOS takes no such advice. */
void luar_os_prefer_huge_pages(void *block, size_t size) { (void)block, (void)size; }

bool luar_os_program_path(char path[PATH_MAX]) { return proc_pidpath(getpid(), path, PATH_MAX) > 0; }

/* A shared library cannot refer to `environ`. */
char **luar_os_environment(void) { return *_NSGetEnviron(); }

bool luar_os_has_display(void) {
    const char *connection = getenv("SSH_CONNECTION");
    return !connection || !*connection;
}

/* Given a bare name, dlopen would search the working folder, and not Homebrew's or MacPorts'. The system's
 * own libraries come last, since they are in a cache and not on the disk. */
void *luar_os_open_library(const char *file, int flags) {
    static const char *const folders[] = {LUAR_HOMEBREW "/lib", "/usr/local/lib", "/opt/local/lib",
                                          "/usr/lib"};
    if (strchr(file, '/')) return dlopen(file, flags);
    char path[PATH_MAX];
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        (void)snprintf(path, sizeof path, "%s/%s", folders[i], file);
        if (access(path, F_OK) == 0) break;
    }
    return dlopen(path, flags);
}

bool luar_os_start_cpu_timer(long microseconds) {
    struct timeval period = {0, (suseconds_t)microseconds};
    return setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL) == 0;
}

void luar_os_stop_cpu_timer(void) { luar_os_start_cpu_timer(0); }

/* quick_exit came with macOS 15. A program that uses it links for earlier versions, and then does not start.
 */
static void (*_Atomic quick_exit_handler)(void);

void luar_os_at_quick_exit(void (*handler)(void)) { quick_exit_handler = handler; }

void luar_os_quick_exit(int status) {
    void (*handler)(void) = quick_exit_handler;
    if (handler) handler();
    _Exit(status);
}

bool luar_os_pipe(int ends[2]) {
    if (pipe(ends) != 0) return false;
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    return true;
}

/* poll refuses some devices, such as /dev/tty, and select refuses high descriptors. */
bool luar_os_is_ready(int descriptor, short event, int milliseconds) {
    if (descriptor < 0 || descriptor >= FD_SETSIZE)
        return poll(&(struct pollfd){descriptor, event, 0}, 1, milliseconds) > 0;
    fd_set set;
    FD_ZERO(&set);
    FD_SET(descriptor, &set);
    struct timeval timeout = {milliseconds / 1000, milliseconds % 1000 * 1000};
    return select(descriptor + 1, event == POLLIN ? &set : NULL, event == POLLOUT ? &set : NULL, NULL,
                  milliseconds < 0 ? NULL : &timeout) > 0;
}

/* fsync leaves the bytes in the drive's cache, but is all that some file systems have. */
bool luar_os_sync(int descriptor) { return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0; }

struct timespec luar_os_change_time(const struct stat *status) {
    return status->st_ctimespec;
}

/* Such an object can be mapped, but not written to. */
bool luar_os_fill_shared_memory(int descriptor, const void *bytes, size_t size) {
    if (ftruncate(descriptor, (off_t)size) != 0) return false;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) return false;
    memcpy(memory, bytes, size);
    return munmap(memory, size) == 0;
}

int luar_os_open_nameless(const char *folder) {
    (void)folder;
    errno = ENOTSUP;
    return -1;
}

bool luar_os_link_nameless(int descriptor, const char *path) {
    (void)descriptor, (void)path;
    errno = ENOTSUP;
    return false;
}

/* It keeps its name, since all who open a path in /dev/fd share one position. */
bool luar_os_create_scratch(luar_scratch_file *file, const void *bytes, size_t size) {
    const char *folder = getenv("TMPDIR");
    (void)snprintf(file->path, sizeof file->path, "%s/luar-XXXXXX", folder && *folder ? folder : "/tmp");
    file->descriptor = mkostemp(file->path, O_CLOEXEC);
    if (file->descriptor < 0) return false;
    if (write(file->descriptor, bytes, size) == (ssize_t)size) return true;
    luar_os_remove_scratch(file);
    return false;
}

void luar_os_remove_scratch(luar_scratch_file *file) {
    unlink(file->path);
    close(file->descriptor);
}
