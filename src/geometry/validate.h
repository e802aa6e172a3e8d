/* Checks of a shape's fields. Each fails with a message that begins with `name`. */
#ifndef LUAR_GEOMETRY_VALIDATE_H
#define LUAR_GEOMETRY_VALIDATE_H
#include "base/error.h"
#include "math/vector.h"

/* Within these, no product of a few lengths overflows or vanishes. */
#define LUAR_MAX_LENGTH 1e30
#define LUAR_MIN_LENGTH 1e-30

bool luar_validate_number(double value, const char *name, luar_error *error);
bool luar_validate_point(luar_vec3 p, const char *name, luar_error *error);
bool luar_validate_length(double value, const char *name, luar_error *error);
bool luar_validate_direction(luar_vec3 d, const char *name, luar_error *error);
#endif
