#include "platform/tty.h"

#include "base/memory.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

/* A frame may be cut off inside a control sequence, which these end. */
#define CANCEL "\x18\x1b\\"

static const int SIGNALS[] = {SIGINT, SIGPIPE, SIGTERM, SIGHUP,  SIGXCPU, SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                              SIGBUS, SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGALRM, SIGXFSZ, SIGSYS,  SIGTSTP};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof SIGNALS[0], UNWINDING_COUNT = 5, STREAMS = 3 };

static struct {
    bool open, registered;
    atomic_bool is_raw, wiped, writing;
    int streams[STREAMS]; /* copies of the standard ones, or -1 for one that is not a terminal */
    FILE *captured;
    int captured_descriptor;
    struct termios cooked;
    char enter[256], leave[256], shared_name[32];
    struct sigaction earlier[SIGNAL_COUNT];
    char signal_stack[1 << 16]; /* for when the program's own has overflowed */
} tty;

/* The background write of luar_tty_write_later. */
static struct {
    LUAR_ARRAY(char) bytes;
    pthread_t thread;
    bool started;
    atomic_bool busy;
} writer;

static void write_all(const char *bytes, size_t count) {
    tty.writing = true;
    while (count > 0) {
        ssize_t written = write(tty.streams[STDOUT_FILENO], bytes, count);
        if (written < 0 && errno == EAGAIN)
            luar_os_is_ready(tty.streams[STDOUT_FILENO], POLLOUT, -1);
        else if (written < 0 && errno != EINTR)
            break;
        if (written > 0) bytes += written, count -= (size_t)written;
    }
    tty.writing = false;
}

static void *run_writer(void *nothing) {
    write_all(writer.bytes.items, writer.bytes.count);
    writer.busy = false;
    return nothing;
}

static void await_writer(void) {
    if (writer.started) pthread_join(writer.thread, NULL);
    writer.started = false;
}

void luar_tty_write(const char *bytes, size_t count) {
    await_writer();
    write_all(bytes, count);
}

/* A signal handler waits for the writer thread, so it must neither run there nor find it half started. */
void luar_tty_write_later(const char *bytes, size_t count) {
    await_writer();
    writer.bytes.count = 0;
    if (LUAR_RESERVE(writer.bytes, count + 1)) {
        memcpy(writer.bytes.items, bytes, writer.bytes.count = count);
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        writer.busy = true;
        writer.started = pthread_create(&writer.thread, NULL, run_writer, NULL) == 0;
        if (!writer.started) writer.busy = false;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (!writer.started) write_all(bytes, count);
}

/* Only Ctrl+C still raises a signal: Ctrl+Z, Ctrl+S and the rest are keys. */
static void enter_raw_mode(void) {
    struct termios raw = tty.cooked;
    cfmakeraw(&raw);
    raw.c_lflag |= ISIG;
    raw.c_cc[VSUSP] = raw.c_cc[VQUIT] = _POSIX_VDISABLE;
    tty.is_raw = tty.wiped = true;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    write_all(tty.enter, strlen(tty.enter));
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) dup2(tty.captured_descriptor, stream);
}

static void show_captured(void) {
    char bytes[4096];
    lseek(tty.captured_descriptor, 0, SEEK_SET);
    for (ssize_t count; (count = read(tty.captured_descriptor, bytes, sizeof bytes)) > 0;)
        write_all(bytes, (size_t)count);
    (void)!ftruncate(tty.captured_descriptor, 0);
    lseek(tty.captured_descriptor, 0, SEEK_SET);
}

/* Safe in a signal handler. */
static void restore_terminal(void) {
    if (!atomic_exchange(&tty.is_raw, false)) return;
    while (writer.busy) poll(NULL, 0, 1);
    if (tty.writing) write_all(CANCEL, strlen(CANCEL));
    write_all(tty.leave, strlen(tty.leave));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &tty.cooked);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) dup2(tty.streams[stream], stream);
    show_captured();
    shm_unlink(tty.shared_name);
}

