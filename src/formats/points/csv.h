/* Splits lines into fields, as spreadsheets write them. */
#ifndef LUAR_CSV_H
#define LUAR_CSV_H
#include "formats/text.h"

typedef struct luar_csv_row {
    luar_text *text;
    char separator;    /* ' ' stands for any run of blanks */
    bool only_peeking; /* never leave the line, though a quotation runs on */
    bool ended;
} luar_csv_row;

/* Gives the next field without its quotes or the blanks around it, or false after the last. The field is good
 * until the next call. Of one that spans lines, only the last is given. */
bool luar_csv_field(luar_csv_row *row, luar_word *field);

/* Spreadsheets' errors, such as #N/A, are not comments. */
static inline bool csv_is_comment(const char *at) {
    return *at == '#' && !(at[1] >= 'A' && at[1] <= 'Z' && ((at[2] >= 'A' && at[2] <= 'Z') || at[2] == '/'));
}

typedef enum luar_decimal_mark {
    LUAR_NOT_A_NUMBER,
    LUAR_NO_MARK,
    LUAR_POINT,
    LUAR_COMMA,
} luar_decimal_mark;

/* Reads a field that is one number, and tells how its fraction is marked. */
luar_decimal_mark luar_csv_number(luar_word field, double *number);
/* Whether its mark might instead divide thousands, as in 1,234. */
bool luar_csv_may_be_grouped(luar_word field);
#endif
