#include "formats/outlines/svg_path.h"

#include "formats/text.h"
#include "geometry/bvh/bvh.h"

enum { MAX_ARGUMENTS = 7, MAX_QUOTED = 12 };

typedef struct command {
    char letter;
    const char *arguments; /* for each: x or y for a coordinate, f for a flag, n for any other number */
} command;

static const command COMMANDS[] = {{'M', "xy"},      {'L', "xy"},   {'H', "x"},    {'V', "y"},
                                   {'C', "xyxyxy"},  {'S', "xyxy"}, {'Q', "xyxy"}, {'T', "xy"},
                                   {'A', "nnnffxy"}, {'Z', ""}};

typedef struct parser {
    const char *start, *at, *end;
    luar_path *path;
    luar_error *error;
    char last;       /* the command before, in capitals */
    luar_xy control; /* its last control point */
} parser;

/* Everything before the fault is ASCII, so bytes count as characters. */
static bool expected(const parser *p, const char *what, char letter) {
    char purpose[16] = "";
    if (letter) (void)snprintf(purpose, sizeof purpose, " for '%c'", letter);
    size_t position = (size_t)(p->at - p->start) + 1;
    if (p->at == p->end)
        return luar_fail(p->error, "at character %zu, expected %s%s, but the data ends", position, what,
                         purpose);
    int length = 0;
    while (length < MAX_QUOTED && p->at[length] > ' ' && p->at[length] <= '~') length++;
    if (length > 0)
        return luar_fail(p->error, "at character %zu, expected %s%s, got '%.*s'", position, what, purpose,
                         length, p->at);
    return luar_fail(p->error, "at character %zu, expected %s%s, got a character that is not printable ASCII",
                     position, what, purpose);
}

/* Commas are taken for spaces wherever they are. */
static void skip_separators(parser *p) { p->at += strspn(p->at, " ,\t\r\n\f"); }

static bool read_argument(parser *p, char letter, char kind, double *value) {
    skip_separators(p);
    if (kind == 'f') { /* one digit, which may run into the next number */
        if (*p->at != '0' && *p->at != '1') return expected(p, "a flag, 0 or 1,", letter);
        *value = *p->at++ - '0';
        return true;
    }
    const char *after = p->at;
    if (!luar_parse_number(&after, value)) return expected(p, "a number", letter);
    if (fabs(*value) > LUAR_MAX_COORDINATE) return expected(p, "a number from -1e15 to 1e15", letter);
    p->at = after;
    return true;
}

typedef struct ellipse {
    luar_xy center, radii;
    double tilt;
} ellipse;

static luar_xy on_ellipse(const ellipse *e, luar_xy on_circle) {
    return xy_add(e->center, xy_turned(xy(on_circle.x * e->radii.x, on_circle.y * e->radii.y), e->tilt));
}

/* As cubics of at most an eighth of a turn, which are within five millionths of the radius. */
static void draw_sweep(luar_path *path, const ellipse *e, luar_xy from, double sweep, luar_xy end) {
    int count = (int)fmax(ceil(fabs(sweep) / (LUAR_PI / 4) - 1e-6), 1);
    double handle = 4.0 / 3 * tan(sweep / count / 4);
    for (int i = 1; i <= count; i++) {
        luar_xy to = xy_turned(from, sweep / count);
        luar_path_cubic(path, on_ellipse(e, xy_along(from, xy_left(from), handle)),
                        on_ellipse(e, xy_along(to, xy_right(to), handle)),
                        i < count ? on_ellipse(e, to) : end);
        from = to;
    }
}

