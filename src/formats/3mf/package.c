#include "formats/3mf/package.h"

#include "formats/shared_library.h"

#include <expat.h>
#include <minizip/unzip.h>

static const luar_library MINIZIP = {"minizip", "libminizip-dev", {"libminizip.so.1"}};
static const luar_library EXPAT = {"Expat", "libexpat1-dev", {"libexpat.so.1"}};

enum { READ_BYTES = 1 << 16, LONGEST_TAG = 1 << 24, ANY_CASE = 2 };

// clang-format off
#define FUNCTIONS(X) \
    X(MINIZIP, fill_fopen64_filefunc) X(MINIZIP, unzOpen2_64) X(MINIZIP, unzClose) X(MINIZIP, unzLocateFile) \
    X(MINIZIP, unzGetCurrentFileInfo64) X(MINIZIP, unzOpenCurrentFile) X(MINIZIP, unzReadCurrentFile) \
    X(MINIZIP, unzCloseCurrentFile) \
    X(EXPAT, XML_ParserCreate) X(EXPAT, XML_ParserFree) X(EXPAT, XML_SetUserData) \
    X(EXPAT, XML_SetElementHandler) X(EXPAT, XML_Parse) X(EXPAT, XML_GetErrorCode) X(EXPAT, XML_ErrorString) \
    X(EXPAT, XML_GetCurrentLineNumber)
// clang-format on

struct luar_package {
#define X(library, function) LUAR_IMPORTED(function);
    FUNCTIONS(X)
#undef X
    luar_text *text;
    unzFile archive;
};

typedef struct parsing {
    luar_package *package;
    luar_xml_handler handler;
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

/* The file is open already, and is the caller's to close. */
static voidpf take_file(voidpf opaque, const void *file, int mode) {
    (void)opaque, (void)mode;
    return (voidpf)file;
}

static int leave_file(voidpf opaque, voidpf file) {
    (void)opaque, (void)file;
    return 0;
}

luar_package *luar_package_open(luar_text *text) {
    text->is_binary = true;
    luar_package *package = luar_allocate_zeroed(1, sizeof *package);
    if (!package) return luar_text_out_of_memory(text), NULL;
    package->text = text;
    if (import(package)) {
        zlib_filefunc64_def access;
        package->fill_fopen64_filefunc(&access);
        access.zopen64_file = take_file;
        access.zclose_file = leave_file;
        package->archive = package->unzOpen2_64(text->file, &access);
    }
    if (package->archive) return package;
    luar_text_fail(text, "the file is cut short, or is not a ZIP archive, as 3MF is");
    luar_free(package);
    return NULL;
}

void luar_package_close(luar_package *package) {
    package->unzClose(package->archive);
    luar_free(package);
}

static bool is_damaged(const luar_package *package, const char *part) {
    package->text->is_binary = true;
    return luar_text_fail(package->text, "its part %s is damaged or encrypted", part);
}

/* A part that is absent does not fail the text. */
static bool open_part(luar_package *package, const char *part, size_t most, size_t *size) {
    unz_file_info64 info;
    if (package->unzLocateFile(package->archive, part + (*part == '/'), ANY_CASE) != UNZ_OK) return false;
    if (package->unzGetCurrentFileInfo64(package->archive, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
        package->unzOpenCurrentFile(package->archive) != UNZ_OK)
        return is_damaged(package, part);
    *size = info.uncompressed_size;
    return *size <= most || luar_text_fail(package->text, "its part %s is over %zu MB", part, most >> 20);
}

void *luar_package_read(luar_package *package, const char *part, size_t *size) {
    if (!open_part(package, part, LUAR_MAX_PACKED_IMAGE_BYTES, size)) return NULL;
    void *bytes = luar_allocate(*size, 1);
    if (!bytes) return luar_text_out_of_memory(package->text), NULL;
    if (package->unzReadCurrentFile(package->archive, bytes, (unsigned)*size) != (int)*size ||
        package->unzCloseCurrentFile(package->archive) != UNZ_OK)
        is_damaged(package, part);
    return bytes;
}

static void start_element(void *context, const char *name, const char **attributes) {
    parsing *p = context;
    luar_text *text = p->package->text;
    text->line = p->package->XML_GetCurrentLineNumber(p->parser);
    p->bytes_since_tag = 0;
    if (++p->depth > LUAR_MAX_XML_DEPTH) luar_text_fail(text, "elements are more than %d deep", LUAR_MAX_XML_DEPTH);
    if (text->failed || p->skipped_depth) return;
    if (!p->handler.start(p->handler.context, xml_local_name(name), attributes)) p->skipped_depth = p->depth;
}

static void end_element(void *context, const char *name) {
    parsing *p = context;
    if (!p->skipped_depth && !p->package->text->failed && p->handler.end) p->handler.end(p->handler.context, xml_local_name(name));
    if (p->depth-- == p->skipped_depth) p->skipped_depth = 0;
}

/* Gives whether the archive was sound. */
static bool parse(parsing *p) {
    const luar_package *package = p->package;
    luar_text *text = package->text;
    package->XML_SetUserData(p->parser, p);
    package->XML_SetElementHandler(p->parser, start_element, end_element);
    for (int count = 1; count > 0 && !text->failed;) {
        char bytes[READ_BYTES];
        count = package->unzReadCurrentFile(package->archive, bytes, sizeof bytes);
        if (count < 0) return false;
        p->bytes_since_tag += (size_t)count;
        if (p->bytes_since_tag > LONGEST_TAG) luar_text_fail(text, "an element is over %d MB long", LONGEST_TAG >> 20);
        if (package->XML_Parse(p->parser, bytes, count, count == 0) != XML_STATUS_ERROR) continue;
        text->line = package->XML_GetCurrentLineNumber(p->parser);
        luar_text_fail(text, "the XML is damaged: %s", package->XML_ErrorString(package->XML_GetErrorCode(p->parser)));
    }
    return package->unzCloseCurrentFile(package->archive) == UNZ_OK;
}

bool luar_package_parse(luar_package *package, const char *part, luar_xml_handler handler) {
    luar_text *text = package->text;
    size_t size = 0;
    if (!open_part(package, part, (size_t)LUAR_MAX_XML_GIGABYTES << 30, &size))
        return luar_text_fail(text, "it has no part %s", part);
    parsing p = {package, handler, .parser = package->XML_ParserCreate(NULL)};
    if (!p.parser) return luar_text_out_of_memory(text);
    char name[sizeof text->error->message];
    const char *file_name = text->name;
    (void)snprintf(name, sizeof name, "%s: %s", file_name, part + (*part == '/'));
    text->name = name, text->is_binary = false;
    bool is_sound = parse(&p);
    text->name = file_name, text->is_binary = true;
    package->XML_ParserFree(p.parser);
    return (is_sound || is_damaged(package, part)) && !text->failed;
}
