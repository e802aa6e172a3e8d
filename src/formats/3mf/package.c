#include "formats/3mf/package.h"

#include "formats/shared_library.h"

#include <expat.h>
#include <zip.h>

static const luar_library ZIP = {
    "libzip", LUAR_PACKAGE("libzip-dev", "libzip"), {LUAR_SONAME("libzip", "5"), LUAR_SONAME("libzip", "4")}};
static const luar_library EXPAT = {
    "Expat", LUAR_PACKAGE("libexpat1-dev", "expat"), {LUAR_SONAME("libexpat", "1")}};

enum { READ_BYTES = 1 << 16, LONGEST_TAG = 1 << 24 };

// clang-format off
#define FUNCTIONS(X) \
    X(ZIP, zip_source_buffer_create) X(ZIP, zip_source_free) X(ZIP, zip_open_from_source) \
    X(ZIP, zip_discard) X(ZIP, zip_stat) X(ZIP, zip_fopen_index) X(ZIP, zip_fread) X(ZIP, zip_fclose) \
    X(EXPAT, XML_ParserCreate) X(EXPAT, XML_ParserFree) X(EXPAT, XML_SetUserData) \
    X(EXPAT, XML_SetElementHandler) X(EXPAT, XML_Parse) X(EXPAT, XML_GetErrorCode) X(EXPAT, XML_ErrorString) \
    X(EXPAT, XML_GetCurrentLineNumber)
// clang-format on

struct luar_package {
#define X(library, function) LUAR_IMPORTED(function);
    FUNCTIONS(X)
#undef X
    luar_text *text;
    void *file; /* all of it */
    zip_t *archive;
};

typedef struct parsing {
    luar_package *package;
    luar_xml_handler handler;
    zip_file_t *part;
    XML_Parser parser;
    int depth, skipped_depth; /* the second is that of the element being skipped, or 0 */
    size_t bytes_since_tag;
} parsing;

static bool import(luar_package *package) {
    luar_error error;
    bool ok = true;
#define X(library, function) ok = ok && LUAR_IMPORT(&(library), package, function, &error);
    FUNCTIONS(X)
#undef X
    return ok || luar_text_fail(package->text, "%s", error.message);
}

static bool open_archive(luar_package *package) {
    luar_text *text = package->text;
    size_t size = luar_text_peek(text, &(char){0}, 1);
    if (size > LUAR_MAX_PACKAGE_BYTES) return luar_text_fail(text, "the file is 2 GB or more");
    package->file = luar_allocate(size + 1, 1);
    if (!package->file) return luar_text_out_of_memory(text);
    zip_source_t *source =
        package->zip_source_buffer_create(package->file, fread(package->file, 1, size, text->file), 0, NULL);
    if (!source) return luar_text_out_of_memory(text);
    package->archive = package->zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (package->archive) return true;
    package->zip_source_free(source);
    return luar_text_fail(text, "the file is cut short, or is not a ZIP archive, as 3MF is");
}

luar_package *luar_package_open(luar_text *text) {
    text->is_binary = true;
    luar_package *package = luar_allocate_zeroed(1, sizeof *package);
    if (!package) return luar_text_out_of_memory(text), NULL;
    package->text = text;
    if (import(package) && open_archive(package)) return package;
    luar_package_close(package);
    return NULL;
}

void luar_package_close(luar_package *package) {
    if (package->archive) package->zip_discard(package->archive);
    luar_free(package->file);
    luar_free(package);
}

static bool is_damaged(const luar_package *package, const char *part) {
    package->text->is_binary = true;
    return luar_text_fail(package->text, "its part %s is damaged or encrypted", part);
}

