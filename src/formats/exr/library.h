/* The functions of OpenEXR's C core that luar uses. */
#ifndef LUAR_EXR_LIBRARY_H
#define LUAR_EXR_LIBRARY_H
#include "formats/shared_library.h"

#include <OpenEXR/openexr.h>

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* for its macros that initialise pipelines */

/* The structs are those of the headers that luar was built with, so only that series will do. */
#ifndef OPENEXR_SOVERSION
#define OPENEXR_SOVERSION 30 /* that of 3.1, whose headers do not say */
#endif
#define EXR_QUOTED(text) #text
#define EXR_TEXT(macro) EXR_QUOTED(macro)
#define EXR_SERIES "-" EXR_TEXT(OPENEXR_VERSION_MAJOR) "_" EXR_TEXT(OPENEXR_VERSION_MINOR)
#define EXR_SONAME(name) LUAR_SONAME(name, EXR_TEXT(OPENEXR_SOVERSION))
#define EXR_FILES(name) EXR_SONAME(name EXR_SERIES), EXR_SONAME(name), LUAR_SHARED(name)

// clang-format off
#define EXR_FUNCTIONS(X) \
    X(exr_finish) X(exr_get_default_error_message) X(exr_get_library_version) X(exr_get_scanlines_per_chunk) \
    X(exr_start_read) X(exr_get_count) X(exr_get_name) X(exr_get_storage) X(exr_get_channels) \
    X(exr_get_compression) X(exr_get_data_window) X(exr_get_display_window) X(exr_get_tile_descriptor) \
    X(exr_attr_get_chromaticities) X(exr_read_scanline_chunk_info) X(exr_read_tile_chunk_info) \
    X(exr_decoding_initialize) X(exr_decoding_choose_default_routines) X(exr_decoding_run) \
    X(exr_decoding_destroy) \
    X(exr_start_write) X(exr_add_part) X(exr_set_longname_support) X(exr_initialize_required_attr_simple) \
    X(exr_add_channel) X(exr_write_header) X(exr_write_scanline_chunk)
// clang-format on

typedef struct luar_exr_library {
#define X(function) LUAR_IMPORTED(function);
    EXR_FUNCTIONS(X)
#undef X
} luar_exr_library;

bool luar_import_exr(luar_exr_library *library, luar_error *error);
/* Settings for a context that prints nothing. */
exr_context_initializer_t luar_exr_settings(void *user_data);
#endif
