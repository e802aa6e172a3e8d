/* What differs between operating systems. The build takes linux.c or macos.c, and the rest of luar keeps to
 * what both systems have. A function that fails sets errno. */
#ifndef LUAR_OS_H
#define LUAR_OS_H
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#ifdef __APPLE__
#include <xlocale.h>
#define LUAR_UTF8_LOCALE "en_US.UTF-8"
#define LUAR_SHARED(name) name ".dylib"
#define LUAR_SONAME(name, version) name "." version ".dylib"
#define LUAR_PACKAGE(debian, homebrew) "on macOS, install " homebrew
/* Without .alt_entry, the linker may move the end away from the bytes. */
#define LUAR_INCBIN(name, path)                                                                              \
    ".pushsection __TEXT,__const\n_" name ": .incbin \"" path "\"\n"                                         \
    ".alt_entry _" name "_end\n_" name "_end: .byte 0\n.popsection"
#else
#define LUAR_UTF8_LOCALE "C.UTF-8"
#define LUAR_SHARED(name) name ".so"
#define LUAR_SONAME(name, version) name ".so." version
#define LUAR_PACKAGE(debian, homebrew) "on Debian or Ubuntu, install " debian
#define LUAR_INCBIN(name, path)                                                                              \
    ".pushsection .rodata\n" name ": .incbin \"" path "\"\n" name "_end:\n.popsection"
#endif

/* Builds a file into the program. Declares its bytes as `name`, and their end as `name_end`. */
#define LUAR_EMBED(name, path)                                                                               \
    __asm__(LUAR_INCBIN(#name, path));                                                                       \
    extern const unsigned char name[] __attribute__((visibility("hidden"))),                                 \
        name##_end[] __attribute__((visibility("hidden")))

/* The process */

/* How many processors it may run on. */
long luar_os_core_count(void);
/* The size of its address space, or 0 if that is unknown. */
size_t luar_os_mapped_bytes(void);
void luar_os_prefer_huge_pages(void *block, size_t size);
/* Where its program is, with links resolved. */
bool luar_os_program_path(char path[PATH_MAX]);
char **luar_os_environment(void);
/* Whether a window would be seen by whoever started it. */
bool luar_os_has_display(void);
/* As dlopen. A name without a slash is sought among the system's libraries, never in the working folder. */
void *luar_os_open_library(const char *file, int flags);

/* Sends it SIGVTALRM whenever the calling thread has run for so long, which is under a second. On macOS, the
 * time of its other threads counts too. There is one such timer. */
bool luar_os_start_cpu_timer(long microseconds);
void luar_os_stop_cpu_timer(void);

/* As C11's quick_exit, for one handler. */
void luar_os_at_quick_exit(void (*handler)(void));
_Noreturn void luar_os_quick_exit(int status);

/* Files. Descriptors close on exec. */

bool luar_os_pipe(int ends[2]);
/* As poll, for one descriptor and POLLIN or POLLOUT. It works on any terminal. */
bool luar_os_is_ready(int descriptor, short event, int milliseconds);
/* Waits until the file is on the disk itself. */
bool luar_os_sync(int descriptor);
struct timespec luar_os_change_time(const struct stat *status);
/* Gives a new object from shm_open its contents. */
bool luar_os_fill_shared_memory(int descriptor, const void *bytes, size_t size);

/* Opens a file for writing that vanishes with the process unless it is linked. Gives -1 where there are no
 * such files, as on macOS and on network file systems. */
int luar_os_open_nameless(const char *folder);
bool luar_os_link_nameless(int descriptor, const char *path);

/* Bytes under a path, for a library that reads only named files. Each opening has its own position. */
typedef struct luar_scratch_file {
    int descriptor;
    char path[PATH_MAX];
} luar_scratch_file;

/* Leaves nothing to remove if it fails. */
bool luar_os_create_scratch(luar_scratch_file *file, const void *bytes, size_t size);
void luar_os_remove_scratch(luar_scratch_file *file);
#endif
