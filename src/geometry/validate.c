#include "geometry/validate.h"

bool luar_validate_number(double value, const char *name, luar_error *error) {
    if (isnan(value)) return luar_fail(error, "%s must be finite, got NaN", name);
    return fabs(value) <= LUAR_MAX_LENGTH ||
           luar_fail(error, "%s must be finite and at most %g in size, got %g", name, LUAR_MAX_LENGTH, value);
}

bool luar_validate_point(luar_vec3 p, const char *name, luar_error *error) {
    return luar_validate_number(p.x, name, error) && luar_validate_number(p.y, name, error) &&
           luar_validate_number(p.z, name, error);
}

bool luar_validate_length(double value, const char *name, luar_error *error) {
    if (!luar_validate_number(value, name, error)) return false;
    if (value <= 0) return luar_fail(error, "%s must be more than 0, got %g", name, value);
    return value >= LUAR_MIN_LENGTH ||
           luar_fail(error, "%s must be at least %g, got %g", name, LUAR_MIN_LENGTH, value);
}

bool luar_validate_direction(luar_vec3 d, const char *name, luar_error *error) {
    return luar_validate_point(d, name, error) &&
           (vec3_length(d) >= LUAR_MIN_LENGTH || luar_fail(error, "%s must not be zero", name));
}
