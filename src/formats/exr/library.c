#include "formats/exr/library.h"

#include "formats/exr/exr.h"

static const luar_library CORE = {
    "OpenEXR", LUAR_PACKAGE("libopenexr-dev", "openexr"), {EXR_FILES("libOpenEXRCore")}};

bool luar_import_exr(luar_exr_library *library, luar_error *error) {
    bool ok = true;
#define X(function) ok = ok && LUAR_IMPORT(&CORE, library, function, error);
    EXR_FUNCTIONS(X)
#undef X
    return ok;
}

bool luar_check_exr_library(luar_error *error) { return luar_import_exr(&(luar_exr_library){0}, error); }

static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

exr_context_initializer_t luar_exr_settings(void *user_data) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_error;
    settings.user_data = user_data;
    return settings;
}
