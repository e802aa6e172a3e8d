#include "formats/ini.h"

#include "formats/shared_library.h"

#include <ini.h>
#include <string.h>

static const luar_library INIH = {
    "inih", LUAR_PACKAGE("libinih1", "inih"), {LUAR_SONAME("libinih", "1"), LUAR_SONAME("libinih", "0")}};

typedef struct reading {
    const char *at;
    int line;
    int longest; /* set when a line was longer than this */
    luar_ini_visitor *visit;
    void *context;
} reading;

/* Handing over the lines ourselves tells us their numbers, and keeps inih from splitting a long one. */
static char *next_line(char *buffer, int size, void *stream) {
    reading *from = stream;
    if (!*from->at) return NULL;
    const char *start = from->at + strspn(from->at, " \t");
    size_t length = strcspn(start, "\n");
    from->at = start + length + (start[length] == '\n');
    from->line++;
    if (*start == ';' || *start == '#') length = 0;
    if (length + 2 > (size_t)size) {
        from->longest = size - 2;
        return NULL;
    }
    memcpy(buffer, start, length);
    memcpy(buffer + length, "\n", 2);
    return buffer;
}

static int take_entry(void *user, const char *section, const char *key, const char *value) {
    const reading *from = user;
    from->visit(from->context, from->line, section, key, value);
    return true;
}

bool luar_ini_parse(const char *text, const char *name, luar_ini_visitor *visit, void *context,
                    luar_error *error) {
    struct {
        LUAR_IMPORTED(ini_parse_stream);
    } inih;
    if (!LUAR_IMPORT(&INIH, &inih, ini_parse_stream, error)) return false;
    reading from = {.at = text, .visit = visit, .context = context};
    int bad_line = inih.ini_parse_stream(next_line, &from, take_entry, &from);
    if (bad_line < 0) return luar_out_of_memory(error);
    if (bad_line > 0)
        return luar_fail(error, "%s:%d: expected [Section], Key=Value, or a comment after ';'", name,
                         bad_line);
    if (from.longest)
        return luar_fail(error, "%s:%d: the line is over %d bytes long", name, from.line, from.longest);
    return true;
}
