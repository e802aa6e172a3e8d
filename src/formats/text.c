#include "formats/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdint.h>

enum { READ_BYTES = 1 << 16 };

/* A sentinel for before the first line and after the last, so that `at` can always be read. */
static const char NO_LINE[] = "\n";

luar_text luar_text_of(FILE *file, const char *name, luar_error *error) {
    return (luar_text){.at = NO_LINE, .end = NO_LINE + 1, .name = name, .error = error, .file = file};
}

void luar_text_free(luar_text *text) { luar_free(text->buffer.items); }

bool luar_text_fail(luar_text *text, const char *format, ...) {
    if (text->failed) return false;
    text->failed = true;
    char cause[sizeof text->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (text->is_binary) return luar_fail(text->error, "%s: %s", text->name, cause);
    return luar_fail(text->error, "%s:%zu: %s", text->name, text->line ? text->line : 1, cause);
}

bool luar_text_expected(luar_text *text, const char *what) {
    if (text->failed) return false;
    luar_word found = text_word(text);
    if (found.length == 0) return luar_text_fail(text, "expected %s, but the line ends", what);
    return luar_text_fail(text, "expected %s, but found '%.*s'", what, WORD_QUOTED(found));
}

bool luar_text_out_of_memory(luar_text *text) { return luar_text_fail(text, "out of memory"); }

bool luar_text_leave_out(luar_text *text, const char *format, ...) {
    luar_omission added = {.line = text->is_binary ? 0 : text->line, .count = 1};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(added.what, sizeof added.what, format, arguments);
    va_end(arguments);
    int i = 0;
    while (i < text->omission_count && strcmp(text->omissions[i].what, added.what) != 0) i++;
    if (i < text->omission_count)
        text->omissions[i].count++;
    else if (i < LUAR_MAX_OMISSIONS)
        text->omissions[text->omission_count++] =
            i < LUAR_MAX_OMISSIONS - 1 ? added : (luar_omission){.what = "more"};
    return true;
}

size_t luar_text_peek(luar_text *text, void *bytes, size_t most) {
    size_t count = fread(bytes, 1, most, text->file);
    long size = !ferror(text->file) && fseek(text->file, 0, SEEK_END) == 0 ? ftell(text->file) : -1;
    if (size >= 0 && fseek(text->file, 0, SEEK_SET) == 0) return count < most ? count : (size_t)size;
    luar_text_fail(text, "%s", strerror(errno));
    return 0;
}

static bool read_more(luar_text *text) {
    if (!LUAR_RESERVE(text->buffer, READ_BYTES + 1)) return luar_text_out_of_memory(text);
    size_t count = fread(text->buffer.items + text->buffer.count, 1, READ_BYTES, text->file);
    text->buffer.count += count;
    text->at_eof = count < READ_BYTES;
    return !ferror(text->file) || luar_text_fail(text, "%s", strerror(errno));
}

/* Few files are UTF-16, so these are simply converted whole. */
static bool convert_utf16(luar_text *text) {
    while (!text->at_eof)
        if (!read_more(text)) return false;
    size_t left = text->buffer.count, room = 2 * left;
    char *from = text->buffer.items, *utf8 = luar_allocate(room + 1, 1), *to = utf8;
    if (!utf8) return luar_text_out_of_memory(text);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool converted = opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (opened) iconv_close(converter);
    luar_free(text->buffer.items);
    text->buffer.items = utf8;
    text->buffer.count = (size_t)(to - utf8);
    text->buffer.capacity = text->buffer.count + room + 1;
    return converted || luar_text_fail(text, "the file is marked as UTF-16, but cannot be read as that");
}

static bool read_first(luar_text *text) {
    if (!read_more(text)) return false;
    char *start = text->buffer.items;
    if (text->buffer.count >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0) memset(start, ' ', 3);
    if (text->buffer.count >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0))
        return convert_utf16(text);
    return true;
}

/* Makes '\n' the only line end from `first` on, and gives the end of the last whole line, or NULL. A return
 * in the very last place waits for the byte after it. */
static char *normalize_line_ends(char *first, char *end) {
    for (char *at = first; at < end && (at = memchr(at, '\r', (size_t)(end - 1 - at)));)
        *at = at[1] == '\n' ? ' ' : '\n';
    while (end > first && end[-1] != '\n') end--;
    return end > first ? end : NULL;
}

/* Drops the lines that have been read, and brings in at least one more unless the file has ended. */
static bool refill(luar_text *text) {
    if (text->buffer.items) {
        text->buffer.count -= (size_t)(text->end - text->buffer.items);
        memmove(text->buffer.items, text->end, text->buffer.count);
    } else if (!read_first(text)) {
        return false;
    }
    for (size_t searched = 0;;) {
        char *start = text->buffer.items;
        size_t count = text->buffer.count;
        if (text->at_eof && count > 0 && start[count - 1] != '\n') start[count++] = '\n';
        text->buffer.count = count;
        if (memchr(start + searched, 0, count - searched))
            return luar_text_fail(text, "this is not a text file");
        char *end = normalize_line_ends(start + searched, start + count);
        text->at = start, text->end = end ? end : start;
        if (end || text->at_eof) return end != NULL;
        if (count > LUAR_MAX_LINE_BYTES)
            return luar_text_fail(text, "the line is over %d MB long", LUAR_MAX_LINE_BYTES >> 20);
        searched = count > 0 ? count - 1 : 0;
        if (!read_more(text)) return false;
    }
}

bool luar_text_next_line(luar_text *text) {
    if (text->failed || (text->at == NO_LINE && text->at_eof)) return false;
    if (*text->at != '\n') text->at = memchr(text->at, '\n', (size_t)(text->end - text->at));
    text->line++;
    if (++text->at < text->end || refill(text)) return true;
    text->line--;
    text->at = NO_LINE, text->end = NO_LINE + 1;
    return false;
}
