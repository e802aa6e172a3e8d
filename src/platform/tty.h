/* The terminal on standard input and output, in raw mode. A process has one.
 * It is restored on closing, at exit, on any signal that ends the process, and while the process is
 * suspended. What the program prints meanwhile is captured, and shown then. */
#ifndef LUAR_TTY_H
#define LUAR_TTY_H
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct luar_tty_size {
    int columns, rows;
    int width, height; /* in pixels, or 0 when the terminal does not say */
} luar_tty_size;

/* `enter` and `leave` are the control sequences that set the terminal's modes and put them back. */
bool luar_tty_open(const char *enter, const char *leave, luar_error *error);
void luar_tty_close(void);
luar_tty_size luar_tty_measure(void);
/* Waits at most so long. Gives the number of bytes, or -1 when the terminal has gone. */
long luar_tty_read(char *bytes, size_t capacity, double seconds);
void luar_tty_write(const char *bytes, size_t count);
/* The same on another thread, so that the next frame is traced while the terminal reads this one. */
void luar_tty_write_later(const char *bytes, size_t count);
/* Whether the terminal has re-entered raw mode since the last call, and so needs a full redraw. */
bool luar_tty_was_wiped(void);
/* The name of a shared memory object that is removed whenever the terminal is restored. */
const char *luar_tty_shared_name(void);

/* Escape sequences carry data in base64, at four characters for each three bytes. Returns the end. */
char *luar_put_base64(char *at, const uint8_t *bytes, size_t count);
#endif
