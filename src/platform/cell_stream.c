#include "platform/cell_stream.h"
#include "platform/xterm_palette.h"

#include <string.h>

static const uint32_t UNKNOWN = UINT32_MAX;

typedef struct stream {
    char *at;
    bool true_color;
    uint32_t foreground, background;
    char levels[256][4]; /* ";0" to ";255" */
} stream;

static void put(stream *p, const char *text) {
    while (*text) *p->at++ = *text++;
}

static void put_number(stream *p, int number) {
    char digits[10];
    int count = 0;
    do digits[count++] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    while (count > 0) *p->at++ = digits[--count];
}

static void list_levels(stream *p) {
    char *resume = p->at;
    for (int level = 0; level < 256; level++) {
        p->at = p->levels[level];
        put(p, ";");
        put_number(p, level);
    }
    p->at = resume;
}

static inline char *put_level(const stream *p, char *at, uint8_t level) {
    memcpy(at, p->levels[level], 4);
    return at + 2 + (level >= 10) + (level >= 100);
}

/* The layer is '3' for the foreground and '4' for the background. */
static inline char *put_color(const stream *p, char *at, char layer, uint32_t color) {
    memcpy(at, (char[]){layer, '8', ';', p->true_color ? '2' : '5'}, 4);
    at += 4;
    if (p->true_color) at = put_level(p, put_level(p, at, color >> 16), color >> 8);
    return put_level(p, at, color);
}

static void put_glyph(stream *p, uint32_t glyph) {
    int tail = (glyph >= 0x80) + (glyph >= 0x800) + (glyph >= 0x10000);
    *p->at++ = (char)(tail == 0 ? glyph : 0xFF80U >> tail | glyph >> 6 * tail);
    while (tail-- > 0) *p->at++ = (char)(0x80 | (glyph >> 6 * tail & 0x3F));
}

static void put_cell(stream *p, luar_cell cell) {
    bool new_foreground = cell.glyph != ' ' && cell.foreground != p->foreground;
    bool new_background = cell.background != p->background;
    if (new_foreground || new_background) {
        char *at = p->at;
        *at++ = '\x1b', *at++ = '[';
        if (new_foreground) at = put_color(p, at, '3', p->foreground = cell.foreground);
        if (new_foreground && new_background) *at++ = ';';
        if (new_background) at = put_color(p, at, '4', p->background = cell.background);
        *at++ = 'm';
        p->at = at;
    }
    put_glyph(p, cell.glyph);
}

/* The cell as the terminal is to get it, so that cells which would look alike compare equal. */
static luar_cell quantized(luar_cell cell, bool true_color) {
    if (!true_color) cell = luar_cell_in_palette(cell);
    if (cell.glyph == ' ' || (cell.glyph == LUAR_UPPER_HALF && cell.foreground == cell.background))
        return (luar_cell){' ', cell.background, cell.background};
    return cell;
}

static void move_to(stream *p, int x, int y) {
    put(p, "\x1b[");
    put_number(p, y + 1);
    put(p, ";");
    put_number(p, x + 1);
    put(p, "H");
}

size_t luar_stream_cells(const luar_cells *wanted, luar_cells *shown, bool whole, bool true_color,
                         char *bytes) {
    stream p = {bytes, true_color, UNKNOWN, UNKNOWN, {{0}}};
    list_levels(&p);
    for (int y = 0; y < wanted->height; y++) {
        for (int x = 0, cursor = -1; x < wanted->width; x++) {
            luar_cell cell = quantized(wanted->items[y * wanted->width + x], true_color);
            luar_cell *old = &shown->items[y * wanted->width + x];
            if (!whole && memcmp(&cell, old, sizeof cell) == 0) continue;
            *old = cell;
            if (cell.glyph == LUAR_WIDE_TAIL) continue;
            if (cursor != x) move_to(&p, x, y);
            put_cell(&p, cell);
            /* Terminals disagree about how wide the rarer characters are. */
            cursor = cell.glyph < 0x300 || cell.glyph >> 8 == 0x25 ? x + 1 : -1;
        }
    }
    return (size_t)(p.at - bytes);
}
