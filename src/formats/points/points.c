#include "formats/points/points.h"

#include "formats/points/points_layout.h"
#include "formats/srgb.h"

typedef struct reader {
    luar_text *text;
    luar_points_layout layout;
    luar_vec3 scale;
    LUAR_ARRAY(luar_sphere_data) spheres;
    LUAR_ARRAY(float) colors; /* as written */
    /* The first line with each of these, or 0. */
    size_t point_line, comma_line, byte_line, fraction_line, average_line;
    size_t count_before_averages; /* 0 unless only such rows have come since the first of them */
    bool comma_is_decimal;        /* one has been seen that cannot divide thousands */
} reader;

static const char *const COLUMN_NAMES[] = {"x", "y", "z", "the radius", "red", "green", "blue", "the colour"};

static void note_line(const reader *in, size_t *first, bool seen) {
    if (seen && *first == 0) *first = in->text->line;
}

static bool reject(const reader *in, luar_column column, const char *expected, luar_word field) {
    if (field.length == 0) return luar_text_fail(in->text, "%s is missing", COLUMN_NAMES[column]);
    return luar_text_fail(in->text, "%s must be %s, not '%.*s'", COLUMN_NAMES[column], expected,
                          WORD_QUOTED(field));
}

static bool read_number(reader *in, luar_column column, luar_word field, double *number) {
    luar_decimal_mark mark = luar_csv_number(field, number);
    if (mark == LUAR_NOT_A_NUMBER) return reject(in, column, "a number", field);
    if (fabs(*number) > LUAR_MAX_COORDINATE) return reject(in, column, "from -1e15 to 1e15", field);
    note_line(in, &in->point_line, mark == LUAR_POINT);
    note_line(in, &in->comma_line, mark == LUAR_COMMA);
    if (mark == LUAR_COMMA)
        in->comma_is_decimal |= in->layout.separator == ';' || !luar_csv_may_be_grouped(field);
    return !(in->point_line && in->comma_line) ||
           luar_text_fail(in->text,
                          "'%.*s' is unclear, since this file has numbers with points (line %zu) and with "
                          "commas (line %zu): write them with no thousands separator",
                          WORD_QUOTED(field), in->point_line, in->comma_line);
}

static bool read_field(reader *in, luar_column column, luar_word field, double values[LUAR_COLUMN_COLOR]) {
    if (column == LUAR_COLUMN_OTHER) return true;
    if (column == LUAR_COLUMN_COLOR) {
        note_line(in, &in->byte_line, true);
        return luar_points_color(field, values + LUAR_COLUMN_RED) ||
               reject(in, column, "#rrggbb or a CSS name", field);
    }
    if (!read_number(in, column, field, &values[column])) return false;
    double value = values[column];
    if (column == LUAR_COLUMN_RADIUS) return value > 0 || reject(in, column, "more than 0", field);
    if (column < LUAR_COLUMN_RED) return true;
    bool whole = value >= 0 && value <= 255 && value == (int)value;
    note_line(in, &in->byte_line, whole && value > 1);
    note_line(in, &in->fraction_line, !whole);
    if (!whole && !(value > 0 && value < 1))
        return reject(in, column, "from 0 to 1, or whole and up to 255", field);
    return !(in->byte_line && in->fraction_line) ||
           luar_text_fail(in->text, "colours run to 1 on line %zu, but to 255 on line %zu", in->fraction_line,
                          in->byte_line);
}

/* Spreadsheets write an empty row as its separators. */
static bool is_row(const reader *in) {
    const char *at = in->text->at;
    while (text_is_blank(*at)) at++;
    if (csv_is_comment(at)) return in->layout.columns.items[0] == LUAR_COLUMN_COLOR && !text_is_blank(at[1]);
    while (text_is_blank(*at) || *at == in->layout.separator || *at == '"') at++;
    return *at != '\n';
}

typedef enum row_kind { ORDINARY, TOTAL, AVERAGE } row_kind;

/* Such as "Total", "Mean:", or the "North Total" of a spreadsheet's subtotals. */
static row_kind kind_of_label(luar_word field) {
    static const char *const totals[] = {"totals", "subtotal", "sub-total", "sum", NULL};
    static const char *const averages[] = {"average", "avg", "mean", "median", NULL};
    if (field.length > 0 && field.start[field.length - 1] == ':') field.length--;
    const char *end = field.start + field.length, *first_end = field.start, *last = end;
    while (first_end < end && *first_end != ' ') first_end++;
    while (last > field.start && last[-1] != ' ') last--;
    if (totals[word_index(field, totals)] || word_is(word_trimmed(field.start, first_end), "total") ||
        word_is(word_trimmed(last, end), "total"))
        return TOTAL;
    return averages[word_index(field, averages)] ? AVERAGE : ORDINARY;
}