/* Lets the signal do what it would have done. If the process is still there afterwards, carries on. */
static void on_signal(int number) {
    int saved_errno = errno, i = 0;
    while (SIGNALS[i] != number) i++;
    restore_terminal();
    struct sigaction ours;
    sigaction(number, &tty.earlier[i], &ours);
    (void)raise(number);
    sigaction(number, &ours, NULL);
    enter_raw_mode();
    errno = saved_errno;
}

static void catch_signals(void) {
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = tty.signal_stack, .ss_size = sizeof tty.signal_stack}, NULL);
    struct sigaction ours = {.sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_ONSTACK | SA_RESTART};
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(SIGNALS[i], NULL, &tty.earlier[i]);
        void (*earlier)(int) = tty.earlier[i].sa_handler;
        /* Lua makes an error of the first few, which closes the terminal in the ordinary way. */
        bool unwinds = i < UNWINDING_COUNT && earlier != SIG_DFL;
        if (earlier != SIG_IGN && !unwinds) sigaction(SIGNALS[i], &ours, NULL);
    }
}

bool luar_tty_open(const char *enter, const char *leave, luar_error *error) {
    if (tty.open) return luar_fail(error, "another app has the terminal");
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return luar_fail(error, "standard input and output are not a terminal");
    tty.captured = tmpfile();
    if (!tty.captured) return luar_fail(error, "cannot make a temporary file: %s", strerror(errno));
    tty.captured_descriptor = fileno(tty.captured);
    (void)snprintf(tty.enter, sizeof tty.enter, "%s", enter);
    (void)snprintf(tty.leave, sizeof tty.leave, "%s", leave);
    (void)snprintf(tty.shared_name, sizeof tty.shared_name, "/luar-%ld", (long)getpid());
    tcgetattr(STDIN_FILENO, &tty.cooked);
    (void)fflush(NULL);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        tty.streams[stream] = isatty(stream) ? fcntl(stream, F_DUPFD_CLOEXEC, STREAMS) : -1;
    if (!tty.registered) luar_os_at_quick_exit(restore_terminal);
    tty.open = tty.registered = true;
    catch_signals();
    enter_raw_mode();
    return true;
}

/* As a destructor, it also runs after os.exit. */
__attribute__((destructor)) void luar_tty_close(void) {
    if (!tty.open) return;
    tty.open = false;
    await_writer();
    luar_free(writer.bytes.items);
    memset(&writer.bytes, 0, sizeof writer.bytes);
    (void)fflush(NULL);
    restore_terminal();
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(SIGNALS[i], &tty.earlier[i], NULL);
    stack_t stack;
    sigaltstack(NULL, &stack);
    stack.ss_flags = SS_DISABLE; /* macOS checks the size even then */
    if (stack.ss_sp == tty.signal_stack) sigaltstack(&stack, NULL);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) close(tty.streams[stream]);
    (void)fclose(tty.captured);
}

luar_tty_size luar_tty_measure(void) {
    struct winsize size = {0};
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (luar_tty_size){80, 24, 0, 0};
    return (luar_tty_size){size.ws_col, size.ws_row, size.ws_xpixel, size.ws_ypixel};
}

long luar_tty_read(char *bytes, size_t capacity, double seconds) {
    if (!luar_os_is_ready(STDIN_FILENO, POLLIN, (int)ceil(seconds * 1000))) return 0;
    ssize_t count = read(STDIN_FILENO, bytes, capacity);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return 0;
    return count > 0 ? count : -1;
}

bool luar_tty_was_wiped(void) { return atomic_exchange(&tty.wiped, false); }

const char *luar_tty_shared_name(void) { return tty.shared_name; }

char *luar_put_base64(char *at, const uint8_t *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < count; i += 3) {
        uint32_t bits = 0;
        for (size_t j = 0; j < 3; j++) bits = bits << 8 | (i + j < count ? bytes[i + j] : 0);
        for (size_t j = 0; j < 4; j++) *at++ = i + j <= count ? digits[bits >> (18 - 6 * j) & 63] : '=';
    }
    return at;
}
