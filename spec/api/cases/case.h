/* Cases of the C API. api_spec.lua runs each in a process of its own, in an empty folder. */
#ifndef CASE_H
#define CASE_H
#include <luar.h>
#include <math.h>
#include <string.h>

/* Each case begins with a context of the default settings. */
extern luar_context *context;
extern luar_error error;

void add_case(const char *name, void (*run)(void));
_Noreturn void fail(const char *what, const char *file, int line);

#define CASE(name)                                                                                           \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void add_##name(void) { add_case(#name, name); }                     \
    static void name(void)

#define CHECK(holds) ((holds) ? (void)0 : fail(#holds, __FILE__, __LINE__))
#define NEAR(value, expected) CHECK(fabs((double)(value) - (expected)) < 1e-4)
#define FAILS(call, text) CHECK(!(call) && strstr(error.message, text))

void reopen(luar_settings settings);
/* Runs Lua on one line, with `luar` defined and `scene`: it is black, and seen from (0, 0, 5). */
bool load(const char *body);
void write_file(const char *path, const char *text);
#endif
