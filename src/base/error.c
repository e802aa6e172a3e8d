#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool luar_fail(luar_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool luar_out_of_memory(luar_error *error) { return luar_fail(error, "out of memory"); }
