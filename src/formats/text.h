/* Scans a text file line by line, whatever the locale. Line ends of any system, byte-order marks and UTF-16
 * are dealt with here, so a reader sees UTF-8 in which every line ends with '\n'. */
#ifndef LUAR_TEXT_H
#define LUAR_TEXT_H
#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { LUAR_MAX_LINE_BYTES = 1 << 28, LUAR_MAX_OMISSIONS = 12 };

/* A kind of thing that a file has and luar does not draw. */
typedef struct luar_omission {
    char what[64];
    size_t line, count; /* the first, or 0 in a binary file, and how many there are */
} luar_omission;

typedef struct luar_text {
    const char *at; /* on the current line, all of which is in memory until the next */
    size_t line;    /* from 1 */
    const char *name;
    luar_error *error;
    bool failed;
    bool is_binary;                              /* so messages name no line */
    luar_omission omissions[LUAR_MAX_OMISSIONS]; /* for the caller to warn of; the last stands for any more */
    int omission_count;

    FILE *file;
    bool at_eof;
    LUAR_ARRAY(char) buffer;
    const char *end; /* of the buffer's whole lines */
} luar_text;

typedef struct luar_word {
    const char *start;
    size_t length;
} luar_word;

/* Stands before the first line. The caller closes the file, and calls luar_text_free. */
luar_text luar_text_of(FILE *file, const char *name, luar_error *error);
void luar_text_free(luar_text *text);
/* Before the first line: copies the start of the file as it is, and gives the size of the whole. */
size_t luar_text_peek(luar_text *text, void *bytes, size_t most);
/* Leaves the rest of this line. Gives false at the end of the file, and after any failure. */
bool luar_text_next_line(luar_text *text);

/* These give false. Only the first failure is kept, as "name:line: cause". */
bool luar_text_fail(luar_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool luar_text_expected(luar_text *text, const char *what); /* and quotes the word that is there instead */
bool luar_text_out_of_memory(luar_text *text);

/* Notes an omission, such as "points and lines", and gives true. */
bool luar_text_leave_out(luar_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Reads a decimal number at *at and moves past it, or gives false. A huge one is infinite. */
bool luar_parse_number(const char **at, double *number);
/* Reads a word that is a number within LUAR_MAX_COORDINATE, or fails with "expected `what`". */
bool luar_text_number(luar_text *text, const char *what, double *number);
/* The same, but any spelling of NaN or infinity gives NaN. Scanners write those for points that they missed,
 * and exporters where a face is too thin to have a normal. */
bool luar_text_number_or_nan(luar_text *text, const char *what, double *number);

static inline bool text_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool text_is_blank(char c) { return (unsigned char)c <= ' ' && c != '\n'; }
static inline bool text_ends_word(char c) { return (unsigned char)c <= ' ' || c == '#'; }

/* Skips blanks, and tells whether the line has more than a comment left. */
static inline bool text_has_more(luar_text *text) {
    const char *at = text->at;
    while (text_is_blank(*at)) at++;
    text->at = at;
    return *at != '\n' && *at != '#';
}

/* Empty at the end of the line. */
static inline luar_word text_word(luar_text *text) {
    text_has_more(text);
    const char *start = text->at, *end = start;
    while (!text_ends_word(*end)) end++;
    text->at = end;
    return (luar_word){start, (size_t)(end - start)};
}

static inline luar_word word_trimmed(const char *start, const char *end) {
    while (start < end && text_is_blank(*start)) start++;
    while (start < end && text_is_blank(end[-1])) end--;
    return (luar_word){start, (size_t)(end - start)};
}

/* With any comment, and without the blanks around it. */
static inline luar_word text_rest_of_line(luar_text *text) {
    const char *start = text->at;
    text->at = memchr(start, '\n', (size_t)(text->end - start));
    return word_trimmed(start, text->at);
}

/* Whether it is `name`, which is in lower case, in any case. */
static inline bool word_is(luar_word word, const char *name) {
    if (word.length != strlen(name)) return false;
    for (size_t i = 0; i < word.length; i++)
        if ((word.start[i] >= 'A' && word.start[i] <= 'Z' ? word.start[i] + 'a' - 'A' : word.start[i]) !=
            name[i])
            return false;
    return true;
}

/* Where the word is among the names, which end with NULL; or where that NULL is. */
static inline int word_index(luar_word word, const char *const *names) {
    int place = 0;
    while (names[place] && !word_is(word, names[place])) place++;
    return place;
}

/* The arguments of "%.*s", for a message. */
#define WORD_QUOTED(word) ((word).length < 40 ? (int)(word).length : 40), (word).start
#endif
