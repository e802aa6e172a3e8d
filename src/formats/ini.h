/* Reads .ini text with inih, which is loaded when it is first needed. */
#ifndef LUAR_INI_H
#define LUAR_INI_H
#include "base/error.h"

/* The strings last for the call. `section` is empty before the first heading. */
typedef void luar_ini_visitor(void *context, int line, const char *section, const char *key,
                              const char *value);

/* Lines end with '\n'. An indented line is a line like any other. `name` is for messages. */
bool luar_ini_parse(const char *text, const char *name, luar_ini_visitor *visit, void *context,
                    luar_error *error);
#endif
