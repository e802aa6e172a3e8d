#include "platform/tty.h"

#include "base/memory.h"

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
    atomic_bool taken, wiped, writing;
    int streams[STREAMS]; /* copies of the standard ones, or -1 for one that is not a terminal */
    FILE *held_back;
    int held_back_descriptor;
    struct termios cooked;
    char enter[256], leave[256], shared_name[32];
    struct sigaction earlier[SIGNAL_COUNT];
    char signal_stack[1 << 16]; /* for when the program's own has overflowed */
} tty;

/* What luar_tty_write_later has in hand. */
static struct {
    LUAR_ARRAY(char) bytes;
    pthread_t thread;
    bool started;
    atomic_bool busy;
} courier;

static void write_all(const char *bytes, size_t count) {
    tty.writing = true;
    while (count > 0) {
        ssize_t written = write(tty.streams[STDOUT_FILENO], bytes, count);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){tty.streams[STDOUT_FILENO], POLLOUT, 0}, 1, -1);
        else if (written < 0 && errno != EINTR)
            break;
        if (written > 0) bytes += written, count -= (size_t)written;
    }
    tty.writing = false;
}

static void *deliver(void *nothing) {
    write_all(courier.bytes.items, courier.bytes.count);
    courier.busy = false;
    return nothing;
}

static void await_courier(void) {
    if (courier.started) pthread_join(courier.thread, NULL);
    courier.started = false;
}

void luar_tty_write(const char *bytes, size_t count) {
    await_courier();
    write_all(bytes, count);
}

/* A signal handler waits for the courier, so it must neither run there nor find it half started. */
void luar_tty_write_later(const char *bytes, size_t count) {
    await_courier();
    courier.bytes.count = 0;
    if (LUAR_RESERVE(courier.bytes, count + 1)) {
        memcpy(courier.bytes.items, bytes, courier.bytes.count = count);
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        courier.busy = true;
        courier.started = pthread_create(&courier.thread, NULL, deliver, NULL) == 0;
        if (!courier.started) courier.busy = false;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (!courier.started) write_all(bytes, count);
}

/* Only Ctrl+C still raises a signal: Ctrl+Z, Ctrl+S and the rest are keys. */
static void take(void) {
    struct termios raw = tty.cooked;
    cfmakeraw(&raw);
    raw.c_lflag |= ISIG;
    raw.c_cc[VSUSP] = raw.c_cc[VQUIT] = _POSIX_VDISABLE;
    tty.taken = tty.wiped = true;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    write_all(tty.enter, strlen(tty.enter));
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) dup2(tty.held_back_descriptor, stream);
}

static void show_held_back(void) {
    char bytes[4096];
    lseek(tty.held_back_descriptor, 0, SEEK_SET);
    for (ssize_t count; (count = read(tty.held_back_descriptor, bytes, sizeof bytes)) > 0;)
        write_all(bytes, (size_t)count);
    (void)!ftruncate(tty.held_back_descriptor, 0);
    lseek(tty.held_back_descriptor, 0, SEEK_SET);
}

/* Safe in a signal handler. */
static void give_back(void) {
    if (!atomic_exchange(&tty.taken, false)) return;
    while (courier.busy) poll(NULL, 0, 1);
    if (tty.writing) write_all(CANCEL, strlen(CANCEL));
    write_all(tty.leave, strlen(tty.leave));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &tty.cooked);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) dup2(tty.streams[stream], stream);
    show_held_back();
    shm_unlink(tty.shared_name);
}

/* Lets the signal do what it would have done. If the process is still there afterwards, carries on. */
static void on_signal(int number) {
    int saved_errno = errno, i = 0;
    while (SIGNALS[i] != number) i++;
    give_back();
    struct sigaction ours;
    sigaction(number, &tty.earlier[i], &ours);
    (void)raise(number);
    sigaction(number, &ours, NULL);
    take();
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
    tty.held_back = tmpfile();
    if (!tty.held_back) return luar_fail(error, "cannot make a temporary file: %s", strerror(errno));
    tty.held_back_descriptor = fileno(tty.held_back);
    (void)snprintf(tty.enter, sizeof tty.enter, "%s", enter);
    (void)snprintf(tty.leave, sizeof tty.leave, "%s", leave);
    (void)snprintf(tty.shared_name, sizeof tty.shared_name, "/luar-%ld", (long)getpid());
    tcgetattr(STDIN_FILENO, &tty.cooked);
    (void)fflush(NULL);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        tty.streams[stream] = isatty(stream) ? fcntl(stream, F_DUPFD_CLOEXEC, STREAMS) : -1;
    if (!tty.registered) (void)at_quick_exit(give_back);
    tty.open = tty.registered = true;
    catch_signals();
    take();
    return true;
}

/* As a destructor, it also runs after os.exit. */
__attribute__((destructor)) void luar_tty_close(void) {
    if (!tty.open) return;
    tty.open = false;
    await_courier();
    luar_free(courier.bytes.items);
    memset(&courier.bytes, 0, sizeof courier.bytes);
    (void)fflush(NULL);
    give_back();
    for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(SIGNALS[i], &tty.earlier[i], NULL);
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (stack.ss_sp == tty.signal_stack) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    for (int stream = STDOUT_FILENO; stream < STREAMS; stream++)
        if (tty.streams[stream] >= 0) close(tty.streams[stream]);
    (void)fclose(tty.held_back);
}

luar_tty_size luar_tty_measure(void) {
    struct winsize size = {0};
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (luar_tty_size){80, 24, 0, 0};
    return (luar_tty_size){size.ws_col, size.ws_row, size.ws_xpixel, size.ws_ypixel};
}

long luar_tty_read(char *bytes, size_t capacity, double seconds) {
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, (int)ceil(seconds * 1000)) <= 0) return 0;
    ssize_t count = read(STDIN_FILENO, bytes, capacity);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return 0;
    return count > 0 ? count : -1;
}

bool luar_tty_was_wiped(void) { return atomic_exchange(&tty.wiped, false); }

const char *luar_tty_shared_name(void) { return tty.shared_name; }
