#include "formats/points/csv.h"

enum { LONGEST_NUMBER = 64 };

static const char *skip_padding(const char *at, char separator) {
    while (text_is_blank(*at) && (*at != separator || separator == ' ')) at++;
    return at;
}

/* From just inside the opening quote to just past the closing one. */
static luar_word read_quoted(luar_csv_row *row) {
    luar_text *text = row->text;
    size_t first_line = text->line;
    const char *start = text->at;
    while (!text->failed) {
        while (*text->at != '"' && *text->at != '\n') text->at++;
        if (*text->at == '"') {
            if (*++text->at != '"') return word_trimmed(start, text->at - 1);
            text->at++; /* a doubled quote stands for itself */
        } else if (row->only_peeking) {
            return word_trimmed(start, text->at);
        } else if (luar_text_next_line(text)) {
            start = text->at;
        } else {
            text->line = first_line;
            luar_text_fail(text, "a quotation mark is never closed");
        }
    }
    return (luar_word){text->at, 0};
}

bool luar_csv_field(luar_csv_row *row, luar_word *field) {
    if (row->ended) return false;
    luar_text *text = row->text;
    char separator = row->separator;
    text->at = skip_padding(text->at, separator);
    bool quoted = *text->at == '"';
    text->at += quoted;
    if (quoted) *field = read_quoted(row);

    const char *end = text->at;
    if (separator == ' ')
        while ((unsigned char)*end > ' ') end++;
    else
        while (*end != separator && *end != '\n') end++;
    luar_word bare = word_trimmed(text->at, end);
    if (!quoted || bare.length > 0) *field = (luar_word){bare.start - quoted, bare.length + quoted};
    if (separator == ' ') end = skip_padding(end, separator);
    row->ended = *end == '\n';
    text->at = end + (!row->ended && separator != ' ');
    return !text->failed;
}

luar_decimal_mark luar_csv_number(luar_word field, double *number) {
    const char *at = field.start, *end = at + field.length;
    if (field.length == 0) return LUAR_NOT_A_NUMBER;
    if (luar_parse_number(&at, number) && at == end)
        return memchr(field.start, '.', field.length) ? LUAR_POINT : LUAR_NO_MARK;

    const char *comma = memchr(field.start, ',', field.length);
    if (!comma || field.length >= LONGEST_NUMBER) return LUAR_NOT_A_NUMBER;
    char with_point[LONGEST_NUMBER] = "";
    memcpy(with_point, field.start, field.length);
    with_point[comma - field.start] = '.';
    at = with_point;
    return luar_parse_number(&at, number) && *at == '\0' ? LUAR_COMMA : LUAR_NOT_A_NUMBER;
}

bool luar_csv_may_be_grouped(luar_word field) {
    const char *at = field.start + (*field.start == '-' || *field.start == '+'), *first = at;
    while (text_is_digit(*at)) at++;
    return at > first && at <= first + 3 && *first != '0' && at + 4 == field.start + field.length &&
           text_is_digit(at[1]) && text_is_digit(at[2]) && text_is_digit(at[3]);
}