/* Judges a row by its first field that is neither empty nor a number. */
static row_kind kind_of_row(const reader *in) {
    const char *start = in->text->at, *at = start;
    while (*at != '\n' && (*at | ' ') < 'g') at++; /* a row of numbers or colours need not be split twice */
    luar_csv_row row = {in->text, in->layout.separator, .only_peeking = true, .ended = *at == '\n'};
    luar_word field;
    bool has_label = false;
    while (!has_label && luar_csv_field(&row, &field))
        has_label = field.length > 0 && luar_csv_number(field, &(double){0}) == LUAR_NOT_A_NUMBER;
    in->text->at = start;
    return has_label ? kind_of_label(field) : ORDINARY;
}

static bool has_colors(const luar_points_layout *layout) {
    return layout_has(layout, LUAR_COLUMN_RED) || layout_has(layout, LUAR_COLUMN_COLOR);
}

static bool add_point(reader *in, const double values[LUAR_COLUMN_COLOR]) {
    if (in->spheres.count == LUAR_MAX_SPHERES)
        return luar_text_fail(in->text, "more than %d points", LUAR_MAX_SPHERES);
    luar_vec3 center = vec3(values[0] * in->scale.x, values[1] * in->scale.y, values[2] * in->scale.z);
    bool ok = LUAR_PUSH(in->spheres, ((luar_sphere_data){center, values[LUAR_COLUMN_RADIUS]}));
    for (int i = 0; ok && i < 3 && has_colors(&in->layout); i++)
        ok = LUAR_PUSH(in->colors, (float)values[LUAR_COLUMN_RED + i]);
    return ok || luar_text_out_of_memory(in->text);
}

static bool read_row(reader *in) {
    double values[LUAR_COLUMN_COLOR] = {0};
    luar_csv_row row = {.text = in->text, .separator = in->layout.separator};
    luar_word field;
    for (size_t i = 0; i < in->layout.columns.count; i++) {
        if (!luar_csv_field(&row, &field)) field = (luar_word){"", 0};
        if (!read_field(in, in->layout.columns.items[i], field, values)) return false;
    }
    while (luar_csv_field(&row, &field))
        if (field.length > 0)
            return luar_text_fail(in->text, "the table has %zu columns, but this row goes on with '%.*s'",
                                  in->layout.columns.count, WORD_QUOTED(field));
    return add_point(in, values);
}

/* "Average" may as well be a grade, so such rows are read, and dropped only if they are all at the foot. */
static bool read_unless_total(reader *in) {
    row_kind kind = kind_of_row(in);
    if (kind == AVERAGE && in->average_line == 0) {
        in->average_line = in->text->line;
        in->count_before_averages = in->spheres.count;
    }
    if (kind == ORDINARY) in->count_before_averages = 0;
    if (kind != TOTAL) return read_row(in);
    luar_text_leave_out(in->text, "rows of totals");
    luar_csv_row row = {.text = in->text, .separator = in->layout.separator};
    for (luar_word field; luar_csv_field(&row, &field);) continue;
    return true;
}

static void drop_averages(reader *in) {
    in->spheres.count = in->count_before_averages;
    if (in->colors.count > 0) in->colors.count = 3 * in->spheres.count;
    in->text->line = in->average_line;
    luar_text_leave_out(in->text, "rows of averages");
}

static bool read_rows(reader *in) {
    if (!luar_points_find_layout(&in->layout, in->text)) return false;
    do {
        if (is_row(in) && !read_unless_total(in)) return false;
    } while (luar_text_next_line(in->text));
    if (in->count_before_averages > 0) drop_averages(in);
    if (in->spheres.count == 0) return luar_text_fail(in->text, "the table has no rows");
    if (!in->comma_line || in->comma_is_decimal) return !in->text->failed;
    in->text->line = in->comma_line;
    return luar_text_fail(in->text,
                          "a comma here may mark a fraction or thousands: write a point, or no separator");
}

static void decode_colors(float *colors, size_t count, bool bytes) {
    float levels[256];
    if (bytes) srgb_fill_table(levels);
    for (size_t i = 0; i < count; i++)
        colors[i] = bytes ? levels[(int)colors[i]] : (float)srgb_to_linear(colors[i]);
}

bool luar_points_read(luar_sphere_set *sphere_set, luar_text *text, const char *const axes[3],
                      luar_vec3 scale) {
    reader in = {.text = text, .layout.axes = axes, .scale = scale};
    bool ok = read_rows(&in);
    luar_free(in.layout.columns.items);
    *sphere_set = (luar_sphere_set){
        .count = in.spheres.count, .spheres = in.spheres.items, .colors = (float(*)[3])in.colors.items};
    if (!ok) return false;
    decode_colors(in.colors.items, in.colors.count, in.byte_line != 0);
    if (!layout_has(&in.layout, LUAR_COLUMN_RADIUS)) luar_sphere_set_fit_radius(sphere_set, 0.5);
    luar_error error;
    return luar_sphere_set_finish(sphere_set, &error) || luar_text_fail(text, "%s", error.message);
}
