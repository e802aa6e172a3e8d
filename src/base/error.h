/* The core reports failure as a value: false or NULL, and a message for the user. */
#ifndef LUAR_ERROR_H
#define LUAR_ERROR_H
#include "luar.h"

/* Fills in the message and returns false, so that a caller can `return luar_fail(...)`. */
bool luar_fail(luar_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool luar_out_of_memory(luar_error *error);
#endif
