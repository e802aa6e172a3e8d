#include "formats/points/points_layout.h"

#include "formats/color_text.h"

#define COLUMN_R (LUAR_COLUMN_OTHER + 1) /* red beside a green, and otherwise the radius */

bool luar_points_color(luar_word field, double color[3]) {
    if (luar_parse_color(field.start, field.length, color)) return true;
    char marked[7] = {'#'};
    if (field.length != sizeof marked - 1) return false;
    memcpy(marked + 1, field.start, field.length);
    return luar_parse_color(marked, sizeof marked, color);
}

/* As in "x (mm)" or "x [mm]". */
static luar_word without_unit(luar_word name) {
    const char *end = name.start;
    while (end < name.start + name.length && *end != '(' && *end != '[') end++;
    return word_trimmed(name.start, end);
}

/* Without a unit, or a leading "pos_" or "position.". */
static luar_word bare_name(luar_word name) {
    name = without_unit(name);
    static const char *const prefixes[] = {"position", "pos", "center", "centre"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        size_t length = strlen(prefixes[i]);
        if (name.length > length && name.length <= length + 2 &&
            word_is((luar_word){name.start, length}, prefixes[i]))
            return (luar_word){name.start + name.length - 1, 1};
    }
    return name;
}

static int usual_column(luar_word name) {
    static const struct {
        const char *name;
        int column;
    } names[] = {
        {"x", LUAR_COLUMN_X},           {"y", LUAR_COLUMN_Y},        {"z", LUAR_COLUMN_Z},
        {"radius", LUAR_COLUMN_RADIUS}, {"rad", LUAR_COLUMN_RADIUS}, {"r", COLUMN_R},
        {"red", LUAR_COLUMN_RED},       {"g", LUAR_COLUMN_GREEN},    {"green", LUAR_COLUMN_GREEN},
        {"b", LUAR_COLUMN_BLUE},        {"blue", LUAR_COLUMN_BLUE},  {"color", LUAR_COLUMN_COLOR},
        {"colour", LUAR_COLUMN_COLOR},  {"hex", LUAR_COLUMN_COLOR},
    };
    name = bare_name(name);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (word_is(name, names[i].name)) return names[i].column;
    return LUAR_COLUMN_OTHER;
}

static int chosen_column(const luar_points_layout *layout, luar_word name) {
    for (int axis = 0; axis < 3; axis++)
        if (layout->axes[axis] && word_is(name, layout->axes[axis])) return LUAR_COLUMN_X + axis;
    return LUAR_COLUMN_OTHER;
}

/* A heading may be chosen without its unit, unless its axis has a bit in `exact`. */
static int column_named(const luar_points_layout *layout, luar_word name, unsigned exact) {
    int column = chosen_column(layout, name);
    if (column != LUAR_COLUMN_OTHER) return column;
    column = chosen_column(layout, without_unit(name));
    if (column != LUAR_COLUMN_OTHER) return exact >> column & 1 ? LUAR_COLUMN_OTHER : column;
    column = usual_column(name);
    return layout->axes[0] && column <= LUAR_COLUMN_Z ? LUAR_COLUMN_OTHER : column;
}

/* What a line looks like, when it is split one way. */
typedef struct line_summary {
    size_t fields; /* up to the last that is not empty */
    size_t numbers, leading_numbers;
    unsigned names; /* a bit for each column that is named */
    unsigned exact; /* and for each chosen one whose whole heading matches */
    bool ends_with_color;
} line_summary;

static line_summary summarize_line(const luar_points_layout *layout, luar_text *text, char separator) {
    const char *start = text->at;
    luar_csv_row row = {text, separator, .only_peeking = true};
    line_summary seen = {0};
    luar_word field;
    for (size_t count = 1; luar_csv_field(&row, &field); count++) {
        if (field.length == 0) continue;
        double values[3];
        bool is_number = luar_csv_number(field, values) != LUAR_NOT_A_NUMBER;
        seen.fields = count;
        seen.numbers += is_number;
        seen.leading_numbers += seen.numbers == count;
        seen.names |= 1U << column_named(layout, field, 0);
        seen.exact |= 1U << chosen_column(layout, field);
        seen.ends_with_color = !is_number && luar_points_color(field, values);
    }
    text->at = start;
    return seen;
}

static bool names_both(unsigned names, int first, int second) { return names >> first & names >> second & 1; }

static bool add_column(luar_points_layout *layout, luar_text *text, luar_column column) {
    layout->present |= 1U << column;
    return LUAR_PUSH(layout->columns, column) || luar_text_out_of_memory(text);
}

