#include "formats/isolate.h"

#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void limit(int resource, rlim_t most) { setrlimit(resource, &(struct rlimit){most, most}); }

/* Far above what a valid file needs, even a compressed one. */
static void confine(size_t file_size) {
    rlim_t mapped = luar_os_mapped_bytes(); /* terabytes, under a sanitizer */
    if (mapped > 0) limit(RLIMIT_AS, mapped + ((rlim_t)512 << 20) + 300 * (rlim_t)file_size);
    limit(RLIMIT_CPU, 20 + (file_size >> 19));
    limit(RLIMIT_CORE, 0);
    static const int signals[] = {SIGINT,  SIGTERM, SIGHUP, SIGXCPU, SIGPIPE,
                                  SIGSEGV, SIGBUS,  SIGFPE, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) (void)signal(signals[i], SIG_DFL);
    int null_device = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null_device, STDOUT_FILENO);
    dup2(null_device, STDERR_FILENO);
}

_Noreturn static void run_child(luar_sender *send, void *context, int descriptor) {
    FILE *pipe = fdopen(descriptor, "wb");
    if (!pipe) _exit(1);
    send(context, pipe);
    (void)fflush(pipe);
    _exit(0);
}

static bool cannot_start(luar_error *error) {
    return luar_fail(error, "cannot start a process to read the file: %s", strerror(errno));
}

bool luar_isolate(luar_sender *send, luar_receiver *receive, void *context, size_t file_size,
                  luar_error *error) {
    int ends[2];
    if (!luar_os_pipe(ends)) return cannot_start(error);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        confine(file_size);
        run_child(send, context, ends[1]);
    }
    FILE *pipe = child > 0 ? fdopen(ends[0], "rb") : NULL;
    if (!pipe) cannot_start(error);
    close(ends[1]);
    bool ok = pipe && receive(context, pipe, error);
    if (pipe)
        (void)fclose(pipe);
    else
        close(ends[0]);
    if (child > 0 && !ok) kill(child, SIGKILL);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return ok;
}
