/* Private to the reader of points: what the columns of a table mean. */
#ifndef LUAR_POINTS_LAYOUT_H
#define LUAR_POINTS_LAYOUT_H
#include "formats/points/csv.h"

typedef enum luar_column {
    LUAR_COLUMN_X,
    LUAR_COLUMN_Y,
    LUAR_COLUMN_Z,
    LUAR_COLUMN_RADIUS,
    LUAR_COLUMN_RED,
    LUAR_COLUMN_GREEN,
    LUAR_COLUMN_BLUE,
    LUAR_COLUMN_COLOR,
    LUAR_COLUMN_OTHER,
} luar_column;

typedef struct luar_points_layout {
    const char *const *axes; /* as luar_points_read takes them */
    char separator;
    LUAR_ARRAY(luar_column) columns;
    unsigned present; /* a bit for each kind of column */
} luar_points_layout;

/* Passes any titles and the header, and stops at the start of the first row if there is no header, or else at
 * the header's end. The caller frees the columns. */
bool luar_points_find_layout(luar_points_layout *layout, luar_text *text);
/* What luar_parse_color reads, or "rrggbb". Gives numbers up to 255. */
bool luar_points_color(luar_word field, double color[3]);

static inline bool layout_has(const luar_points_layout *layout, luar_column column) {
    return layout->present >> column & 1;
}
#endif