/* Gives NULL after a failure, and for a part that is absent. */
static zip_file_t *open_part(const luar_package *package, const char *name, size_t most, size_t *size) {
    zip_stat_t status;
    name += *name == '/';
    /* Only a search for the exact name is quick. */
    if (package->zip_stat(package->archive, name, 0, &status) != 0 &&
        package->zip_stat(package->archive, name, ZIP_FL_NOCASE, &status) != 0)
        return NULL;
    *size = status.size;
    if (*size > most)
        return luar_text_fail(package->text, "its part %s is over %zu MB", name, most >> 20), NULL;
    zip_file_t *part = package->zip_fopen_index(package->archive, status.index, 0);
    if (!part) is_damaged(package, name);
    return part;
}

void *luar_package_read(luar_package *package, const char *name, size_t *size) {
    zip_file_t *part = open_part(package, name, LUAR_MAX_PACKED_IMAGE_BYTES, size);
    if (!part) return NULL;
    void *bytes = luar_allocate(*size + 1, 1); /* the checksum is tested on reading past the end */
    if (!bytes)
        luar_text_out_of_memory(package->text);
    else if (package->zip_fread(part, bytes, *size + 1) != (zip_int64_t)*size)
        is_damaged(package, name);
    package->zip_fclose(part);
    return bytes;
}

static void start_element(void *context, const char *name, const char **attributes) {
    parsing *p = context;
    luar_text *text = p->package->text;
    text->line = p->package->XML_GetCurrentLineNumber(p->parser);
    p->bytes_since_tag = 0;
    if (++p->depth > LUAR_MAX_XML_DEPTH)
        luar_text_fail(text, "elements are more than %d deep", LUAR_MAX_XML_DEPTH);
    if (text->failed || p->skipped_depth) return;
    if (!p->handler.start(p->handler.context, xml_local_name(name), attributes)) p->skipped_depth = p->depth;
}

static void end_element(void *context, const char *name) {
    parsing *p = context;
    if (!p->skipped_depth && !p->package->text->failed && p->handler.end)
        p->handler.end(p->handler.context, xml_local_name(name));
    if (p->depth-- == p->skipped_depth) p->skipped_depth = 0;
}

/* Gives whether the archive was sound. */
static bool parse(parsing *p, size_t size) {
    const luar_package *package = p->package;
    luar_text *text = package->text;
    package->XML_SetUserData(p->parser, p);
    package->XML_SetElementHandler(p->parser, start_element, end_element);
    for (int count = 1; count > 0 && !text->failed;) {
        char bytes[READ_BYTES];
        count = (int)package->zip_fread(p->part, bytes, sizeof bytes);
        if (count < 0 || (size_t)count > size) return false;
        size -= (size_t)count;
        p->bytes_since_tag += (size_t)count;
        if (p->bytes_since_tag > LONGEST_TAG)
            luar_text_fail(text, "an element is over %d MB long", LONGEST_TAG >> 20);
        if (package->XML_Parse(p->parser, bytes, count, count == 0) != XML_STATUS_ERROR) continue;
        text->line = package->XML_GetCurrentLineNumber(p->parser);
        luar_text_fail(text, "the XML is damaged: %s",
                       package->XML_ErrorString(package->XML_GetErrorCode(p->parser)));
    }
    return true;
}

bool luar_package_parse(luar_package *package, const char *part, luar_xml_handler handler) {
    luar_text *text = package->text;
    size_t size = 0;
    parsing p = {package, handler,
                 .part = open_part(package, part, (size_t)LUAR_MAX_XML_GIGABYTES << 30, &size)};
    if (!p.part) return luar_text_fail(text, "it has no part %s", part);
    p.parser = package->XML_ParserCreate(NULL);
    if (!p.parser) luar_text_out_of_memory(text);
    char name[sizeof text->error->message];
    const char *file_name = text->name;
    (void)snprintf(name, sizeof name, "%s: %s", file_name, part + (*part == '/'));
    text->name = name, text->is_binary = false;
    bool is_sound = p.parser && parse(&p, size);
    text->name = file_name, text->is_binary = true;
    package->XML_ParserFree(p.parser);
    package->zip_fclose(p.part);
    return (is_sound || is_damaged(package, part)) && !text->failed;
}