/* The centre is found where the ellipse is a unit circle. Radii that are too small to reach are scaled up. */
static void draw_arc(luar_path *path, luar_xy radii, double degrees, bool is_large, bool is_positive,
                     luar_xy to) {
    ellipse e = {.radii = xy(fabs(radii.x), fabs(radii.y)), .tilt = fmod(degrees, 360) * LUAR_PI / 180};
    luar_xy half = xy_turned(xy_scale(xy_sub(to, path->pen), 0.5), -e.tilt);
    half = xy(half.x / e.radii.x, half.y / e.radii.y);
    double reach = xy_length(half);
    if (!isfinite(reach) || reach == 0) {
        luar_path_line(path, to);
        return;
    }
    if (reach > 1 - 1e-12) {
        e.radii = xy_scale(e.radii, reach);
        half = xy_unit(half);
        reach = 1;
    }
    /* From the middle of the chord to the centre. */
    luar_xy aside =
        xy_scale(xy_left(half), sqrt(1 - reach * reach) / (is_large == is_positive ? -reach : reach));
    e.center = xy_lerp(path->pen, to, 0.5);
    e.center = on_ellipse(&e, aside);
    double sweep = is_large ? 2 * (LUAR_PI - asin(reach)) : 2 * asin(reach);
    draw_sweep(path, &e, xy_scale(xy_add(half, aside), -1), is_positive ? sweep : -sweep, to);
}

/* The first control point of a shorthand curve mirrors the last of the curve before, if that is of its kind.
 */
static luar_xy mirrored_control(const parser *p, const char *kinds) {
    return strchr(kinds, p->last) ? xy_lerp(p->control, p->path->pen, 2) : p->path->pen;
}

static void draw(parser *p, char letter, const double *v) {
    luar_path *path = p->path;
    switch (letter) {
    case 'M': luar_path_move(path, xy(v[0], v[1])); break;
    case 'L': luar_path_line(path, xy(v[0], v[1])); break;
    case 'H': luar_path_line(path, xy(v[0], path->pen.y)); break;
    case 'V': luar_path_line(path, xy(path->pen.x, v[0])); break;
    case 'C':
        p->control = xy(v[2], v[3]);
        luar_path_cubic(path, xy(v[0], v[1]), p->control, xy(v[4], v[5]));
        break;
    case 'S':
        luar_path_cubic(path, mirrored_control(p, "CS"), xy(v[0], v[1]), xy(v[2], v[3]));
        p->control = xy(v[0], v[1]);
        break;
    case 'Q':
        p->control = xy(v[0], v[1]);
        luar_path_quadratic(path, p->control, xy(v[2], v[3]));
        break;
    case 'T':
        p->control = mirrored_control(p, "QT");
        luar_path_quadratic(path, p->control, xy(v[0], v[1]));
        break;
    case 'A': draw_arc(path, xy(v[0], v[1]), v[2], v[3] != 0, v[4] != 0, xy(v[5], v[6])); break;
    default: luar_path_close(path);
    }
    p->last = letter;
}

static const command *find_command(char letter) {
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        if (letter == COMMANDS[i].letter || letter == COMMANDS[i].letter + 'a' - 'A') return &COMMANDS[i];
    return NULL;
}

static bool begins_number(char c) { return text_is_digit(c) || c == '.' || c == '-' || c == '+'; }

/* Reads a letter, and as many sets of arguments as follow it. */
static bool read_command(parser *p) {
    char written = *p->at;
    const command *found = find_command(written);
    if (!p->last && (!found || found->letter != 'M'))
        return expected(p, "M or m, with which path data begins", 0);
    if (!found) return expected(p, "a command (one of MLHVCSQTAZ)", 0);
    p->at++;
    char letter = found->letter;
    do {
        double values[MAX_ARGUMENTS] = {0};
        luar_xy origin = written == found->letter ? xy(0, 0) : p->path->pen;
        for (size_t i = 0; found->arguments[i]; i++) {
            char kind = found->arguments[i];
            if (!read_argument(p, written, kind, &values[i])) return false;
            values[i] += kind == 'x' ? origin.x : kind == 'y' ? origin.y : 0;
        }
        draw(p, letter, values);
        if (letter == 'M') letter = 'L';
        skip_separators(p);
    } while (*found->arguments && begins_number(*p->at));
    return true;
}

bool luar_read_svg_path(luar_path *path, const char *data, size_t length, luar_error *error) {
    parser p = {data, data, data + length, path, error, .last = 0};
    skip_separators(&p);
    do {
        if (!read_command(&p)) return false;
    } while (p.at < p.end);
    luar_path_close(path);
    return true;
}
