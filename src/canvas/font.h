/* The built-in typeface, in two weights, and the widths of characters in a terminal.
 * A font caches glyphs and spacing, up to a few megabytes. Use each from one thread at a time. */
#ifndef LUAR_FONT_H
#define LUAR_FONT_H
#include "formats/outlines/typeface.h"

enum { LUAR_MAX_TEXT_PIXELS = 1024, LUAR_GLYPH_PHASES = 4 };

typedef struct luar_font luar_font;

typedef struct luar_spacing {
    float kerning, advance; /* before the character and after its start, for a size of 1 */
} luar_spacing;

typedef struct luar_glyph {
    int left, top, width, height; /* in pixels from the pen, which is on the baseline */
    const uint8_t *coverage;      /* good until the font is next used */
} luar_glyph;

luar_font *luar_font_create(void);       /* NULL when memory runs out */
void luar_font_destroy(luar_font *font); /* NULL is allowed */

/* 0, 1 or 2; or -1 for what is not printable. */
int luar_font_columns(uint32_t code);
luar_spacing luar_font_spacing(luar_font *font, bool bold, uint32_t previous, uint32_t code);
int luar_font_capital_height(float pixels);
/* Drawn phase / LUAR_GLYPH_PHASES of a pixel to the right. False when memory runs out. */
bool luar_font_glyph(luar_font *font, bool bold, uint32_t code, float pixels, int phase, luar_glyph *glyph);

/* The regular weight as outlines, which needs no shared library. False when memory runs out. */
bool luar_open_built_in_typeface(luar_typeface *face);
#endif