static bool read_header(luar_points_layout *layout, luar_text *text, line_summary header) {
    unsigned names = header.names;
    bool has_red = names >> LUAR_COLUMN_RED & 1;
    bool has_rgb =
        names_both(names, LUAR_COLUMN_GREEN, LUAR_COLUMN_BLUE) && (has_red || names >> COLUMN_R & 1);
    luar_csv_row row = {.text = text, .separator = layout->separator};
    for (luar_word field; luar_csv_field(&row, &field);) {
        int column = column_named(layout, field, header.exact);
        if (column == COLUMN_R) column = has_rgb && !has_red ? LUAR_COLUMN_RED : LUAR_COLUMN_RADIUS;
        if (!has_rgb && column >= LUAR_COLUMN_RED && column <= LUAR_COLUMN_BLUE) {
            luar_text_leave_out(text, "the column '%.*s', as a colour needs r, g and b", WORD_QUOTED(field));
            column = LUAR_COLUMN_OTHER;
        }
        if (column != LUAR_COLUMN_OTHER && layout_has(layout, column))
            return luar_text_fail(text, "the column '%.*s' gives what another has given already",
                                  WORD_QUOTED(field));
        if (!add_column(layout, text, column)) return false;
    }
    if (layout->axes[2] && !layout_has(layout, LUAR_COLUMN_Z))
        return luar_text_fail(text, "the header has no column '%s'", layout->axes[2]);
    if (has_rgb && layout_has(layout, LUAR_COLUMN_COLOR))
        return luar_text_fail(text, "there is a colour column, and also red, green and blue");
    return !text->failed;
}

/* With no header, a row is x, y, z, perhaps a radius, and perhaps a colour. */
static bool assume_columns(luar_points_layout *layout, luar_text *text, line_summary row) {
    size_t numbers = row.fields - row.ends_with_color;
    bool has_rgb = !row.ends_with_color && numbers >= 6;
    size_t before_color = has_rgb ? numbers - 3 : numbers;
    if (before_color < 2 || before_color > 4)
        return luar_text_fail(text, "%zu columns need a header that names them, such as x,y,z,radius",
                              row.fields);
    for (size_t i = 0; i < row.fields; i++) {
        size_t color = has_rgb ? LUAR_COLUMN_RED + i - before_color : LUAR_COLUMN_COLOR;
        if (!add_column(layout, text, (luar_column)(i < before_color ? i : color))) return false;
    }
    return true;
}

static const char SEPARATORS[] = "\t;,| ";

/* NumPy puts its header behind "# ", and CloudCompare behind "//". */
static bool find_header(luar_points_layout *layout, luar_text *text, line_summary *header) {
    while (csv_is_comment(text->at) || *text->at == '/') text->at++;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        layout->separator = *separator;
        *header = summarize_line(layout, text, *separator);
        if (names_both(header->names, LUAR_COLUMN_X, LUAR_COLUMN_Y)) return true;
    }
    return false;
}

/* Two numbers make a row, so that a row with a typo is reported and not skipped as a title. */
static bool find_row(luar_points_layout *layout, luar_text *text, line_summary *best) {
    *best = (line_summary){0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        line_summary line = summarize_line(layout, text, *separator);
        if (line.numbers > best->numbers) *best = line, layout->separator = *separator;
    }
    return best->numbers >= 2 && (best->leading_numbers > 0 || best->numbers + 1 >= best->fields);
}

static bool ask_for_header(const luar_points_layout *layout, luar_text *text, size_t line) {
    text->line = line;
    if (layout->axes[0])
        return luar_text_fail(text, "no header has the columns '%s' and '%s'", layout->axes[0],
                              layout->axes[1]);
    return luar_text_fail(text,
                          "the header must name the columns x, y and z, or else a script must choose them: "
                          "luar.load(path, { columns = { \"a\", \"b\", \"c\" } })");
}

bool luar_points_find_layout(luar_points_layout *layout, luar_text *text) {
    size_t title_fields[sizeof SEPARATORS] = {0}, title_line = 0;
    size_t header_line = 0; /* the last title before numbers that are mixed with much text */
    while (luar_text_next_line(text)) {
        while (*text->at == ' ') text->at++;
        const char *start = text->at;
        line_summary header;
        if (find_header(layout, text, &header)) return read_header(layout, text, header);
        if (text->at != start) continue; /* a comment */
        line_summary row;
        bool is_row = find_row(layout, text, &row);
        if (row.numbers >= 2 && header_line == 0) header_line = title_line ? title_line : text->line;
        if (is_row) {
            /* With unknown headings, the meaning of more than three columns cannot be guessed. */
            bool is_named = title_fields[strchr(SEPARATORS, layout->separator) - SEPARATORS] == row.fields;
            if (layout->axes[0] || (is_named && row.fields > 3))
                return ask_for_header(layout, text, title_line ? title_line : text->line);
            return assume_columns(layout, text, row);
        }
        if (!text_has_more(text)) continue;
        title_line = text->line, text->at = start;
        for (size_t i = 0; SEPARATORS[i]; i++)
            title_fields[i] = summarize_line(layout, text, SEPARATORS[i]).fields;
    }
    if (header_line) return ask_for_header(layout, text, header_line);
    return luar_text_fail(text, "the file has no rows of numbers");
}
