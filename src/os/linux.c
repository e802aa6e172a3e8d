#include "os/os.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define OWN_FILES "/proc/self/fd"

long luar_os_core_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return sysconf(_SC_NPROCESSORS_ONLN);
}

size_t luar_os_mapped_bytes(void) {
    char pages[32] = "";
    FILE *status = fopen("/proc/self/statm", "re");
    if (!status) return 0;
    bool known = fgets(pages, sizeof pages, status) != NULL;
    (void)fclose(status);
    return known ? strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

void luar_os_prefer_huge_pages(void *block, size_t size) { madvise(block, size, MADV_HUGEPAGE); }

bool luar_os_program_path(char path[PATH_MAX]) { return realpath("/proc/self/exe", path) != NULL; }

char **luar_os_environment(void) { return environ; }

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool luar_os_has_display(void) { return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"); }

void *luar_os_open_library(const char *file, int flags) { return dlopen(file, flags); }

static timer_t cpu_timer;

bool luar_os_start_cpu_timer(long microseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &cpu_timer) != 0) return false;
    struct timespec period = {0, 1000 * microseconds};
    timer_settime(cpu_timer, 0, &(struct itimerspec){period, period}, NULL);
    return true;
}

void luar_os_stop_cpu_timer(void) { timer_delete(cpu_timer); }

void luar_os_at_quick_exit(void (*handler)(void)) { (void)at_quick_exit(handler); }
void luar_os_quick_exit(int status) { quick_exit(status); }

bool luar_os_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC) == 0; }

bool luar_os_is_ready(int descriptor, short event, int milliseconds) {
    return poll(&(struct pollfd){descriptor, event, 0}, 1, milliseconds) > 0;
}

bool luar_os_sync(int descriptor) { return fsync(descriptor) == 0; }

struct timespec luar_os_change_time(const struct stat *status) {
    return status->st_ctim;
}

bool luar_os_fill_shared_memory(int descriptor, const void *bytes, size_t size) {
    return write(descriptor, bytes, size) == (ssize_t)size;
}

/* Without /proc, it could not be linked. */
int luar_os_open_nameless(const char *folder) {
    return access(OWN_FILES, X_OK) == 0 ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : -1;
}

bool luar_os_link_nameless(int descriptor, const char *path) {
    char file[sizeof OWN_FILES + 16];
    (void)snprintf(file, sizeof file, OWN_FILES "/%d", descriptor);
    return linkat(AT_FDCWD, file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool luar_os_create_scratch(luar_scratch_file *file, const void *bytes, size_t size) {
    file->descriptor = memfd_create("luar", MFD_CLOEXEC);
    if (file->descriptor < 0) return false;
    /* dlopen remembers paths. The dot keeps ours apart from those of a host that also loads from memory. */
    (void)snprintf(file->path, sizeof file->path, OWN_FILES "/./%d", file->descriptor);
    if (write(file->descriptor, bytes, size) == (ssize_t)size) return true;
    luar_os_remove_scratch(file);
    return false;
}

void luar_os_remove_scratch(luar_scratch_file *file) { close(file->descriptor); }
